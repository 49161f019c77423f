#include "dialect/fold.h"

#include "dialect/hooks.h"

static MlirValue materialize(TfcBuilder *builder, TfcFolded folded, MlirType type) {
  if (folded.value.ptr) return folded.value;
  if (mlirAttributeGetType(folded.constant).ptr == type.ptr)
    return tfcSharedConst(builder, folded.constant);
  return TFC_BUILD_VALUE(builder, type, "tf.Const", .attrs = TFC_ATTRS({"value", folded.constant}));
}

TfcValues tfcFoldedResults(TfcBuilder *builder, MlirOperation op) {
  TfcArena *arena = builder->run->arena;
  TfcValues values = {0};
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.fold) return values;
  MlirAttribute *constants = TFC_NEW(arena, MlirAttribute, tfcOperandCount(op));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    constants[i] = tfcConstantValue(tfcOperand(op, i));
  TfcFolded *folded = TFC_NEW(arena, TfcFolded, tfcResultCount(op));
  if (!tfcFoldOp(def, op, constants, folded)) return values;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    TFC_PUSH(arena, values, materialize(builder, folded[i], tfcResultType(op, i)));
  return values;
}

MlirValue tfcBuildFolded(TfcBuilder *builder, TfcOpSpec spec) {
  MlirOperation op = tfcBuild(builder, spec);
  TfcValues folded = tfcFoldedResults(builder, op);
  if (!folded.count) return tfcResult(op, 0);
  tfcErase(builder->run, op);
  return folded.data[0];
}
