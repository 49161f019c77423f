// Gives the ops that cut embedding input into minibatches the key of the compiled TPU program.
//
// One walk in program order carries the first visible key along. Where an op needs a key that is
// only compiled later in its block, one of the two moves and the walk resumes from there.
#include "pass/pass.h"

static const char kNoKey[] = "Couldn't find a program key to insert into this op.";

enum { kKeysSet, kCompilesHoisted, kLaunchesSplit };

typedef struct Scope {
  struct Scope *outer;
  MlirBlock block;
  MlirValue key;    // The first that is visible so far, from here or from outside.
  TfcValues keys;   // All that the block's own ops have made visible.
  TfcOps obstacles; // Unreported ops before `key` that return a key in a way we cannot follow.
  TfcOps keyless;   // Its own mini_batch_splits ops that have no key, if it is a launch's.

  // These are only set once something has to move.
  TfcMap beforeKey;            // The ops from there up to the compile launch.
  MlirOperation compileLaunch; // The next launch that returns a key of its own.
  MlirOperation lastSplit;     // What the next split launch follows.
} Scope;

static bool isLaunch(MlirOperation op) { return tfcIsOp(op, tf_device_launch); }
static bool isCompile(MlirOperation op) { return tfcIsOp(op, tf__TPUCompileMlir); }
static bool isSplitting(MlirOperation op) { return tfcHasAttr(op, attr_mini_batch_splits); }
static bool isMarked(MlirOperation op) {
  return isSplitting(op) || tfcHasAttr(op, attr_mini_batch_in_csr);
}

static bool isCompileLaunch(TfcRun *run, MlirOperation op) {
  if (!isLaunch(op)) return false;
  TFC_FOR_EACH (value, tfcOperands(run, tfcTerminator(op, 0)))
    if (isCompile(tfcDefiningOp(value)) && tfcValueIndex(value) == 1 &&
        tfcDefiningBlock(value).ptr == tfcBody(op, 0).ptr)
      return true;
  return false;
}

static bool findCompileLaunch(TfcRun *run, Scope *scope, MlirOperation after) {
  if (scope->beforeKey.entries.count)
    return scope->compileLaunch.ptr && scope->compileLaunch.ptr != after.ptr;
  for (MlirOperation op = after; op.ptr && !scope->compileLaunch.ptr; op = tfcNextOp(op)) {
    tfcSetAdd(run->arena, &scope->beforeKey, op.ptr);
    if (op.ptr != after.ptr && isCompileLaunch(run, op)) scope->compileLaunch = op;
  }
  scope->lastSplit = scope->compileLaunch;
  return scope->compileLaunch.ptr;
}

static bool isPinned(TfcRun *run, MlirOperation op) {
  if (isLaunch(op)) {
    TFC_FOR_EACH (inner, tfcBodyOps(run, tfcBody(op, 0)))
      if (isPinned(run, inner)) return true;
    return false;
  }
  return isMarked(op) || !tfcHasTrait(op, kTfcOpPure) || tfcSymbolRefs(run, op).count;
}

// Moves the compile launch before `anchor`, with the pure ops in between that it needs. Returns the
// first op moved, or null after an error on `marked`.
static MlirOperation hoistCompile(TfcRun *run, Scope *scope, MlirOperation anchor,
                                  MlirOperation marked) {
  TfcMap needed = {0};
  TfcOps moving = {0};
  tfcSetAdd(run->arena, &needed, scope->compileLaunch.ptr);
  for (MlirOperation op = scope->compileLaunch;; op = tfcPreviousOp(op)) {
    if (tfcMapHas(&needed, op.ptr)) {
      if (op.ptr == anchor.ptr || (moving.count && isPinned(run, op))) {
        tfcErrorWithNote(marked, op, "the compilation has to follow this op", "%s", kNoKey);
        return TFC_NO_OP;
      }
      TFC_PUSH(run->arena, moving, op);
      TFC_FOR_EACH (input, tfcInputs(run, op))
        tfcSetAdd(run->arena, &needed, tfcDefiningOp(input).ptr);
    }
    if (op.ptr == anchor.ptr) break;
  }
  TfcBuilder builder = tfcBefore(run, anchor);
  TFC_FOR_EACH_REVERSED (op, moving) tfcMove(&builder, op);
  ++run->counts[kCompilesHoisted];
  return TFC_LAST(moving);
}

// A launch's ops, divided into those that stay and those that wait for the key.
typedef struct {
  TfcOps staying, waiting;
  TfcMap isWaiting;
} Division;

static Division divideLaunch(TfcRun *run, MlirOperation launch, TfcOps keyless) {
  Division division = {0};
  TFC_FOR_EACH (op, keyless) tfcSetAdd(run->arena, &division.isWaiting, op.ptr);
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(launch, 0))) {
    TFC_FOR_EACH (input, tfcInputs(run, op))
      if (tfcMapHas(&division.isWaiting, tfcDefiningOp(input).ptr))
        tfcSetAdd(run->arena, &division.isWaiting, op.ptr);
    if (tfcMapHas(&division.isWaiting, op.ptr)) TFC_PUSH(run->arena, division.waiting, op);
    else TFC_PUSH(run->arena, division.staying, op);
  }
  return division;
}

static bool isAwaitedBeforeKey(const Scope *scope, MlirOperation launch, const Division *division) {
  for (intptr_t i = 0; i < tfcResultCount(launch); ++i) {
    MlirValue returned = tfcOperand(tfcTerminator(launch, 0), i);
    if (!tfcMapHas(&division->isWaiting, tfcDefiningOp(returned).ptr)) continue;
    TFC_FOR_EACH_USE (use, tfcResult(launch, i))
      if (tfcMapHas(&scope->beforeKey, tfcAncestorIn(scope->block, tfcUser(use)).ptr)) return true;
  }
  return false;
}

static TfcValues launchResults(TfcRun *run, TfcOps ops, TfcValues returned) {
  TfcMap wanted = {0};
  TFC_FOR_EACH (value, returned) tfcSetAdd(run->arena, &wanted, value.ptr);
  TFC_FOR_EACH (value, tfcGroupOutputs(run, ops)) tfcSetAdd(run->arena, &wanted, value.ptr);
  TfcValues results = {0};
  TFC_FOR_EACH (op, ops)
    TFC_FOR_EACH (value, tfcResults(run, op))
      if (tfcMapHas(&wanted, value.ptr)) TFC_PUSH(run->arena, results, value);
  return results;
}

// Returns the launch of the ops that stay.
static MlirOperation splitLaunch(TfcRun *run, Scope *scope, MlirOperation launch,
                                 const Division *division) {
  TfcAttrs attrs = tfcAttrs(run, launch);
  TfcValues returned = tfcOperands(run, tfcTerminator(launch, 0));
  TfcBuilder here = tfcAfter(run, launch), later = tfcAfter(run, scope->lastSplit);
  tfcDissolve(run, launch);
  TfcValues early = launchResults(run, division->staying, returned);
  TfcValues late = launchResults(run, division->waiting, returned);
  scope->lastSplit = tfcWrapOps(&later, tf_device_launch, attrs, division->waiting, late);
  ++run->counts[kLaunchesSplit];
  return tfcWrapOps(&here, tf_device_launch, attrs, division->staying, early);
}

// For a splitting op, or a launch of them. Returns where the walk resumes, or null after an error.
static MlirOperation orderAfterCompile(TfcRun *run, Scope *scope, MlirOperation op,
                                       TfcOps keyless) {
  if (isLaunch(op)) {
    Division division = divideLaunch(run, op, keyless);
    if (!isAwaitedBeforeKey(scope, op, &division)) return splitLaunch(run, scope, op, &division);
  }
  return hoistCompile(run, scope, op, keyless.data[0]);
}

static void offerKey(TfcRun *run, Scope *scope, MlirValue key) {
  TFC_PUSH(run->arena, scope->keys, key);
  if (!scope->key.ptr) scope->key = key;
}

// Takes over the keys that a block of `wrapper` returns.
static void receiveKeys(TfcRun *run, Scope *scope, MlirOperation wrapper, const Scope *inner) {
  MlirOperation terminator = tfcLastOp(inner->block);
  bool replicates = tfcIsOp(wrapper, tf_device_replicate);
  TFC_FOR_EACH (key, inner->keys)
    TFC_FOR_EACH_USE (use, key) {
      if (tfcUser(use).ptr != terminator.ptr) continue;
      intptr_t stride = replicates ? tfcIntAttr(wrapper, attr_n) : 1;
      if (replicates || isLaunch(wrapper))
        offerKey(run, scope, tfcResult(wrapper, tfcUseIndex(use) * stride));
      else if (!scope->key.ptr) TFC_PUSH(run->arena, scope->obstacles, wrapper);
      break;
    }
}

static void setKey(TfcRun *run, Scope *scope, MlirOperation op) {
  for (Scope *around = scope; around; around = around->outer) {
    TFC_FOR_EACH (wrapper, around->obstacles) tfcOpError(wrapper, "Unsupported wrapper op.");
    around->obstacles.count = 0;
  }
  if (!scope->key.ptr || tfcOperand(op, 0).ptr == scope->key.ptr) return;
  tfcSetOperand(run, op, 0, scope->key);
  ++run->counts[kKeysSet];
}

static bool visitBlock(TfcRun *run, Scope *scope);

// Adds the splitting ops without a key that stand directly in `op`, if it is a launch.
static bool visitRegions(TfcRun *run, Scope *scope, MlirOperation op, TfcOps *keyless) {
  MlirValue outerKey = tfcRegionCount(op) && tfcShimIsIsolated(op) ? TFC_NO_VALUE : scope->key;
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region) {
      Scope inner = {scope, block, outerKey};
      if (!visitBlock(run, &inner)) return false;
      TFC_PUSH_ALL(run->arena, *keyless, inner.keyless);
      if (!inner.keyless.count || !findCompileLaunch(run, scope, op))
        receiveKeys(run, scope, op, &inner);
    }
  return true;
}

static bool visitBlock(TfcRun *run, Scope *scope) {
  bool inLaunch = isLaunch(mlirBlockGetParentOperation(scope->block));
  for (MlirOperation op = tfcFirstOp(scope->block); op.ptr;) {
    TfcOps keyless = {0};
    if (isMarked(op)) setKey(run, scope, op);
    if (isSplitting(op) && !scope->key.ptr) {
      if (inLaunch) TFC_PUSH(run->arena, scope->keyless, op);
      else TFC_PUSH(run->arena, keyless, op);
    }
    if (!visitRegions(run, scope, op, &keyless)) return false;
    if (keyless.count && findCompileLaunch(run, scope, op)) {
      op = orderAfterCompile(run, scope, op, keyless);
      if (!op.ptr) return false;
      continue;
    }
    if (isCompile(op) && tfcResult(op, 1).ptr) offerKey(run, scope, tfcResult(op, 1));
    op = tfcNextOp(op);
  }
  return true;
}

static bool checkTakesKey(MlirOperation op) {
  bool suits = tfcHasElements(tfcOperandType(op, 0), kTfcString) ||
               (tfcOperandCount(op) && !tfcHasTrait(op, kTfcOpModelled));
  return (suits && tfcInDialect(op, dialect_tf) && !tfcHasTrait(op, kTfcOpTerminator)) ||
         tfcOpError(op, "cannot take a program key as its first operand");
}

static bool insertProgramKeys(TfcRun *run, MlirOperation function) {
  TfcOps marked = tfcCollectIf(run, function, isMarked);
  run->unchanged = !marked.count;
  if (run->unchanged) return true;
  TFC_FOR_EACH (op, marked)
    if (!checkTakesKey(op)) return false;
  TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    if (!visitBlock(run, &(Scope){.block = block})) return false;
  TFC_FOR_EACH (op, marked)
    if (tfcProducer(tfcOperand(op, 0), tf_Const).ptr) return tfcError(op, "%s", kNoKey);
  return true;
}

const TfcPassDef tfcEmbeddingProgramKeyPass = {
    .name = "tf-embedding-program-key",
    .anchor = "func.func",
    .summary = "Give embedding minibatch ops the key of the compiled TPU program",
    .description =
        "Sets the first operand of each op marked `mini_batch_splits` or `mini_batch_in_csr` to "
        "the "
        "key of the first earlier `tf._TPUCompileMlir` that is visible there, directly or through "
        "launches and replicates. If a `mini_batch_splits` op comes before the launch that "
        "compiles, "
        "that launch moves before it; or, for an op in a launch, the op and its users move to a "
        "new "
        "launch after the compilation. A marked op that is left with a constant key is an error.",
    .differences = TFC_NAMES(
        "Moves keep definitions before their uses. A compile launch takes along the pure ops that "
        "it needs, and moves up itself where a split would strand a user. If neither works, it is "
        "an error.",
        "The waiting ops of one launch move together, and split launches keep their order.",
        "An outer value that a split launch returned is used directly.",
        "A launch that does not return its key is passed over, and a marked op that cannot take a "
        "string as its first operand is an error."),
    .statistics = TFC_STATISTICS({"keys", "Operands set to a program key"},
                                 {"hoisted", "Compile launches moved up"},
                                 {"split", "Launches split around a compilation"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = insertProgramKeys,
};
