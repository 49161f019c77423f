// What the rewrites of batched matrix products share.
#pragma once
#include "ir/ir.h"

static inline bool tfcIsAdjoint(MlirOperation product, intptr_t index) {
  return tfcBoolAttr(product, index ? attr_adj_y : attr_adj_x);
}

// The operand, conjugated if it is a complex adjoint, so that only a transpose remains to be done.
static inline MlirValue tfcConjugateIfAdjoint(TfcBuilder *builder, MlirOperation product,
                                              intptr_t index) {
  MlirValue operand = tfcOperand(product, index);
  MlirType type = tfcDereference(tfcTypeOf(operand));
  if (!tfcIsAdjoint(product, index) || !tfcHasElements(type, kTfcComplex)) return operand;
  return TFC_BUILD_VALUE(builder, type, tf_Conj, TFC_VALUES(operand));
}
