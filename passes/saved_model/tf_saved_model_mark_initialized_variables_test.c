// Marks each handle with whether its variable has a value.
#include "pass/pass.h"
#include "pass/value_source.h"

static bool markHandles(TfcRun *run, MlirOperation function) {
  if (!tfcHasOneBlock(function, 0)) return true;
  TfcVariableValues values = {run, tfcParent(function).ptr ? tfcParent(function) : function};
  TfcMap answers = {0};
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    if (!tfcIsOp(op, tf_VarHandleOp)) continue;
    MlirAttribute value;
    if (!tfcValueOfHandle(&values, op, &value)) return false;
    tfcMapSet(run->arena, &answers, op.ptr, value.ptr);
  }
  TFC_FOR_EACH (answer, answers.entries)
    tfcSetAttr(run, (MlirOperation){(void *)answer.key}, mark_is_initialized,
               tfcMakeBool(run, answer.value));
  return true;
}

static bool markWithoutValues(TfcRun *run, MlirOperation function) {
  (void)function;
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcMarkInitializedWithoutValuesPass = {
    .name = "tf-saved-model-mark-initialized-variables-invalid-session-test",
    .anchor = "func.func",
    .summary = "For tests: mark initialized variables without a source of values",
    .description = "Does nothing, since nothing is known.",
    .run = markWithoutValues,
};

const TfcPassDef tfcMarkInitializedPass = {
    .name = "tf-saved-model-mark-initialized-variables-test",
    .anchor = "func.func",
    .summary = "For tests: mark each handle with whether its variable has a value",
    .description = "Sets `_is_initialized` on each top-level `tf.VarHandleOp` of a function of one "
                   "block." TFC_TEST_VALUES_NOTE,
    .dialects = TFC_NAMES(dialect_tf),
    .run = markHandles,
};
