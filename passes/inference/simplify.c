// Simplifies until nothing changes, around the changes of layout and the folding of scales.
#include "analysis/side_effects.h"
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "pass/reshape_sizes.h"
#include "steps.h"

typedef struct {
  uint64_t hash; // Of the ops and their types, in any order. It depends on addresses.
  int64_t computations, branches;
} Census;

static void countOp(MlirOperation op, void *data) {
  Census *census = data;
  uint64_t hash = (uintptr_t)tfcOpName(op).data;
  TFC_FOR_EACH_OPERAND (operand, op)
    hash = hash * 31 + (uintptr_t)tfcTypeOf(operand).ptr + (uintptr_t)tfcConstantValue(operand).ptr;
  TFC_FOR_EACH_RESULT (result, op) hash = hash * 31 + (uintptr_t)tfcTypeOf(result).ptr;
  census->hash += hash * (hash >> 17 | 1);
  TfcFlowKind kind = tfcFlowKindOf(op);
  census->branches += kind == kTfcRunsBranch || kind == kTfcRunsLoop;
  census->computations += tfcHasTrait(op, kTfcOpPure) && tfcOperandCount(op) && !kind &&
                          !tfcHasTrait(op, kTfcOpTerminator) && !tfcIsOp(op, tf_Identity);
}

static Census takeCensus(MlirOperation module) {
  Census census = {0};
  tfcVisit(module, countOp, &census);
  return census;
}

static bool isUnusedCall(MlirOperation op) {
  return (tfcIsPartitionedCall(op) ||
          TFC_IS_ANY_OP(op, func_call, tf_LegacyCall, tf_If, tf_Case, tf_While)) &&
         !tfcAnyResultUsed(op) && !tfcIsInIsland(op);
}

// To MLIR, every op that names a function has effects.
static void eraseUnusedPureCalls(TfcRun *run, MlirOperation module) {
  if (!tfcFind(module, isUnusedCall).ptr) return;
  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, module);
  TFC_FOR_EACH_REVERSED (op, tfcCollectAll(run, module)) {
    bool isDead = isUnusedCall(op);
    if (isDead)
      TFC_FOR_EACH (callee, tfcCallees(run, op)) {
        MlirOperation function = tfcResolve(run, op, callee.symbol);
        isDead &= tfcIsFunction(function) && tfcIsPureFunction(effects, function);
      }
    else isDead = tfcInDialect(op, dialect_tf) && !tfcIsInIsland(op) && tfcIsDead(op);
    if (isDead) tfcErase(run, op);
  }
}

static bool evaluate(TfcRun *run, MlirOperation module) {
  Census before = takeCensus(module);
  tfcMakeReshapesConstant(run, module);
  tfcRemoveIdleLoops(run, module);
  tfcShieldSharedWeights(run, module);
  if (!tfcRunPipeline(run, module, "func.func(canonicalize,cse)")) return false;
  eraseUnusedPureCalls(run, module);
  Census after = takeCensus(module);
  if (after.computations < before.computations)
    run->counts[kTfcEvaluatedCount] += before.computations - after.computations;
  if (after.branches < before.branches)
    run->counts[kTfcBranchesCount] += before.branches - after.branches;
  return true;
}

static bool isPrivateFunction(MlirOperation op) { return tfcIsFunction(op) && !tfcIsPublic(op); }

static bool simplify(TfcRun *run, MlirOperation module) {
  uint64_t hash = takeCensus(module).hash;
  for (int round = 0; round < kTfcMaxInferenceRounds; ++round) {
    if (!tfcRunPipeline(run, module, "tf-shape-inference")) return false;
    tfcBypassIdentities(run, module);
    if (!evaluate(run, module)) return false;
    tfcInlinePlainCalls(run, module);
    if (tfcFind(module, isPrivateFunction).ptr &&
        !tfcRunPipeline(run, module, "tf-remove-unused-arguments"))
      return false;
    tfcBypassIdentities(run, module);
    uint64_t previous = hash;
    hash = takeCensus(module).hash;
    if (hash == previous) return true;
  }
  tfcRemark(module, "simplification stopped after %d rounds, so another run may find more",
            kTfcMaxInferenceRounds);
  return true;
}

bool tfcSimplifyForInference(TfcRun *run, MlirOperation module) {
  const TfcInferenceOptions *options = run->options;
  if (!options->keepsChecks) tfcDropChecks(run, module);
  if (!simplify(run, module)) return false;
  if (options->layout.length &&
      !(tfcRunPipeline(run, module, "func.func(tf-layout-optimization{force-data-format=NHWC})") &&
        simplify(run, module)))
    return false;
  return !tfcFoldScalesAndShifts(run, module) || simplify(run, module);
}

bool tfcFinishSimplifying(TfcRun *run, MlirOperation module) {
  return !((const TfcInferenceOptions *)run->options)->fuses ||
         tfcRunPipeline(run, module, "func.func(tf-fused-kernel-matcher)");
}
