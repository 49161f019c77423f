#include "handle_parameters.h"

#include "analysis/variables.h"
#include "dialect/tf_saved_model/saved_model.h"

static MlirAttribute nameOf(MlirOperation handle) { return tfcAttr(handle, attr_shared_name); }

// Without a name it is a variable of its own, which nobody else could supply.
static bool isPromotable(MlirOperation op) {
  return tfcIsOp(op, tf_VarHandleOp) && tfcAsBool(tfcAttr(op, mark_is_initialized), true) &&
         tfcHasSharedName(op);
}

TfcOps tfcPromotableHandles(TfcRun *run, MlirOperation function) {
  TfcOps handles = {0};
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(function, 0)))
    if (isPromotable(op)) TFC_PUSH(run->arena, handles, op);
  return handles;
}

bool tfcCheckOneBlock(MlirOperation function) {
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

bool tfcCheckPromotableHandles(TfcRun *run, MlirOperation function, TfcMap *firstsInModule) {
  TfcMap firsts = {0};
  TFC_FOR_EACH (handle, tfcPromotableHandles(run, function)) {
    if (!checkSameVariable(handle, firstOfName(run, firstsInModule, handle))) return false;
    MlirOperation first = firstOfName(run, &firsts, handle);
    if (!tfcCastCompatible(run, tfcResultType(handle, 0), tfcResultType(first, 0)))
      return tfcErrorWithNote(handle, first, "the other handle is here",
                              "the handles of variable '%.*s' have incompatible types",
                              TFC_FMT(tfcAsString(nameOf(handle))));
  }
  return !firsts.entries.count || !tfcHasAttr(function, mark_tf_saved_model_exported_names) ||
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

intptr_t tfcPromoteHandles(TfcRun *run, MlirOperation function) {
  MlirBlock body = tfcBody(function, 0);
  intptr_t oldCount = tfcArgumentCount(body);
  TfcAttrValues attrs = tfcAsArray(run, tfcAttr(function, attr_arg_attrs));
  while (attrs.count < oldCount) TFC_PUSH(run->arena, attrs, tfcMakeDictionary(run, (TfcAttrs){0}));
  TfcMap parameters = {0};
  TFC_FOR_EACH (handle, tfcPromotableHandles(run, function)) {
    MlirAttribute name = nameOf(handle);
    MlirValue parameter = {tfcMapGet(&parameters, name.ptr)};
    if (!parameter.ptr) {
      parameter = mlirBlockAddArgument(body, tfcResultType(handle, 0), tfcLocation(handle));
      tfcMapSet(run->arena, &parameters, name.ptr, parameter.ptr);
      TFC_PUSH(run->arena, attrs, tfcMakeDictionary(run, TFC_ATTRS({mark_tf_resource_name, name})));
    }
    tfcReplaceOpCasting(run, handle, TFC_VALUES(parameter));
  }
  if (attrs.count == oldCount) return 0;
  tfcSetSignature(run, function, tfcTypesOf(run, tfcArguments(run, body)),
                  tfcReturnTypes(run, function));
  tfcSetAttr(run, function, attr_arg_attrs, tfcMakeArray(run, attrs));
  extendInputShapes(run, function, oldCount, attrs.count);
  return attrs.count - oldCount;
}
