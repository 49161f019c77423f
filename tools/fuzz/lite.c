// The reader of .tflite files. A module is read, or there is an error. What is read can be written,
// and that reads again.
#include "format/lite/lite.h"
#include "graphs.h"

static MlirModule readFile(TfcRun *run, MlirStringRef bytes, const int *errors) {
  int before = *errors;
  MlirModule module = tfcImportLite(run, tfcText("model"), bytes, (TfcLiteImportOptions){0});
  REQUIRE(!module.ptr == (*errors > before));
  return module;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  TfcArena arena = {0};
  TfcRun run = {&arena, sharedContext()};
  int errors = 0;
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(run.context, countErrors, &errors, NULL);
  MlirModule module = readFile(&run, mlirStringRefCreate((const char *)data, size), &errors);
  if (module.ptr) {
    const TfcLiteOutput *output =
        tfcExportLite(&run, mlirModuleGetOperation(module),
                      (TfcLiteExportOptions){.putsDataOutside = size % 4 == 1});
    REQUIRE(output);
    TfcTextBuffer written = {&arena};
    tfcWriteLite(output, tfcTextAppend, &written);
    mlirModuleDestroy(module);
    module = readFile(&run, tfcTextFinish(&written), &errors);
    REQUIRE(module.ptr);
    mlirModuleDestroy(module);
  }
  mlirContextDetachDiagnosticHandler(run.context, handler);
  tfcArenaFree(&arena);
  return 0;
}
