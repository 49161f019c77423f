// Rewrites Identity(VariableV2) as ReadVariableOp(VarHandleOp).
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

enum { kVariablesCount };

typedef struct {
  MlirOperation op;
  TfcOps users; // In program order.
  MlirStringRef name;
} Variable;

typedef TFC_VECTOR(Variable) Variables;

static Variables findVariables(TfcRun *run, MlirOperation function) {
  Variables variables = {0};
  TfcMap positions = {0};
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_VariableV2)) {
    tfcSetAdd(run->arena, &positions, tfcResult(op, 0).ptr);
    TFC_PUSH(run->arena, variables, (Variable){op});
  }
  if (!variables.count) return variables;
  TFC_FOR_EACH (user, tfcCollectAll(run, function))
    TFC_FOR_EACH_OPERAND (operand, user) {
      intptr_t position = tfcMapIndex(&positions, operand.ptr);
      if (position >= 0) TFC_PUSH(run->arena, variables.data[position].users, user);
    }
  return variables;
}

static bool checkOnlyRead(TfcRun *run, const Variable *variable) {
  TFC_FOR_EACH (user, variable->users) {
    if (!tfcIsOp(user, tf_Identity))
      return tfcOpError(variable->op, "expects all users to be 'tf.Identity', but got user %.*s",
                        TFC_FMT(tfcOpName(user)));
    // The variable could be written through it.
    MlirType type = tfcResultType(user, 0);
    if (tfcDereference(type).ptr != type.ptr)
      return tfcOpError(variable->op, "expects its users to give values, but one gives %s",
                        tfcTypeText(run, type));
  }
  return true;
}

static bool findName(TfcRun *run, Variable *variable) {
  MlirOperation op = variable->op;
  variable->name = tfcStringAttr(op, attr_shared_name);
  if (variable->name.length) return true;
  MlirAttribute classes = tfcAttr(op, mark_class);
  if (!tfcIsArray(classes)) classes = tfcAttr(TFC_LAST(variable->users), mark_class);
  if (!tfcIsArray(classes)) return tfcOpError(op, "has no '_class' and 'shared_name' attributes");
  TFC_FOR_EACH (entry, tfcAsArray(run, classes)) {
    MlirStringRef name = tfcAsString(entry);
    if (!tfcTextConsume(&name, "loc:@")) continue;
    if (variable->name.length)
      return tfcOpError(op, "expects only one named location in '_class' attribute, but got %s",
                        tfcAttrText(run, classes));
    variable->name = name;
  }
  return variable->name.length ||
         tfcOpError(op, "expects variable name in '_class' attribute, but got %s",
                    tfcAttrText(run, classes));
}

static MlirAttribute stringOrEmpty(TfcRun *run, MlirOperation op, const char *name) {
  MlirStringRef text = tfcStringAttr(op, name);
  return tfcMakeText(run, text.length ? text : tfcText(""));
}

static void readThroughHandle(TfcRun *run, const Variable *variable) {
  MlirOperation op = variable->op;
  MlirType resource = tfcWithSubtypes(run, tfcTypeOfKind(run, kTfcResource),
                                      TFC_TYPES(tfcDereference(tfcResultType(op, 0))));
  TfcBuilder builder = tfcInPlaceOf(run, op);
  MlirValue handle =
      TFC_BUILD_VALUE(&builder, tfcScalarType(resource), tf_VarHandleOp,
                      .attrs = TFC_ATTRS({attr_container, stringOrEmpty(run, op, "container")},
                                         {attr_shared_name, tfcMakeText(run, variable->name)},
                                         {mark_device, stringOrEmpty(run, op, mark_device)}));
  TFC_FOR_EACH (user, variable->users) {
    builder = tfcInPlaceOf(run, user);
    MlirValue read =
        TFC_BUILD_VALUE(&builder, tfcResultType(user, 0), tf_ReadVariableOp, TFC_VALUES(handle));
    tfcReplaceOp(run, user, TFC_VALUES(read));
  }
  ++run->counts[kVariablesCount];
}

static bool convertReferences(TfcRun *run, MlirOperation function) {
  if (tfcIsModelGraph(function)) return true;
  Variables variables = findVariables(run, function);
  for (intptr_t i = 0; i < variables.count; ++i) {
    Variable *variable = &variables.data[i];
    if (variable->users.count && !(checkOnlyRead(run, variable) && findName(run, variable)))
      return false;
  }
  TFC_FOR_EACH (variable, variables) {
    if (variable.users.count) readThroughHandle(run, &variable);
    tfcErase(run, variable.op);
  }
  return true;
}

const TfcPassDef tfcReadonlyReferencesToResourcesPass = {
    .name = "tf-readonly-references-to-resources",
    .anchor = "func.func",
    .summary = "Turn reference variables that are only read into resource variables",
    .description =
        "A `tf.VariableV2` becomes a `tf.VarHandleOp`, and each `tf.Identity` of it a "
        "`tf.ReadVariableOp`. Any other user is an error, so dissolve executor graphs first. An "
        "unused variable is erased. The name is the `shared_name`, or else the `loc:@` entry in "
        "the `_class` of the variable or of its last user. A `tfc.graph` function is left alone.",
    .differences = TFC_NAMES(
        "A read keeps the type and the device of the `tf.Identity` that it replaces.",
        "A `tf.Identity` that gives a reference is an error, since that can be written.",
        "A variable needs no `container` or `device`. TensorFlow crashes if both are absent."),
    .statistics = TFC_STATISTICS([kVariablesCount] = {"variables", "Variables converted"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertReferences,
};
