// A branch or a loop that holds host code gets a twin on the host, which takes the same turns.
#include "extraction.h"

static bool isControlFlow(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion, tf_WhileRegion);
}

static MlirOperation buildTwin(TfcRun *run, MlirOperation op) {
  TfcAttrs attrs = TFC_ATTRS({attr_is_stateless, tfcMakeBool(run, false)},
                             {mark_xla_outside_compilation, tfcMakeString(run, "temp")},
                             {attr__then_func_name, tfcAttr(op, attr__then_func_name)},
                             {attr__else_func_name, tfcAttr(op, attr__else_func_name)},
                             {attr_parallel_iterations, tfcAttr(op, attr_parallel_iterations)});
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation twin = TFC_BUILD(
      &builder, tfcOpKind(op), tfcIsOp(op, tf_WhileRegion) ? (TfcValues){0} : tfcOperands(run, op),
      .attrs = attrs, .regions = tfcRegionCount(op));
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    builder = tfcAtEnd(run, tfcAddBlock(twin, i, (TfcTypes){0}), tfcLocation(op));
    TFC_BUILD(&builder, tf_Yield);
  }
  tfcSetAttr(run, op, attr_is_stateless, tfcMakeBool(run, false));
  return twin;
}

// Returns the receive.
static MlirOperation sendCondition(TfcExtraction *extraction, MlirOperation loop,
                                   MlirOperation twin) {
  TfcRun *run = extraction->run;
  MlirAttribute key = tfcMakeText(
      run, tfcFormat(run->arena, "while_condition_channel_%lld", (long long)extraction->channel++));
  MlirOperation yield = tfcTerminator(loop, 0), hostYield = tfcTerminator(twin, 0);
  MlirValue condition = tfcOperand(yield, 0);
  TfcBuilder device = tfcBefore(run, yield), host = tfcBefore(run, hostYield);
  device.location = tfcLocation(loop);
  TFC_BUILD(&device, tf_XlaSendToHost, TFC_VALUES(condition), .attrs = TFC_ATTRS({attr_key, key}));
  MlirOperation receive =
      tfcBuildReceive(extraction, &host, 0, key, TFC_TYPES(tfcTypeOf(condition)));
  tfcSetOperands(run, hostYield, tfcResults(run, receive));
  return receive;
}

static bool holdsMarkedOp(MlirOperation op) {
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_OP (inner, mlirRegionGetFirstBlock(region))
      if (tfcIsMarkedForHost(inner) && innerNext.ptr) return true;
  return false;
}

bool tfcSplitControlFlow(TfcExtraction *extraction) {
  TFC_FOR_EACH (op, tfcCollectIf(extraction->run, extraction->cluster, isControlFlow)) {
    if (!holdsMarkedOp(op)) continue;
    MlirOperation twin = buildTwin(extraction->run, op);
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
      MlirOperation end = !i && tfcIsOp(op, tf_WhileRegion) ? sendCondition(extraction, op, twin)
                                                            : tfcTerminator(twin, i);
      if (!tfcMoveMarkedOps(extraction, tfcBody(op, i), end)) return false;
    }
  }
  return true;
}
