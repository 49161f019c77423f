// The headline rewrites give the same result in a context without our dialects.
// RUN: test-bare %root/examples/transformer.mlir 'tf-executor-to-functional-conversion,tf-einsum{complete}' | FileCheck %s --check-prefix=EINSUM
// EINSUM: tf.BatchMatMulV2
// RUN: test-bare %root/examples/tpu_serving.mlir quant-cast-bf16-ops-to-f32 | FileCheck %s --check-prefix=BF16
// BF16: "tf.MatMul"{{.*}}xf32>
// RUN: test-bare %root/examples/batch_serving.mlir 'tfrt-reconfig-batch-op{tfrt-num-batch-threads=7}' | FileCheck %s --check-prefix=BATCH
// BATCH: num_batch_threads = 7
// RUN: test-bare %root/examples/embedding_loop.mlir tf-executor-to-functional-conversion,tf-rewrite-tpu-embedding-ops | FileCheck %s --check-prefix=TPU
// TPU: tf.XlaRecvTPUEmbeddingDeduplicationData{{.*}}!tf_type.variant
// RUN: test-bare %S/Inputs/compiled_call.mlir tf-canonicalize-compile-and-replicate-attributes,tf-xla-cluster-formation,tf-device-cluster-outlining,tf-xla-rewrite | FileCheck %s --check-prefix=XLA
// XLA: "tf.XlaLaunch"(%arg1, %arg0){{.*}}array<i32: 0, 1, 1>
#include "tfpasses/tfpasses.h"

#include "support/text.h"

#include <mlir-c/Dialect/Arith.h>
#include <mlir-c/Dialect/Func.h>
#include <stdio.h>

static MlirStringRef printed(TfcArena *arena, MlirModule module, bool generic) {
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  if (generic) mlirOpPrintingFlagsPrintGenericOpForm(flags);
  TfcTextBuffer text = {arena};
  mlirOperationPrintWithFlags(mlirModuleGetOperation(module), flags, tfcTextAppend, &text);
  mlirOpPrintingFlagsDestroy(flags);
  return tfcTextFinish(&text);
}

// Null text if the module does not parse or the pipeline fails.
static MlirStringRef rewritten(TfcArena *arena, MlirContext context, MlirStringRef source,
                               const char *pipeline, bool generic) {
  MlirModule module = source.data ? mlirModuleCreateParse(context, source) : (MlirModule){0};
  if (!module.ptr) return (MlirStringRef){0};
  bool succeeded =
      mlirLogicalResultIsSuccess(tfcModuleRunPipeline(module, tfcText(pipeline), NULL, NULL));
  MlirStringRef text = succeeded ? printed(arena, module, generic) : (MlirStringRef){0};
  mlirModuleDestroy(module);
  return text;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext full = mlirContextCreateWithRegistry(registry, false), bare = mlirContextCreate();
  mlirDialectHandleRegisterDialect(mlirGetDialectHandle__func__(), bare);
  mlirDialectHandleRegisterDialect(mlirGetDialectHandle__arith__(), bare);
  mlirContextSetAllowUnregisteredDialects(bare, true);

  TfcArena arena = {0};
  MlirModule module = mlirModuleCreateParseFromFile(full, tfcText(argv[1]));
  MlirStringRef source = printed(&arena, module, true);
  MlirStringRef expected = rewritten(&arena, full, source, argv[2], false);
  MlirStringRef actual =
      rewritten(&arena, full, rewritten(&arena, bare, source, argv[2], true), "", false);
  bool same = expected.data && tfcTextEqual(expected, actual) &&
              !mlirContextIsRegisteredOperation(bare, tfcText("tf.Einsum"));
  printf("%.*s", TFC_FMT(actual));

  tfcArenaFree(&arena);
  mlirModuleDestroy(module);
  mlirContextDestroy(bare);
  mlirContextDestroy(full);
  mlirDialectRegistryDestroy(registry);
  return !same;
}
