// A function for each subgraph: its name, its type, and what signatures say of it.
#include "format/lite/importer.h"
#include "ir/signature.h"

#include <ctype.h>

typedef struct {
  TfcTexts keys;
  TfcTexts inputs, outputs; // The names of the arguments and the results.
} Signature;

static bool isCut(const TfcLiteImporter *importer, intptr_t subgraph) {
  return !subgraph && (importer->options.inputs.count || importer->options.outputs.count);
}

// A tensor can be several outputs, which then take its names in order.
static bool nameEnds(const TfcLiteImporter *importer, TfcLiteList maps, TfcInts tensors,
                     TfcTexts *names) {
  TfcArena *arena = importer->run->arena;
  TfcMap firstFree = {0}; // By tensor: one more than a position.
  TfcInts next = TFC_SIZED(arena, TfcInts, tensors.count);
  for (intptr_t i = tensors.count - 1; i >= 0; --i) {
    TfcMapEntry *entry = tfcMapAt(arena, &firstFree, tfcNumberKey(tensors.data[i] + 1));
    next.data[i] = entry->number;
    entry->number = i + 1;
  }
  *names = TFC_SIZED(arena, TfcTexts, tensors.count);
  for (intptr_t i = 0; i < maps.count; ++i) {
    const void *map = tfcLiteChildAt(maps, i);
    MlirStringRef name = tfcLiteText(map, lite_TensorMap_name);
    int64_t tensor = tfcLiteInt(map, lite_TensorMap_tensor_index);
    TfcMapEntry *entry = tfcMapFind(&firstFree, tfcNumberKey(tensor + 1));
    if (!entry || !entry->number)
      return tfcLiteImportError(importer,
                                "'%.*s' is tensor %lld, which is no further input or output of its "
                                "subgraph",
                                TFC_FMT(name), (long long)tensor);
    names->data[entry->number - 1] = name;
    entry->number = next.data[entry->number - 1];
  }
  return maps.count == tensors.count ||
         tfcLiteImportError(importer, "it leaves out inputs or outputs of its subgraph");
}

static bool sameTexts(TfcTexts a, TfcTexts b) {
  for (intptr_t i = 0; i < a.count; ++i)
    if (!tfcTextEqual(a.data[i], b.data[i])) return false;
  return true;
}

// Returns how many there are, or -1 after an error.
static intptr_t readSignatures(TfcLiteImporter *importer, Signature *bySubgraph) {
  TfcLiteList list = tfcLiteList(importer->model, lite_Model_signature_defs);
  for (intptr_t i = 0; i < list.count; ++i)
    if (isCut(importer, tfcLiteInt(tfcLiteChildAt(list, i), lite_SignatureDef_subgraph_index))) {
      tfcLiteImportWarning(importer, "the signatures are dropped: inputs or outputs are replaced");
      return 0;
    }
  for (intptr_t i = 0; i < list.count; ++i) {
    const void *table = tfcLiteChildAt(list, i);
    int64_t index = tfcLiteInt(table, lite_SignatureDef_subgraph_index);
    const TfcLiteSubgraph *subgraph = &importer->subgraphs.data[index];
    Signature *known = &bySubgraph[index], read = {known->keys};
    tfcLiteLookAt(importer, "signature", i);
    if (!nameEnds(importer, tfcLiteList(table, lite_SignatureDef_inputs), subgraph->inputs,
                  &read.inputs) ||
        !nameEnds(importer, tfcLiteList(table, lite_SignatureDef_outputs), subgraph->outputs,
                  &read.outputs))
      return -1;
    if (!sameTexts(known->inputs, read.inputs) || !sameTexts(known->outputs, read.outputs)) {
      tfcLiteImportError(importer, "it shares subgraph %lld with one that has other names",
                         (long long)index);
      return -1;
    }
    TFC_PUSH(importer->run->arena, read.keys, tfcLiteText(table, lite_SignatureDef_signature_key));
    *known = read;
  }
  importer->part = NULL;
  return list.count;
}

static bool fitsInList(MlirStringRef name) {
  return name.length && !tfcTextContains(name, ',') && !isspace((unsigned char)*name.data) &&
         !isspace((unsigned char)name.data[name.length - 1]);
}

static void nameEntryTensors(const TfcLiteImporter *importer) {
  TfcRun *run = importer->run;
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  TfcAttrs joined = {0}, listed = {0};
  bool fit = true;
  for (int side = 0; side < 2; ++side) {
    TfcTexts names = {0};
    bool hasAny = false;
    TFC_FOR_EACH (index, side ? subgraph->outputs : subgraph->inputs) {
      TFC_PUSH(run->arena, names,
               tfcLiteText(subgraph->tensors.data[index].table, lite_Tensor_name));
      hasAny |= TFC_LAST(names).length > 0;
      fit &= fitsInList(TFC_LAST(names));
    }
    const char *key = side ? "outputs" : "inputs";
    TFC_PUSH(run->arena, listed, (TfcAttr){key, tfcMakeTextArray(run, names)});
    if (hasAny)
      TFC_PUSH(run->arena, joined,
               (TfcAttr){key, tfcMakeText(run, tfcJoinTexts(run->arena, names, ","))});
  }
  if (joined.count)
    tfcSetAttr(run, subgraph->function, mark_tf_entry_function, tfcMakeDictionary(run, joined));
  // Without either mark, export would not know it for the first subgraph.
  if (!fit || (!joined.count && !tfcTextIs(tfcSymbolName(subgraph->function), "main")))
    tfcSetAttr(run, subgraph->function, mark_tfl_tensor_names, tfcMakeDictionary(run, listed));
}

static MlirAttribute defaultShape(TfcRun *run, const void *tensor) {
  TfcInts shape = tfcLiteInts(run->arena, tensor, lite_Tensor_shape);
  TfcInts signature = tfcLiteInts(run->arena, tensor, lite_Tensor_shape_signature);
  for (intptr_t i = 0; shape.count == signature.count && i < shape.count; ++i)
    if (signature.data[i] < 0 && shape.data[i] != 1)
      return mlirDenseI64ArrayGet(run->context, shape.count, shape.data);
  return TFC_NO_ATTR;
}

static MlirAttribute indexPath(TfcRun *run, TfcTexts names, intptr_t index) {
  return index < names.count ? tfcMakeTextArray(run, TFC_SLICE(names, index, index + 1))
                             : TFC_NO_ATTR;
}

static void annotateEnds(const TfcLiteImporter *importer, const Signature *signature,
                         bool isEntry) {
  TfcRun *run = importer->run;
  const TfcLiteSubgraph *subgraph = importer->subgraph;
  TfcAttrValues arguments = {0}, results = {0};
  for (intptr_t i = 0; i < subgraph->inputs.count; ++i) {
    const void *tensor = subgraph->tensors.data[subgraph->inputs.data[i]].table;
    MlirAttribute scales = tfcImportLooseScales(importer, TFC_SLICE(subgraph->inputs, i, i + 1));
    TFC_PUSH(run->arena, arguments,
             tfcMakeDictionary(run, TFC_ATTRS({mark_tf_saved_model_index_path,
                                               indexPath(run, signature->inputs, i)},
                                              {mark_tfl_default_shape,
                                               isEntry ? defaultShape(run, tensor) : TFC_NO_ATTR},
                                              {mark_tfl_quantization, scales})));
  }
  for (intptr_t i = 0; i < subgraph->outputs.count; ++i)
    TFC_PUSH(run->arena, results,
             tfcMakeDictionary(run, TFC_ATTRS({mark_tf_saved_model_index_path,
                                               indexPath(run, signature->outputs, i)})));
  tfcSetSignatureAttrs(run, subgraph->function, attr_arg_attrs, arguments);
  tfcSetSignatureAttrs(run, subgraph->function, attr_res_attrs, results);
}

static TfcTypes typesOf(const TfcLiteImporter *importer, TfcInts indices) {
  TfcTypes types = {0};
  TFC_FOR_EACH (index, indices) {
    const TfcLiteTensor *tensor = &importer->subgraph->tensors.data[index];
    TFC_PUSH(importer->run->arena, types,
             tfcImportLiteType(importer->run, tensor, tfcMayBeNarrow(importer, tensor)));
  }
  return types;
}

bool tfcDeclareLiteFunctions(TfcLiteImporter *importer, MlirOperation module) {
  TfcRun *run = importer->run;
  Signature *signatures = TFC_NEW(run->arena, Signature, importer->subgraphs.count);
  intptr_t signatureCount = readSignatures(importer, signatures);
  if (signatureCount < 0) return false;
  if (signatureCount)
    tfcSetAttr(run, module, mark_tf_saved_model_semantics, mlirUnitAttrGet(run->context));
  TfcTextMap names = {0};
  for (intptr_t i = 0; i < importer->subgraphs.count; ++i) {
    TfcLiteSubgraph *subgraph = importer->subgraph = &importer->subgraphs.data[i];
    MlirStringRef stored = tfcLiteText(subgraph->table, lite_SubGraph_name);
    MlirStringRef name = !i && signatureCount < 2 ? tfcText("main")
                         : stored.length          ? stored
                                                  : tfcFormat(run->arena, "fn_%td", i);
    name = tfcTextSetAddUnique(run->arena, &names, name, "_");
    tfcTextSetAdd(run->arena, &names, tfcText("main"));
    TfcTypes parameters = typesOf(importer, subgraph->inputs);
    subgraph->function = tfcCreateFunction(run, name, tfcLiteNamedLocation(importer, name),
                                           parameters, typesOf(importer, subgraph->outputs));
    mlirBlockAppendOwnedOperation(tfcBody(module, 0), subgraph->function);
    TfcTexts keys = signatures[i].keys;
    if (!i || keys.count) nameEntryTensors(importer);
    if (signatureCount ? keys.count : !i)
      tfcRemoveAttr(run, subgraph->function, attr_sym_visibility);
    if (keys.count)
      tfcSetAttr(run, subgraph->function, mark_tf_saved_model_exported_names,
                 tfcMakeTextArray(run, keys));
    annotateEnds(importer, &signatures[i], !i || keys.count);
  }
  return true;
}
