// What the targets for GraphDefs require of any input that reads.
#pragma once
#include "fuzz.h"

#include <mlir-c/Diagnostics.h>

static inline MlirLogicalResult countErrors(MlirDiagnostic diagnostic, void *count) {
  *(int *)count += mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError;
  return mlirLogicalResultSuccess();
}

// Null data if the bytes are refused, which takes an error. What is read has to be written.
static inline MlirStringRef rewriteGraph(TfcArena *arena, MlirContext context,
                                         MlirStringRef bytes) {
  int errors = 0;
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(context, countErrors, &errors, NULL);
  TfcModel model = tfcModelParseGraphDef(context, bytes, NULL);
  TfcTextBuffer written = {arena};
  bool succeeded =
      model.ptr && mlirLogicalResultIsSuccess(tfcModuleWriteGraphDef(
                       tfcModelGetGraph(model, 0), kTfcFormatGraphDef, tfcTextAppend, &written));
  REQUIRE(succeeded == !errors);
  REQUIRE(succeeded || !model.ptr);
  tfcModelDestroy(model);
  mlirContextDetachDiagnosticHandler(context, handler);
  return succeeded ? tfcTextFinish(&written) : (MlirStringRef){0};
}

// What we write, we read.
static inline void checkGraph(TfcArena *arena, MlirStringRef bytes) {
  MlirContext context = sharedContext();
  MlirStringRef written = rewriteGraph(arena, context, bytes);
  REQUIRE(!written.data || rewriteGraph(arena, context, written).data);
}
