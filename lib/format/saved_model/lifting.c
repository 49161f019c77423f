// The variables that functions take by name, as global tensors with the checkpoint's values.
#include "format/saved_model/exports.h"
#include "format/saved_model/variables.h"
#include "ir/signature.h"

void tfcMarkUnrestoredHandles(TfcSavedImport *import, const TfcVariables *variables) {
  TFC_FOR_EACH (handle, tfcCollect(import->run, tfcModuleOfImport(import), tf_VarHandleOp))
    if (!tfcIsRestored(variables, tfcStringAttr(handle, attr_shared_name)))
      tfcSetAttr(import->run, handle, mark_is_initialized, tfcMakeBool(import->run, false));
}

typedef struct {
  MlirAttribute symbol;
  MlirType handle;
} Lifted;

// A variable that was declared with unknown sizes may take others than those of its first value.
static Lifted *lift(TfcSavedImport *import, TfcVariables *variables, MlirStringRef name,
                    MlirType handle) {
  TfcRun *run = import->run;
  MlirAttribute value = tfcReadVariable(run, variables, name);
  if (!value.ptr) return NULL;
  TfcTypes declared = tfcSubtypes(run, handle);
  MlirType type = declared.count == 1 ? *declared.data : mlirAttributeGetType(value);
  if (!tfcCastCompatible(run, type, mlirAttributeGetType(value))) {
    tfcErrorAt(import->file, "the variable '%.*s' is a %s, but the checkpoint has a %s for it",
               TFC_FMT(name), tfcTypeText(run, type),
               tfcTypeText(run, mlirAttributeGetType(value)));
    return NULL;
  }
  Lifted *lifted = TFC_NEW(run->arena, Lifted, 1);
  lifted->handle =
      tfcWithSubtypes(run, tfcScalarType(tfcTypeOfKind(run, kTfcResource)), TFC_TYPES(type));
  lifted->symbol =
      tfcAddSymbolOp(import, tf_saved_model_global_tensor, name,
                     TFC_ATTRS({attr_is_mutable, mlirUnitAttrGet(run->context)},
                               {attr_type, mlirTypeAttrGet(type)}, {attr_value, value}));
  return lifted;
}

static bool bindParameters(TfcSavedImport *import, TfcVariables *variables, MlirOperation function,
                           TfcTextMap *byName) {
  TfcRun *run = import->run;
  TfcAttrs bindings = {0}, removals = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    MlirStringRef name =
        tfcAsString(tfcParameterAttr(function, bindings.count, mark_tf_resource_name));
    TFC_PUSH(run->arena, removals, (TfcAttr){mark_tf_resource_name});
    TFC_PUSH(run->arena, bindings, TFC_LAST(removals));
    if (!name.data || !tfcIsRestored(variables, name)) continue;
    TfcTextEntry *entry = tfcTextMapAt(run->arena, byName, name);
    if (!entry->value) entry->value = lift(import, variables, name, tfcTypeOf(parameter));
    const Lifted *lifted = entry->value;
    if (!lifted) return false;
    mlirValueSetType(parameter, lifted->handle);
    TFC_LAST(bindings) = (TfcAttr){mark_tf_saved_model_bound_input, lifted->symbol};
  }
  tfcSyncSignature(run, function);
  tfcAnnotateSignature(run, function, "arg_attrs", bindings);
  tfcAnnotateSignature(run, function, "arg_attrs", removals);
  return true;
}

bool tfcLiftVariables(TfcSavedImport *import, TfcVariables *variables) {
  TfcRun *run = import->run;
  TfcTextMap byName = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, tfcModuleOfImport(import)))
    if (tfcIsPublic(function) && !bindParameters(import, variables, function, &byName))
      return false;
  TFC_FOR_EACH (handle, tfcCollect(run, tfcModuleOfImport(import), tf_VarHandleOp))
    if (tfcIsRestored(variables, tfcStringAttr(handle, attr_shared_name)))
      return tfcOpError(
          handle, "opens a variable by its name where no global tensor can be bound, so it "
                  "would have no value. -savedmodel-signaturedefs-to-mlir-lite imports this model");
  return true;
}
