// Closes each tf.XlaCallModule: its functions become a portable artifact.
#include "format/artifact/artifact.h"
#include "pass/hlo/call_module.h"
#include "pass/pass.h"

typedef struct {
  MlirStringRef targetVersion;
} Options;

enum { kClosedCount };

// The functions of the outer module that a custom call names, by their place in `function_list`.
static void numberTfFunction(TfcRun *run, MlirOperation op, TfcMap *listed) {
  MlirAttribute config = tfcAttr(op, mark_tf_backend_config),
                callee = tfcEntry(config, "called_func");
  if (!tfcIsCustomCall(op, "tf.call_tf_function") || !callee.ptr ||
      !mlirAttributeIsAFlatSymbolRef(callee))
    return;
  tfcSetAdd(run->arena, listed, callee.ptr);
  TfcAttrs numbered = TFC_ATTRS({"called_func"},
                                {"called_index", tfcMakeI64(run, tfcMapIndex(listed, callee.ptr))});
  tfcSetAttr(run, op, mark_tf_backend_config,
             tfcMakeDictionary(run, tfcWithAttrs(run, tfcAsDictionary(run, config), numbered)));
}

// The entry goes first, so it gets the name `main`, and a callee of that name another.
static void copyFunctions(TfcRun *run, MlirOperation entry, MlirOperation inner, TfcMap *listed) {
  TfcMap originals = {0}, renamed = {0};
  TfcOps users = {0};
  tfcSetAdd(run->arena, &originals, entry.ptr);
  for (intptr_t i = 0; i < originals.entries.count; ++i) {
    MlirOperation original = {(void *)originals.entries.data[i].key},
                  copy = mlirOperationClone(original);
    tfcRemoveAttr(run, copy, mark_from_xla_call_module);
    tfcSetAttr(run, copy, attr_sym_visibility, tfcMakeString(run, i ? "private" : "public"));
    if (!i) tfcSetAttr(run, copy, attr_sym_name, tfcMakeString(run, "main"));
    tfcInsertSymbol(run, inner, TFC_NO_OP, copy);
    tfcMapSet(run->arena, &renamed, tfcSymbolRef(run, original).ptr, tfcSymbolRef(run, copy).ptr);
    TFC_FOR_EACH (op, tfcCollectAll(run, copy)) {
      numberTfFunction(run, op, listed);
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, op)) {
        MlirOperation callee = tfcResolve(run, entry, reference);
        if (tfcIsFunction(callee)) tfcSetAdd(run->arena, &originals, callee.ptr);
        if (!users.count || TFC_LAST(users).ptr != op.ptr) TFC_PUSH(run->arena, users, op);
      }
    }
  }
  TFC_FOR_EACH (op, users) tfcRemapSymbolRefs(run, op, &renamed);
}

static void destroy(void *module) { mlirOperationDestroy((MlirOperation){module}); }

static bool closeCall(TfcRun *run, MlirOperation call) {
  const Options *options = run->options;
  MlirAttribute symbol = tfcAttr(call, mark_entry_function);
  if (!tfcIsSymbolRef(symbol))
    return tfcOpError(call, "does not have " mark_entry_function " attribute");
  MlirOperation entry = tfcCallee(run, call, mark_entry_function);
  if (!entry.ptr)
    return tfcOpError(call, "references an unknown entry function @%.*s",
                      TFC_FMT(tfcReferencedName(symbol)));
  MlirStringRef text = options->targetVersion.length ? options->targetVersion
                                                     : tfcStringAttr(call, mark_stablehlo_version);
  if (!text.data) return tfcOpError(call, "does not have " mark_stablehlo_version " attribute");
  int64_t version = tfcParseHloVersion(text);
  if (version < 0)
    return tfcOpError(call, "cannot be written in the version '%.*s', which is not X.Y.Z",
                      TFC_FMT(text));

  MlirOperation inner = mlirModuleGetOperation(mlirModuleCreateEmpty(tfcLocation(call)));
  tfcArenaDefer(run->arena, destroy, inner.ptr);
  TFC_FOR_EACH (attr, tfcAsDictionary(run, tfcAttr(call, mark_stablehlo_module_attrs)))
    tfcSetAttr(run, inner, attr.name, attr.value);
  TfcMap listed = {0};
  copyFunctions(run, entry, inner, &listed);
  MlirStringRef bytes = tfcWriteArtifact(run, inner, version);
  if (!bytes.data) return false;
  TfcAttrValues list = {0};
  TFC_FOR_EACH (function, listed.entries) {
    TFC_PUSH(run->arena, list, (MlirAttribute){function.key});
    if (!tfcIsFunction(tfcResolve(run, call, TFC_LAST(list))))
      return tfcOpError(call, "calls the unknown function @%.*s",
                        TFC_FMT(tfcReferencedName(TFC_LAST(list))));
  }
  tfcSetAttr(run, call, attr_function_list, tfcMakeArray(run, list));
  tfcSetAttr(run, call, attr_module, tfcMakeText(run, bytes));
  for (const char *const *name =
           TFC_NAMES(mark_entry_function, mark_stablehlo_module_attrs, mark_stablehlo_version);
       *name; ++name)
    tfcRemoveAttr(run, call, *name);
  ++run->counts[kClosedCount];
  return true;
}

static bool serialize(TfcRun *run, MlirOperation module) {
  bool succeeded = true;
  TFC_FOR_EACH (call, tfcCollectIf(run, module, tfcIsOpenCallModule))
    succeeded &= closeCall(run, call);
  if (succeeded) tfcEraseUnusedModuleFunctions(run, module);
  return succeeded;
}

const TfcPassDef tfcSerializeCallModulesPass = {
    .name = "tf-xla-call-module-serialization",
    .anchor = "builtin.module",
    .summary = "Close the module of each tf.XlaCallModule",
    .description =
        "The entry and the functions that it reaches become a portable artifact of the version in "
        "`_stablehlo_version`. An op that this version cannot hold is an error.",
    .differences = TFC_NAMES("An op that is closed already is left as it is.",
                             "A marked function stays if something still uses it, and a callee is "
                             "written whether it is marked or not.",
                             "A callee that is called `main` is renamed."),
    .options = TFC_OPTIONS(TFC_OPTION(
        Options, targetVersion, "target-version", "",
        "Write this version of StableHLO instead, so that an older TensorFlow can load it")),
    .statistics = TFC_STATISTICS([kClosedCount] = {"closed", "Modules closed"}),
    .dialects = TFC_NAMES(dialect_tf, TFC_CALL_MODULE_DIALECTS),
    .run = serialize,
};
