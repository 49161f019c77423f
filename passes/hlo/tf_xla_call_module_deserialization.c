// Opens each tf.XlaCallModule: the functions of its module join the outer one.
#include "format/artifact/artifact.h"
#include "pass/hlo/call_module.h"
#include "pass/pass.h"

enum { kOpenedCount };

// `suffixes` has the next one to try for each name, so that many modules take linear time.
static MlirStringRef freeName(TfcRun *run, MlirOperation module, MlirOperation function,
                              TfcMap *suffixes) {
  MlirStringRef own = tfcSymbolName(function), name = own;
  while (tfcLookup(run, module, name).ptr)
    name =
        tfcFormat(run->arena, "%.*s_%td", TFC_FMT(own),
                  tfcMapAt(run->arena, suffixes, tfcAttr(function, attr_sym_name).ptr)->number++);
  return name;
}

static bool nameTfFunction(TfcRun *run, MlirOperation call, MlirOperation op) {
  MlirAttribute config = tfcAttr(op, mark_tf_backend_config),
                list = tfcAttr(call, attr_function_list);
  if (!tfcIsCustomCall(op, "tf.call_tf_function") || !tfcEntry(config, "called_index").ptr)
    return true;
  int64_t index = tfcAsInt(tfcEntry(config, "called_index"), -1);
  if (index < 0 || !list.ptr || index >= mlirArrayAttrGetNumElements(list))
    return tfcOpError(call,
                      "failed to deserialize StableHLO module from XlaCallModule: called_index "
                      "%lld is not in its function_list",
                      (long long)index);
  TfcAttrs named =
      TFC_ATTRS({"called_index"}, {"called_func", mlirArrayAttrGetElement(list, index)});
  tfcSetAttr(run, op, mark_tf_backend_config,
             tfcMakeDictionary(run, tfcWithAttrs(run, tfcAsDictionary(run, config), named)));
  return true;
}

static bool openCall(TfcRun *run, MlirOperation call, TfcMap *suffixes) {
  TfcCalledModule called = tfcLoadCalledModule(run, call);
  if (called.problem)
    return tfcOpError(call, "failed to deserialize StableHLO module from XlaCallModule: %s",
                      called.problem);
  MlirOperation module = tfcModuleOf(call);
  TfcOps functions = tfcFunctions(run, called.module), ops = tfcCollectAll(run, called.module);
  TfcMap renamed = {0};
  TFC_FOR_EACH (function, functions) {
    MlirAttribute old = tfcSymbolRef(run, function);
    mlirOperationRemoveFromParent(function);
    tfcSetAttr(run, function, attr_sym_name,
               tfcMakeText(run, freeName(run, module, function, suffixes)));
    tfcSetPrivate(run, function);
    tfcSetAttr(run, function, mark_from_xla_call_module, mlirUnitAttrGet(run->context));
    tfcInsertSymbol(run, module, TFC_NO_OP, function);
    tfcMapSet(run->arena, &renamed, old.ptr, tfcSymbolRef(run, function).ptr);
  }
  TFC_FOR_EACH (op, ops) {
    tfcRemapSymbolRefs(run, op, &renamed);
    if (!nameTfFunction(run, call, op)) return false;
  }
  MlirStringRef version = tfcArtifactVersion(tfcStringAttr(call, attr_module));
  tfcSetAttr(run, call, mark_stablehlo_version,
             tfcMakeText(run, version.data ? version : tfcHloVersionText(run, kTfcUsualHlo)));
  tfcSetAttr(run, call, mark_stablehlo_module_attrs,
             tfcMakeDictionary(run, tfcAttrs(run, called.module)));
  tfcSetAttr(run, call, mark_entry_function, tfcSymbolRef(run, called.entry));
  tfcSetAttr(run, call, attr_module, tfcMakeString(run, ""));
  tfcRemoveAttr(run, call, attr_function_list);
  ++run->counts[kOpenedCount];
  return true;
}

static bool deserialize(TfcRun *run, MlirOperation module) {
  TfcMap suffixes = {0};
  bool succeeded = true;
  TFC_FOR_EACH (call, tfcCollectIf(run, module, tfcIsCallModule))
    if (!tfcIsOpenCallModule(call)) succeeded &= openCall(run, call, &suffixes);
  return succeeded;
}

const TfcPassDef tfcDeserializeCallModulesPass = {
    .name = "tf-xla-call-module-deserialization",
    .anchor = "builtin.module",
    .summary = "Open the module of each tf.XlaCallModule",
    .description = "Its functions are appended, private and marked `_from_xla_call_module`, and "
                   "the op names its entry in `_entry_function`. Nothing is folded or dropped.",
    .differences = TFC_NAMES("An op that is open already is left as it is."),
    .statistics = TFC_STATISTICS([kOpenedCount] = {"opened", "Modules opened"}),
    .dialects = TFC_NAMES(dialect_tf, TFC_CALL_MODULE_DIALECTS),
    .run = deserialize,
};
