#include "ops/speculation.h"

#include "ir/ir.h"

static bool checksItsData(MlirOperation op) {
  if (TFC_IS_ANY_OP(op, tf_Div, tf_FloorDiv, tf_FloorMod, tf_Mod, tf_Pow, tf_RealDiv, tf_Reciprocal,
                    tf_Inv, tf_TruncateDiv, tf_TruncateMod))
    return tfcHasElements(tfcResultType(op, 0), kTfcInts);
  return TFC_IS_ANY_OP(op, tf_Gather, tf_GatherV2, tf_GatherNd, tf_Range, tf_InvertPermutation,
                       tf_BroadcastArgs, tf_BroadcastGradientArgs, tf_EnsureShape, tf_Cholesky,
                       tf_MatrixInverse, tf_MatrixSolve, tf_MatrixSolveLs, tf_Lu,
                       tf_TridiagonalSolve, tf_MatrixTriangularSolve);
}

// Sizes, axes and indices are integers of another type attribute than the data's.
static bool mayBeRefused(const TfcArgDef *arg, MlirValue operand) {
  MlirType type = tfcTypeOf(operand);
  bool isData =
      arg->typeAttr && (!strcmp(arg->typeAttr, attr_T) || !strcmp(arg->typeAttr, attr_SrcT));
  return tfcHasElements(type, kTfcString | kTfcVariant | kTfcResource) ||
         (tfcHasElements(type, kTfcInts) && !isData && !tfcConstantValue(operand).ptr);
}

bool tfcIsSpeculatable(MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !tfcHasTrait(op, kTfcOpModelled) || tfcRegionCount(op) || checksItsData(op))
    return false;
  for (intptr_t declared = 0; declared < def->operands.count; ++declared) {
    TfcSpan span = tfcOperandSpan(def, op, declared);
    for (intptr_t i = span.begin; i < span.begin + span.count; ++i)
      if (mayBeRefused(&def->operands.data[declared], tfcOperand(op, i))) return false;
  }
  return true;
}
