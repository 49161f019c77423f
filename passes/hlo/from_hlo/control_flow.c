// Branches and loops, whose regions have been converted already, and the ops that pass values on.
#include "rules.h"

#include "ops/flow/calls.h"

static bool hasEffects(MlirOperation op) {
  return !tfcHasTrait(op, kTfcOpPure | kTfcOpTerminator) && !tfcBoolAttr(op, attr_is_stateless);
}

// StableHLO takes quantized elements for those that they express.
static bool holdsQuantized(TfcRun *run, MlirOperation op) {
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    TfcValues values = tfcArguments(run, tfcBody(op, i));
    TFC_PUSH_ALL(run->arena, values, tfcOperands(run, tfcTerminator(op, i)));
    TFC_FOR_EACH (value, values)
      if (tfcHolds(value, kTfcQuantized)) return true;
  }
  return false;
}

static bool convertRegions(TfcRewriter *rewriter, MlirOperation op) {
  if (holdsQuantized(rewriter->run, op))
    return tfcRefuse(rewriter, "TensorFlow's kernels have no quantized types").ptr;
  TfcRun *run = rewriter->run;
  bool isLoop = tfcIsOp(op, stablehlo_while), isStatic = true;
  TFC_FOR_EACH_RESULT (result, op) isStatic &= tfcIsStatic(tfcTypeOf(result));
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation converted =
      TFC_BUILD(&builder,
                isLoop                      ? tf_WhileRegion
                : tfcIsOp(op, stablehlo_if) ? tf_IfRegion
                                            : tf_CaseRegion,
                tfcOperands(run, op), tfcResultTypes(run, op),
                TFC_ATTRS({attr_is_stateless, tfcMakeBool(run, !tfcFind(op, hasEffects).ptr)},
                          {attr_parallel_iterations, isLoop ? tfcMakeI64(run, 10) : TFC_NO_ATTR},
                          {attr_shape_invariant,
                           isLoop && !isStatic ? mlirUnitAttrGet(run->context) : TFC_NO_ATTR}),
                tfcRegionCount(op));
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    tfcTakeRegion(run, converted, i, op, i);
    MlirOperation end = tfcTerminator(converted, i);
    builder = tfcBefore(run, end);
    TFC_BUILD(&builder, tf_Yield, tfcOperands(run, end));
    tfcErase(run, end);
  }
  tfcReplaceByPattern(rewriter, op, tfcResults(run, converted));
  return true;
}

static TfcValues passOn(TfcRewriter *rewriter, MlirOperation op) {
  bool passes = !tfcIsOp(op, stablehlo_custom_call) || tfcIsCustomCall(op, "Sharding");
  return passes && tfcOperandCount(op) == tfcResultCount(op) ? tfcOperands(rewriter->run, op)
                                                             : (TfcValues){0};
}

static MlirValue takeFromTuple(TfcRewriter *rewriter, MlirOperation op) {
  MlirOperation tuple = tfcProducer(tfcOperand(op, 0), stablehlo_tuple);
  return tuple.ptr ? tfcOperand(tuple, tfcIntAttr(op, attr_index))
                   : tfcRefuse(rewriter, "TensorFlow has no tuples");
}

static bool dropAssertion(TfcRewriter *rewriter, MlirOperation op) {
  if (!tfcIsCustomCall(op, "shape_assertion") || tfcResultCount(op)) return false;
  tfcErase(rewriter->run, op);
  return true;
}

static bool callTfFunction(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirAttribute callee = tfcEntry(tfcAttr(op, mark_tf_backend_config), "called_func");
  if (!tfcIsCustomCall(op, "tf.call_tf_function") ||
      !tfcCouldCall(run, op, tfcResolve(run, op, callee)))
    return false;
  TfcBuilder builder = tfcBefore(run, op);
  tfcReplaceByPattern(
      rewriter, op,
      tfcResults(run, tfcBuildPartitionedCall(&builder, true, callee, tfcOperands(run, op),
                                              tfcResultTypes(run, op))));
  return true;
}

const TfcPattern tfcControlFlowFromHlo[] = {TFC_PATTERN(stablehlo_while, convertRegions),
                                            TFC_PATTERN(stablehlo_if, convertRegions),
                                            TFC_PATTERN(stablehlo_case, convertRegions),
                                            TFC_PATTERN(stablehlo_optimization_barrier, passOn),
                                            TFC_PATTERN(stablehlo_custom_call, passOn),
                                            TFC_PATTERN(stablehlo_custom_call, dropAssertion),
                                            TFC_PATTERN(stablehlo_custom_call, callTfFunction),
                                            TFC_PATTERN(stablehlo_get_tuple_element, takeFromTuple),
                                            {0}};
