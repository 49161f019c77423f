// Has the session initializer assign each variable the value that it has now.
#include "analysis/variables.h"
#include "bindings.h"
#include "exports.h"
#include "pass/pass.h"
#include "pass/value_source.h"

#define RESTORE_TYPE "restore_op"

typedef struct {
  MlirOperation handle;
  MlirAttribute value;
} Assignment;

typedef TFC_VECTOR(Assignment) Assignments;

static bool findAssignments(TfcRun *run, MlirOperation module, Assignments *assignments) {
  TfcVariableValues values = {run, module};
  TFC_FOR_EACH (handles, tfcVariablesOf(run, tfcFunctions(run, module))) {
    Assignment assignment = {tfcFirstTopLevelHandle(handles)};
    // A copy of a handle without a name would be another variable.
    if (!tfcHasSharedName(assignment.handle)) continue;
    if (!tfcValueOfHandle(&values, assignment.handle, &assignment.value)) return false;
    if (assignment.value.ptr) TFC_PUSH(run->arena, *assignments, assignment);
  }
  return true;
}

static MlirOperation addInitializer(TfcRun *run, MlirOperation module) {
  MlirOperation function = tfcAddEmptyExport(
      run, module, tfcFirstOp(tfcBody(module, 0)),
      tfcFreeName(run, module, tfcText("SessionInitializerFunction")), tfcLocation(module));
  tfcSetAttr(run, function, mark_tf_saved_model_initializer_type, tfcMakeString(run, RESTORE_TYPE));
  MlirAttribute list = tfcMakeArray(run, TFC_ATTR_VALUES(tfcSymbolRef(run, function)));
  TfcOps old = tfcGlobalsOf(run, module, tf_saved_model_session_initializer);
  TfcBuilder builder = tfcAfter(run, function);
  if (old.count) tfcSetAttr(run, old.data[0], attr_initializers, list);
  else
    TFC_BUILD(&builder, tf_saved_model_session_initializer,
              .attrs = TFC_ATTRS({attr_initializers, list}));
  return function;
}

static MlirOperation findInitializer(TfcRun *run, MlirOperation module) {
  TfcOps initializers = tfcSessionInitializers(run, module);
  TFC_FOR_EACH (function, initializers)
    if (tfcTextIs(tfcStringAttr(function, mark_tf_saved_model_initializer_type), RESTORE_TYPE))
      return function;
  return initializers.count ? initializers.data[0] : addInitializer(run, module);
}

static bool initializeVariables(TfcRun *run, MlirOperation module) {
  Assignments assignments = {0};
  if (!findAssignments(run, module, &assignments)) return false;
  if (!tfcIsSavedModel(module))
    return !assignments.count ||
           tfcError(module, "only a module with '" mark_tf_saved_model_semantics
                            "' can have a session initializer");
  MlirBlock body = tfcBody(findInitializer(run, module), 0);
  TFC_FOR_EACH (assignment, assignments) {
    TfcBuilder builder = tfcAtStart(run, body, tfcLocation(assignment.handle));
    MlirValue handle = tfcResult(tfcClone(&builder, assignment.handle, NULL), 0);
    MlirValue value =
        TFC_BUILD_VALUE(&builder, mlirAttributeGetType(assignment.value), arith_constant,
                        .attrs = TFC_ATTRS({attr_value, assignment.value}));
    TFC_BUILD(&builder, tf_AssignVariableOp, TFC_VALUES(handle, value));
  }
  return true;
}

const TfcPassDef tfcInitializeVariablesPass = {
    .name = "tf-saved-model-initialize-variables-in-session-init",
    .anchor = "builtin.module",
    .summary = "For tests: have the session initializer assign variables their values",
    .description =
        "Each variable that a top-level `tf.VarHandleOp` names and that has a value is assigned it "
        "at the start of the `restore_op` initializer, or else of the first. If there is none, "
        "`@SessionInitializerFunction` is added." TFC_TEST_VALUES_NOTE,
    .differences = TFC_NAMES("Variables of one name in two containers are both assigned. A handle "
                             "without a shared name is skipped."),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_saved_model, dialect_arith),
    .run = initializeVariables,
};
