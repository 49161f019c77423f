// Verifies the tf_saved_model attributes of modules, functions, arguments and results.
#include "dialect/tf_saved_model/saved_model.h"

#define PREFIX "tf_saved_model."

static bool verifyExportedNamesDiffer(TfcRun *run, MlirOperation module) {
  TfcMap owners = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(op, mark_tf_saved_model_exported_names))) {
      MlirOperation previous = {tfcMapGet(&owners, name.ptr)};
      if (previous.ptr)
        return tfcErrorWithNote(op, previous, "previously seen here",
                                "duplicate exported name '%.*s'", TFC_FMT(tfcAsString(name)));
      tfcMapSet(run->arena, &owners, name.ptr, op.ptr);
    }
  return true;
}

static bool hasSavedModelArgumentAttr(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (
      list, TFC_ATTR_VALUES(tfcAttr(function, attr_arg_attrs), tfcAttr(function, attr_res_attrs)))
    TFC_FOR_EACH (attrs, tfcAsArray(run, list))
      if (tfcEntry(attrs, mark_tf_saved_model_index_path).ptr ||
          tfcEntry(attrs, mark_tf_saved_model_bound_input).ptr)
        return true;
  return false;
}

static bool verifyVisibility(TfcRun *run, MlirOperation function) {
  MlirStringRef name = tfcSymbolName(function);
  if (tfcIsExported(function))
    return tfcIsPublic(function) ||
           tfcError(function, "exported function @%.*s should be public", TFC_FMT(name));
  if (tfcIsPublic(function))
    return tfcError(function, "non-exported function @%.*s should be private", TFC_FMT(name));
  return !hasSavedModelArgumentAttr(run, function) ||
         tfcError(function,
                  "can only apply 'tf_saved_model' argument attributes to exported functions");
}

static bool verifyInitializersDiffer(TfcRun *run, MlirOperation module) {
  TfcMap seen = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcIsOp(op, tf_saved_model_session_initializer) && !tfcSetAdd(run->arena, &seen, NULL))
      return tfcError(op, "there must be no more than one session_initializer op");
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module)) {
    MlirAttribute type = tfcAttr(function, mark_tf_saved_model_initializer_type);
    if (type.ptr && !tfcSetAdd(run->arena, &seen, type.ptr))
      return tfcError(function,
                      "Attribute " PREFIX
                      "initializer_type should not have duplicate values. Found duplicate: %s",
                      tfcAttrText(run, type));
  }
  return true;
}

// MLIR has to assume that an op of an unknown dialect with one region holds symbols of its own.
static bool hidesSymbolUses(MlirOperation op) {
  if (tfcRegionCount(op) != 1 || mlirOperationGetTypeID(op).ptr) return false;
  return !tfcInDialect(op, dialect_tf);
}

static bool verifyExportsAreUnused(TfcRun *run, MlirOperation module) {
  if (tfcFind(module, hidesSymbolUses).ptr)
    return tfcError(module, "modules with '" PREFIX "semantics' must have analyzable symbol uses");
  TFC_FOR_EACH (user, tfcCollectAllPreOrder(run, module))
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, user)) {
      MlirOperation target = tfcResolve(run, user, reference);
      if (tfcIsFunction(target) && tfcIsExported(target) &&
          !tfcIsOp(user, tf_saved_model_session_initializer))
        return tfcErrorWithNote(user, target, "references this exported function",
                                "exported function cannot be internally referenced");
    }
  return true;
}

static bool verifyBoundInputs(TfcRun *run, MlirOperation function) {
  TfcTypes types = tfcParameterTypes(run, function);
  for (intptr_t i = 0; i < types.count; ++i) {
    MlirAttribute reference = tfcParameterAttr(function, i, mark_tf_saved_model_bound_input);
    if (!reference.ptr || !mlirAttributeIsAFlatSymbolRef(reference)) continue;
    MlirOperation target = tfcResolve(run, function, reference);
    if (!target.ptr)
      return tfcError(
          function,
          "'" PREFIX
          "bound_input' attribute must reference a valid symbol, got invalid symbol '%.*s'",
          TFC_FMT(tfcReferencedName(reference)));
    MlirType expected, stored = tfcAsType(tfcAttr(target, attr_type));
    if (tfcIsOp(target, tf_saved_model_asset)) expected = tfcTypeOfKind(run, kTfcString);
    else if (tfcIsOp(target, tf_saved_model_global_tensor) && tfcIsTensor(stored))
      expected = tfcWithSubtypes(run, tfcTypeOfKind(run, kTfcResource), TFC_TYPES(stored));
    else return tfcError(target, "unknown symbol operation");
    expected = tfcScalarType(expected);
    if (types.data[i].ptr != expected.ptr)
      return tfcError(function, "bound input with type '%s' expected to have type '%s'",
                      tfcTypeText(run, types.data[i]), tfcTypeText(run, expected));
  }
  return true;
}

// A module's attributes are verified before the module, so its symbols may still clash.
static bool hasSoundSymbols(TfcRun *run, MlirOperation module) {
  TfcMap names = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcSymbolName(op).data && !tfcSetAdd(run->arena, &names, tfcAttr(op, attr_sym_name).ptr))
      return false;
  return tfcRegionCount(module) == 1 && tfcHasOneBlock(module, 0);
}

static bool verifyExportedSignature(TfcRun *run, MlirOperation function) {
  bool unfinished = tfcHasAttr(tfcParent(function), mark_tf_saved_model_under_construction);
  TfcMap bound = {0};
  bool pastIndexPaths = false;
  for (intptr_t i = 0, count = tfcParameterTypes(run, function).count; i < count; ++i) {
    MlirAttribute binding = tfcParameterAttr(function, i, mark_tf_saved_model_bound_input);
    if (binding.ptr) {
      pastIndexPaths = true;
      if (!tfcSetAdd(run->arena, &bound, binding.ptr) && !unfinished)
        return tfcError(function, "duplicate '" PREFIX "bound_input' binding");
    } else if (tfcParameterAttr(function, i, mark_tf_saved_model_index_path).ptr) {
      if (pastIndexPaths)
        return tfcError(function,
                        "all '" PREFIX "index_path' arg attributes should precede all '" PREFIX
                        "bound_input' arg attributes");
    } else if (!tfcParameterAttr(function, i, mark_tf_resource_name).ptr) {
      return tfcError(function, "all arguments should have '" PREFIX "index_path', '" PREFIX
                                "bound_input' or 'tf.resource_name' attributes");
    } else if (!unfinished) {
      return tfcError(
          function,
          "'tf.resource_name' attribute is not allowed unless it is being under construction");
    }
  }
  for (intptr_t i = 0, count = tfcReturnTypes(run, function).count; i < count; ++i)
    if (!tfcReturnAttr(function, i, mark_tf_saved_model_index_path).ptr)
      return tfcError(function, "all results should have '" PREFIX "index_path' attributes");
  return true;
}

static bool verifyExportedNames(TfcRun *run, MlirOperation op, MlirAttribute names) {
  if (!tfcIsFunction(op) && !tfcIsOp(op, tf_saved_model_global_tensor))
    return tfcError(op, "'" PREFIX "exported_names' must be on a 'func' or '" PREFIX
                        "global_tensor' op");
  bool allStrings = tfcIsArray(names);
  TFC_FOR_EACH (name, tfcAsArray(run, names)) allStrings &= tfcAsString(name).data != NULL;
  if (!allStrings) return tfcError(op, "'" PREFIX "exported_names' must be an array of strings");
  if (!tfcIsSavedModel(tfcParent(op)))
    return tfcError(op,
                    "'" PREFIX
                    "exported_names' must be on an op whose immediate parent has attribute '" PREFIX
                    "semantics'");
  return !tfcIsFunction(op) || verifyExportedSignature(run, op);
}

static bool verifySemantics(TfcRun *run, MlirOperation module) {
  if (!tfcIsOp(module, builtin_module))
    return tfcError(module, "'" PREFIX "semantics' must be on a module op");
  if (!hasSoundSymbols(run, module)) return true;
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    MlirAttribute names = tfcAttr(op, mark_tf_saved_model_exported_names);
    if (names.ptr && !verifyExportedNames(run, op, names)) return false;
  }
  if (!verifyExportedNamesDiffer(run, module)) return false;
  TfcOps functions = tfcFunctions(run, module);
  TFC_FOR_EACH (function, functions)
    if (!verifyVisibility(run, function)) return false;
  if (!verifyInitializersDiffer(run, module) || !verifyExportsAreUnused(run, module)) return false;
  // Checked from here, where one symbol table serves all functions.
  TFC_FOR_EACH (function, functions)
    if (!verifyBoundInputs(run, function)) return false;
  return true;
}

static bool verifyInitializerType(MlirOperation op, MlirAttribute attr) {
  MlirStringRef type = tfcAsString(attr);
  if (!tfcIsFunction(op))
    return tfcError(op, "Attribute " PREFIX "initializer_type should be on a func::FuncOp.");
  if (!type.data)
    return tfcError(op, "Attribute " PREFIX "initializer_type should be a StringAttr.");
  return tfcTextIs(type, "restore_op") || tfcTextIs(type, "init_op") ||
         tfcError(op,
                  PREFIX "initializer_type should be one of 'restore_op' or 'init_op'. Got: %.*s",
                  TFC_FMT(type));
}

static bool verifyOpAttr(TfcRun *run, MlirOperation op, MlirStringRef name, MlirAttribute value) {
  if (tfcTextIs(name, mark_tf_saved_model_semantics)) return verifySemantics(run, op);
  if (tfcTextIs(name, mark_tf_saved_model_exported_names))
    return verifyExportedNames(run, op, value);
  if (tfcTextIs(name, mark_tf_saved_model_initializer_type))
    return verifyInitializerType(op, value);
  return tfcTextIs(name, mark_tf_saved_model_under_construction) ||
         tfcError(op, "unknown tf_saved_model dialect attribute '%.*s'", TFC_FMT(name));
}

bool tfcVerifySavedModelOpAttr(MlirOperation op, MlirNamedAttribute attr) {
  TfcArena arena = {0};
  bool valid = verifyOpAttr(&(TfcRun){&arena, mlirOperationGetContext(op)}, op,
                            mlirIdentifierStr(attr.name), attr.attribute);
  tfcArenaFree(&arena);
  return valid;
}

static bool verifyIndexPath(MlirOperation op, MlirNamedAttribute attr, const char *place) {
  MlirStringRef name = mlirIdentifierStr(attr.name);
  if (!tfcTextIs(name, mark_tf_saved_model_index_path))
    return tfcError(op, "unknown tf_saved_model dialect %s attribute '%.*s'", place, TFC_FMT(name));
  if (!tfcIsArray(attr.attribute))
    return tfcError(op, "'" PREFIX "index_path' attribute should be an ArrayAttr");
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(attr.attribute); ++i) {
    MlirAttribute step = mlirArrayAttrGetElement(attr.attribute, i);
    if (!tfcAsString(step).data &&
        !(tfcIsInt(step) && tfcHasElements(mlirAttributeGetType(step), kTfcI64)))
      return tfcError(op, "'" PREFIX "index_path' elements should be strings or 64-bit integers");
  }
  return true;
}

bool tfcVerifySavedModelArgumentAttr(MlirOperation op, MlirNamedAttribute attr) {
  if (!tfcTextIs(mlirIdentifierStr(attr.name), mark_tf_saved_model_bound_input))
    return verifyIndexPath(op, attr, "arg");
  return mlirAttributeIsAFlatSymbolRef(attr.attribute) ||
         tfcError(op, "'" PREFIX "bound_input' attribute should be a FlatSymbolRefAttr");
}

bool tfcVerifySavedModelResultAttr(MlirOperation op, MlirNamedAttribute attr) {
  return verifyIndexPath(op, attr, "result");
}
