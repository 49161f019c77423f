// Turns If and While into blocks, branches and calls.
#include "ops/flow/flow.h"
#include "ops/verify/structure.h"
#include "pass/pass.h"
#include "table/rows.h"
#include "values.h"

enum { kLoweredCount };

// A new block directly behind that of `op`.
static TfcBuilder newBlock(TfcRun *run, MlirOperation op, TfcTypes arguments) {
  MlirBlock home = mlirOperationGetBlock(op), block = mlirBlockCreate(0, NULL, NULL);
  TFC_FOR_EACH (type, arguments) mlirBlockAddArgument(block, type, tfcLocation(op));
  mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(home), home, block);
  return tfcAtEnd(run, block, tfcLocation(op));
}

// To one block; or, given a condition, to one of two that take the same values.
static void jump(TfcBuilder *builder, MlirValue condition, MlirBlock first, MlirBlock second,
                 TfcValues values) {
  TfcRun *run = builder->run;
  intptr_t targets = condition.ptr ? 2 : 1;
  MlirOperationState state = mlirOperationStateGet(
      tfcText(tfcNameOf(condition.ptr ? cf_cond_br : cf_br)), builder->location);
  if (condition.ptr) mlirOperationStateAddOperands(&state, 1, &condition);
  for (intptr_t i = 0; i < targets; ++i)
    mlirOperationStateAddOperands(&state, values.count, values.data);
  mlirOperationStateAddSuccessors(&state, targets, (MlirBlock[]){first, second});
  MlirOperation op = tfcInsert(builder, mlirOperationCreate(&state));
  if (condition.ptr)
    tfcSetAttr(run, op, attr_operandSegmentSizes,
               tfcMakeSegments(run, TFC_INTS(1, values.count, values.count)));
}

static void jumpCasting(TfcBuilder *builder, MlirBlock target, TfcValues values) {
  TfcTypes types = tfcTypesOf(builder->run, tfcArguments(builder->run, target));
  jump(builder, TFC_NO_VALUE, target, target, tfcCastAll(builder, values, types));
}

static TfcValues call(TfcBuilder *builder, MlirOperation callee, TfcValues values) {
  values = tfcCastAll(builder, values, tfcParameterTypes(builder->run, callee));
  return tfcResults(builder->run, tfcBuildFuncCall(builder, callee, values));
}

static MlirValue truthOf(TfcBuilder *builder, MlirValue value) {
  return tfcExtractCondition(builder, TFC_BUILD_VALUE(builder, tfcScalarType(tfcI1(builder->run)),
                                                      tf_ToBool, TFC_VALUES(value)));
}

// The block that takes the results of `op`, as values of `types`, and holds what follows it.
static MlirBlock splitAfter(TfcRun *run, MlirOperation op, TfcTypes types) {
  TfcBuilder rest = newBlock(run, op, types);
  TfcValues results = tfcCastAll(&rest, tfcArguments(run, rest.block), tfcResultTypes(run, op));
  for (intptr_t i = 0; i < results.count; ++i)
    tfcReplaceUses(run, tfcResult(op, i), results.data[i]);
  while (tfcNextOp(op).ptr) tfcMove(&rest, tfcNextOp(op));
  return rest.block;
}

static void lowerIf(TfcRun *run, MlirOperation op, TfcOps branches) {
  MlirBlock rest = splitAfter(run, op, tfcResultTypes(run, op)), targets[2];
  TfcValues operands = tfcOperands(run, op);
  for (int i = 1; i >= 0; --i) {
    TfcBuilder branch = newBlock(run, op, (TfcTypes){0});
    jumpCasting(&branch, rest,
                call(&branch, branches.data[i], TFC_SLICE(operands, 1, operands.count)));
    targets[i] = branch.block;
  }
  TfcBuilder entry = tfcBefore(run, op);
  jump(&entry, truthOf(&entry, operands.data[0]), targets[0], targets[1], (TfcValues){0});
}

static void lowerWhile(TfcRun *run, MlirOperation op, MlirOperation condition, MlirOperation body) {
  TfcTypes carried = tfcParameterTypes(run, body);
  MlirBlock rest = splitAfter(run, op, carried);
  TfcBuilder step = newBlock(run, op, carried),
             test = newBlock(run, op, tfcParameterTypes(run, condition)),
             entry = tfcBefore(run, op);
  jumpCasting(&entry, test.block, tfcOperands(run, op));
  TfcValues values = tfcArguments(run, test.block);
  MlirValue goesOn = truthOf(&test, call(&test, condition, values).data[0]);
  jump(&test, goesOn, step.block, rest, tfcCastAll(&test, values, carried));
  jumpCasting(&step, test.block, call(&step, body, tfcArguments(run, step.block)));
}

static bool lowerToCfg(TfcRun *run, MlirOperation function) {
  TfcOps ops = {0};
  TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    TFC_FOR_EACH_OP (op, block)
      if (TFC_IS_ANY_OP(op, tf_If, tf_While)) TFC_PUSH(run->arena, ops, op);
  // From the end, so that each op moves to another block once.
  TFC_FOR_EACH_REVERSED (op, ops) {
    TfcOps callees = tfcFlowOf(run, op).callees;
    if (callees.count != 2) return tfcOpError(op, "names functions that do not fit it");
    if (tfcIsOp(op, tf_If)) lowerIf(run, op, callees);
    else if (!tfcSatisfiesTypeRule(&tfcTfTensor, tfcReturnTypes(run, callees.data[0]).data[0]))
      return tfcOpError(op, "has a condition that does not return a tensor");
    else lowerWhile(run, op, callees.data[0], callees.data[1]);
    tfcErase(run, op);
    ++run->counts[kLoweredCount];
  }
  return true;
}

const TfcPassDef tfcControlFlowToCfgPass = {
    .name = "tf-functional-control-flow-to-cfg",
    .anchor = "func.func",
    .readsCallees = true,
    .summary = "Turn If and While into the branches of the cf dialect",
    .description =
        "It lowers those that stand directly in the function. Their functions are called "
        "with `func.call`, through casts where types differ. TensorFlow cannot run the result.",
    .statistics = TFC_STATISTICS([kLoweredCount] = {"lowered", "Ops lowered"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_cf, dialect_tensor),
    .run = lowerToCfg,
};
