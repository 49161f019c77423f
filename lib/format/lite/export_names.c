// The names of tensors.
#include "format/lite/exporter.h"

#include <ctype.h>

static MlirStringRef trimmed(MlirStringRef text) {
  while (text.length && isspace((unsigned char)*text.data)) tfcTextDropFront(&text, 1);
  while (text.length && isspace((unsigned char)text.data[text.length - 1])) --text.length;
  return text;
}

static TfcTexts givenNames(TfcRun *run, MlirOperation function, const char *side) {
  MlirAttribute listed = tfcEntry(tfcAttr(function, mark_tfl_tensor_names), side);
  MlirStringRef joined = tfcAsString(tfcEntry(tfcAttr(function, mark_tf_entry_function), side));
  TfcTexts names = {0};
  TFC_FOR_EACH (name, tfcAsArray(run, listed)) TFC_PUSH(run->arena, names, tfcAsString(name));
  if (listed.ptr) return names;
  TFC_FOR_EACH (name, tfcTextParts(run->arena, joined, ','))
    TFC_PUSH(run->arena, names, trimmed(name));
  return names;
}

static void reserve(TfcLiteExportedSubgraph *subgraph, const char *side, TfcValues values) {
  TfcRun *run = subgraph->run;
  TfcTexts names = givenNames(run, subgraph->function, side);
  if (names.count && names.count != values.count) {
    tfcWarningAt(tfcLocation(subgraph->function),
                 "the names of the %s of '%.*s' are ignored: there are %td for %td values", side,
                 TFC_FMT(subgraph->name), names.count, values.count);
    return;
  }
  for (intptr_t i = 0; i < names.count; ++i) {
    TfcMapEntry *entry =
        tfcMapAt(run->arena, &subgraph->given, tfcLiteSourceOf(subgraph, values.data[i]).ptr);
    if (!entry->value) entry->value = &names.data[i];
    tfcTextSetAdd(run->arena, &subgraph->exporter->names, names.data[i]);
  }
}

void tfcReserveLiteNames(TfcLiteExportedSubgraph *subgraph) {
  reserve(subgraph, "inputs", tfcArguments(subgraph->run, tfcBody(subgraph->function, 0)));
  reserve(subgraph, "outputs", tfcOperands(subgraph->run, tfcTerminator(subgraph->function, 0)));
}

static MlirStringRef nextStrippedName(TfcLiteExporter *exporter) {
  enum { kBase = 36, kMostDigits = 16 };
  for (;;) {
    char *end = TFC_NEW(exporter->run->arena, char, kMostDigits) + kMostDigits, *first = end;
    int64_t number = exporter->strippedNames++;
    do *--first = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % kBase];
    while (number /= kBase);
    MlirStringRef name = mlirStringRefCreate(first, (size_t)(end - first));
    if (tfcTextSetAdd(exporter->run->arena, &exporter->names, name)) return name;
  }
}

// Where a fused location has a name for each result, each gets its own.
static MlirLocation locationOfResult(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                     intptr_t index) {
  MlirLocation location = tfcLocation(op);
  intptr_t count = tfcResultCount(op);
  if (!mlirLocationIsAFused(location) || mlirLocationFusedGetNumLocations(location) != count)
    return location;
  TfcMapEntry *parts = tfcMapAt(subgraph->run->arena, &subgraph->locations, op.ptr);
  if (!parts->value) {
    parts->value = TFC_NEW(subgraph->run->arena, MlirLocation, count);
    mlirLocationFusedGetLocations(location, parts->value);
  }
  return ((const MlirLocation *)parts->value)[index];
}

static MlirStringRef wishedName(TfcLiteExportedSubgraph *subgraph, MlirValue value) {
  TfcRun *run = subgraph->run;
  MlirOperation op = tfcDefiningOp(value);
  intptr_t index = tfcValueIndex(value);
  if (!op.ptr)
    return tfcTextIs(subgraph->name, "main")
               ? tfcFormat(run->arena, "arg%td", index)
               : tfcFormat(run->arena, "%.*s_arg%td", TFC_FMT(subgraph->name), index);
  MlirStringRef name = tfcNameInLocation(run, locationOfResult(subgraph, op, index));
  if (name.data) return name;
  return index ? tfcFormat(run->arena, "%.*s:%td", TFC_FMT(tfcOpName(op)), index) : tfcOpName(op);
}

MlirStringRef tfcLiteNameOf(TfcLiteExportedSubgraph *subgraph, MlirValue value) {
  TfcLiteExporter *exporter = subgraph->exporter;
  const MlirStringRef *given = tfcMapGet(&subgraph->given, value.ptr);
  // A second tensor of one value, which is a state, needs a name of its own.
  if (given && !tfcMapHas(&subgraph->byValue, value.ptr)) return *given;
  if (exporter->options.stripsNames) return nextStrippedName(exporter);
  return tfcTextSetAddUnique(subgraph->run->arena, &exporter->names, wishedName(subgraph, value),
                             "");
}
