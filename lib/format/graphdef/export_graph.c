// A module as a GraphDef: `@main` gives the nodes, and the other functions the library.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"
#include "support/bounds.h"

bool tfcExportNodes(TfcExportedBody *body, TfcNodeDefs *defs) {
  if (!tfcCollectNodes(body)) return false;
  TFC_FOR_EACH (node, body->nodes) {
    TFC_PUSH(body->exporter->codec.run->arena, *defs, tfcExportNode(body, node));
    if (!TFC_LAST(*defs)) return false;
  }
  return true;
}

MlirValue tfcReturnedValue(MlirOperation function, intptr_t index) {
  MlirValue value = tfcOperand(tfcTerminator(function, 0), index);
  return tfcDefiningOp(value).ptr ? tfcYieldedValue(value) : value;
}

static MlirStringRef functionName(void *data, MlirStringRef symbol) {
  TfcExporter *exporter = data;
  if (tfcTextEqual(symbol, tfcStringAttr(exporter->module, TFC_RENAMED_MAIN_ATTR)))
    return tfcText("main");
  if (!exporter->options.usesOriginalNames) return symbol;
  MlirStringRef original = tfcStringAttr(tfcLookup(exporter->codec.run, exporter->module, symbol),
                                         mark_tf_original_func_name);
  return original.length ? original : symbol;
}

// An `_Arg` or a `_Retval`.
static Tfc__NodeDef *makeEndNode(TfcExportedBody *body, const char *op, MlirStringRef name,
                                 intptr_t index, MlirType type, MlirAttribute device,
                                 TfcAttrEntries entries) {
  TfcCodec *codec = &body->exporter->codec;
  TfcArena *arena = codec->run->arena;
  Tfc__AttrValue *dataType = tfcDataTypeValue(codec, type);
  if (!dataType) {
    tfcOpError(body->function, "cannot be exported: %s", codec->problem);
    return NULL;
  }
  tfcAddEntry(arena, &entries, tfcText("T"), dataType);
  tfcAddEntry(arena, &entries, tfcText("index"), tfcIntValue(arena, index));
  Tfc__NodeDef *node = TFC_MESSAGE(arena, node_def);
  node->name = tfcBytesOf(name);
  node->op = tfcBytesOf(tfcText(op));
  node->device = tfcBytesOf(tfcAsString(device));
  TFC_SET_REPEATED(node, attr, entries);
  return node;
}

static Tfc__NodeDef *makeArg(TfcExportedBody *body, intptr_t index) {
  MlirOperation function = body->function;
  TfcAttrEntries entries = {0};
  if (!tfcAddParameterAttrs(body->exporter, function, index, &entries)) return NULL;
  return makeEndNode(body, "_Arg", body->argumentNames.data[index], index,
                     tfcTypeOf(tfcArgument(tfcBody(function, 0), index)),
                     tfcParameterAttr(function, index, mark_tf_device), entries);
}

static Tfc__NodeDef *makeRetval(TfcExportedBody *body, intptr_t index, MlirStringRef name) {
  TfcRun *run = body->exporter->codec.run;
  MlirOperation function = body->function;
  MlirAttribute all = tfcAttr(function, attr_res_attrs);
  TfcAttrEntries entries = {0};
  if (all.ptr && !tfcAddPrefixedAttrs(body->exporter, function,
                                      tfcAsDictionary(run, mlirArrayAttrGetElement(all, index)),
                                      TFC_NAMES("device"), &entries))
    return NULL;
  MlirValue value = tfcReturnedValue(function, index);
  Tfc__NodeDef *node = makeEndNode(body, "_Retval", name, index, tfcTypeOf(value),
                                   tfcReturnAttr(function, index, mark_tf_device), entries);
  TfcBytesList inputs = {0};
  TFC_PUSH(run->arena, inputs, tfcInputName(body, value));
  if (node) TFC_SET_REPEATED(node, input, inputs);
  return node;
}

static bool exportMain(TfcExporter *exporter, MlirOperation function, Tfc__GraphDef *graph) {
  TfcArena *arena = exporter->codec.run->arena;
  TfcExportedBody body = {exporter, function};
  TfcTexts results;
  tfcNameSignature(exporter, function, false, &body.argumentNames, &results);
  TFC_FOR_EACH (name, body.argumentNames) tfcTextSetAdd(arena, &body.names, name);
  TFC_FOR_EACH (name, results) tfcTextSetAdd(arena, &body.names, name);
  TfcNodeDefs nodes = {0};
  for (intptr_t i = 0; i < body.argumentNames.count; ++i) {
    TFC_PUSH(arena, nodes, makeArg(&body, i));
    if (!TFC_LAST(nodes)) return false;
  }
  if (!tfcExportNodes(&body, &nodes)) return false;
  for (intptr_t i = 0; i < results.count; ++i) {
    TFC_PUSH(arena, nodes, makeRetval(&body, i, results.data[i]));
    if (!TFC_LAST(nodes)) return false;
  }
  TFC_SET_REPEATED(graph, node, nodes);
  return true;
}

// Module order, but the callee of a LegacyCall before its caller, and gradient functions last.
static TfcOps orderLikeTensorFlow(TfcRun *run, TfcOps functions) {
  enum { kAbsent, kWaiting, kOpen, kPlaced };
  TfcMap states = {0}, gradients = {0};
  TFC_FOR_EACH (function, functions) {
    tfcMapAt(run->arena, &states, function.ptr)->number = kWaiting;
    MlirOperation gradient = tfcCallee(run, function, mark_tf_gradient);
    if (gradient.ptr) tfcSetAdd(run->arena, &gradients, gradient.ptr);
  }
  TfcOps pending = {0}, order = {0};
  for (int isGradient = 1; isGradient >= 0; --isGradient)
    TFC_FOR_EACH_REVERSED (function, functions)
      if (tfcMapHas(&gradients, function.ptr) == isGradient)
        TFC_PUSH(run->arena, pending, function);
  while (pending.count) {
    MlirOperation function = TFC_LAST(pending);
    TfcMapEntry *state = tfcMapFind(&states, function.ptr);
    if (state->number != kWaiting) {
      if (state->number == kOpen) TFC_PUSH(run->arena, order, function);
      state->number = kPlaced;
      --pending.count;
      continue;
    }
    state->number = kOpen;
    TFC_FOR_EACH_REVERSED (call, tfcCollect(run, function, tf_LegacyCall)) {
      MlirOperation callee = tfcCallee(run, call, attr_f);
      const TfcMapEntry *known = tfcMapFind(&states, callee.ptr);
      if (known && known->number == kWaiting) TFC_PUSH(run->arena, pending, callee);
    }
  }
  return order;
}

// `library` has the functions that went along as bytes.
static bool declareFunctions(TfcExporter *exporter, TfcOps functions,
                             const Tfc__FunctionDefLibrary *library) {
  TfcArena *arena = exporter->codec.run->arena;
  TfcTextMap names = {0};
  TFC_FOR_EACH_IN (carried, library, function) {
    if (!carried->signature) continue;
    tfcTextSetAdd(arena, &names, tfcTextOf(carried->signature->name));
    tfcTextMapAt(arena, &exporter->signatures, tfcTextOf(carried->signature->name))->value =
        carried->signature;
  }
  TFC_FOR_EACH (function, functions) {
    Tfc__OpDef *signature = tfcExportSignature(exporter, function);
    if (!signature) return false;
    if (!tfcTextSetAdd(arena, &names, tfcTextOf(signature->name)))
      return tfcOpError(function, "would be the second function called '%.*s'",
                        TFC_FMT_BYTES(signature->name));
    tfcTextMapAt(arena, &exporter->signatures, tfcSymbolName(function))->value = signature;
  }
  return true;
}

static bool exportLibrary(TfcExporter *exporter, TfcOps functions,
                          Tfc__FunctionDefLibrary *library) {
  TfcArena *arena = exporter->codec.run->arena;
  TFC_VECTOR(Tfc__FunctionDef *) defs = {library->function, (intptr_t)library->n_function};
  TFC_VECTOR(Tfc__GradientDef *) gradients = {library->gradient, (intptr_t)library->n_gradient};
  TFC_FOR_EACH (function, functions) {
    Tfc__FunctionDef *def = tfcExportFunction(exporter, function);
    if (!def) return false;
    TFC_PUSH(arena, defs, def);
    MlirAttribute gradient = tfcAttr(function, mark_tf_gradient);
    if (!tfcIsSymbolRef(gradient)) continue;
    TFC_PUSH(arena, gradients, TFC_MESSAGE(arena, gradient_def));
    TFC_LAST(gradients)->function_name = def->signature->name;
    TFC_LAST(gradients)->gradient_func =
        tfcBytesOf(functionName(exporter, tfcReferencedName(gradient)));
  }
  TFC_SET_REPEATED(library, function, defs);
  TFC_SET_REPEATED(library, gradient, gradients);
  return true;
}

static void setVersions(TfcRun *run, MlirOperation module, Tfc__GraphDef *graph) {
  enum { kDefaultProducer = 2129 }; // TensorFlow 2.19, which the declarations of ops are from.
  MlirAttribute given = tfcAttr(module, mark_tf_versions);
  if (!graph->versions) graph->versions = TFC_MESSAGE(run->arena, version_def);
  graph->versions->producer = (int32_t)tfcAsInt(tfcEntry(given, "producer"), kDefaultProducer);
  graph->versions->min_consumer = (int32_t)tfcAsInt(tfcEntry(given, "min_consumer"), 0);
  TFC_VECTOR(int32_t) bad = {0};
  TFC_FOR_EACH (consumer, tfcAsInts(run, tfcEntry(given, "bad_consumers")))
    TFC_PUSH(run->arena, bad, (int32_t)consumer);
  TFC_SET_REPEATED(graph->versions, bad_consumers, bad);
}

Tfc__GraphDef *tfcExportGraphDef(TfcRun *run, MlirOperation module, TfcExportOptions options) {
  TfcExporter *exporter = TFC_NEW(run->arena, TfcExporter, 1);
  *exporter =
      (TfcExporter){{run, options.isModel, functionName, exporter}, options, module, {run->arena}};
  MlirOperation entry = options.entry.ptr ? options.entry : tfcLookup(run, module, tfcText("main"));
  if (!tfcIsFunction(entry)) {
    tfcErrorAt(tfcLocation(module), "entry function `main` must be present");
    return NULL;
  }
  Tfc__GraphDef *graph =
      tfcCarriedMessage(run, module, tfcAttr(module, TFC_REST_ATTR), TFC_KIND(graph_def));
  const Tfc__OpList *custom =
      graph
          ? tfcCarriedMessage(run, module, tfcAttr(module, TFC_CUSTOM_OPS_ATTR), TFC_KIND(op_list))
          : NULL;
  if (!custom) return NULL;
  tfcDeclareOps(&exporter->registry, custom);
  tfcDeclareOps(&exporter->registry, options.userOps);

  TfcOps functions = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (function.ptr != entry.ptr || options.putsMainInLibrary)
      TFC_PUSH(run->arena, functions, function);
  if (!options.isModel) functions = orderLikeTensorFlow(run, functions);
  if (!graph->library) graph->library = TFC_MESSAGE(run->arena, function_def_library);
  if (!declareFunctions(exporter, functions, graph->library) ||
      (!options.putsMainInLibrary && !exportMain(exporter, entry, graph)) ||
      !exportLibrary(exporter, functions, graph->library))
    return NULL;
  setVersions(run, module, graph);
  if (tfcNormalize(run->arena, graph) == kTfcNoMessageFault) return graph;
  tfcErrorAt(tfcLocation(module),
             "an attribute nests deeper than the %d messages that TensorFlow reads",
             kTfcMaxMessageDepth);
  return NULL;
}
