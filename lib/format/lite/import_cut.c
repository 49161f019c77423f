// Gives the first subgraph other inputs and outputs, and finds what they leave unneeded.
#include "format/lite/importer.h"

static bool findTensors(const TfcLiteImporter *importer, TfcTexts names, TfcInts *found) {
  TfcArena *arena = importer->run->arena;
  if (!names.count) return true;
  TfcTextMap byName = {0};
  for (intptr_t i = importer->subgraph->tensors.count - 1; i >= 0; --i)
    tfcTextMapAt(arena, &byName,
                 tfcLiteText(importer->subgraph->tensors.data[i].table, lite_Tensor_name))
        ->number = i;
  *found = (TfcInts){0};
  TFC_FOR_EACH (name, names) {
    const TfcTextEntry *entry = tfcTextMapFind(&byName, name);
    if (!entry)
      return tfcErrorAt(importer->file, "could not find tensor in subgraph: %.*s", TFC_FMT(name));
    TFC_PUSH(arena, *found, entry->number);
  }
  return true;
}

static bool replaceInputs(TfcLiteImporter *importer, TfcInts old) {
  TfcLiteTensor *tensors = importer->subgraph->tensors.data;
  // An input that is one no more has no value, like the output of a pruned op.
  TFC_FOR_EACH (index, old) tensors[index] = (TfcLiteTensor){tensors[index].table, false, true};
  TFC_FOR_EACH (index, importer->subgraph->inputs) {
    tfcLiteLookAt(importer, "tensor", index);
    if (tensors[index].isInput) return tfcLiteImportError(importer, "input-arrays names it twice");
    tensors[index].isInput = true;
  }
  importer->part = NULL;
  return true;
}

static void prune(TfcArena *arena, TfcLiteSubgraph *subgraph) {
  TfcLiteTensor *tensors = subgraph->tensors.data;
  subgraph->isPruned = TFC_NEW(arena, bool, subgraph->operators.count);
  TFC_FOR_EACH (index, subgraph->outputs) tensors[index].isNeeded = true;
  for (intptr_t i = subgraph->operators.count - 1; i >= 0; --i) {
    const void *operator = tfcLiteChildAt(subgraph->operators, i);
    subgraph->isPruned[i] = true;
    TFC_FOR_EACH (index, tfcLiteInts(arena, operator, lite_Operator_outputs))
      if (tensors[index].isNeeded && !tensors[index].isInput) subgraph->isPruned[i] = false;
    TFC_FOR_EACH (index, tfcLiteInts(arena, operator, lite_Operator_inputs))
      if (index >= 0 && !subgraph->isPruned[i]) tensors[index].isNeeded = true;
  }
}

bool tfcCutLiteSubgraph(TfcLiteImporter *importer) {
  TfcLiteImportOptions options = importer->options;
  TfcLiteSubgraph *subgraph = importer->subgraph = importer->subgraphs.data;
  TfcInts old = subgraph->inputs;
  if (options.inputs.count && !options.prunes)
    return tfcErrorAt(importer->file, "input-arrays should be used with experimental pruning flag");
  if (!findTensors(importer, options.inputs, &subgraph->inputs) ||
      !findTensors(importer, options.outputs, &subgraph->outputs) || !replaceInputs(importer, old))
    return false;
  if (options.prunes) prune(importer->run->arena, subgraph);
  importer->subgraph = NULL;
  return true;
}
