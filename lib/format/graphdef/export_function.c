// A function as a FunctionDef.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"

typedef MlirAttribute AttrOf(MlirOperation function, intptr_t index, const char *name);

static bool describesSubtypes(TfcCodec *codec, const Tfc__OpDef__ArgDef *arg, MlirType type) {
  TfcTypes subtypes = tfcSubtypes(codec->run, type);
  if (subtypes.count != 1 || arg->n_handle_data != 1 || arg->type != TFC_DT(RESOURCE)) return true;
  return tfcExportDataType(*subtypes.data) == tfcBaseType(arg->handle_data[0]->dtype);
}

static bool declareArguments(TfcExporter *exporter, MlirOperation function, TfcTypes types,
                             TfcTexts names, AttrOf *attrOf, TfcArgList *args) {
  TfcCodec *codec = &exporter->codec;
  for (intptr_t i = 0; i < types.count; ++i) {
    int type = tfcIsTensor(types.data[i]) ? tfcExportDataType(types.data[i]) : 0;
    if (!type)
      return tfcOpError(function, "cannot be exported: TensorFlow has no type %s",
                        tfcTypeText(codec->run, types.data[i]));
    Tfc__OpDef__ArgDef *arg = tfcCarriedMessage(
        codec->run, function, attrOf(function, i, TFC_REST_ATTR), TFC_KIND(op_def__arg_def));
    if (!arg) return false;
    if (tfcBaseType(arg->type) != tfcBaseType(type) ||
        !describesSubtypes(codec, arg, types.data[i])) {
      arg = TFC_MESSAGE(codec->run->arena, op_def__arg_def);
      // An output may be given by a node whose result is a reference.
      arg->type = attrOf == tfcReturnAttr ? tfcBaseType(type) : type;
    }
    arg->name = tfcBytesOf(names.data[i]);
    TFC_PUSH(codec->run->arena, *args, arg);
  }
  return true;
}

static Tfc__FunctionDef *restOf(TfcExporter *exporter, MlirOperation function) {
  return tfcCarriedMessage(exporter->codec.run, function, tfcAttr(function, TFC_REST_ATTR),
                           TFC_KIND(function_def));
}

Tfc__OpDef *tfcExportSignature(TfcExporter *exporter, MlirOperation function) {
  TfcRun *run = exporter->codec.run;
  const Tfc__FunctionDef *rest = restOf(exporter, function);
  TfcTexts parameters, results;
  tfcNameSignature(exporter, function, true, &parameters, &results);
  TfcArgList inputs = {0}, outputs = {0};
  if (!rest ||
      !declareArguments(exporter, function, tfcParameterTypes(run, function), parameters,
                        tfcParameterAttr, &inputs) ||
      !declareArguments(exporter, function, tfcReturnTypes(run, function), results, tfcReturnAttr,
                        &outputs))
    return NULL;
  Tfc__OpDef *signature = rest->signature ? rest->signature : TFC_MESSAGE(run->arena, op_def);
  signature->name = tfcBytesOf(exporter->codec.renameFunction(exporter, tfcSymbolName(function)));
  signature->is_stateful = tfcHasAttr(function, mark_tf_signature_is_stateful);
  TFC_SET_REPEATED(signature, input_arg, inputs);
  TFC_SET_REPEATED(signature, output_arg, outputs);
  return signature;
}

bool tfcAddPrefixedAttrs(TfcExporter *exporter, MlirOperation op, TfcAttrs attrs,
                         const char *const *skipped, TfcAttrEntries *entries) {
  TFC_FOR_EACH (attr, attrs) {
    MlirStringRef name = mlirIdentifierStr(attr.id);
    if (tfcTextConsume(&name, "tf.") && !tfcTextIsAny(name, skipped) &&
        !tfcAddExportedAttr(exporter, op, name, attr.value, entries))
      return false;
  }
  return true;
}

static TfcAttrs parameterAttrs(TfcRun *run, MlirOperation function, intptr_t index) {
  MlirAttribute all = tfcAttr(function, attr_arg_attrs);
  return tfcAsDictionary(run, all.ptr ? mlirArrayAttrGetElement(all, index) : all);
}

// TensorFlow's forms write what the type says.
static void addTypeAttrs(TfcCodec *codec, MlirType type, TfcAttrEntries *entries) {
  TfcArena *arena = codec->run->arena;
  tfcAddEntry(arena, entries, tfcText(mark_output_shapes), tfcShapesValue(codec, TFC_TYPES(type)));
  TfcTypes held =
      tfcHasElements(type, kTfcResource) ? tfcSubtypes(codec->run, type) : (TfcTypes){0};
  Tfc__AttrValue *types = held.count ? tfcDataTypesValue(codec, held) : NULL;
  if (!types) return;
  tfcAddEntry(arena, entries, tfcText(mark_handle_dtypes), types);
  tfcAddEntry(arena, entries, tfcText(mark_handle_shapes), tfcShapesValue(codec, held));
}

bool tfcAddParameterAttrs(TfcExporter *exporter, MlirOperation function, intptr_t index,
                          TfcAttrEntries *entries) {
  TfcRun *run = exporter->codec.run;
  MlirType type = tfcTypeOf(tfcArgument(tfcBody(function, 0), index));
  if (!exporter->options.isModel) {
    if (!tfcAddPrefixedAttrs(exporter, function, parameterAttrs(run, function, index),
                             TFC_NAMES("aliasing_output", "device"), entries))
      return false;
    addTypeAttrs(&exporter->codec, type, entries);
    return true;
  }
  const char *skipped[3] = {0}, **next = skipped;
  if (!tfcShapesDescribe(run, tfcParameterAttr(function, index, mark_tf_output_shapes),
                         TFC_TYPES(type)))
    *next++ = mark_output_shapes;
  if (tfcTextIs(tfcAsString(tfcParameterAttr(function, index, TFC_UNIQUE_ID_PLACE_ATTR)), "field"))
    *next = mark_resource_arg_unique_id;
  return tfcAddPrefixedAttrs(exporter, function, parameterAttrs(run, function, index), skipped,
                             entries);
}

static bool addParameters(TfcExporter *exporter, MlirOperation function, Tfc__FunctionDef *def) {
  TfcRun *run = exporter->codec.run;
  TFC_VECTOR(Tfc__Uint32ArgAttrsEntry *) attrs = {0};
  TFC_VECTOR(Tfc__Uint32Uint32Entry *) ids = {0};
  for (uint32_t i = 0; i < def->signature->n_input_arg; ++i) {
    MlirAttribute carried = tfcParameterAttr(function, i, TFC_REST_ATTRS_ATTR);
    Tfc__FunctionDef__ArgAttrs *own =
        tfcCarriedMessage(run, function, carried, TFC_KIND(function_def__arg_attrs));
    TfcAttrEntries entries = TFC_LIST_OF(TfcAttrEntries, own, attr);
    if (!own || !tfcAddParameterAttrs(exporter, function, i, &entries)) return false;
    TFC_SET_REPEATED(own, attr, entries);
    if (entries.count || carried.ptr) {
      TFC_PUSH(run->arena, attrs, TFC_MESSAGE(run->arena, uint32_arg_attrs_entry));
      TFC_LAST(attrs)->key = i;
      TFC_LAST(attrs)->value = own;
    }
    MlirAttribute id = tfcParameterAttr(function, i, mark_tf_resource_arg_unique_id);
    if (!tfcIsInt(id) ||
        tfcTextIs(tfcAsString(tfcParameterAttr(function, i, TFC_UNIQUE_ID_PLACE_ATTR)),
                  "attribute"))
      continue;
    TFC_PUSH(run->arena, ids, TFC_MESSAGE(run->arena, uint32_uint32_entry));
    TFC_LAST(ids)->key = i;
    TFC_LAST(ids)->value = (uint32_t)tfcAsInt(id, 0);
  }
  TFC_SET_REPEATED(def, arg_attr, attrs);
  TFC_SET_REPEATED(def, resource_arg_unique_id, ids);
  return true;
}

static bool addAttrs(TfcExporter *exporter, MlirOperation function, Tfc__FunctionDef *def) {
  TfcRun *run = exporter->codec.run;
  bool hasStaleShapes =
      exporter->options.isModel && !tfcShapesDescribe(run, tfcAttr(function, mark_tf_input_shapes),
                                                      tfcParameterTypes(run, function));
  TfcAttrEntries entries = TFC_LIST_OF(TfcAttrEntries, def, attr);
  if (!tfcAddPrefixedAttrs(exporter, function, tfcAttrs(run, function),
                           TFC_NAMES("entry_function", "gradient", "signature.is_stateful",
                                     hasStaleShapes ? mark_input_shapes : NULL),
                           &entries))
    return false;
  TFC_SET_REPEATED(def, attr, entries);
  return true;
}

typedef TFC_VECTOR(Tfc__BytesEntry *) Pairs;

static void addPair(TfcArena *arena, Pairs *pairs, TfcBytes key, TfcBytes value) {
  TFC_PUSH(arena, *pairs, TFC_MESSAGE(arena, bytes_entry));
  TFC_LAST(*pairs)->key = key;
  TFC_LAST(*pairs)->value = value;
}

static void addControlResults(TfcExportedBody *body, TfcValues controls, Tfc__FunctionDef *def) {
  TfcRun *run = body->exporter->codec.run;
  TfcAttrValues carried = tfcAsArray(run, tfcAttr(body->function, TFC_CONTROL_NAMES_ATTR));
  TfcTextMap taken = {0}, nodeByKey = {0};
  TfcTexts keys = {0};
  for (intptr_t i = 0; i < controls.count; ++i) {
    const TfcExportedNode *node = tfcNodeOf(body, controls.data[i]);
    MlirStringRef key = carried.count == controls.count ? tfcAsString(carried.data[i]) : node->name;
    if (tfcTextMapGet(&nodeByKey, key) == node) continue;
    TFC_PUSH(run->arena, keys, tfcTextSetAddUnique(run->arena, &taken, key, "_"));
    tfcTextMapAt(run->arena, &nodeByKey, TFC_LAST(keys))->value = (void *)node;
  }
  if (!body->exporter->options.isModel) tfcSortTexts(keys);
  TfcBytesList outputs = {0};
  Pairs pairs = {0};
  TFC_FOR_EACH (key, keys) {
    const TfcExportedNode *node = tfcTextMapGet(&nodeByKey, key);
    TFC_PUSH(run->arena, outputs, tfcBytesOf(key));
    addPair(run->arena, &pairs, tfcBytesOf(key), tfcBytesOf(node->name));
  }
  TFC_SET_REPEATED(def->signature, control_output, outputs);
  TFC_SET_REPEATED(def, control_ret, pairs);
}

static void addResults(TfcExportedBody *body, Tfc__FunctionDef *def) {
  TfcRun *run = body->exporter->codec.run;
  Pairs pairs = {0};
  TFC_FOR_EACH_IN (arg, def->signature, output_arg)
    addPair(run->arena, &pairs, arg->name,
            tfcInputName(body, tfcReturnedValue(body->function, (intptr_t)argIndex)));
  TFC_SET_REPEATED(def, ret, pairs);
  MlirOperation fetch = tfcTerminator(tfcSoleGraph(body->function), 0);
  addControlResults(
      body, TFC_SLICE(tfcOperands(run, fetch), tfcDataOperandCount(fetch), tfcOperandCount(fetch)),
      def);
}

// A node may be called like a result that was imported, but like no other argument.
static void reserveNames(TfcExportedBody *body, const Tfc__OpDef *signature) {
  TfcExporter *exporter = body->exporter;
  TfcArena *arena = exporter->codec.run->arena;
  TFC_FOR_EACH_IN (arg, signature, input_arg) {
    TFC_PUSH(arena, body->argumentNames, tfcTextOf(arg->name));
    tfcTextSetAdd(arena, &body->arguments, tfcTextOf(arg->name));
    tfcTextSetAdd(arena, &body->names, tfcTextOf(arg->name));
  }
  TFC_FOR_EACH_IN (arg, signature, output_arg)
    if (!tfcReturnAttr(body->function, (intptr_t)argIndex, TFC_NAME_ATTR).ptr)
      tfcTextSetAdd(arena, &body->names, tfcTextOf(arg->name));
}

Tfc__FunctionDef *tfcExportFunction(TfcExporter *exporter, MlirOperation function) {
  Tfc__FunctionDef *def = restOf(exporter, function);
  def->signature = tfcTextMapGet(&exporter->signatures, tfcSymbolName(function));
  TfcExportedBody body = {exporter, function, .isFunctionDef = true};
  reserveNames(&body, def->signature);
  TfcNodeDefs nodes = {0};
  if (!tfcExportNodes(&body, &nodes) || !addParameters(exporter, function, def) ||
      !addAttrs(exporter, function, def))
    return NULL;
  TFC_SET_REPEATED(def, node_def, nodes);
  addResults(&body, def);
  return def;
}
