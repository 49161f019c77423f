// Lowers the einsums of a model, with a pass of its own between two of tfpasses'.
//
//     embed model.mlir > lowered.mlir
#include <tfpasses/tfpasses.h>

#include <mlir-c/Diagnostics.h>
#include <stdio.h>

static MlirStringRef text(const char *string) { return mlirStringRefCreateFromCString(string); }

static void printTo(MlirStringRef piece, void *file) {
  (void)fwrite(piece.data, 1, piece.length, file);
}

// MLIR calls a handler for one diagnostic at a time, even when passes run in parallel.
static MlirLogicalResult collect(MlirDiagnostic diagnostic, void *count) {
  ++*(int *)count;
  mlirLocationPrint(mlirDiagnosticGetLocation(diagnostic), printTo, stderr);
  printTo(text(": "), stderr);
  mlirDiagnosticPrint(diagnostic, printTo, stderr);
  printTo(text("\n"), stderr);
  return mlirLogicalResultSuccess();
}

static MlirWalkResult countEinsum(MlirOperation op, void *count) {
  *(int *)count +=
      mlirStringRefEqual(mlirIdentifierStr(mlirOperationGetName(op)), text("tf.Einsum"));
  return MlirWalkResultAdvance;
}

static void runCount(MlirOperation module, MlirExternalPass pass, void *count) {
  (void)pass;
  mlirOperationWalk(module, countEinsum, count, MlirWalkPreOrder);
}

static void noSetUp(void *count) { (void)count; }
static void *share(void *count) { return count; }

static MlirPass createCountingPass(MlirTypeID id, int *count) {
  MlirExternalPassCallbacks callbacks = {
      .construct = noSetUp, .destruct = noSetUp, .clone = share, .run = runCount};
  return mlirCreateExternalPass(id, text("CountEinsums"), text("count-einsums"),
                                text("Count the einsums"), text("builtin.module"), 0, NULL,
                                callbacks, count);
}

static bool addPass(MlirOpPassManager manager, const char *name, const char *options) {
  MlirPass pass = tfcCreatePass(text(name), text(options), printTo, stderr);
  if (pass.ptr) mlirOpPassManagerAddOwnedPass(manager, pass);
  return pass.ptr != NULL;
}

static bool lower(MlirContext context, MlirModule module, int *einsums) {
  MlirTypeIDAllocator ids = mlirTypeIDAllocatorCreate();
  MlirPassManager manager = mlirPassManagerCreate(context);
  bool succeeded = addPass(mlirPassManagerGetAsOpPassManager(manager), "tf-shape-inference", "");
  mlirPassManagerAddOwnedPass(manager,
                              createCountingPass(mlirTypeIDAllocatorAllocateTypeID(ids), einsums));
  succeeded =
      succeeded &&
      addPass(mlirPassManagerGetNestedUnder(manager, text("func.func")), "tf-einsum", "complete") &&
      mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module)));
  mlirPassManagerDestroy(manager);
  mlirTypeIDAllocatorDestroy(ids);
  return succeeded;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    printTo(text("usage: embed model.mlir\n"), stderr);
    return 2;
  }
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  int diagnostics = 0, einsums = 0;
  mlirContextAttachDiagnosticHandler(context, collect, &diagnostics, NULL);

  MlirModule module = mlirModuleCreateParseFromFile(context, text(argv[1]));
  bool succeeded = !mlirModuleIsNull(module) && lower(context, module, &einsums);
  if (succeeded) mlirOperationPrint(mlirModuleGetOperation(module), printTo, stdout);
  (void)fprintf(stderr, "%d einsums, %d diagnostics\n", einsums, diagnostics);

  if (!mlirModuleIsNull(module)) mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return !succeeded;
}
