// Turns the variables that functions take by name into global tensors.
#include "analysis/call_graph.h"
#include "bindings.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/signature.h"
#include "ops/fold/tensor.h"
#include "pass/pass.h"
#include "pass/value_source.h"

typedef struct {
  MlirAttribute value; // Null if the module has its global tensor already.
  MlirType held;
  MlirOperation global;
} Variable;

typedef struct {
  TfcRun *run;
  MlirOperation module;
  TfcVariableValues values;
  TfcTextMap variables;
} Lifter;

static bool hasParameterAttr(MlirOperation function, intptr_t index, const char *name) {
  return tfcParameterAttr(function, index, name).ptr;
}

// Null data unless the parameter is to be bound.
static MlirStringRef nameAt(MlirOperation function, intptr_t index) {
  if (hasParameterAttr(function, index, mark_tf_saved_model_bound_input) ||
      hasParameterAttr(function, index, mark_tf_saved_model_index_path))
    return (MlirStringRef){0};
  return tfcAsString(tfcParameterAttr(function, index, mark_tf_resource_name));
}

// Those that take a variable by name from whoever loads the model.
static TfcOps findTakers(TfcRun *run, MlirOperation module) {
  TfcOps takers = {0};
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes) {
    MlirOperation function = node->function;
    bool isEntry = tfcIsSavedModel(module) ? tfcIsExported(function) : !node->incoming.count;
    bool takes = false;
    for (intptr_t i = 0, count = tfcArgumentCount(tfcBody(function, 0)); i < count; ++i)
      takes |= nameAt(function, i).data != NULL;
    if (isEntry && takes && !tfcHasFixedSignature(function)) TFC_PUSH(run->arena, takers, function);
  }
  return takers;
}

// Null after an error.
static Variable *findVariable(Lifter *lifter, MlirOperation function, MlirStringRef name) {
  TfcRun *run = lifter->run;
  TfcTextEntry *entry = tfcTextMapAt(run->arena, &lifter->variables, name);
  if (entry->value) return entry->value;
  Variable *variable = entry->value = TFC_NEW(run->arena, Variable, 1);
  MlirOperation existing = tfcLookup(run, lifter->module, name);
  if (tfcIsOp(existing, tf_saved_model_global_tensor)) {
    *variable = (Variable){.held = tfcAsType(tfcAttr(existing, attr_type)), existing};
    return variable;
  }
  if (!tfcValueNamed(&lifter->values, name, &variable->value)) return NULL;
  if (!variable->value.ptr) {
    tfcError(function, "cannot lift the uninitialized variable '%.*s'", TFC_FMT(name));
    return NULL;
  }
  variable->held = mlirAttributeGetType(variable->value);
  return variable;
}

static bool findVariables(Lifter *lifter, MlirOperation function) {
  TfcRun *run = lifter->run;
  bool hasBound = false;
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    intptr_t index = tfcValueIndex(parameter);
    if (hasBound && hasParameterAttr(function, index, mark_tf_saved_model_index_path))
      return tfcError(function, "expects the parameters with an index path to precede variables");
    MlirStringRef name = nameAt(function, index);
    if (!name.data) continue;
    hasBound = true;
    const Variable *variable = findVariable(lifter, function, name);
    if (!variable) return false;
    if (tfcIsUsed(parameter) &&
        !tfcCastCompatible(run, tfcTypeOf(parameter), tfcHandleTypeFor(run, variable->held)))
      return tfcError(function, "takes the variable '%.*s' as %s, but it holds %s", TFC_FMT(name),
                      tfcTypeText(run, tfcTypeOf(parameter)), tfcTypeText(run, variable->held));
  }
  return true;
}

// Only the flag has this option, and its values are all of f32.
static MlirAttribute asBlob(TfcRun *run, MlirAttribute value) {
  MlirType type = mlirAttributeGetType(value), element = tfcElementType(type);
  TfcTensor tensor;
  if (!tfcDescribeTensor(element, tfcShape(run, type), &tensor) || !tensor.count ||
      !tfcLoadTensor(run, value, &tensor))
    return value;
  void *bytes;
  MlirAttribute blob = tfcShimResourceCreate(type, tfcText("dense_elements_f32"),
                                             (size_t)(tensor.count * tensor.width), &bytes);
  TfcTensor expanded = tensor;
  expanded.isSplat = false;
  expanded.bytes = bytes;
  tfcCopyElements(&expanded, 0, &tensor, 0, tensor.count);
  return blob;
}

static void addGlobals(Lifter *lifter) {
  TfcRun *run = lifter->run;
  bool makesBlobs = ((const TfcValueOptions *)run->options)->makesBlobs;
  MlirOperation first = tfcFirstOp(tfcBody(lifter->module, 0));
  for (intptr_t i = 0; i < tfcTextMapCount(&lifter->variables); ++i) {
    const TfcTextEntry *entry = tfcTextMapEntry(&lifter->variables, i);
    Variable *variable = entry->value;
    if (variable->global.ptr) continue;
    TfcBuilder builder = tfcBefore(run, first);
    builder.location = mlirLocationNameGet(run->context, entry->key, (MlirLocation){0});
    variable->global =
        TFC_BUILD(&builder, tf_saved_model_global_tensor,
                  .attrs = TFC_ATTRS(
                      {attr_is_mutable, mlirUnitAttrGet(run->context)},
                      {attr_sym_name, tfcMakeText(run, entry->key)},
                      {attr_type, mlirTypeAttrGet(variable->held)},
                      {attr_value, makesBlobs ? asBlob(run, variable->value) : variable->value}));
    mlirOperationRemoveFromParent(variable->global);
    tfcInsertSymbol(run, lifter->module, first, variable->global);
  }
}

static void bindParameters(Lifter *lifter, MlirOperation function) {
  TfcRun *run = lifter->run;
  TfcAttrValues dictionaries = tfcAsArray(run, tfcAttr(function, attr_arg_attrs));
  for (intptr_t i = 0; i < dictionaries.count; ++i) {
    MlirStringRef name = nameAt(function, i);
    if (!name.data) continue;
    const Variable *variable = tfcTextMapGet(&lifter->variables, name);
    tfcRetypeParameter(run, tfcArgument(tfcBody(function, 0), i),
                       tfcHandleTypeFor(run, variable->held));
    TfcAttrs changes = TFC_ATTRS({mark_tf_resource_name}, {mark_tf_saved_model_bound_input,
                                                           tfcSymbolRef(run, variable->global)});
    dictionaries.data[i] = tfcMakeDictionary(
        run, tfcWithAttrs(run, tfcAsDictionary(run, dictionaries.data[i]), changes));
  }
  tfcSetSignatureAttrs(run, function, attr_arg_attrs, dictionaries);
  tfcSyncSignature(run, function);
}

static bool liftVariables(TfcRun *run, MlirOperation module) {
  Lifter lifter = {run, module, {run, module}};
  TfcOps takers = findTakers(run, module);
  TFC_FOR_EACH (function, takers)
    if (!findVariables(&lifter, function)) return false;
  addGlobals(&lifter);
  TFC_FOR_EACH (function, takers) bindParameters(&lifter, function);
  return true;
}

static bool liftWithoutValues(TfcRun *run, MlirOperation module) {
  return !findTakers(run, module).count || tfcOpError(module, "no session provided");
}

const TfcPassDef tfcLiftVariablesWithoutValuesPass = {
    .name = "tf-saved-model-lift-variables-invalid-session-test",
    .anchor = "builtin.module",
    .summary = "For tests: lift variables without a source of values",
    .description = "Fails if `tf-saved-model-lift-variables-test` would need a value.",
    .run = liftWithoutValues,
};

const TfcPassDef tfcLiftVariablesPass = {
    .name = "tf-saved-model-lift-variables-test",
    .anchor = "builtin.module",
    .summary = "For tests: turn variables that functions take by name into global tensors",
    .description =
        "Each `tf.resource_name` of a parameter gets a mutable global tensor with the variable's "
        "value, unless there is one. The parameter is bound to it and takes its type. "
        "`tf.VarHandleOp`s stay. An uninitialized variable is an error." TFC_TEST_VALUES_NOTE,
    .differences = TFC_NAMES(
        "A function that is called or not exported keeps its parameters, since none can be bound.",
        "A value that does not fit the type of a used parameter is an error. Users that need the "
        "old type get a `tf.Cast`."),
    .options =
        TFC_OPTIONS(TFC_OPTION(TfcValueOptions, makesBlobs, "import-variables-as-dense-resources",
                               false, "Store the values as dense_resource blobs")),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_saved_model),
    .run = liftVariables,
};
