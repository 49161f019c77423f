#include "ir/dependence.h"

#include "ir/ir.h"
#include "table/op_def.h"

// How far to look for a reason to do without a dependence. Keeping one is never wrong.
enum { kMostOpsSearched = 16 };

static bool isIsland(MlirOperation op) { return tfcIsOp(op, tf_executor_island); }

// The island around `op` that takes `value` from its graph, or null.
static MlirOperation capturingIsland(MlirOperation op, MlirValue value) {
  MlirOperation producer = tfcDefiningOp(value);
  if (!producer.ptr || mlirOperationGetBlock(producer).ptr == mlirOperationGetBlock(op).ptr ||
      !tfcIsOp(tfcParent(producer), tf_executor_graph))
    return TFC_NO_OP;
  MlirOperation island = tfcAncestorIn(mlirOperationGetBlock(producer), op);
  return isIsland(island) ? island : TFC_NO_OP;
}

static bool onlyComputes(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcHasElements(tfcTypeOf(operand), kTfcReference)) return false;
  return TFC_IS_ANY_OP(op, tf_executor_yield, tf_Placeholder, tf_VarHandleOp) ||
         (tfcHasTrait(op, kTfcOpPure) && !tfcRegionCount(op) &&
          !tfcHasTrait(op, kTfcOpNamesFunctions | kTfcOpMustExecute));
}

// Whether the op is an island that is never dead and that follows no effect and no control edge.
static bool isFree(MlirOperation island, intptr_t *budget) {
  if (!isIsland(island) || tfcOperandCount(island)) return false;
  TFC_FOR_EACH_OP (op, tfcBody(island, 0)) {
    if (--*budget < 0 || !onlyComputes(op)) return false;
    TFC_FOR_EACH_OPERAND (operand, op)
      if (capturingIsland(op, operand).ptr && !isFree(tfcDefiningOp(operand), budget)) return false;
  }
  return true;
}

bool tfcIslandDependsOn(MlirOperation op, MlirValue value) {
  return capturingIsland(op, value).ptr &&
         !isFree(tfcDefiningOp(value), &(intptr_t){kMostOpsSearched});
}

bool tfcCarriesDependence(MlirOperation op) {
  if (!tfcOperandCount(op) || !tfcEnclosing(op, tf_executor_island).ptr) return false;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIslandDependsOn(op, operand)) return true;
  return false;
}

static MlirValue controlOf(MlirOperation op) { return tfcResult(op, tfcResultCount(op) - 1); }

// The control of a Switch is live in both branches, so an Identity has to read the value.
MlirValue tfcControlFollowing(TfcBuilder *builder, MlirValue value) {
  MlirValue control = controlOf(tfcDefiningOp(value));
  MlirType type = tfcTypeOf(value);
  if (isIsland(tfcDefiningOp(value)) || !tfcIsTensor(type) ||
      tfcHasElements(type, kTfcOther | kTfcControl | kTfcToken))
    return control;
  MlirOperation island = TFC_BUILD(builder, tf_executor_island,
                                   .results = TFC_TYPES(type, tfcTypeOf(control)), .regions = 1);
  TfcBuilder inside =
      tfcAtEnd(builder->run, tfcAddBlock(island, 0, (TfcTypes){0}), builder->location);
  MlirValue copy = TFC_BUILD_VALUE(&inside, type, tf_Identity, TFC_VALUES(value));
  TFC_BUILD(&inside, tf_executor_yield, TFC_VALUES(copy));
  return controlOf(island);
}

// The latest uses come first, and so do those of the ops that replace `op`.
static bool isUsedBesides(MlirValue value, MlirOperation island, MlirOperation op) {
  intptr_t budget = kMostOpsSearched;
  TFC_FOR_EACH_USE (use, value) {
    if (tfcIsWithin(tfcUser(use), island) && !tfcIsWithin(tfcUser(use), op)) return true;
    if (!--budget) break;
  }
  return false;
}

static void keepOperands(TfcRun *run, MlirOperation user, MlirOperation erased) {
  TFC_FOR_EACH_OPERAND (value, user) {
    MlirOperation island = capturingIsland(erased, value);
    if (!island.ptr || island.ptr == erased.ptr || isUsedBesides(value, island, erased) ||
        !tfcIslandDependsOn(erased, value))
      continue;
    TfcBuilder builder = tfcBefore(run, island);
    MlirValue control = tfcControlFollowing(&builder, value);
    if (isUsedBesides(control, island, erased)) continue;
    tfcShimAppendOperand(island, control);
    tfcNotifyChanged(run, island);
  }
}

void tfcKeepDependences(TfcRun *run, MlirOperation op) {
  if (!tfcEnclosing(op, tf_executor_island).ptr || tfcIsOp(op, tf_executor_yield)) return;
  keepOperands(run, op, op);
  if (tfcRegionCount(op))
    TFC_FOR_EACH (nested, tfcCollectAll(run, op)) keepOperands(run, nested, op);
}
