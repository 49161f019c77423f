// The attributes that follow from the types of an op's operands and results.
#include "format/graphdef/exporter.h"
#include "format/graphdef/result_attrs.h"

enum { kUnknownLength = -1 };

static MlirAttribute writtenAttr(const TfcExportedNode *node, MlirStringRef name) {
  return mlirOperationGetAttributeByName(node->op, name);
}

static int64_t writtenLength(const TfcExportedNode *node, const Tfc__OpDef__ArgDef *arg) {
  MlirAttribute attr = writtenAttr(node, tfcLengthAttr(arg));
  int64_t length = tfcIsArray(attr) ? mlirArrayAttrGetNumElements(attr) : tfcAsInt(attr, -1);
  return length >= 0 && length <= INT32_MAX ? length : kUnknownLength;
}

// Lists of unknown length share evenly what the others leave. False if nothing adds up to `total`.
static bool shareRemainder(TfcInts lengths, int64_t total) {
  int64_t unknown = 0;
  TFC_FOR_EACH (length, lengths) {
    unknown += length == kUnknownLength;
    total -= length == kUnknownLength ? 0 : length;
  }
  if (total < 0 || (unknown ? total % unknown : total)) return false;
  for (intptr_t i = 0; i < lengths.count; ++i)
    if (lengths.data[i] == kUnknownLength) lengths.data[i] = total / unknown;
  return true;
}

static bool measure(TfcRun *run, const TfcExportedNode *node, TfcArgList args, intptr_t total,
                    const char *segments, TfcInts *lengths) {
  intptr_t lists = 0;
  TFC_FOR_EACH (arg, args) lists += tfcLengthAttr(arg).length > 0;
  TfcInts given = lists > 1 ? tfcIntsAttr(run, node->op, segments) : (TfcInts){0};
  *lengths = TFC_SIZED(run->arena, TfcInts, args.count);
  for (int trustsAttrs = lists > 1; trustsAttrs >= 0; --trustsAttrs) {
    for (intptr_t i = 0; i < args.count; ++i)
      lengths->data[i] = !tfcLengthAttr(args.data[i]).length ? 1
                         : !trustsAttrs                      ? kUnknownLength
                         : given.count == args.count && given.data[i] >= 0
                             ? (int32_t)given.data[i]
                             : writtenLength(node, args.data[i]);
    if (shareRemainder(*lengths, total)) return true;
  }
  return false;
}

bool tfcMeasureArguments(TfcExporter *exporter, TfcExportedNode *node) {
  TfcRun *run = exporter->codec.run;
  return (measure(run, node, tfcInputArgs(node->def), node->inputs.count, attr_operandSegmentSizes,
                  &node->inputLengths) &&
          measure(run, node, tfcOutputArgs(node->def), node->results.count, attr_resultSegmentSizes,
                  &node->outputLengths)) ||
         tfcOpError(node->op, "has %td operands and %td results, which TensorFlow's %.*s cannot",
                    node->inputs.count, node->results.count, TFC_FMT(node->kind));
}

typedef struct {
  TfcExporter *exporter;
  const TfcExportedNode *node;
  TfcAttrEntries *entries;
  intptr_t firstDerived;
} Derivation;

// The model form keeps a written type that is a reference, which an export cannot derive.
static bool isWrittenAs(TfcCodec *codec, MlirAttribute written, TfcTypes types) {
  TfcAttrValues items =
      tfcIsArray(written) ? tfcAsArray(codec->run, written) : TFC_ATTR_VALUES(written);
  if (!written.ptr || items.count != types.count) return false;
  for (intptr_t i = 0; i < types.count; ++i)
    if (!tfcAsType(items.data[i]).ptr || tfcBaseType(tfcExportDataType(tfcAsType(items.data[i]))) !=
                                             tfcBaseType(tfcExportDataType(types.data[i])))
      return false;
  return true;
}

static bool add(const Derivation *derivation, MlirStringRef name, Tfc__AttrValue *value) {
  TfcCodec *codec = &derivation->exporter->codec;
  if (!value) return tfcOpError(derivation->node->op, "cannot be exported: %s", codec->problem);
  tfcAddEntry(codec->run->arena, derivation->entries, name, value);
  return true;
}

// All the values of one type attribute have to agree, or TensorFlow would refuse the node.
static bool deriveType(const Derivation *derivation, MlirStringRef name, TfcTypes types) {
  TfcCodec *codec = &derivation->exporter->codec;
  const Tfc__AttrValue *first = NULL;
  TFC_FOR_EACH (
      entry, TFC_SLICE(*derivation->entries, derivation->firstDerived, derivation->entries->count))
    if (tfcTextEqual(tfcTextOf(entry->key), name)) first = entry->value;
  TFC_FOR_EACH (type, types) {
    Tfc__AttrValue *value = tfcDataTypeValue(codec, type);
    if (first && value && value != first && codec->isLossless)
      return tfcOpError(derivation->node->op, "needs the same elements wherever its type is '%.*s'",
                        TFC_FMT(name));
    if (first && value) continue;
    first = value;
    if (codec->isLossless &&
        isWrittenAs(codec, writtenAttr(derivation->node, name), TFC_TYPES(type)))
      continue;
    if (!add(derivation, name, value)) return false;
  }
  return true;
}

static bool deriveArgument(const Derivation *derivation, const Tfc__OpDef__ArgDef *arg,
                           TfcTypes types) {
  TfcCodec *codec = &derivation->exporter->codec;
  MlirStringRef length = tfcLengthAttr(arg);
  if (arg->type_list_attr.len)
    return (codec->isLossless &&
            isWrittenAs(codec, writtenAttr(derivation->node, length), types)) ||
           add(derivation, length, tfcDataTypesValue(codec, types));
  if (length.length) add(derivation, length, tfcIntValue(codec->run->arena, types.count));
  return !arg->type_attr.len || deriveType(derivation, tfcTextOf(arg->type_attr), types);
}

static bool deriveArguments(const Derivation *derivation, TfcArgList args, TfcInts lengths,
                            TfcTypes types) {
  for (intptr_t i = 0, begin = 0; i < args.count; begin += lengths.data[i++])
    if (!deriveArgument(derivation, args.data[i], TFC_SLICE(types, begin, begin + lengths.data[i])))
      return false;
  return true;
}

// In the model form, what is written wins while it fits the results in number and type.
static bool deriveFromResults(const Derivation *derivation, TfcResultAttr row) {
  TfcCodec *codec = &derivation->exporter->codec;
  TfcTypes results = derivation->node->results;
  MlirStringRef name = tfcText(row.attr);
  MlirAttribute kept = codec->isLossless ? writtenAttr(derivation->node, name) : TFC_NO_ATTR;
  if (row.kind == kTfcShapesOfResults) {
    intptr_t count = tfcIsArray(kept) ? mlirArrayAttrGetNumElements(kept) : -1;
    return !count || count == results.count ||
           add(derivation, name, tfcShapesValue(codec, results));
  }
  TfcTypes types = row.kind == kTfcShapeOfResult || !results.count
                       ? results
                       : tfcSubtypes(codec->run, *results.data);
  if (types.count != 1) return true;
  if (row.kind == kTfcDataTypeOfSubtype)
    return isWrittenAs(codec, kept, types) ||
           add(derivation, name, tfcDataTypeValue(codec, *types.data));
  return kept.ptr || add(derivation, name, tfcShapeValue(codec, *types.data));
}

bool tfcAddDerivedAttrs(TfcExporter *exporter, const TfcExportedNode *node,
                        TfcAttrEntries *entries) {
  TfcCodec *codec = &exporter->codec;
  Derivation derivation = {exporter, node, entries, entries->count};
  if (!deriveArguments(&derivation, tfcInputArgs(node->def), node->inputLengths,
                       tfcTypesOf(codec->run, node->inputs)) ||
      !deriveArguments(&derivation, tfcOutputArgs(node->def), node->outputLengths, node->results))
    return false;
  MlirStringRef op = node->kind;
  tfcTextConsume(&op, "Stateless");
  TFC_FOR_EACH (row, tfcResultAttrs(op))
    if (row.isDerived && !deriveFromResults(&derivation, row)) return false;
  // An executor op stays unranked, so what it came with says more.
  bool keepsShapes = codec->isLossless && node->op.ptr == node->holder.ptr &&
                     tfcHasAttr(node->op, mark_output_shapes);
  return !node->results.count || keepsShapes ||
         add(&derivation, tfcText(mark_output_shapes), tfcShapesValue(codec, node->results));
}
