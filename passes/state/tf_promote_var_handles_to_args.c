// Turns the variables that a function opens by name into parameters.
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ir/effects.h"
#include "pass/pass.h"

enum { kParametersCount };

static MlirAttribute nameOf(MlirOperation handle) { return tfcAttr(handle, attr_shared_name); }

// Without a name it is a variable of its own, which nobody else could supply.
static bool isPromotable(MlirOperation op) {
  if (!tfcIsOp(op, tf_VarHandleOp) || !tfcAsBool(tfcAttr(op, mark_is_initialized), true))
    return false;
  MlirStringRef name = tfcAsString(nameOf(op));
  return name.length && !tfcTextIs(name, TFC_ANONYMOUS_NAME);
}

static TfcOps promotableHandles(TfcRun *run, MlirOperation function) {
  TfcOps handles = {0};
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(function, 0)))
    if (isPromotable(op)) TFC_PUSH(run->arena, handles, op);
  return handles;
}

// An initializer is listed, not called: whoever loads the model supplies its parameters.
static TfcMap findReferencedSymbols(TfcRun *run, MlirOperation module) {
  TfcMap referenced = {0};
  TFC_FOR_EACH (user, tfcCollectAll(run, module))
    if (!tfcIsOp(user, tf_saved_model_session_initializer))
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, user))
        tfcSetAdd(run->arena, &referenced, tfcResolve(run, user, reference).ptr);
  return referenced;
}

static bool checkOneBlock(MlirOperation function) {
  intptr_t blocks = 0;
  TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0)) ++blocks;
  return blocks == 1 || tfcError(function, "expects function '%.*s' to have 1 block, got %td",
                                 TFC_FMT(tfcSymbolName(function)), blocks);
}

// The first handle of this name that `firsts` was asked about.
static MlirOperation firstOfName(TfcRun *run, TfcMap *firsts, MlirOperation handle) {
  TfcMapEntry *entry = tfcMapAt(run->arena, firsts, nameOf(handle).ptr);
  if (!entry->value) entry->value = handle.ptr;
  return (MlirOperation){entry->value};
}

// Only the name is left of a variable, so it has to tell them apart in the whole module.
static bool checkSameVariable(MlirOperation handle, MlirOperation first) {
  for (const char *const *part = TFC_NAMES("container", mark_device); *part; ++part)
    if (!tfcTextEqual(tfcStringAttr(handle, *part), tfcStringAttr(first, *part)))
      return tfcErrorWithNote(handle, first, "the other variable is here",
                              "two variables are named '%.*s': they differ in their %s",
                              TFC_FMT(tfcAsString(nameOf(handle))), *part);
  return true;
}

static bool checkHandles(TfcRun *run, MlirOperation function, TfcMap *firstsInModule) {
  TfcMap firsts = {0};
  TFC_FOR_EACH (handle, promotableHandles(run, function)) {
    if (!checkSameVariable(handle, firstOfName(run, firstsInModule, handle))) return false;
    MlirOperation first = firstOfName(run, &firsts, handle);
    if (!tfcCastCompatible(run, tfcResultType(handle, 0), tfcResultType(first, 0)))
      return tfcErrorWithNote(handle, first, "the other handle is here",
                              "the handles of variable '%.*s' have incompatible types",
                              TFC_FMT(tfcAsString(nameOf(handle))));
  }
  return !firsts.entries.count || !tfcIsExported(function) ||
         tfcHasAttr(tfcParent(function), mark_tf_saved_model_under_construction) ||
         tfcError(function, "an exported function can take variables by name only in a module "
                            "with 'tf_saved_model.under_construction'");
}

static void extendInputShapes(TfcRun *run, MlirOperation function, intptr_t oldCount,
                              intptr_t newCount) {
  MlirAttribute old = tfcAttr(function, mark_tf_input_shapes);
  TfcAttrValues shapes = tfcAsArray(run, old);
  if (!tfcIsArray(old) || shapes.count != oldCount) return;
  MlirAttribute unknown = mlirAttributeParseGet(run->context, tfcText("#tf_type.shape<*>"));
  while (shapes.count < newCount) TFC_PUSH(run->arena, shapes, unknown);
  tfcSetAttr(run, function, mark_tf_input_shapes, tfcMakeArray(run, shapes));
}

static void promoteHandles(TfcRun *run, MlirOperation function) {
  MlirBlock body = tfcBody(function, 0);
  intptr_t oldCount = tfcArgumentCount(body);
  TfcAttrValues attrs = tfcAsArray(run, tfcAttr(function, attr_arg_attrs));
  while (attrs.count < oldCount) TFC_PUSH(run->arena, attrs, tfcMakeDictionary(run, (TfcAttrs){0}));
  TfcMap parameters = {0};
  TFC_FOR_EACH (handle, promotableHandles(run, function)) {
    MlirAttribute name = nameOf(handle);
    MlirValue parameter = {tfcMapGet(&parameters, name.ptr)};
    if (!parameter.ptr) {
      parameter = mlirBlockAddArgument(body, tfcResultType(handle, 0), tfcLocation(handle));
      tfcMapSet(run->arena, &parameters, name.ptr, parameter.ptr);
      TFC_PUSH(run->arena, attrs, tfcMakeDictionary(run, TFC_ATTRS({mark_tf_resource_name, name})));
    }
    tfcReplaceOpCasting(run, handle, TFC_VALUES(parameter));
  }
  if (attrs.count == oldCount) return;
  tfcSetSignature(run, function, tfcTypesOf(run, tfcArguments(run, body)),
                  tfcReturnTypes(run, function));
  tfcSetAttr(run, function, attr_arg_attrs, tfcMakeArray(run, attrs));
  extendInputShapes(run, function, oldCount, attrs.count);
  run->counts[kParametersCount] += attrs.count - oldCount;
}

static bool promoteVarHandles(TfcRun *run, MlirOperation module) {
  TfcMap referenced = findReferencedSymbols(run, module), firsts = {0};
  TfcOps chosen = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsDeclaration(function) || tfcHasFixedSignature(function)) continue;
    if (!checkOneBlock(function)) return false;
    if (tfcMapHas(&referenced, function.ptr)) continue;
    if (!checkHandles(run, function, &firsts)) return false;
    TFC_PUSH(run->arena, chosen, function);
  }
  TFC_FOR_EACH (function, chosen) promoteHandles(run, function);
  return true;
}

const TfcPassDef tfcPromoteVarHandlesToArgsPass = {
    .name = "tf-promote-var-handles-to-args",
    .anchor = "builtin.module",
    .summary = "Turn the variables that a function opens by name into parameters",
    .description =
        "The top-level `tf.VarHandleOp`s of each function become new last parameters, one for each "
        "variable, with its `shared_name` as `tf.resource_name`. Handles within regions stay, and "
        "so do those with `_is_initialized = false`. A `tfc.graph` function and the public "
        "functions of a `tfc.model` module are left alone. A function of several blocks is an "
        "error, as is an exported one with variables unless its module is under construction.",
    .differences = TFC_NAMES(
        "Two variables of one name that differ in container or device are an error. TensorFlow "
        "merges them.",
        "A function that an op refers to keeps its handles, where TensorFlow breaks its calls. "
        "Declarations are skipped.",
        "An anonymous or unnamed handle stays, since no caller could supply it.",
        "Users that need another type than that of the variable's first handle get a `tf.Cast`.",
        "`tf._input_shapes` gets entries for the new parameters."),
    .statistics = TFC_STATISTICS([kParametersCount] = {"parameters", "Parameters added"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = promoteVarHandles,
};
