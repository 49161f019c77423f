#include "format/graphdef/tf_form.h"
#include "ir/signature.h"

static bool isInLibrary(const TfcTfImport *import, MlirStringRef name) {
  return tfcTextMapFind(&import->importer.functions, name);
}

static MlirStringRef addSymbol(TfcTfImport *import, MlirStringRef name) {
  TfcArena *arena = import->importer.codec.run->arena;
  TfcTextEntry *entry = tfcTextMapAt(arena, &import->symbols, name);
  if (entry->value) return *(MlirStringRef *)entry->value;
  MlirStringRef *symbol = entry->value = TFC_NEW(arena, MlirStringRef, 1);
  for (intptr_t n = 0;; ++n) {
    *symbol = tfcTextConcat(arena, name, tfcFormat(arena, "%td", n));
    if (!isInLibrary(import, *symbol) && tfcTextSetAdd(arena, &import->takenSymbols, *symbol))
      return *symbol;
  }
}

MlirStringRef tfcMentionFunction(TfcTfImport *import, MlirStringRef name) {
  if (!isInLibrary(import, name)) return name;
  const Tfc__GradientDef *gradient = tfcTextMapGet(&import->importer.gradients, name);
  if (gradient && isInLibrary(import, tfcTextOf(gradient->gradient_func)))
    addSymbol(import, tfcTextOf(gradient->gradient_func));
  return addSymbol(import, name);
}

static MlirStringRef mention(void *import, MlirStringRef name) {
  return tfcMentionFunction(import, name);
}

bool tfcStartTfImport(TfcTfImport *import, TfcRun *run, MlirLocation file,
                      const Tfc__GraphDef *graph) {
  import->importer.codec = (TfcCodec){run, false, mention, import};
  import->importer.file = file;
  import->graph = graph;
  if (!tfcStartImport(&import->importer, graph)) return false;
  import->module = tfcCreateVersionedModule(&import->importer, graph);
  return true;
}

bool tfcImportMentionedFunctions(TfcTfImport *import) {
  TfcRun *run = import->importer.codec.run;
  while (import->importedCount < tfcTextMapCount(&import->symbols)) {
    MlirStringRef name = tfcTextMapEntry(&import->symbols, import->importedCount++)->key;
    const Tfc__GradientDef *gradient = tfcTextMapGet(&import->importer.gradients, name);
    if (gradient && !isInLibrary(import, tfcTextOf(gradient->gradient_func)))
      return tfcErrorAt(import->importer.file,
                        "Failed to find function '%.*s'. The imported TensorFlow GraphDef is "
                        "ill-formed.",
                        TFC_FMT_BYTES(gradient->gradient_func));
    MlirOperation function =
        tfcImportFunction(&import->importer, mlirModuleGetOperation(import->module),
                          tfcTextMapGet(&import->importer.functions, name), (TfcTexts){0});
    if (!function.ptr) return false;
    if (import->keepsOriginalNames)
      tfcSetAttr(run, function, mark_tf_original_func_name, tfcMakeText(run, name));
  }
  return true;
}

typedef struct {
  TfcNodeGraph graph;
  TfcRun *run;
  const TfcEntrySpec *spec;
  MlirOperation function;
  TfcTexts inputs, outputs;
  TfcAttrValues argumentAttrs, resultAttrs;
  TfcPorts fetches;
} Entry;

static MlirValue addParameter(Entry *entry, MlirStringRef name, MlirType type, TfcAttrs attrs) {
  TFC_PUSH(entry->run->arena, entry->inputs, name);
  TFC_PUSH(entry->run->arena, entry->argumentAttrs, tfcMakeDictionary(entry->run, attrs));
  return mlirBlockAddArgument(tfcBody(entry->function, 0), type, tfcLocation(entry->function));
}

static TfcAttr deviceOf(TfcRun *run, const Tfc__NodeDef *def) {
  return (TfcAttr){mark_tf_device,
                   def->device.len ? tfcMakeText(run, tfcTextOf(def->device)) : TFC_NO_ATTR};
}

// A LegacyFedInput has no declaration.
static bool resolveFed(Entry *entry, TfcNode *node) {
  if (!entry->spec->convertsLegacyFeeds || !tfcBytesAre(node->def->op, "LegacyFedInput"))
    return tfcResolveNode(&entry->graph, node);
  const Tfc__AttrValue *types = tfcNodeAttr(node, tfcText(attr_output_types));
  bool hasType = TFC_VALUE_IS(types, LIST) && types->list->n_type;
  TFC_PUSH(entry->run->arena, node->dataTypes, hasType ? *types->list->type : TFC_DT(INVALID));
  return true;
}

static bool addFeed(Entry *entry, TfcFeed feed) {
  TfcRun *run = entry->run;
  TfcCodec *codec = &entry->graph.importer->codec;
  TfcPort port = tfcFindPort(&entry->graph, feed.name);
  TfcNode *node = port.node;
  if (!node || port.index == kTfcControlPort)
    return tfcNodeError(&entry->graph, NULL, "Graph does not contain node: %.*s",
                        TFC_FMT(feed.name));
  if (node->def && !resolveFed(entry, node)) return false;
  if (port.index >= node->dataTypes.count)
    return tfcNodeError(&entry->graph, NULL, "Invalid output index %td specified for node: %.*s",
                        port.index, TFC_FMT(node->name));
  if (node->values.count && node->values.data[port.index].ptr)
    return tfcNodeError(&entry->graph, NULL, "'%.*s' is fed twice", TFC_FMT(feed.name));
  int dataType = feed.dataType ? feed.dataType : tfcBaseType((int)node->dataTypes.data[port.index]);
  MlirType type = tfcWithElement(feed.shape, tfcImportDataType(codec, dataType));
  if (!type.ptr) return tfcNodeError(&entry->graph, node, "%s", codec->problem);
  if (feed.subtype.ptr) type = tfcWithSubtypes(run, type, TFC_TYPES(feed.subtype));
  TfcAttr device = deviceOf(run, node->def);
  MlirValue value = addParameter(entry, feed.name, type,
                                 (TfcAttrs){&device, tfcBytesAre(node->def->op, "Placeholder")});
  if (node->dataTypes.count == 1) {
    tfcMakeArgument(&entry->graph, node, value);
    return true;
  }
  if (!node->values.count) node->values = TFC_SIZED(run->arena, TfcValues, node->dataTypes.count);
  node->values.data[port.index] = value;
  return true;
}

static bool addFetch(Entry *entry, MlirStringRef name) {
  TfcPort port = tfcFindPort(&entry->graph, name);
  if (!port.node || port.index == kTfcControlPort)
    return tfcNodeError(&entry->graph, NULL, "Output %.*s was not found in graph", TFC_FMT(name));
  if (!tfcResolveNode(&entry->graph, port.node)) return false;
  if (port.index >= port.node->dataTypes.count)
    return tfcNodeError(&entry->graph, NULL, "Invalid output index %td specified for node: %.*s",
                        port.index, TFC_FMT(port.node->name));
  TFC_PUSH(entry->run->arena, entry->fetches, port);
  TFC_PUSH(entry->run->arena, entry->outputs, name);
  return true;
}

static bool addControlFetches(Entry *entry) {
  TfcTextMap seen = {0};
  TFC_FOR_EACH (name, entry->spec->controlFetches) {
    if (!tfcTextSetAdd(entry->run->arena, &seen, name))
      return tfcNodeError(&entry->graph, NULL, "Control outputs must be unique");
    TfcNode *node = tfcTextMapGet(&entry->graph.byName, name);
    if (!node)
      return tfcNodeError(&entry->graph, NULL, "Control output '%.*s' is missing", TFC_FMT(name));
    TFC_PUSH(entry->run->arena, entry->fetches, (TfcPort){node, kTfcControlPort});
  }
  return true;
}

// The nodes of one op, by their `index`.
static bool findIndexed(Entry *entry, const char *op, TfcNodes *found) {
  TfcNodes nodes = {0};
  TFC_FOR_EACH (node, entry->graph.nodes)
    if (node->def && tfcBytesAre(node->def->op, op)) TFC_PUSH(entry->run->arena, nodes, node);
  *found = TFC_SIZED(entry->run->arena, TfcNodes, nodes.count);
  TFC_FOR_EACH (node, nodes) {
    const Tfc__AttrValue *index = tfcNodeAttr(node, tfcText("index"));
    if (!TFC_VALUE_IS(index, I) || index->i < 0 || index->i >= nodes.count || found->data[index->i])
      return tfcNodeError(&entry->graph, node, "the %td %s nodes need each `index` from 0 once",
                          nodes.count, op);
    found->data[index->i] = node;
  }
  return true;
}

static bool attrsOfEnd(Entry *entry, const TfcNode *node, TfcAttrs *attrs) {
  TfcAttrEntries marks = {0};
  TFC_FOR_EACH_IN (attr, node->def, attr)
    if (tfcTextStartsWith(tfcTextOf(attr->key), "_") &&
        !tfcTextIsAny(tfcTextOf(attr->key),
                      TFC_NAMES(mark_output_shapes, mark_handle_dtypes, mark_handle_shapes)))
      TFC_PUSH(entry->run->arena, marks, attr);
  TFC_PUSH(entry->run->arena, *attrs, deviceOf(entry->run, node->def));
  return tfcImportPrefixedAttrs(&entry->graph, marks.data, (size_t)marks.count, attrs, NULL);
}

static bool addArgNodes(Entry *entry) {
  TfcNodes nodes;
  if (!findIndexed(entry, "_Arg", &nodes)) return false;
  TFC_FOR_EACH (node, nodes) {
    TfcAttrs attrs = {0};
    if (!tfcResolveNode(&entry->graph, node) || !attrsOfEnd(entry, node, &attrs)) return false;
    MlirType type = node->dataTypes.count == 1
                        ? tfcArgumentType(entry->graph.importer, (int)*node->dataTypes.data,
                                          node->def->attr, node->def->n_attr)
                        : TFC_NO_TYPE;
    if (!type.ptr) return tfcNodeError(&entry->graph, node, "it has no valid type");
    tfcMakeArgument(&entry->graph, node, addParameter(entry, node->name, type, attrs));
  }
  return true;
}

// Each is linked for its input, and then left out of the graph.
static bool addRetvalNodes(Entry *entry) {
  TfcNodes nodes;
  if (!findIndexed(entry, "_Retval", &nodes)) return false;
  TFC_FOR_EACH (node, nodes) {
    TfcAttrs attrs = {0};
    if (!tfcLinkNode(&entry->graph, node) || !attrsOfEnd(entry, node, &attrs)) return false;
    if (node->inputs.count != 1) return tfcNodeError(&entry->graph, node, "it needs one input");
    TFC_PUSH(entry->run->arena, entry->fetches, *node->inputs.data);
    TFC_PUSH(entry->run->arena, entry->outputs, node->name);
    TFC_PUSH(entry->run->arena, entry->resultAttrs, tfcMakeDictionary(entry->run, attrs));
    *node = (TfcNode){node->name, .isLinked = true};
  }
  return true;
}

static bool addEnds(Entry *entry) {
  const TfcEntrySpec *spec = entry->spec;
  if (spec->isFunction)
    return addArgNodes(entry) && addRetvalNodes(entry) && addControlFetches(entry);
  TFC_FOR_EACH (feed, spec->feeds)
    if (!addFeed(entry, feed)) return false;
  TFC_FOR_EACH (name, spec->fetches)
    if (!addFetch(entry, name)) return false;
  return addControlFetches(entry);
}

static void describeEntry(const Entry *entry) {
  TfcRun *run = entry->run;
  const TfcEntrySpec *spec = entry->spec;
  tfcSetSignatureAttrs(run, entry->function, attr_arg_attrs, entry->argumentAttrs);
  tfcSetSignatureAttrs(run, entry->function, attr_res_attrs, entry->resultAttrs);
  if (!spec->isFunction && !entry->inputs.count && !entry->fetches.count) return;
  MlirAttribute controls = tfcMakeText(run, tfcJoinTexts(run->arena, spec->controlFetches, ","));
  MlirAttribute inputs = tfcMakeText(run, tfcJoinTexts(run->arena, entry->inputs, ","));
  MlirAttribute outputs = tfcMakeText(run, tfcJoinTexts(run->arena, entry->outputs, ","));
  tfcSetAttr(run, entry->function, mark_tf_entry_function,
             tfcMakeDictionary(run, TFC_ATTRS({"control_outputs", controls}, {"inputs", inputs},
                                              {"outputs", outputs})));
  if (!spec->isFunction) return;
  tfcSetAttr(run, entry->function, attr_allow_soft_placement,
             tfcMakeBool(run, spec->allowsSoftPlacement));
  if (spec->compileDeviceType.length)
    tfcSetAttr(run, entry->function, mark_xla_compile_device_type,
               tfcMakeText(run, spec->compileDeviceType));
}

MlirOperation tfcImportEntry(TfcTfImport *import, MlirStringRef name, const TfcEntrySpec *spec) {
  TfcRun *run = import->importer.codec.run;
  name = tfcTextSetAddUnique(run->arena, &import->takenSymbols, name, "_");
  MlirOperation function = tfcCreateFunction(run, name, mlirLocationUnknownGet(run->context),
                                             (TfcTypes){0}, (TfcTypes){0});
  mlirBlockAppendOwnedOperation(mlirModuleGetBody(import->module), function);
  tfcRemoveAttr(run, function, attr_sym_visibility);
  Entry entry = {{&import->importer}, run, spec, function};
  if (!tfcAddNodes(&entry.graph, import->graph->node, import->graph->n_node) || !addEnds(&entry) ||
      !(spec->prunes ? tfcLinkNeededNodes(&entry.graph, entry.fetches)
                     : tfcLinkAllNodes(&entry.graph)) ||
      !tfcBuildGraph(&entry.graph, function, entry.fetches))
    return TFC_NO_OP;
  describeEntry(&entry);
  return function;
}
