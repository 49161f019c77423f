// Tells hosts which reader an input needs.
#include "format/input.h"
#include "ir/ir.h"
#include "support/bounds.h"
#include "support/text_scan.h"
#include "tfpasses/tfpasses.h"

static TfcFormat formatOf(const TfcInput *input) {
  if (tfcIsSavedModelInput(input)) return kTfcFormatSavedModel;
  if (input->kind == kTfcLiteInput) return kTfcFormatTfLite;
  if (input->kind == kTfcGraphDefInput) return kTfcFormatGraphDef;
  if (input->kind == kTfcGraphDefTextInput) return kTfcFormatGraphDefText;
  return tfcTextStartsWith(input->bytes, "ML\xEFR") ? kTfcFormatBytecode : kTfcFormatMlir;
}

static const char *explainText(TfcArena *arena, MlirStringRef text) {
  if (memchr(text.data, 0, text.length)) return "this is neither text nor a model";
  if (!tfcScanText(text).tooDeep) return NULL;
  return tfcFormat(arena, "brackets nest deeper than the limit of %d", kTfcMaxNesting).data;
}

MlirLogicalResult tfcRecognizeFormat(MlirContext context, MlirStringRef path, MlirStringRef bytes,
                                     TfcFormat *format) {
  TfcArena arena = {0};
  TfcInput input = {.file = path, .bytes = bytes};
  const char *problem = bytes.data ? tfcRecognizeInput(&input) : tfcOpenInput(&arena, path, &input);
  if (!problem) *format = formatOf(&input);
  if (!problem && *format == kTfcFormatMlir) problem = explainText(&arena, input.bytes);
  if (problem) tfcErrorAt(tfcFileLocation(&(TfcRun){&arena, context}, input.file), "%s", problem);
  tfcArenaFree(&arena);
  return problem ? mlirLogicalResultFailure() : mlirLogicalResultSuccess();
}
