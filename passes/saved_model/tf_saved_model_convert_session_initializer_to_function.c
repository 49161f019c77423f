// Replaces the list of session initializers by a function that calls them.
#include "bindings.h"
#include "exports.h"
#include "pass/pass.h"

#define FUNCTION_NAME "session_initializer"

static bool canConvert(TfcRun *run, MlirOperation module, MlirOperation list) {
  TfcTextMap mentioned = tfcMentionedNames(run, module);
  if (!tfcTextIs(tfcFreeName(run, module, tfcText(FUNCTION_NAME)), FUNCTION_NAME) ||
      tfcTextMapFind(&mentioned, tfcText(FUNCTION_NAME))) {
    tfcWarning(module, FUNCTION_NAME " function already exists");
    return false;
  }
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module)) {
    bool isOwn = tfcParent(function).ptr == module.ptr;
    if (isOwn && !tfcParameterTypes(run, function).count) continue;
    tfcWarning(list, "encountered session initializers %s",
               isOwn ? "with arguments" : "of another module");
    return false;
  }
  return true;
}

static bool convertInitializer(TfcRun *run, MlirOperation module) {
  TfcOps lists = tfcGlobalsOf(run, module, tf_saved_model_session_initializer);
  if (!lists.count || !canConvert(run, module, lists.data[0])) return true;
  MlirOperation caller = tfcAddEmptyExport(run, module, lists.data[0], tfcText(FUNCTION_NAME),
                                           tfcLocation(lists.data[0]));
  TfcBuilder builder = tfcBefore(run, tfcTerminator(caller, 0));
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module)) {
    tfcBuildFuncCall(&builder, function, (TfcValues){0});
    tfcSetPrivate(run, function);
    tfcRemoveAttr(run, function, mark_tf_saved_model_exported_names);
  }
  TFC_FOR_EACH (list, lists) tfcErase(run, list);
  return true;
}

const TfcPassDef tfcConvertSessionInitializerPass = {
    .name = "tf-saved-model-convert-session-initializer-to-function",
    .anchor = "builtin.module",
    .summary = "Replace the list of session initializers by a function that calls them",
    .description = "The exported `@session_initializer` calls the initializers in order, and they "
                   "become private. Whoever loads the model then has to call it.",
    .differences = TFC_NAMES(
        "If the name is taken or an initializer has parameters, it warns and changes nothing. "
        "TensorFlow erases the list, so that the initializers never run."),
    .run = convertInitializer,
};
