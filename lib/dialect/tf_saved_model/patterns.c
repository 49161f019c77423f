// Removes the session initializers that do nothing.
#include "rewrite/pattern.h"

static bool doesNothing(MlirOperation function) {
  MlirOperation op = tfcFirstOp(tfcBody(function, 0));
  if (tfcIsOp(op, tf_NoOp)) op = tfcNextOp(op);
  return tfcIsOp(op, func_return);
}

// An initializer is exported, so nothing else may refer to it. The driver that reaches an op of the
// module itself has the whole module to itself, whereas functions are rewritten concurrently.
static bool removeEmptyInitializers(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirOperation module = tfcParent(op);
  if (!tfcIsOp(module, builtin_module)) return false;
  TfcAttrValues kept = {0};
  TfcMap empty = {0};
  TFC_FOR_EACH (reference, tfcAsArray(run, tfcAttr(op, attr_initializers))) {
    MlirOperation function = tfcResolve(run, op, reference);
    if (tfcParent(function).ptr == module.ptr && doesNothing(function))
      tfcSetAdd(run->arena, &empty, function.ptr);
    else TFC_PUSH(run->arena, kept, reference);
  }
  if (kept.count && !empty.entries.count) return false;
  if (kept.count) tfcSetAttr(run, op, attr_initializers, tfcMakeArray(run, kept));
  else tfcErase(run, op);
  // Not tfcEraseSymbol: the driver has to hear of it, and the symbol table ends with this hook.
  TFC_FOR_EACH (entry, empty.entries) tfcErase(run, (MlirOperation){(void *)entry.key});
  return true;
}

const TfcPattern tfcSavedModelPatterns[] = {
    TFC_PATTERN(tf_saved_model_session_initializer, removeEmptyInitializers), {0}};
