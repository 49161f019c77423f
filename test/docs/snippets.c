// The snippets of docs/embedding.md stand here, and fail cleanly on bad input.
// RUN: %python %S/Inputs/has_snippets.py %root/docs/embedding.md %s
// RUN: rm -rf %t && test-snippets %root/examples/attention %t 2>&1 | FileCheck %s
// RUN: tfc-opt %t | not grep tf.Einsum
#include <tfpasses/tfpasses.h>

static MlirStringRef text(const char *string) { return mlirStringRefCreateFromCString(string); }

static bool lowerEinsums(const char *source) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  MlirModule module = mlirModuleCreateParse(context, text(source));
  bool lowered = false;
  if (!mlirModuleIsNull(module)) {
    lowered = mlirLogicalResultIsSuccess(
        tfcModuleRunPipeline(module, text("tfc-lower-einsum"), NULL, NULL));
    if (lowered) mlirOperationDump(mlirModuleGetOperation(module));
    mlirModuleDestroy(module);
  }
  mlirContextDestroy(context);
  return lowered;
}

static bool rewrite(MlirContext context, const char *path, const char *job, const char *output) {
  TfcModel model = tfcModelRead(context, text(path), NULL);
  bool fine = model.ptr;
  for (intptr_t i = 0; fine && i < tfcModelGetNumGraphs(model); ++i)
    fine = mlirLogicalResultIsSuccess(
        tfcModuleRunPipeline(tfcModelGetGraph(model, i), text(job), NULL, NULL));
  fine =
      fine && mlirLogicalResultIsSuccess(tfcModelWrite(model, kTfcFormatSavedModel, text(output)));
  tfcModelDestroy(model);
  return fine;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  MlirContext context = mlirContextCreate();
  // CHECK: func.func private @f()
  // CHECK: Dialect `no' not found
  // CHECK: No such file
  bool asExpected = lowerEinsums("func.func private @f()") && !lowerEinsums("no.module") &&
                    !rewrite(context, "absent", "cse", argv[2]) &&
                    !rewrite(context, argv[1], "no-such-pass", argv[2]) &&
                    rewrite(context, argv[1], "tfc-lower-einsum", argv[2]);
  mlirContextDestroy(context);
  return !asExpected;
}
