// A pipeline, or a pass with its options, is either accepted or refused with a reason.
#include "fuzz.h"

#include <mlir-c/Diagnostics.h>

static void noteReason(MlirStringRef piece, void *hasReason) {
  if (piece.length) *(bool *)hasReason = true;
}

static MlirLogicalResult noteDiagnostic(MlirDiagnostic diagnostic, void *hasReason) {
  mlirDiagnosticPrint(diagnostic, noteReason, hasReason);
  return mlirLogicalResultSuccess();
}

// The text has the form name{options}.
static void checkPass(MlirContext context, MlirStringRef text) {
  MlirStringRef name = tfcTextSplit(&text, '{');
  text.length -= tfcTextEndsWith(text, "}");
  bool hasReason = false;
  MlirPass pass = tfcCreatePass(name, text, noteReason, &hasReason);
  REQUIRE(hasReason == !pass.ptr);
  if (!pass.ptr) return;
  // Only a pass manager can destroy a pass.
  MlirPassManager owner = mlirPassManagerCreate(context);
  mlirPassManagerAddOwnedPass(owner, pass);
  mlirPassManagerDestroy(owner);
}

static void checkPipeline(MlirContext context, MlirStringRef text) {
  bool hasReason = false;
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(context, noteDiagnostic, &hasReason, NULL);
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(context));
  MlirLogicalResult result = tfcModuleRunPipeline(module, text, noteReason, &hasReason);
  REQUIRE(mlirLogicalResultIsSuccess(result) || hasReason);
  mlirModuleDestroy(module);
  mlirContextDetachDiagnosticHandler(context, handler);
}

// MLIR's snapshot-op-locations writes to any file that its options name.
static bool mayWriteFiles(MlirStringRef text) {
  for (; text.length; ++text.data, --text.length)
    if (tfcTextStartsWith(text, "snapshot")) return true;
  return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef text = {(const char *)data, size};
  if (mayWriteFiles(text)) return -1;
  MlirContext context = sharedContext();
  checkPass(context, text);
  checkPipeline(context, text);
  return 0;
}
