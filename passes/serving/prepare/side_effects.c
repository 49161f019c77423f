// The two passes that let ops with harmless effects wait for less.
#include "../effects.h"
#include "pass/pass.h"

static bool onlyAsserts(const TfcServingEffects *serving, MlirOperation op) {
  return tfcIsOp(op, tf_Assert) || (tfcIsOp(op, tf_If) && !tfcAnyResultUsed(op) &&
                                    !(tfcClassesOfCallees(serving, op) & ~(unsigned)kTfcAsserts));
}

static bool reorderAsserts(TfcRun *run, MlirOperation module) {
  TfcServingEffects serving = tfcServingEffects(run, module, tfcUnorderedSideEffects(run, module));
  run->unchanged = true;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    MlirOperation limit = tfcTerminator(function, 0);
    if (!limit.ptr) continue;
    TFC_FOR_EACH_REVERSED (op, tfcBodyOps(run, tfcBody(function, 0))) {
      bool moves = onlyAsserts(&serving, op);
      TfcBuilder builder = tfcBefore(run, limit);
      if (moves) tfcMove(&builder, op);
      if (moves || tfcEffectClasses(&serving, op) & (kTfcChangesState | kTfcUsesArrays)) limit = op;
      run->unchanged &= !moves;
    }
  }
  return true;
}

static bool markStateless(TfcRun *run, MlirOperation module) {
  TfcServingEffects serving = tfcServingEffects(run, module, tfcUnorderedSideEffects(run, module));
  unsigned harmful = kTfcChangesState | (serving.isReadOnly ? 0U : kTfcOnlyReads);
  run->unchanged = true;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcIsPublic(function) || tfcMapHas(&serving.initializing, function.ptr)) continue;
    TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
      if (!TFC_IS_ANY_OP(op, tf_If, tf_While) || tfcClassesOfCallees(&serving, op) & harmful)
        continue;
      tfcSetAttr(run, op, attr_is_stateless, tfcMakeBool(run, true));
      run->unchanged = false;
    }
  }
  return true;
}

const TfcPassDef tfcReorderAssertPass = {
    .name = "tfrt-reorder-tf-assert",
    .anchor = "builtin.module",
    .summary = "Move assertions towards the end of their function",
    .description = "So do the `tf.If` ops that only assert. Other ops then need not wait for them.",
    .differences = TFC_NAMES("An assertion stays before the writes that it guards."),
    .run = reorderAsserts,
};

const TfcPassDef tfcControlFlowSideEffectPass = {
    .name = "tfrt-optimize-tf-control-flow-side-effect",
    .anchor = "builtin.module",
    .summary = "Mark the tf.If and tf.While ops stateless whose effects are harmless",
    .description =
        "Assertions, timestamps and the ops of tensor arrays are. So are reads, if only the "
        "session initializers change any state. It concerns the other public functions.",
    .differences =
        TFC_NAMES("A write anywhere counts, within branches and loops too, and so does freeing."),
    .run = markStateless,
};
