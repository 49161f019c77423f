// A FunctionDef as a function.
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/import.h"
#include "format/proto/binary.h"
#include "ir/signature.h"

typedef struct {
  TfcNodeGraph graph;
  TfcRun *run;
  const Tfc__FunctionDef *def;
  MlirOperation function;
  bool isLossless;
  TfcAttrEntries restAttrs;
} Import;

// The name of an argument or a result, and whatever else its declaration has.
static void addDeclaration(TfcRun *run, const Tfc__OpDef__ArgDef *arg, TfcAttrs *attrs) {
  TFC_PUSH(run->arena, *attrs, (TfcAttr){TFC_NAME_ATTR, tfcMakeText(run, tfcTextOf(arg->name))});
  Tfc__OpDef__ArgDef rest = *arg;
  rest.name = (TfcBytes){0};
  rest.type = TFC_DT(INVALID);
  if (!tfcBinarySize(&rest)) return;
  rest.type = arg->type; // All the rest holds only for this type.
  TFC_PUSH(run->arena, *attrs, (TfcAttr){TFC_REST_ATTR, tfcMessageAsAttr(run, &rest)});
}

static MlirType withHandleData(TfcCodec *codec, MlirType type, const Tfc__OpDef__ArgDef *arg) {
  TfcTypes subtypes = {0};
  TFC_FOR_EACH_IN (held, arg, handle_data) {
    MlirType element = tfcImportDataType(codec, tfcBaseType(held->dtype));
    MlirType subtype = element.ptr ? tfcImportShape(codec, held->shape, element) : element;
    if (!subtype.ptr) return type;
    TFC_PUSH(codec->run->arena, subtypes, subtype);
  }
  return subtypes.count ? tfcWithSubtypes(codec->run, type, subtypes) : type;
}

static MlirType parameterType(Import *import, size_t index,
                              const Tfc__FunctionDef__ArgAttrs *attrs) {
  TfcImporter *importer = import->graph.importer;
  const Tfc__OpDef *signature = import->def->signature;
  const Tfc__OpDef__ArgDef *arg = signature->input_arg[index];
  MlirType type =
      tfcArgumentType(importer, arg->type, attrs ? attrs->attr : NULL, attrs ? attrs->n_attr : 0);
  if (!type.ptr) return type;
  bool isHandle = import->isLossless && arg->type == TFC_DT(RESOURCE);
  if (isHandle) type = withHandleData(&importer->codec, type, arg);
  const Tfc__AttrValueEntry *shapes = TFC_FIND_ENTRY(import->def, attr, tfcText(mark_input_shapes));
  if (!shapes || !TFC_VALUE_IS(shapes->value, LIST)) return type;
  MlirType element =
      isHandle ? tfcElementType(type) : tfcImportDataType(&importer->codec, arg->type);
  if (shapes->value->list->n_shape != signature->n_input_arg)
    return import->isLossless ? type : tfcUnrankedType(element);
  // Some writers give a handle the shape of its variable.
  const Tfc__TensorShapeProto *shape = shapes->value->list->shape[index];
  return isHandle && shape->n_dim ? type : tfcImportShape(&importer->codec, shape, element);
}

// An export drops a shape that does not fit, so one that never did has to go around the IR.
static bool fitsType(Import *import, const Tfc__AttrValue *shapes, TfcTypes types) {
  MlirAttribute attr = tfcImportAttr(&import->graph.importer->codec, shapes);
  return !attr.ptr || tfcShapesDescribe(import->run, attr, types);
}

static bool addArgumentAttrs(Import *import, const Tfc__FunctionDef__ArgAttrs *given, MlirType type,
                             TfcAttrs *attrs) {
  TfcRun *run = import->run;
  TfcAttrEntries wanted = {0}, rest = {0};
  TFC_FOR_EACH_IN (entry, given, attr) {
    bool isShape = tfcBytesAre(entry->key, mark_output_shapes);
    bool isInType = isShape || tfcBytesAre(entry->key, mark_handle_dtypes) ||
                    tfcBytesAre(entry->key, mark_handle_shapes);
    if (import->isLossless && isShape && !fitsType(import, entry->value, TFC_TYPES(type)))
      TFC_PUSH(run->arena, rest, entry);
    else if (import->isLossless || !isInType) TFC_PUSH(run->arena, wanted, entry);
  }
  if (!tfcImportPrefixedAttrs(&import->graph, wanted.data, (size_t)wanted.count, attrs, &rest))
    return false;
  if (!given || !import->isLossless) return true;
  Tfc__FunctionDef__ArgAttrs left = *given;
  TFC_SET_REPEATED(&left, attr, rest);
  if (!given->n_attr || tfcBinarySize(&left))
    TFC_PUSH(run->arena, *attrs,
             (TfcAttr){TFC_REST_ATTRS_ATTR, tfcMakeText(run, tfcSerialize(run->arena, &left))});
  return true;
}

// The id may stand in the function's field, among the argument's attributes, or in both.
static void addUniqueId(Import *import, const Tfc__Uint32Uint32Entry *field,
                        const Tfc__FunctionDef__ArgAttrs *given, TfcAttrs *attrs) {
  TfcRun *run = import->run;
  bool isAttr = TFC_FIND_ENTRY(given, attr, tfcText(mark_resource_arg_unique_id));
  if (field && !isAttr)
    TFC_PUSH(run->arena, *attrs,
             (TfcAttr){mark_tf_resource_arg_unique_id, tfcMakeI64(run, field->value)});
  if (import->isLossless && !!field != isAttr)
    TFC_PUSH(
        run->arena, *attrs,
        (TfcAttr){TFC_UNIQUE_ID_PLACE_ATTR, tfcMakeString(run, field ? "field" : "attribute")});
}

static bool addParameters(Import *import) {
  TfcRun *run = import->run;
  const Tfc__FunctionDef *def = import->def;
  TfcAttrValues dictionaries = {0};
  size_t nextAttrs = 0, nextId = 0; // Both maps are sorted.
  TFC_FOR_EACH_IN (arg, def->signature, input_arg) {
    const Tfc__FunctionDef__ArgAttrs *given =
        nextAttrs < def->n_arg_attr && def->arg_attr[nextAttrs]->key == argIndex
            ? def->arg_attr[nextAttrs++]->value
            : NULL;
    const Tfc__Uint32Uint32Entry *id = nextId < def->n_resource_arg_unique_id &&
                                               def->resource_arg_unique_id[nextId]->key == argIndex
                                           ? def->resource_arg_unique_id[nextId++]
                                           : NULL;
    TfcNode *node = tfcAddNode(&import->graph, tfcTextOf(arg->name), NULL);
    if (!node) return false;
    MlirType type = parameterType(import, argIndex, given);
    if (!type.ptr)
      return tfcNodeError(&import->graph, NULL, "argument '%.*s': %s", TFC_FMT(node->name),
                          import->graph.importer->codec.problem);
    tfcMakeArgument(
        &import->graph, node,
        mlirBlockAddArgument(tfcBody(import->function, 0), type, tfcLocation(import->function)));
    TfcAttrs attrs = {0};
    if (!addArgumentAttrs(import, given, type, &attrs)) return false;
    addUniqueId(import, id, given, &attrs);
    if (import->isLossless) addDeclaration(run, arg, &attrs);
    TFC_PUSH(run->arena, dictionaries, tfcMakeDictionary(run, attrs));
  }
  tfcSetSignatureAttrs(run, import->function, attr_arg_attrs, dictionaries);
  return true;
}

static bool addResults(Import *import, TfcPorts *fetches) {
  TfcRun *run = import->run;
  TfcAttrValues dictionaries = {0};
  TFC_FOR_EACH_IN (arg, import->def->signature, output_arg) {
    const Tfc__BytesEntry *ret = TFC_FIND_ENTRY(import->def, ret, tfcTextOf(arg->name));
    if (ret && !tfcResolveInput(&import->graph, NULL, tfcTextOf(ret->value), fetches)) return false;
    if ((size_t)fetches->count != argIndex + 1 || TFC_LAST(*fetches).index == kTfcControlPort)
      return tfcNodeError(&import->graph, NULL, "`ret` has to give one value for the output '%.*s'",
                          TFC_FMT_BYTES(arg->name));
    int given = (int)TFC_LAST(*fetches).node->dataTypes.data[TFC_LAST(*fetches).index];
    if (import->isLossless && tfcBaseType(given) != tfcBaseType(arg->type))
      return tfcNodeError(&import->graph, NULL, "the output '%.*s' has to be of %s, but is of %s",
                          TFC_FMT_BYTES(arg->name), tfcDataTypeName(arg->type),
                          tfcDataTypeName(given));
    TfcAttrs attrs = {0};
    if (import->isLossless) addDeclaration(run, arg, &attrs);
    TFC_PUSH(run->arena, dictionaries, tfcMakeDictionary(run, attrs));
  }
  tfcSetSignatureAttrs(run, import->function, attr_res_attrs, dictionaries);
  return true;
}

// In the order of `control_output`.
static bool addControlResults(Import *import, TfcPorts *fetches) {
  TfcRun *run = import->run;
  TfcTextMap keys = {0};
  TFC_FOR_EACH_IN (key, import->def->signature, control_output)
    tfcTextSetAdd(run->arena, &keys, tfcTextOf(key));
  TFC_FOR_EACH_IN (entry, import->def, control_ret)
    tfcTextSetAdd(run->arena, &keys, tfcTextOf(entry->key));
  TfcAttrValues names = {0};
  bool differ = false;
  for (intptr_t i = 0; i < tfcTextMapCount(&keys); ++i) {
    MlirStringRef key = tfcTextMapEntry(&keys, i)->key;
    const Tfc__BytesEntry *entry = TFC_FIND_ENTRY(import->def, control_ret, key);
    TfcNode *node = entry ? tfcTextMapGet(&import->graph.byName, tfcTextOf(entry->value)) : NULL;
    if (!node)
      return tfcNodeError(&import->graph, NULL, "Control output '%.*s' is missing", TFC_FMT(key));
    if (!node->def) continue;
    TFC_PUSH(run->arena, *fetches, (TfcPort){node, kTfcControlPort});
    TFC_PUSH(run->arena, names, tfcMakeText(run, key));
    differ |= !tfcTextEqual(key, node->name);
  }
  if (import->isLossless && differ)
    tfcSetAttr(run, import->function, TFC_CONTROL_NAMES_ATTR, tfcMakeArray(run, names));
  return true;
}

static MlirAttribute restOf(Import *import) {
  Tfc__FunctionDef rest = {import->def->base};
  Tfc__OpDef signature = *import->def->signature;
  signature.name = (TfcBytes){0};
  signature.n_input_arg = signature.n_output_arg = signature.n_control_output = 0;
  signature.is_stateful = false;
  if (tfcBinarySize(&signature)) rest.signature = &signature;
  TFC_SET_REPEATED(&rest, attr, import->restAttrs);
  return tfcMessageAsAttr(import->run, &rest);
}

static bool addAttrs(Import *import) {
  TfcRun *run = import->run;
  TfcImporter *importer = import->graph.importer;
  TfcTypes parameters = tfcTypesOf(run, tfcArguments(run, tfcBody(import->function, 0)));
  TfcAttrEntries wanted = {0};
  TFC_FOR_EACH_IN (entry, import->def, attr)
    if (import->isLossless && tfcBytesAre(entry->key, mark_input_shapes) &&
        !fitsType(import, entry->value, parameters))
      TFC_PUSH(run->arena, import->restAttrs, entry);
    else TFC_PUSH(run->arena, wanted, entry);
  TfcAttrs attrs = tfcAsDictionary(run, tfcShimDiscardableAttrs(import->function));
  if (!tfcImportPrefixedAttrs(&import->graph, wanted.data, (size_t)wanted.count, &attrs,
                              &import->restAttrs))
    return false;
  if (import->def->signature->is_stateful)
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){mark_tf_signature_is_stateful, mlirUnitAttrGet(run->context)});
  const Tfc__GradientDef *gradient = tfcTextMapGet(&importer->gradients, import->graph.function);
  if (gradient) {
    MlirStringRef name = tfcTextOf(gradient->gradient_func);
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){mark_tf_gradient,
                       mlirFlatSymbolRefAttrGet(run->context, importer->codec.renameFunction(
                                                                  importer->codec.data, name))});
  }
  if (import->isLossless) TFC_PUSH(run->arena, attrs, (TfcAttr){TFC_REST_ATTR, restOf(import)});
  tfcShimSetDiscardableAttrs(import->function, tfcMakeDictionary(run, attrs));
  return true;
}

MlirOperation tfcImportFunction(TfcImporter *importer, MlirOperation module,
                                const Tfc__FunctionDef *def, TfcTexts pinned) {
  TfcCodec *codec = &importer->codec;
  TfcRun *run = codec->run;
  MlirStringRef name = tfcTextOf(def->signature->name);
  MlirLocation location = codec->isLossless
                              ? mlirLocationNameGet(run->context, name, (MlirLocation){0})
                              : mlirLocationUnknownGet(run->context);
  MlirOperation function = tfcCreateFunction(run, codec->renameFunction(codec->data, name),
                                             location, (TfcTypes){0}, (TfcTypes){0});
  mlirBlockAppendOwnedOperation(tfcBody(module, 0), function);
  Import import = {{importer, name}, run, def, function, codec->isLossless};
  TfcPorts fetches = {0};
  if (!addParameters(&import) || !tfcAddNodes(&import.graph, def->node_def, def->n_node_def) ||
      !tfcLinkAllNodes(&import.graph) || !addResults(&import, &fetches) ||
      !addControlResults(&import, &fetches) || !addAttrs(&import))
    return TFC_NO_OP;
  TFC_FOR_EACH (tensor, pinned) {
    TfcNode *node = tfcTextMapGet(&import.graph.byName, tfcTextSplit(&tensor, ':'));
    if (node) node->pin = kTfcPinned;
  }
  return tfcBuildGraph(&import.graph, function, fetches) ? function : TFC_NO_OP;
}
