// Finds the one function that is to become @main.
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "pass/model_graph.h"
#include "steps.h"

bool tfcReportCandidates(TfcRun *run, MlirOperation module, MlirStringRef name,
                         TfcTexts candidates) {
  if (!candidates.count)
    return tfcError(module, "there is nothing to lower: no public function and no signature");
  MlirStringRef list = tfcJoinTexts(run->arena, candidates, ", ");
  if (name.length)
    return tfcError(module, "there is no entry '%.*s'; the candidates are %.*s", TFC_FMT(name),
                    TFC_FMT(list));
  return tfcError(module, "choose what to lower with the option 'entry'; the candidates are %.*s",
                  TFC_FMT(list));
}

static TfcTexts namesOf(TfcRun *run, MlirOperation function) {
  TfcTexts names = {0};
  TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names)))
    TFC_PUSH(run->arena, names, tfcAsString(name));
  TFC_PUSH(run->arena, names, tfcSymbolName(function));
  return names;
}

static MlirOperation functionNamed(TfcRun *run, TfcOps functions, MlirStringRef wanted) {
  TFC_FOR_EACH (function, functions)
    TFC_FOR_EACH (name, namesOf(run, function))
      if (tfcTextEqual(name, wanted) && !tfcIsDeclaration(function)) return function;
  return TFC_NO_OP;
}

static MlirOperation chooseFunction(TfcRun *run, MlirOperation module, MlirStringRef name) {
  TfcOps offered = {0};
  TfcTexts names = {0};
  TfcMap initializers = {0};
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module))
    tfcSetAdd(run->arena, &initializers, function.ptr);
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcIsPublic(function) || tfcIsDeclaration(function) ||
        tfcMapHas(&initializers, function.ptr))
      continue;
    TFC_PUSH(run->arena, offered, function);
    TFC_PUSH(run->arena, names, *namesOf(run, function).data);
  }
  if (!name.length && offered.count == 1) return *offered.data;
  MlirOperation entry =
      functionNamed(run, tfcFunctions(run, module), name.length ? name : tfcText("main"));
  if (!entry.ptr && !name.length) entry = functionNamed(run, offered, tfcText("serving_default"));
  if (!entry.ptr) tfcReportCandidates(run, module, name, names);
  return entry;
}

static MlirValue buildBoundInput(TfcHloJob *job, TfcBuilder *builder, MlirOperation bound,
                                 MlirType type) {
  TfcRun *run = job->run;
  if (!tfcIsOp(bound, tf_saved_model_global_tensor))
    return tfcCastTo(
        builder,
        tfcBuildConst(builder,
                      tfcMakeStringTensor(run, (TfcInts){0}, tfcStringAttr(bound, attr_filename))),
        type);
  tfcTextMapAt(run->arena, &job->globalTensors, tfcTextCopy(run->arena, tfcSymbolName(bound)))
      ->value = (void *)tfcAttr(bound, attr_value).ptr;
  return TFC_BUILD_VALUE(builder, type, tf_VarHandleOp,
                         .attrs = TFC_ATTRS({attr_container, tfcMakeString(run, "")},
                                            {attr_shared_name, tfcAttr(bound, attr_sym_name)}));
}

// The key under which a SavedModel's caller passes or gets the value.
static MlirAttribute keptAttrs(TfcRun *run, MlirAttribute attrs) {
  TfcAttrValues path = tfcAsArray(run, tfcEntry(attrs, mark_tf_saved_model_index_path));
  MlirAttribute name = path.count && tfcAsString(TFC_LAST(path)).data
                           ? TFC_LAST(path)
                           : tfcEntry(attrs, TFC_NAME_ATTR);
  return tfcMakeDictionary(
      run, TFC_ATTRS({TFC_NAME_ATTR, name},
                     {mark_tf_resource_name, tfcEntry(attrs, mark_tf_resource_name)}));
}

static void unbind(TfcHloJob *job) {
  TfcRun *run = job->run;
  MlirOperation entry = job->entry;
  MlirBlock body = tfcBody(entry, 0);
  TfcAttrValues before = tfcAsArray(run, tfcAttr(entry, attr_arg_attrs)), after = {0},
                results = {0};
  TfcInts unbound = {0};
  for (intptr_t i = 0; i < before.count; ++i) {
    MlirOperation bound =
        tfcResolve(run, entry, tfcEntry(before.data[i], mark_tf_saved_model_bound_input));
    if (!bound.ptr) {
      TFC_PUSH(run->arena, after, keptAttrs(run, before.data[i]));
      continue;
    }
    TfcBuilder builder = tfcAtStart(run, body, tfcLocation(bound));
    tfcReplaceUses(run, tfcArgument(body, i),
                   buildBoundInput(job, &builder, bound, tfcTypeOf(tfcArgument(body, i))));
    TFC_PUSH(run->arena, unbound, i);
  }
  TFC_FOR_EACH_REVERSED (index, unbound) mlirBlockEraseArgument(body, (unsigned)index);
  TFC_FOR_EACH (attrs, tfcAsArray(run, tfcAttr(entry, attr_res_attrs)))
    TFC_PUSH(run->arena, results, keptAttrs(run, attrs));
  tfcSetSignature(run, entry, tfcTypesOf(run, tfcArguments(run, body)), tfcReturnTypes(run, entry));
  tfcSetSignatureAttrs(run, entry, attr_arg_attrs, after);
  tfcSetSignatureAttrs(run, entry, attr_res_attrs, results);
}

static void keepOnlyAttrs(TfcRun *run, MlirOperation op, const char *const *kept) {
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    if (!tfcTextIsAny(tfcText(attr.name), kept)) tfcRemoveAttr(run, op, attr.name);
}

bool tfcChooseEntry(TfcHloJob *job, MlirStringRef name) {
  TfcRun *run = job->run;
  MlirOperation module = job->module;
  MlirOperation chosen = tfcIsModel(module) ? tfcFunctionOfModel(run, module, name)
                                            : chooseFunction(run, module, name);
  if (!chosen.ptr) return false;
  if (!tfcHasOneBlock(chosen, 0))
    return tfcError(chosen, "cannot lower a function of several blocks to StableHLO");
  // A copy is free of callers, and no graph pass spares it as it would a `main`.
  job->entry = mlirOperationClone(chosen);
  keepOnlyAttrs(run, job->entry, TFC_NAMES(attr_function_type, attr_arg_attrs, attr_res_attrs));
  tfcSetAttr(run, job->entry, attr_sym_name, tfcMakeString(run, "entry"));
  tfcInsertSymbol(run, module, TFC_NO_OP, job->entry);
  unbind(job);
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    if (op.ptr == job->entry.ptr) continue;
    if (!tfcIsFunction(op)) {
      tfcErase(run, op);
      continue;
    }
    tfcSetPrivate(run, op);
    keepOnlyAttrs(run, op, TFC_NAMES(attr_function_type, attr_sym_name, attr_sym_visibility));
  }
  run->symbols = NULL;
  keepOnlyAttrs(run, module, TFC_NAMES(attr_sym_name, mark_tf_versions));
  tfcEraseUnreachedFunctions(run, module);
  tfcForgetNames(run, module);
  return true;
}
