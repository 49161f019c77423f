#include "format/artifact/versions.h"

int64_t tfcParseHloVersion(MlirStringRef text) {
  int64_t version = 0;
  for (int i = 0; i < 3; ++i) {
    int64_t part;
    if (!tfcTextToCount(i < 2 ? tfcTextSplit(&text, '.') : text, &part) || part > 999) return -1;
    version = version * 1000 + part;
  }
  return version;
}

MlirStringRef tfcHloVersionText(TfcRun *run, int64_t version) {
  return tfcFormat(run->arena, "%d.%d.%d", (int)(version / 1000000), (int)(version / 1000 % 1000),
                   (int)(version % 1000));
}

// The magic number, one byte for the version of the bytecode, and the producer up to a NUL.
MlirStringRef tfcArtifactVersion(MlirStringRef bytes) {
  if (!tfcTextConsume(&bytes, "ML\xEFR") || !bytes.length) return (MlirStringRef){0};
  tfcTextDropFront(&bytes, 1);
  return tfcTextConsume(&bytes, TFC_HLO_PRODUCER) ? tfcTextSplit(&bytes, '\0') : (MlirStringRef){0};
}

int64_t tfcSecondVersionSince(TfcOpKind kind) {
  switch (kind) {
  case stablehlo_dynamic_conv: return TFC_HLO_VERSION(0, 20, 0);
  case stablehlo_dynamic_gather:
  case stablehlo_gather:
  case stablehlo_scatter: return TFC_HLO_VERSION(1, 1, 0);
  case stablehlo_dot_general: return TFC_HLO_VERSION(1, 6, 0);
  case stablehlo_exponential: return TFC_HLO_VERSION(1, 9, 0);
  default:
    return tfcDeclaresAttr(tfcRowOf(kind), attr_result_accuracy) ? TFC_HLO_VERSION(1, 10, 0)
                                                                 : INT64_MAX;
  }
}

MlirAttribute tfcAbsentHloAttr(TfcRun *run, TfcMap *parsed, TfcOpKind kind, const TfcHloForm *form,
                               intptr_t rank) {
  if (form->window) {
    rank -= kind == stablehlo_convolution || kind == stablehlo_dynamic_conv ? 2 : 0;
    if (rank < 0) return TFC_NO_ATTR;
    if (form->window == kTfcHloZeroPairs)
      return tfcMakeHloPairs(run, tfcIntsRepeated(run->arena, 2 * rank, 0));
    return tfcSpellHloList(run, dialect_stablehlo, form->kind,
                           tfcIntsRepeated(run->arena, rank, form->window == kTfcHloOnes));
  }
  if (!form->absent) return TFC_NO_ATTR;
  TfcMapEntry *entry = tfcMapAt(run->arena, parsed, form);
  if (!entry->value)
    entry->value = (void *)mlirAttributeParseGet(run->context, tfcText(form->absent)).ptr;
  return (MlirAttribute){entry->value};
}

static bool usesSecondVersion(TfcRun *run, MlirOperation op) {
  MlirAttribute accuracy = tfcAttr(op, attr_result_accuracy);
  const TfcHloForm *form = tfcHloFormIn(tfcOpDef(op), attr_result_accuracy);
  if (form)
    return accuracy.ptr &&
           accuracy.ptr != tfcAbsentHloAttr(run, &(TfcMap){0}, tfcOpKind(op), form, 0).ptr;
  if (tfcIsOp(op, stablehlo_dot_general)) return tfcHasAttr(op, attr_algorithm);
  if (tfcIsOp(op, stablehlo_dynamic_conv)) return false;
  return tfcHloIndexing(run,
                        tfcAttr(op, tfcIsOp(op, stablehlo_scatter) ? attr_scatter_dimension_numbers
                                                                   : attr_dimension_numbers))
      .batching.count;
}

int64_t tfcFirstHloVersionFor(TfcRun *run, MlirOperation op) {
  TfcOpKind kind = tfcOpKind(op);
  if (!tfcInDialect(op, dialect_stablehlo)) return kTfcOldestHlo;
  if (tfcSecondVersionSince(kind) != INT64_MAX && usesSecondVersion(run, op))
    return tfcSecondVersionSince(kind);
  if (kind == stablehlo_tan) return TFC_HLO_VERSION(1, 4, 0);
  return kind == stablehlo_composite ? TFC_HLO_VERSION(0, 19, 0) : kTfcOldestHlo;
}

int64_t tfcUsualHloVersionFor(TfcRun *run, MlirOperation root) {
  int64_t version = kTfcUsualHlo;
  TFC_FOR_EACH (op, tfcCollectAll(run, root)) {
    int64_t first = tfcFirstHloVersionFor(run, op);
    if (first > version) version = first;
  }
  return version;
}
