// Proves of an op that it is bound to fail, from the input of a pass alone. Such a program, like
// one that passes the shape [-2] to a function that reshapes, verifies only until the constant
// meets its user. The proof follows constants that are handed on unchanged, and asks the user's
// verifier about them: no pass, fold or shape function has a part in it.
#pragma once
#include "analysis/unfetched.h"
#include "dialect/tf_executor/executor.h"
#include "ops/flow/calls.h"

// Bounds the depth too. Beyond it nothing is proved, so nothing is excused.
enum { kMaxCallsFollowed = 256 };

typedef struct {
  TfcRun *run;
  TfcMap doomed; // The location and name of each op that fails.
  intptr_t callsLeft;
} Proof;

static bool isPlainTfOp(MlirOperation op) { return tfcInDialect(op, "tf") && !tfcRegionCount(op); }

// `constants` maps a value to the attribute that it is known to hold.
static void noteConstant(Proof *proof, TfcMap *constants, MlirValue value, const void *constant) {
  if (value.ptr && constant) tfcMapSet(proof->run->arena, constants, value.ptr, constant);
}

static bool rejectsConstants(TfcRun *run, MlirOperation op, const TfcMap *constants) {
  TfcBuilder builder = tfcBefore(run, op);
  TfcOps added = {0};
  TfcMap operands = {0};
  TFC_FOR_EACH_OPERAND (operand, op) {
    MlirAttribute value = {tfcMapGet(constants, operand.ptr)};
    if (!value.ptr) continue;
    MlirOperation constant = TFC_BUILD(&builder, tf_Const, .results = TFC_TYPES(tfcTypeOf(operand)),
                                       .attrs = TFC_ATTRS({"value", value}));
    TFC_PUSH(run->arena, added, constant);
    tfcMapSet(run->arena, &operands, operand.ptr, tfcResult(constant, 0).ptr);
  }
  if (!added.count) return false;
  TFC_PUSH(run->arena, added, tfcClone(&builder, op, &operands));
  bool rejects = !mlirOperationVerify(TFC_LAST(added));
  TFC_FOR_EACH_REVERSED (addedOp, added) mlirOperationDestroy(addedOp);
  return rejects;
}

static void followBlock(Proof *proof, MlirBlock block, TfcMap *constants);

static void followCall(Proof *proof, MlirOperation call, TfcCallee callee, TfcMap *constants) {
  MlirOperation function = tfcResolve(proof->run, call, callee.symbol);
  if (!tfcIsFunction(function) || tfcIsDeclaration(function) || proof->callsLeft-- <= 0) return;
  // What is batched reaches the function joined with the values of other callers.
  TfcInts segments = tfcIntsAttr(proof->run, call, "operandSegmentSizes");
  intptr_t batched = callee.role == kTfcBatched && segments.count ? segments.data[0] : 0;
  MlirBlock body = tfcBody(function, 0);
  TfcMap inner = {0};
  for (intptr_t i = batched; i < callee.arguments.count; ++i)
    noteConstant(proof, &inner, tfcArgument(body, i),
                 tfcMapGet(constants, tfcOperand(call, callee.arguments.begin + i).ptr));
  followBlock(proof, body, &inner);
  if (callee.role == kTfcBatched || !tfcIsOp(tfcLastOp(body), func_return)) return;
  for (intptr_t i = 0; i < tfcResultCount(call); ++i)
    noteConstant(proof, constants, tfcResult(call, i),
                 tfcMapGet(&inner, tfcOperand(tfcLastOp(body), i).ptr));
}

static bool runsAllItHolds(TfcRun *run, MlirOperation op) {
  if (!tfcIsGraph(op))
    return TFC_IS_ANY_OP(op, tf_executor_island, tf_device_launch, tf_device_cluster);
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(op, 0)))
    if (!tfcIsIsland(node)) return false;
  return !tfcUnfetchedOps(run, op, (TfcTexts){0}).count;
}

// Branches and loop bodies are not entered: a program may run well by avoiding them.
static void followBlock(Proof *proof, MlirBlock block, TfcMap *constants) {
  TfcRun *run = proof->run;
  TFC_FOR_EACH (op, tfcBlockOps(run, block)) {
    if (isPlainTfOp(op) && rejectsConstants(run, op, constants))
      tfcMapAtPair(run->arena, &proof->doomed, tfcLocation(op).ptr, mlirOperationGetName(op).ptr);
    if (tfcIsConstantOp(op)) {
      noteConstant(proof, constants, tfcResult(op, 0), tfcAttr(op, "value").ptr);
    } else if (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Cast)) {
      for (intptr_t i = 0; i < tfcResultCount(op); ++i)
        if (tfcElementType(tfcOperandType(op, i)).ptr == tfcElementType(tfcResultType(op, i)).ptr)
          noteConstant(proof, constants, tfcResult(op, i),
                       tfcMapGet(constants, tfcOperand(op, i).ptr));
    } else if (runsAllItHolds(run, op)) {
      followBlock(proof, tfcBody(op, 0), constants);
      TFC_FOR_EACH_RESULT (result, op)
        noteConstant(proof, constants, result, tfcMapGet(constants, tfcYieldedValue(result).ptr));
    }
    TFC_FOR_EACH (callee, tfcCallees(run, op))
      if (callee.role == kTfcCalled || callee.role == kTfcBatched)
        followCall(proof, op, callee, constants);
  }
}

static TfcMap findDoomedOps(TfcArena *arena, MlirOperation input) {
  Proof proof = {&(TfcRun){arena, mlirOperationGetContext(input)}};
  MlirOperation scratch = mlirOperationClone(input);
  TFC_FOR_EACH (function, tfcCollect(proof.run, scratch, func_func)) {
    proof.callsLeft = kMaxCallsFollowed;
    followBlock(&proof, tfcBody(function, 0), &(TfcMap){0});
  }
  mlirOperationDestroy(scratch);
  return proof.doomed;
}

// Inlining wraps the location of an op in that of the call.
static bool stemsFromOneOf(const TfcMap *doomed, MlirOperation op) {
  for (MlirLocation at = tfcLocation(op);; at = mlirLocationCallSiteGetCallee(at)) {
    if (tfcMapFindPair(doomed, at.ptr, mlirOperationGetName(op).ptr)) return true;
    if (!mlirLocationIsACallSite(at)) return false;
  }
}

// Makes opaque the invalid ops of `output` that were bound to fail in `input`, so that all else
// can still be verified. Returns whether there were any.
static bool hideContradictions(TfcRun *run, MlirOperation input, MlirOperation output) {
  TfcMap doomed = findDoomedOps(run->arena, input);
  bool found = false;
  TFC_FOR_EACH (op, tfcCollectIf(run, output, isPlainTfOp)) {
    if (!stemsFromOneOf(&doomed, op) || mlirOperationVerify(op)) continue;
    TfcBuilder builder = tfcBefore(run, op);
    MlirOperation opaque = TFC_BUILD(&builder, kTfcUnknownOp, tfcOperands(run, op),
                                     tfcResultTypes(run, op), .name = "tf.Opaque");
    tfcReplaceOp(run, op, tfcResults(run, opaque));
    found = true;
  }
  return found;
}
