// Reads a SavedModel, runs a pipeline on each of its graphs, and writes a new SavedModel.
//
//     rewrite examples/attention tfc-lower-einsum lowered
#include <tfpasses/tfpasses.h>

#include <mlir-c/Diagnostics.h>
#include <stdio.h>

static MlirStringRef text(const char *string) { return mlirStringRefCreateFromCString(string); }

static void printTo(MlirStringRef piece, void *file) {
  (void)fwrite(piece.data, 1, piece.length, file);
}

static MlirLogicalResult report(MlirDiagnostic diagnostic, void *file) {
  mlirLocationPrint(mlirDiagnosticGetLocation(diagnostic), printTo, file);
  printTo(text(": "), file);
  mlirDiagnosticPrint(diagnostic, printTo, file);
  printTo(text("\n"), file);
  return mlirLogicalResultSuccess();
}

static bool rewrite(TfcModel model, const char *pipeline, const char *output) {
  for (intptr_t i = 0; i < tfcModelGetNumGraphs(model); ++i)
    if (mlirLogicalResultIsFailure(
            tfcModuleRunPipeline(tfcModelGetGraph(model, i), text(pipeline), printTo, stderr)))
      return false;
  return mlirLogicalResultIsSuccess(tfcModelWrite(model, kTfcFormatSavedModel, text(output)));
}

int main(int argc, char **argv) {
  if (argc != 4) {
    printTo(text("usage: rewrite MODEL PIPELINE NEW_MODEL\n"), stderr);
    return 2;
  }
  MlirContext context = mlirContextCreate();
  mlirContextAttachDiagnosticHandler(context, report, stderr, NULL);
  TfcModel model = tfcModelRead(context, text(argv[1]), NULL);
  bool succeeded = model.ptr && rewrite(model, argv[2], argv[3]);
  tfcModelDestroy(model);
  mlirContextDestroy(context);
  return !succeeded;
}
