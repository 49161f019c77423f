// Turns reference variables into resources, where all their users allow it.
#include "pass/pass.h"

static bool isReference(MlirValue value) { return tfcHasElements(tfcTypeOf(value), kTfcReference); }

static bool passesReferenceOn(MlirOperation op) {
  return tfcIsOp(op, tf_Identity) && isReference(tfcResult(op, 0));
}

static bool isConvertible(MlirOperation user) {
  if (tfcIsOp(user, tf_Assign)) return !tfcAnyResultUsed(user);
  TFC_FOR_EACH_RESULT (result, user)
    if (isReference(result)) return passesReferenceOn(user);
  return tfcHasTrait(user, kTfcOpPure) &&
         !tfcHasTrait(user, kTfcOpNamesFunctions | kTfcOpTerminator);
}

// The variable, and then the identities that pass it on.
static TfcValues referencesTo(TfcRun *run, MlirOperation variable) {
  TfcValues references = tfcResults(run, variable);
  for (intptr_t i = 0; i < references.count; ++i)
    TFC_FOR_EACH_USE (use, references.data[i])
      if (passesReferenceOn(tfcUser(use)))
        TFC_PUSH(run->arena, references, tfcResult(tfcUser(use), 0));
  return references;
}

static bool canConvert(TfcRun *run, MlirOperation variable) {
  if (!tfcStringAttr(variable, attr_shared_name).length)
    return tfcError(variable, "unable to convert reference variables with empty shared_names.");
  TFC_FOR_EACH (reference, referencesTo(run, variable))
    TFC_FOR_EACH_USE (use, reference)
      if (!isConvertible(tfcUser(use)))
        return tfcOpError(variable,
                          "failed to convert reference variables with unexpected users.\n%.*s",
                          TFC_FMT(tfcOpName(tfcUser(use))));
  return true;
}

static void convertUser(TfcRun *run, MlirOperation user, MlirValue reference, MlirValue handle) {
  TfcBuilder builder = tfcInPlaceOf(run, user);
  if (tfcIsOp(user, tf_Identity)) {
    tfcReplaceOp(run, user,
                 TFC_VALUES(TFC_BUILD_VALUE(&builder, tfcResultType(user, 0), tf_ReadVariableOp,
                                            TFC_VALUES(handle))));
    return;
  }
  bool assigns = tfcIsOp(user, tf_Assign) && tfcOperand(user, 0).ptr == reference.ptr;
  for (intptr_t i = tfcOperandCount(user) - 1; i >= assigns; --i)
    if (tfcOperand(user, i).ptr == reference.ptr)
      tfcSetOperand(run, user, i,
                    TFC_BUILD_VALUE(&builder, tfcDereference(tfcTypeOf(reference)),
                                    tf_ReadVariableOp, TFC_VALUES(handle)));
  if (!assigns) return;
  TFC_BUILD(&builder, tf_AssignVariableOp, TFC_VALUES(handle, tfcOperand(user, 1)));
  tfcErase(run, user);
}

static void convert(TfcRun *run, MlirOperation variable) {
  TfcBuilder builder = tfcInPlaceOf(run, variable);
  MlirType type = tfcWithSubtypes(run, tfcScalarType(tfcTypeOfKind(run, kTfcResource)),
                                  TFC_TYPES(tfcDereference(tfcResultType(variable, 0))));
  MlirValue handle = TFC_BUILD_VALUE(
      &builder, type, tf_VarHandleOp,
      .attrs =
          TFC_ATTRS({attr_container, tfcMakeText(run, tfcStringAttr(variable, attr_container))},
                    {attr_shared_name, tfcAttr(variable, attr_shared_name)}));
  TFC_FOR_EACH_REVERSED (reference, referencesTo(run, variable)) {
    while (tfcIsUsed(reference))
      convertUser(run, tfcUser(mlirValueGetFirstUse(reference)), reference, handle);
    tfcErase(run, tfcDefiningOp(reference));
  }
}

// Devices play no part, since one can be spelled in many ways.
static TfcMapEntry *entryOf(TfcRun *run, TfcMap *variables, MlirOperation op) {
  return tfcMapAtPair(run->arena, variables,
                      tfcMakeText(run, tfcStringAttr(op, attr_container)).ptr,
                      tfcAttr(op, attr_shared_name).ptr);
}

static bool convertAll(TfcRun *run, MlirOperation module) {
  TfcOps variables = tfcCollect(run, module, tf_VariableV2);
  TfcMap kept = {0};
  TFC_FOR_EACH (variable, variables)
    entryOf(run, &kept, variable)->number |= !canConvert(run, variable);
  TFC_FOR_EACH (variable, variables)
    if (!entryOf(run, &kept, variable)->number) convert(run, variable);
  run->unchanged = !variables.count;
  return true;
}

const TfcPassDef tfcConvertRefVariablesPass = {
    .name = "tfrt-convert-ref-variables",
    .anchor = "builtin.module",
    .summary = "Turn reference variables into resources",
    .description =
        "A `tf.VariableV2` that is only read and assigned becomes a `tf.VarHandleOp`. Any other "
        "stays, with an error that does not fail the pass.",
    .differences = TFC_NAMES("A variable is converted in all functions or in none.",
                             "One without a name does not stop the pass for the others.",
                             "A `tf.Identity` that passes the reference on is followed."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertAll,
};
