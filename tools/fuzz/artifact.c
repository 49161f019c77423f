// The reader of portable artifacts. A module is read, or there is an error. What is read and can be
// written reads again.
#include "format/artifact/artifact.h"
#include "graphs.h"

static MlirOperation readArtifact(TfcRun *run, MlirStringRef bytes, const int *errors) {
  int before = *errors;
  MlirOperation module = tfcReadArtifact(run, bytes, tfcText("artifact"));
  REQUIRE(!module.ptr == (*errors > before));
  return module;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  TfcArena arena = {0};
  TfcRun run = {&arena, sharedContext()};
  mlirContextGetOrLoadDialect(run.context, tfcText(dialect_vhlo));
  int errors = 0;
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(run.context, countErrors, &errors, NULL);
  MlirOperation module = readArtifact(&run, mlirStringRefCreate((const char *)data, size), &errors);
  if (module.ptr) {
    MlirStringRef written = tfcWriteArtifact(&run, module, kTfcNewestHlo);
    mlirOperationDestroy(module);
    module = written.data ? readArtifact(&run, written, &errors) : TFC_NO_OP;
    REQUIRE(module.ptr || !written.data);
  }
  if (module.ptr) mlirOperationDestroy(module);
  mlirContextDetachDiagnosticHandler(run.context, handler);
  tfcArenaFree(&arena);
  return 0;
}
