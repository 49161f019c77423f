// The canonical forms of If and Case, with functions or regions.
#include "dialect/tf/patterns/control_flow.h"
#include "ops/flow/calls.h"
#include "ops/flow/edit.h"

// As ToBool judges it. -1 if that is not known.
static int truthOf(MlirAttribute constant) {
  if (!constant.ptr) return -1;
  MlirType type = mlirAttributeGetType(constant);
  if (tfcRank(type) > 0) return tfcElementCount(type) > 0;
  double number;
  if (tfcReadSplat(constant, &number)) return number != 0;
  if (tfcHasElements(type, kTfcString) && mlirAttributeIsADenseElements(constant))
    return mlirDenseElementsAttrGetStringValue(constant, 0).length > 0;
  return -1;
}

// -1 unless a constant decides.
static intptr_t takenBranch(TfcRun *run, MlirOperation op, intptr_t count) {
  if (TFC_IS_ANY_OP(op, tf_If, tf_IfRegion)) {
    int truth = truthOf(tfcConstantValue(tfcOperand(op, 0)));
    return truth < 0 ? -1 : !truth;
  }
  int64_t index;
  if (!tfcConstantInt(run, tfcOperand(op, 0), &index)) return -1;
  return index >= 0 && index < count ? index : count - 1;
}

static bool dropOutputShapes(TfcRewriter *rewriter, MlirOperation op) {
  if (!tfcHasAttr(op, attr_output_shapes)) return false;
  tfcRemoveAttr(rewriter->run, op, attr_output_shapes);
  return true;
}

static bool callTakenBranch(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcCallees branches = tfcCallees(run, op);
  intptr_t taken = takenBranch(run, op, branches.count);
  if (taken < 0) return false;
  TfcBuilder builder = tfcBefore(run, op);
  // Those positions count the condition.
  builder.inherited = tfcWithAttrs(run, tfcCarriedAttrs(run, op),
                                   TFC_ATTRS({mark_read_only_resource_inputs, TFC_NO_ATTR}));
  TfcValues operands = tfcOperands(run, op);
  MlirOperation call = tfcBuildPartitionedCall(
      &builder, !tfcBoolAttr(op, attr_is_stateless), branches.data[taken].symbol,
      TFC_SLICE(operands, 1, operands.count), tfcResultTypes(run, op));
  tfcReplaceOp(run, op, tfcResults(run, call));
  return true;
}

static bool inlineTakenBranch(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  intptr_t taken = takenBranch(run, op, tfcRegionCount(op));
  if (taken < 0 || tfcArgumentCount(tfcBody(op, taken))) return false;
  TfcBuilder builder = tfcBefore(run, op);
  TfcValues values = tfcMoveBody(&builder, tfcBody(op, taken));
  for (intptr_t i = 0; i < values.count; ++i)
    values.data[i] = tfcCastTo(&builder, values.data[i], tfcResultType(op, i));
  tfcReplaceOp(run, op, values);
  return true;
}

// The outer value that every branch yields for this result, or null.
static MlirValue commonValue(MlirOperation op, intptr_t result) {
  MlirValue value = tfcOperand(tfcTerminator(op, 0), result);
  MlirType type = tfcTypeOf(value);
  if (type.ptr != tfcResultType(op, result).ptr || tfcHasElements(type, kTfcReference) ||
      tfcIsDefinedInside(value, op))
    return TFC_NO_VALUE;
  for (intptr_t i = 1; i < tfcRegionCount(op); ++i)
    if (tfcOperand(tfcTerminator(op, i), result).ptr != value.ptr) return TFC_NO_VALUE;
  return value;
}

static bool dropCommonResults(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcFlow flow = tfcFlowOf(run, op);
  if (!tfcCanEditFlow(&flow)) return false;
  bool *isDropped = TFC_NEW(run->arena, bool, flow.channelCount), any = false;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    MlirValue value = commonValue(op, i);
    if (!value.ptr) continue;
    tfcReplaceUses(run, tfcResult(op, i), value);
    any = isDropped[tfcChannelOfResult(&flow, i)] = true;
  }
  if (any) tfcDropChannels(&flow, isDropped);
  return any;
}

const TfcPattern tfcBranchPatterns[] = {TFC_PATTERN(tf_If, callTakenBranch),
                                        TFC_PATTERN(tf_If, dropOutputShapes),
                                        TFC_PATTERN(tf_Case, callTakenBranch),
                                        TFC_PATTERN(tf_Case, dropOutputShapes),
                                        TFC_PATTERN(tf_IfRegion, inlineTakenBranch),
                                        TFC_PATTERN(tf_IfRegion, dropCommonResults),
                                        TFC_PATTERN(tf_CaseRegion, inlineTakenBranch),
                                        TFC_PATTERN(tf_CaseRegion, dropCommonResults),
                                        {0}};
