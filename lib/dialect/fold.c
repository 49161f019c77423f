#include "dialect/fold.h"

#include "dialect/hooks.h"

MlirValue tfcBuildFolded(TfcBuilder *builder, TfcOpSpec spec) {
  TfcRun *run = builder->run;
  MlirOperation op = tfcBuild(builder, spec);
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.fold) return tfcResult(op, 0);
  MlirAttribute *constants = TFC_NEW(run->arena, MlirAttribute, spec.operands.count);
  for (intptr_t i = 0; i < spec.operands.count; ++i)
    constants[i] = tfcConstantValue(spec.operands.data[i]);
  TfcFolded folded = {0};
  if (!tfcFoldOp(def, op, constants, &folded)) return tfcResult(op, 0);
  tfcErase(run, op);
  if (folded.value.ptr) return folded.value;
  if (mlirAttributeGetType(folded.constant).ptr == spec.results.data[0].ptr)
    return tfcSharedConst(builder, folded.constant);
  return TFC_BUILD_VALUE(builder, spec.results.data[0], "tf.Const",
                         .attrs = TFC_ATTRS({"value", folded.constant}));
}
