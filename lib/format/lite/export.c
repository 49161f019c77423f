// A module as a model: the order of its subgraphs, its op codes, signatures and metadata.
#include "format/lite/exporter.h"
#include "format/lite/versions.h"
#include "support/bounds.h"
#include "support/varint.h"

#include <stdlib.h>

static bool isEntry(TfcRun *run, MlirOperation function) {
  return tfcAsDictionary(run, tfcAttr(function, mark_tf_entry_function)).count ||
         tfcHasAttr(function, mark_tfl_tensor_names);
}

// Sets `first` to the name of the first. None after an error.
static TfcOps orderFunctions(TfcRun *run, MlirOperation module, MlirStringRef *first) {
  TfcOps ordered = {0}, rest = {0};
  MlirOperation main = tfcLookup(run, module, tfcText("main"));
  if (tfcIsFunction(main)) TFC_PUSH(run->arena, ordered, main);
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    if (!tfcIsFunction(op) || !tfcHasOneBlock(op, 0)) {
      tfcOpError(op, "%s",
                 tfcIsFunction(op) ? "should have exactly one basic block"
                                   : "has no place in a .tflite file");
      return (TfcOps){0};
    }
    if (op.ptr != main.ptr) TFC_PUSH(run->arena, *(isEntry(run, op) ? &ordered : &rest), op);
  }
  if (!ordered.count) {
    tfcErrorAt(tfcLocation(module), "a .tflite file needs a function @main, or one that has "
                                    "tf.entry_function");
    return ordered;
  }
  *first = ordered.count == 1 ? tfcText("main") : tfcSymbolName(ordered.data[0]);
  TFC_PUSH_ALL(run->arena, ordered, rest);
  return ordered;
}

typedef struct {
  MlirStringRef name;
  int64_t tensor;
  intptr_t position;
} End;

static int byName(const void *a, const void *b) {
  const End *left = a, *right = b;
  int order = tfcTextCompare(left->name, right->name);
  return order ? order : (left->position > right->position) - (left->position < right->position);
}

// Of those ends that have an index path.
static TfcLiteRecords mapEnds(TfcRun *run, MlirOperation function, const char *list,
                              TfcInts tensors) {
  TFC_VECTOR(End) ends = {0};
  TfcAttrValues attrs = tfcAsArray(run, tfcAttr(function, list));
  for (intptr_t i = 0; i < attrs.count; ++i) {
    TfcAttrValues path = tfcAsArray(run, tfcEntry(attrs.data[i], mark_tf_saved_model_index_path));
    if (path.count == 1 && tfcAsString(path.data[0]).data)
      TFC_PUSH(run->arena, ends, (End){tfcAsString(path.data[0]), tensors.data[i], i});
  }
  if (ends.count) qsort(ends.data, (size_t)ends.count, sizeof(End), byName);
  TfcLiteRecords maps = {0};
  TFC_FOR_EACH (end, ends) {
    TFC_PUSH(run->arena, maps, tfcNewLiteRecord(run->arena));
    tfcLiteSetText(TFC_LAST(maps), lite_TensorMap_name, end.name);
    tfcLiteSetInt(TFC_LAST(maps), lite_TensorMap_tensor_index, end.tensor);
  }
  return maps;
}

static void addSignatures(const TfcLiteExportedSubgraph *subgraph, intptr_t index,
                          TfcLiteRecords *signatures) {
  TfcRun *run = subgraph->run;
  MlirOperation function = subgraph->function;
  TfcAttrValues keys = tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names));
  if (!keys.count) return;
  TfcLiteRecords inputs = mapEnds(run, function, attr_arg_attrs, subgraph->inputs);
  TfcLiteRecords outputs = mapEnds(run, function, attr_res_attrs, subgraph->outputs);
  if (inputs.count < subgraph->inputs.count || outputs.count < subgraph->outputs.count) {
    tfcWarningAt(tfcLocation(function),
                 "'%.*s' gets no signature: not all its arguments and results have an index_path "
                 "of one name",
                 TFC_FMT(subgraph->name));
    return;
  }
  TFC_FOR_EACH (key, keys) {
    TfcLiteRecord *signature = tfcNewLiteRecord(run->arena);
    tfcLiteSetChildren(signature, lite_SignatureDef_inputs, inputs);
    tfcLiteSetChildren(signature, lite_SignatureDef_outputs, outputs);
    tfcLiteSetText(signature, lite_SignatureDef_signature_key, tfcAsString(key));
    tfcLiteSetInt(signature, lite_SignatureDef_subgraph_index, index);
    TFC_PUSH(run->arena, *signatures, signature);
  }
}

static void addEdges(TfcLiteExporter *exporter, TfcInts edges) {
  tfcIntsSortUnique(&edges);
  exporter->hasEdges |= edges.count > 0;
  tfcAppendVarint(&exporter->edges, (uint64_t)edges.count);
  TFC_FOR_EACH (edge, edges) {
    tfcAppendVarint(&exporter->edges, 2 * (uint64_t)(edge >> 32));
    tfcAppendVarint(&exporter->edges, 2 * (uint64_t)(uint32_t)edge);
  }
}

static bool addSubgraphs(TfcLiteExporter *exporter, MlirOperation module, TfcLiteRecord *model) {
  TfcRun *run = exporter->run;
  MlirStringRef first;
  TfcOps functions = orderFunctions(run, module, &first);
  TFC_FOR_EACH (function, functions)
    tfcSetAdd(run->arena, &exporter->subgraphs, tfcSymbolRef(run, function).ptr);
  tfcAppendVarint(&exporter->edges, 1);
  tfcAppendVarint(&exporter->edges, (uint64_t)functions.count);
  TfcLiteRecords subgraphs = {0}, signatures = {0};
  for (intptr_t i = 0; i < functions.count; ++i) {
    TfcLiteExportedSubgraph subgraph = {exporter, run, functions.data[i],
                                        i ? tfcSymbolName(functions.data[i]) : first};
    TFC_PUSH(run->arena, subgraphs, tfcExportLiteSubgraph(&subgraph));
    if (!TFC_LAST(subgraphs) || !tfcReportRefusedTfOps(exporter, subgraph.function)) return false;
    addSignatures(&subgraph, i, &signatures);
    addEdges(exporter, subgraph.edges);
  }
  tfcLiteSetChildren(model, lite_Model_subgraphs, subgraphs);
  tfcLiteSetChildren(model, lite_Model_signature_defs, signatures);
  return functions.count;
}

// Returns the runtime that they need.
static MlirStringRef addCodes(TfcLiteExporter *exporter, MlirOperation module,
                              TfcLiteRecord *model) {
  TfcRun *run = exporter->run;
  TfcTextMap stated = {0};
  TFC_FOR_EACH (entry, tfcAsDictionary(run, tfcAttr(module, mark_tfl_op_versions)))
    tfcTextMapAt(run->arena, &stated, mlirIdentifierStr(entry.id))->number =
        (int32_t)tfcAsInt(entry.value, 0);
  MlirStringRef runtime = tfcText("");
  TfcLiteRecords records = {0};
  TFC_FOR_EACH (entry, exporter->codes.entries) {
    const TfcLiteCode *code = entry.value;
    const TfcTextEntry *least = tfcTextMapFind(&stated, code->name);
    int64_t version = least && least->number > code->version ? least->number : code->version;
    bool isCustom = code->builtin == lite_CUSTOM;
    TfcLiteRecord *record = tfcNewLiteRecord(run->arena);
    tfcLiteSetInt(record, lite_OperatorCode_deprecated_builtin_code,
                  code->builtin < INT8_MAX ? code->builtin : INT8_MAX);
    tfcLiteSetInt(record, lite_OperatorCode_builtin_code, code->builtin);
    (isCustom ? tfcLiteSetInt : tfcLiteForceInt)(record, lite_OperatorCode_version, version);
    if (isCustom) tfcLiteSetText(record, lite_OperatorCode_custom_code, code->name);
    else runtime = tfcLaterRuntime(runtime, tfcLiteRuntimeOf(code->builtin, version));
    TFC_PUSH(run->arena, records, record);
  }
  tfcLiteSetChildren(model, lite_Model_operator_codes, records);
  return runtime;
}

static void addEntry(TfcLiteExporter *exporter, TfcLiteRecords *entries, MlirStringRef name,
                     MlirStringRef bytes) {
  TfcArena *arena = exporter->run->arena;
  TFC_PUSH(arena, *entries, tfcNewLiteRecord(arena));
  tfcLiteSetText(TFC_LAST(*entries), lite_Metadata_name, name);
  tfcLiteSetInt(TFC_LAST(*entries), lite_Metadata_buffer, exporter->buffers.count);
  TFC_PUSH(arena, exporter->buffers, tfcNewLiteRecord(arena));
  tfcLiteSetText(TFC_LAST(exporter->buffers), lite_Buffer_data, bytes);
}

static bool addGivenEntries(TfcLiteExporter *exporter, MlirOperation module,
                            TfcLiteRecords *entries, MlirStringRef runtime) {
  enum { kRuntimeBytes = 16 };
  TfcRun *run = exporter->run;
  TFC_FOR_EACH (entry, tfcAsDictionary(run, tfcAttr(module, mark_tfl_metadata))) {
    MlirStringRef name = mlirIdentifierStr(entry.id), bytes = tfcAsString(entry.value);
    if (!bytes.data)
      return tfcErrorAt(tfcLocation(module), "the entry '%.*s' of tfl.metadata is no string",
                        TFC_FMT(name));
    if (tfcTextIs(name, TFC_LITE_RUNTIME_ENTRY)) runtime = tfcLaterRuntime(runtime, bytes);
    else if (tfcTextIsAny(name, TFC_NAMES(TFC_LITE_LOCATION_ENTRY, TFC_LITE_EDGES_ENTRY)))
      tfcWarningAt(tfcLocation(module), "the entry '%.*s' of tfl.metadata is export's to write",
                   TFC_FMT(name));
    else addEntry(exporter, entries, name, bytes);
  }
  if (runtime.length < kRuntimeBytes)
    runtime = mlirStringRefCreate(
        memcpy(TFC_NEW(run->arena, char, kRuntimeBytes), runtime.data, runtime.length),
        kRuntimeBytes);
  addEntry(exporter, entries, tfcText(TFC_LITE_RUNTIME_ENTRY), runtime);
  return true;
}

static const TfcLiteOutput *encode(TfcLiteExporter *exporter, MlirOperation module,
                                   TfcLiteRecord *model, TfcLiteRecords entries) {
  enum { kRoomForEntries = 1024 };
  TfcArena *arena = exporter->run->arena;
  MlirStringRef edges = tfcTextFinish(&exporter->edges);
  tfcLiteSetChildren(model, lite_Model_buffers, exporter->buffers);
  tfcLiteSetChildren(model, lite_Model_metadata, entries);
  TfcLiteSizes sizes = tfcMeasureLite(model);
  sizes.tables += edges.length + kRoomForEntries;
  if (sizes.tables > kTfcMaxFlatBufferBytes || sizes.data >> 30 >= kTfcMaxLiteGibibytes) {
    tfcErrorAt(tfcLocation(module),
               "the model is too large to write: the limits are %d GiB of constants, and 2 GiB "
               "for the rest",
               kTfcMaxLiteGibibytes);
    return NULL;
  }
  bool isOutside =
      exporter->options.putsDataOutside || sizes.tables + sizes.data > kTfcMaxFlatBufferBytes;
  if (isOutside)
    addEntry(exporter, &entries, tfcText(TFC_LITE_LOCATION_ENTRY), tfcText("outside flatbuffers"));
  if (exporter->hasEdges) addEntry(exporter, &entries, tfcText(TFC_LITE_EDGES_ENTRY), edges);
  tfcLiteSetChildren(model, lite_Model_buffers, exporter->buffers);
  tfcLiteSetChildren(model, lite_Model_metadata, entries);
  const TfcLiteOutput *output =
      tfcEncodeLite(arena, model, isOutside, tfcStringAttr(module, mark_tfl_attached_files));
  if (!output)
    tfcErrorAt(tfcLocation(module),
               "tfl.attached_files is no ZIP archive, or would lie beyond the 4 GiB that one can");
  return output;
}

const TfcLiteOutput *tfcExportLite(TfcRun *run, MlirOperation module,
                                   TfcLiteExportOptions options) {
  TfcLiteExporter exporter = {run, options, .registry = {run->arena}, .edges = {run->arena}};
  TFC_PUSH(run->arena, exporter.buffers, tfcNewLiteRecord(run->arena));
  TfcLiteRecord *model = tfcNewLiteRecord(run->arena);
  // What is built first lies last, so the tables stay together at the front.
  tfcLiteSetChildren(model, lite_Model_buffers, exporter.buffers);
  MlirStringRef description = tfcStringAttr(module, mark_tfl_description);
  tfcLiteSetInt(model, lite_Model_version, kTfcLiteSchemaVersion);
  tfcLiteSetText(model, lite_Model_description,
                 description.data ? description : tfcText("MLIR Converted."));
  TfcLiteRecords entries = {0};
  return addSubgraphs(&exporter, module, model) &&
                 addGivenEntries(&exporter, module, &entries, addCodes(&exporter, module, model))
             ? encode(&exporter, module, model, entries)
             : NULL;
}
