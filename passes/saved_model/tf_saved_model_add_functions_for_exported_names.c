// Gives each exported name a function of that name. It keeps a set of names of its own, since a
// symbol table cannot follow the renaming.
#include "bindings.h"
#include "exports.h"
#include "ir/signature.h"
#include "pass/pass.h"
#include "support/text_map.h"

static TfcAttrValues exportedNames(TfcRun *run, MlirOperation function) {
  return tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names));
}

static TfcOps findMisnamed(TfcRun *run, MlirOperation module) {
  TfcOps misnamed = {0};
  TFC_FOR_EACH (function, tfcRebindableFunctions(run, module)) {
    TfcAttrValues names = exportedNames(run, function);
    if (names.count > 1 || !tfcTextEqual(tfcAsString(names.data[0]), tfcSymbolName(function)))
      TFC_PUSH(run->arena, misnamed, function);
  }
  return misnamed;
}

// `taken` receives the names of the symbols that keep theirs, and those of the new functions.
static bool reserveNames(TfcRun *run, MlirOperation module, TfcOps misnamed, TfcTextMap *taken) {
  TfcMap renamed = {0};
  TFC_FOR_EACH (function, misnamed) tfcSetAdd(run->arena, &renamed, function.ptr);
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcSymbolName(op).data && !tfcMapHas(&renamed, op.ptr))
      tfcTextSetAdd(run->arena, taken, tfcSymbolName(op));
  TfcTextMap mentioned = tfcMentionedNames(run, module);
  TFC_FOR_EACH (function, misnamed)
    TFC_FOR_EACH (name, exportedNames(run, function)) {
      bool isFree = tfcTextSetAdd(run->arena, taken, tfcAsString(name));
      if (!isFree || tfcTextMapFind(&mentioned, tfcAsString(name)))
        return tfcError(function, "cannot add a function for the exported name '%.*s', which %s",
                        TFC_FMT(tfcAsString(name)),
                        isFree ? "an op refers to" : "another symbol has");
    }
  return true;
}

static void addWrapper(TfcBuilder *place, MlirOperation function, MlirAttribute name) {
  TfcRun *run = place->run;
  TfcAttrs own = TFC_ATTRS({attr_sym_name, name}, {mark_tf_saved_model_exported_names,
                                                   tfcMakeArray(run, TFC_ATTR_VALUES(name))});
  MlirOperation wrapper = TFC_BUILD(
      place, func_func, .attrs = tfcWithAttrs(run, tfcAttrs(run, function), own), .regions = 1);
  MlirBlock body = tfcAddBlock(wrapper, 0, tfcParameterTypes(run, function));
  TfcBuilder builder = tfcAtEnd(run, body, place->location);
  MlirOperation call = tfcBuildFuncCall(&builder, function, tfcArguments(run, body));
  TFC_BUILD(&builder, func_return, tfcResults(run, call));
}

static void wrap(TfcRun *run, MlirOperation function, TfcTextMap *taken) {
  MlirStringRef internal = tfcTextConcat(run->arena, tfcSymbolName(function), tfcText("_internal"));
  tfcSetAttr(run, function, attr_sym_name,
             tfcMakeText(run, tfcTextSetAddUnique(run->arena, taken, internal, "_")));
  TfcBuilder place = tfcAtStart(run, mlirOperationGetBlock(function), tfcLocation(function));
  TFC_FOR_EACH (name, exportedNames(run, function)) addWrapper(&place, function, name);
  tfcSetPrivate(run, function);
  tfcRemoveAttr(run, function, mark_tf_saved_model_exported_names);
  tfcStripSavedModelSignature(run, function);
}

static bool addFunctions(TfcRun *run, MlirOperation module) {
  TfcOps misnamed = findMisnamed(run, module);
  TfcTextMap taken = {0};
  if (!reserveNames(run, module, misnamed, &taken)) return false;
  TfcMap successors = {0};
  TFC_FOR_EACH (function, misnamed) {
    // An initializer has only one name.
    MlirStringRef name = tfcAsString(exportedNames(run, function).data[0]);
    tfcMapSet(run->arena, &successors, tfcSymbolRef(run, function).ptr,
              mlirFlatSymbolRefAttrGet(run->context, name).ptr);
    wrap(run, function, &taken);
  }
  TFC_FOR_EACH (list, tfcGlobalsOf(run, module, tf_saved_model_session_initializer))
    tfcRemapSymbolRefs(run, list, &successors);
  return true;
}

const TfcPassDef tfcAddFunctionsForExportedNamesPass = {
    .name = "tf-saved-model-add-functions-for-exported-names",
    .anchor = "builtin.module",
    .summary = "Give each exported name a function of that name",
    .description = "An exported function `@f` becomes the private `@f_internal`. Each of its names "
                   "gets a public function with the old signature and attributes, which calls it. "
                   "A function whose only exported name is its own stays.",
    .differences = TFC_NAMES("The functions after one that stays are handled too.",
                             "The list of session initializers follows the new names.",
                             "An exported name that another symbol has is an error, and a taken "
                             "`_internal` gets a suffix."),
    .run = addFunctions,
};
