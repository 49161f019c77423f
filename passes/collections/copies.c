#include "copies.h"

#include "analysis/call_graph.h"
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ops/flow/flow.h"

TfcFunctionCopy *tfcCopyFunction(TfcFunctionCopies *copies, MlirOperation original,
                                 MlirOperation user) {
  TfcRun *run = copies->run;
  if (!tfcSetAdd(run->arena, &copies->originals, original.ptr))
    copies->repeatedOps += 1 + tfcCollectAll(run, original).count;
  if (copies->repeatedOps > kTfcMaxClonedOps) {
    tfcOpError(user, "needs copies of functions that would add more than %d ops", kTfcMaxClonedOps);
    return NULL;
  }
  // A clone is named after its original.
  MlirAttribute name = tfcAttr(original, attr_sym_name);
  MlirStringRef wanted =
      tfcTextConcat(run->arena, tfcAsString(name), tfcText(copies->kind->suffix));
  tfcSetAttr(run, original, attr_sym_name, tfcMakeText(run, wanted));
  TfcFunctionCopy *copy = TFC_NEW(run->arena, TfcFunctionCopy, 1);
  *copy = (TfcFunctionCopy){original, tfcCloneFunction(run, original)};
  tfcSetAttr(run, original, attr_sym_name, name);
  return copy;
}

void tfcFinishCopy(TfcFunctionCopies *copies, TfcFunctionCopy *copy) {
  copy->isFinished = true;
  TFC_PUSH(copies->run->arena, copies->finished, copy);
}

void tfcUseCopies(TfcFunctionCopies *copies, MlirOperation op, TfcOps functions) {
  TfcRun *run = copies->run;
  const TfcFlowDef *def = tfcFlowDefOf(op);
  TfcAttrValues symbols = {0};
  TFC_FOR_EACH (function, functions) TFC_PUSH(run->arena, symbols, tfcSymbolRef(run, function));
  if (tfcIsArray(tfcAttr(op, def->callees[0])))
    tfcSetAttr(run, op, def->callees[0], tfcMakeArray(run, symbols));
  else
    for (intptr_t i = 0; i < symbols.count; ++i)
      tfcSetAttr(run, op, def->callees[i], symbols.data[i]);
  TFC_PUSH(run->arena, copies->users, op);
}

static bool isEntry(MlirOperation function) {
  return tfcIsEntryFunction(function) || tfcIsExported(function) ||
         tfcHasFixedSignature(function) || tfcTextIs(tfcSymbolName(function), "main");
}

static bool mayChangeSignature(const TfcFunctionCopy *copy) {
  return !isEntry(copy->original) && (!tfcIsPublic(copy->original) || !copy->isCalled);
}

static void replaceOriginal(TfcRun *run, const TfcFunctionCopy *copy, TfcMap *renamed) {
  tfcTakeRegion(run, copy->original, 0, copy->function, 0);
  const char *const *signature =
      TFC_NAMES(attr_function_type, attr_arg_attrs, attr_res_attrs, mark_tf_input_shapes);
  for (; copy->hasNewSignature && *signature; ++signature)
    tfcSetAttr(run, copy->original, *signature, tfcAttr(copy->function, *signature));
  tfcMapSet(run->arena, renamed, tfcSymbolRef(run, copy->function).ptr,
            tfcSymbolRef(run, copy->original).ptr);
}

// Drops from `heirs` the originals that something would still refer to.
static void spareUsedOriginals(const TfcFunctionCopies *copies, TfcMap *heirs) {
  TfcRun *run = copies->run;
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, tfcCallGraph(run, copies->module)->nodes) {
    bool stays = !tfcMapGet(heirs, node->function.ptr);
    TFC_FOR_EACH (edge, node->incoming) stays |= !edge.from;
    if (stays) TFC_PUSH(run->arena, roots, node);
  }
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL))
    tfcMapSet(run->arena, heirs, node->function.ptr, NULL);
}

// The original of each copy that has replaced it, by their symbols.
static TfcMap replaceOriginals(const TfcFunctionCopies *copies) {
  TfcRun *run = copies->run;
  TfcMap renamed = {0}, heirs = {0};
  TFC_FOR_EACH (copy, copies->finished)
    if (!copy->hasNewSignature) {
      replaceOriginal(run, copy, &renamed);
      tfcMapSet(run->arena, &heirs, copy->original.ptr, NULL);
    } else if (!mayChangeSignature(copy)) {
      tfcMapSet(run->arena, &heirs, copy->original.ptr, NULL);
    } else if (!tfcMapHas(&heirs, copy->original.ptr)) {
      tfcMapSet(run->arena, &heirs, copy->original.ptr, copy);
    }
  spareUsedOriginals(copies, &heirs);
  TFC_FOR_EACH (heir, heirs.entries)
    if (heir.value) replaceOriginal(run, heir.value, &renamed);
  return renamed;
}

void tfcInstallCopies(TfcFunctionCopies *copies) {
  TfcRun *run = copies->run;
  TfcMap renamed = replaceOriginals(copies);
  TFC_FOR_EACH (user, copies->users) tfcRemapSymbolRefs(run, user, &renamed);
  TfcBuilder end = tfcAtEnd(run, tfcBody(copies->module, 0), tfcLocation(copies->module));
  TFC_FOR_EACH (copy, copies->finished) {
    if (tfcIsDeclaration(copy->function)) tfcEraseSymbol(run, copy->function);
    else tfcMove(&end, copy->function);
    if (copies->kind->hidesCallees && copy->isCalled && !copy->hasNewSignature &&
        tfcIsPublic(copy->original) && !isEntry(copy->original)) {
      tfcSetPrivate(run, copy->original);
      tfcMove(&end, copy->original);
    }
  }
}
