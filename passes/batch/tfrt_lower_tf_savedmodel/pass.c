// Turns a SavedModel into plain functions under their exported names, after optional hoisting.
#include "dialect/tf_saved_model/saved_model.h"
#include "hoisting.h"

typedef struct {
  bool hoist, fuse;
} Options;

enum { kHoisted, kExported };

static TfcAttrValues exportedNames(TfcRun *run, MlirOperation op) {
  return tfcAsArray(run, tfcAttr(op, mark_tf_saved_model_exported_names));
}

// Checks that the symbols of the lowered module will have distinct names.
static bool checkNames(TfcRun *run, MlirOperation module, bool hoists) {
  TfcMap owners = {0};
  bool lowers = tfcIsSavedModel(module);
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    if (hoists && tfcTextIs(tfcSymbolName(op), TFC_RESOURCE_INIT_NAME))
      return tfcError(op, "hoisting needs the name @" TFC_RESOURCE_INIT_NAME);
    if (!lowers || tfcInDialect(op, dialect_tf_saved_model) || !tfcSymbolName(op).data) continue;
    TfcAttrValues own = TFC_ATTR_VALUES(tfcAttr(op, attr_sym_name));
    TFC_FOR_EACH (name, tfcIsExported(op) ? exportedNames(run, op) : own) {
      if (hoists && tfcTextIs(tfcAsString(name), TFC_RESOURCE_INIT_NAME))
        return tfcError(op, "hoisting needs the name @" TFC_RESOURCE_INIT_NAME);
      MlirOperation other = {tfcMapGet(&owners, name.ptr)};
      if (other.ptr)
        return tfcErrorWithNote(op, other, "the other one",
                                "two symbols would be named @%.*s after exporting",
                                TFC_FMT(tfcAsString(name)));
      tfcMapSet(run->arena, &owners, name.ptr, op.ptr);
    }
  }
  return true;
}

static bool checkCopies(TfcRun *run, MlirOperation module) {
  int64_t copiedOps = 0;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    intptr_t copies = exportedNames(run, function).count - 1;
    if (copies > 0) copiedOps += copies * tfcCollectAll(run, function).count;
    if (copiedOps > kTfcMaxClonedOps)
      return tfcError(function, "a copy for each exported name would add more than %d ops",
                      kTfcMaxClonedOps);
  }
  return true;
}

// `list` is arg_attrs or res_attrs.
static void lowerSignatureAttrs(TfcRun *run, MlirOperation function, const char *list) {
  TfcAttrValues lowered = {0};
  bool anyLeft = false;
  TFC_FOR_EACH (dictionary, tfcAsArray(run, tfcAttr(function, list))) {
    TfcAttrs attrs = tfcWithAttrs(
        run, tfcAsDictionary(run, dictionary),
        TFC_ATTRS({mark_tf_saved_model_bound_input}, {mark_tf_saved_model_index_path}));
    MlirStringRef bound = tfcReferencedName(tfcEntry(dictionary, mark_tf_saved_model_bound_input));
    if (bound.data && !strcmp(list, attr_arg_attrs))
      TFC_PUSH(run->arena, attrs, (TfcAttr){mark_tf_resource_name, tfcMakeText(run, bound)});
    TFC_PUSH(run->arena, lowered, tfcMakeDictionary(run, attrs));
    anyLeft |= mlirDictionaryAttrGetNumElements(TFC_LAST(lowered)) > 0;
  }
  tfcSetAttr(run, function, list, anyLeft ? tfcMakeArray(run, lowered) : TFC_NO_ATTR);
}

static void exportFunction(TfcRun *run, MlirOperation function) {
  lowerSignatureAttrs(run, function, attr_arg_attrs);
  lowerSignatureAttrs(run, function, attr_res_attrs);
  TfcAttrValues names = exportedNames(run, function);
  tfcRemoveAttr(run, function, mark_tf_saved_model_exported_names);
  TfcBuilder before = tfcBefore(run, function);
  for (intptr_t i = 0; i < names.count; ++i) {
    MlirOperation copy = i + 1 < names.count ? tfcClone(&before, function, NULL) : function;
    tfcSetAttr(run, copy, attr_sym_name, names.data[i]);
  }
  run->counts[kExported] += names.count;
}

static void lowerSavedModel(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module))
    tfcSetAttr(run, function, mark_tfrt_cost_threshold, tfcMakeI64(run, 1));
  // Only the list of initializers may refer to an exported function, so renaming breaks nothing.
  // Functions may swap names, which no symbol table can follow: nothing is looked up from here on.
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    if (tfcInDialect(op, dialect_tf_saved_model)) tfcErase(run, op);
    else if (tfcIsFunction(op)) exportFunction(run, op);
  }
  tfcRemoveAttr(run, module, mark_tf_saved_model_semantics);
}

static bool lower(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  if (!checkNames(run, module, options->hoist) || !checkCopies(run, module)) return false;
  run->unchanged = !options->hoist && !tfcIsSavedModel(module);
  if (options->hoist) run->counts[kHoisted] += tfcHoistInvariants(run, module, options->fuse);
  if (tfcIsSavedModel(module)) lowerSavedModel(run, module);
  return true;
}

const TfcPassDef tfcLowerSavedModelPass = {
    .name = "tfrt-lower-tf-savedmodel",
    .anchor = "builtin.module",
    .summary = "Lower tf_saved_model to plain functions, and hoist invariant ops to load time",
    .description =
        "Each exported function is replaced by one copy for each exported name, bound inputs "
        "become "
        "`tf.resource_name`, and the `tf_saved_model` ops go.\n\n"
        "Hoisting comes first, and works on any module. It moves constants, handles, reads of "
        "resources that only session initializers write, and the ops without effects that depend "
        "on "
        "nothing else, into `@_tfrt_resource_init`. That function stores their results with "
        "`tf._TfrtSetResource`, and the remaining ops read them with `tf._TfrtGetResource`. "
        "Nothing "
        "is hoisted from initializers, from what they call, or from what XLA compiles.",
    .differences = TFC_NAMES(
        "A resource that is written through `tf.Identity`, `tf.PartitionedCall`, "
        "`tf.BatchFunction` "
        "or another spelling of its device is not taken to be read-only.",
        "Nothing is hoisted from the `tf.Case` branches of an initializer, or from the callee of "
        "`tf.XlaLaunchV2` or of another compiled call.",
        "Calls, ops with regions and anonymous handles are not hoisted, and only constants leave a "
        "`tf_device.launch`.",
        "Only constants and handles leave a branch or a loop, since other ops might fail.",
        "Indices follow program order.",
        "An exported name that clashes with another symbol is an error. A function "
        "with an empty list of exported names stays."),
    .options =
        TFC_OPTIONS(TFC_OPTION(Options, hoist, "hoist-invariant-ops", false,
                               "Move invariant ops into @_tfrt_resource_init"),
                    TFC_OPTION(Options, fuse, "fuse-get-resource-ops", true,
                               "Fetch the hoisted values of a block and device with one op")),
    .statistics = TFC_STATISTICS({"hoisted", "Ops moved into the init function"},
                                 {"exported", "Functions given an exported name"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = lower,
};
