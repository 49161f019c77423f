// The public API, as a host uses it.
// RUN: test-api %root/examples/transformer.mlir 2>&1 | FileCheck %s
#include "tfpasses/tfpasses.h"

#include "../support/expect.h"
#include "support/text.h"

#include <pthread.h>
#include <stdio.h>

static void print(MlirStringRef piece, void *unused) {
  (void)unused;
  printf("%.*s", TFC_FMT(piece));
}

static MlirContext createContext(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  return context;
}

static bool runs(MlirModule module, const char *pipeline) {
  return mlirLogicalResultIsSuccess(tfcModuleRunPipeline(module, tfcText(pipeline), print, NULL));
}

typedef struct {
  const char *path;
  TfcArena arena;
  MlirStringRef printed;
} Job;

static void *lowerModel(void *data) {
  Job *job = data;
  MlirContext context = createContext();
  MlirModule module = mlirModuleCreateParseFromFile(context, tfcText(job->path));
  EXPECT(runs(module, "tfc-lower-einsum,cse"));
  TfcTextBuffer text = {&job->arena};
  mlirOperationPrint(mlirModuleGetOperation(module), tfcTextAppend, &text);
  job->printed = tfcTextFinish(&text);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return NULL;
}

// First of all, so that the threads also race to register the passes and build the op table.
static void testTwoThreads(const char *path) {
  Job jobs[2] = {{path}, {path}};
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, lowerModel, &jobs[i]);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  EXPECT(tfcTextEqual(jobs[0].printed, jobs[1].printed));
  EXPECT(strstr(jobs[0].printed.data, "tf.BatchMatMulV2") &&
         !strstr(jobs[0].printed.data, "tf.Einsum"));
  for (int i = 0; i < 2; ++i) tfcArenaFree(&jobs[i].arena);
}

static void testEveryPassCanBeCreated(MlirContext context) {
  MlirPassManager manager = mlirPassManagerCreate(context);
  for (intptr_t i = 0; i < tfcGetNumPasses(); ++i) {
    MlirPass pass = tfcCreatePass(tfcGetPassName(i), tfcText(""), print, NULL);
    EXPECT(pass.ptr && tfcGetPassSummary(i).length);
    mlirOpPassManagerAddOwnedPass(mlirPassManagerGetNestedUnder(manager, tfcGetPassAnchor(i)),
                                  pass);
  }
  EXPECT(!tfcGetPassName(-1).length && !tfcGetPassAnchor(tfcGetNumPasses()).length);
  mlirPassManagerDestroy(manager);
}

static void testOptionsArrive(MlirContext context) {
  MlirPassManager manager = mlirPassManagerCreate(context);
  MlirStringRef options = tfcText("tfrt-max-batch-size=8 tfrt-allowed-batch-sizes=4,8");
  mlirPassManagerAddOwnedPass(
      manager, tfcCreatePass(tfcText("tfrt-reconfig-batch-op"), options, print, NULL));
  // CHECK: tfrt-allowed-batch-sizes={4,8} {{.*}}tfrt-max-batch-size=8
  mlirPrintPassPipeline(mlirPassManagerGetAsOpPassManager(manager), print, NULL);
  printf("\n");
  mlirPassManagerDestroy(manager);
}

static void testMistakes(MlirContext context) {
  // CHECK-NEXT: unknown pass 'tf-einsun'; did you mean 'tf-einsum'?
  EXPECT(!tfcCreatePass(tfcText("tf-einsun"), tfcText(""), print, NULL).ptr);
  // CHECK-NEXT: option 'complete' of tf-einsum expects true or false, not 'very'
  EXPECT(!tfcCreatePass(tfcText("tf-einsum"), tfcText("complete=very"), print, NULL).ptr);
  EXPECT(!tfcCreatePass(tfcText("%s"), tfcText(""), NULL, NULL).ptr);

  MlirModule module = mlirModuleCreateParse(context, tfcText("func.func @f() { return }"));
  EXPECT(runs(module, "") && runs(module, "tf-einsum") &&
         runs(module, "builtin.module(func.func(tf-einsum{complete}))"));
  // CHECK-NEXT: unknown pass 'canonicalise'; did you mean 'canonicalize'?
  EXPECT(!runs(module, "cse,canonicalise"));
  // CHECK: unbalanced parentheses
  EXPECT(!runs(module, "func.func(cse"));
  mlirModuleDestroy(module);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  testTwoThreads(argv[1]);
  MlirContext context = createContext();
  testEveryPassCanBeCreated(context);
  testOptionsArrive(context);
  testMistakes(context);
  mlirContextDestroy(context);
  return expectFailures > 0;
}
