// Text that parses and verifies prints as text that parses, and prints the same again.
#include "../common/text_check.h"
#include "fuzz.h"

#include <mlir-c/Diagnostics.h>

static MlirLogicalResult keepMessage(MlirDiagnostic diagnostic, void *messages) {
  mlirDiagnosticPrint(diagnostic, tfcTextAppend, messages);
  return mlirLogicalResultSuccess();
}

// What the text prints as, or null if it is not valid. The text has to end in NUL.
static MlirStringRef reprint(TfcArena *arena, MlirContext context, MlirStringRef text) {
  MlirModule module = mlirModuleCreateParse(context, text);
  if (mlirModuleIsNull(module)) return (MlirStringRef){0};
  TfcTextBuffer printed = {arena};
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsAssumeVerified(flags);
  mlirOperationPrintWithFlags(mlirModuleGetOperation(module), flags, tfcTextAppend, &printed);
  mlirOpPrintingFlagsDestroy(flags);
  mlirModuleDestroy(module);
  return tfcTextFinish(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef text = {(const char *)data, size};
  TfcTextScan scan;
  if (!tfcCheckText(tfcText("input"), text, &scan)) return 0;
  TfcArena arena = {0};
  TfcTextBuffer messages = {&arena};
  MlirContext context = sharedContext();
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(context, keepMessage, &messages, NULL);
  MlirStringRef first = reprint(&arena, context, tfcTextConcat(&arena, text, tfcText("\n")));
  // As in tfc-opt, which then writes nothing.
  bool isRefused =
      first.data && scan.mayHoldEmptySymbol && tfcScanText(first).emptySymbolPlaceholder;
  if (first.data && !isRefused) {
    MlirStringRef second = reprint(&arena, context, first);
    if (!tfcTextEqual(first, second))
      printf("%.*s\nbecomes\n%.*s%s\n", TFC_FMT(first), TFC_FMT(second),
             tfcTextFinish(&messages).data);
    REQUIRE(tfcTextEqual(first, second));
  }
  mlirContextDetachDiagnosticHandler(context, handler);
  tfcArenaFree(&arena);
  return 0;
}
