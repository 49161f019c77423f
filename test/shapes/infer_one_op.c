// The types of one op for a builder, and that no operands or attributes trouble a shape function.
// RUN: test-infer_one_op
#include "../support/expect.h"
#include "ops/shape/infer.h"

#include <tfpasses/tfpasses.h>

enum { kTriesPerOp = 60, kPoolSize = 400 };

static MlirValue unknownOf(TfcBuilder *builder, TfcShape shape, MlirType element) {
  return TFC_BUILD_VALUE(builder, tfcTypeOfShape(shape, element), kTfcUnknownOp,
                         .name = "tf.Mystery");
}

static void testReshape(TfcBuilder *builder) {
  TfcRun *run = builder->run;
  MlirType any = tfcUnrankedType(tfcF32(run));
  MlirValue input = unknownOf(builder, TFC_INTS(2, 6), tfcF32(run));
  MlirValue fits = tfcBuildConst(builder, tfcMakeIntVector(run, tfcI32(run), TFC_INTS(4, -1)));
  MlirValue odd = tfcBuildConst(builder, tfcMakeIntVector(run, tfcI32(run), TFC_INTS(5, -1)));
  MlirOperation good = TFC_BUILD(builder, tf_Reshape, TFC_VALUES(input, fits), TFC_TYPES(any));
  MlirOperation bad = TFC_BUILD(builder, tf_Reshape, TFC_VALUES(input, odd), TFC_TYPES(any));
  tfcRefineResults(run, good);
  EXPECT(tfcResultType(good, 0).ptr == tfcTensorType(tfcF32(run), TFC_INTS(4, 3)).ptr);
  EXPECT(!tfcRefineResults(run, bad) && tfcResultType(bad, 0).ptr == any.ptr);
}

static int64_t below(uint64_t *seed, int64_t limit) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)(*seed >> 33) % limit;
}

static TfcInts someNumbers(TfcRun *run, uint64_t *seed, int64_t count) {
  static const int64_t numbers[] = {-1, -1, 0, 0, 1,  1,  1,         2,         2,
                                    2,  3,  4, 7, -2, -9, INT64_MAX, INT64_MIN, -INT64_MAX};
  TfcInts list = {0};
  while (count--) TFC_PUSH(run->arena, list, numbers[below(seed, TFC_COUNT_OF(numbers))]);
  return list;
}

static MlirValue someValue(TfcBuilder *builder, uint64_t *seed) {
  TfcRun *run = builder->run;
  int64_t rank = below(seed, 7) - 1, rows = below(seed, 5);
  if (below(seed, 2))
    return unknownOf(builder, rank < 0 ? TFC_UNRANKED : someNumbers(run, seed, rank), tfcI64(run));
  TfcInts sizes = TFC_INTS(rows, 2), shape = TFC_SLICE(sizes, 0, (rank + 1) % 3);
  return tfcBuildConst(builder, tfcMakeDenseInts(run, tfcTensorType(tfcI64(run), shape),
                                                 someNumbers(run, seed, tfcProduct(shape))));
}

static TfcAttrs someAttrs(TfcRun *run, uint64_t *seed) {
  TfcAttrs attrs = {0};
  for (const char *const *name =
           TFC_NAMES("axis", "batch_dims", "block_size", "begin_mask", "ellipsis_mask",
                     "new_axis_mask", "shrink_axis_mask", "split_dimension", "concat_dimension");
       *name; ++name)
    if (below(seed, 2))
      TFC_PUSH(run->arena, attrs,
               (TfcAttr){*name, tfcMakeI64(run, someNumbers(run, seed, 1).data[0])});
  for (const char *const *name = TFC_NAMES("strides", "dilations", "ksize", "ksizes", "rates",
                                           "explicit_paddings", "squeeze_dims");
       *name; ++name)
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){*name, tfcMakeI64Array(run, someNumbers(run, seed, below(seed, 9)))});
  const char *padding = TFC_NAMES("SAME", "VALID", "EXPLICIT")[below(seed, 3)];
  const char *equation = TFC_NAMES("...a,ab->...b", "aa->a", "...,...->", "a,")[below(seed, 4)];
  return tfcWithAttrs(
      run, attrs,
      TFC_ATTRS({attr_padding, tfcMakeString(run, padding)},
                {attr_equation, tfcMakeString(run, equation)},
                {attr_data_format, tfcMakeString(run, below(seed, 2) ? "NCHW" : "")}));
}

// The ops are never verified, as those that TensorFlow does not model are not.
static void testOddOps(TfcBuilder *builder) {
  TfcRun *run = builder->run;
  uint64_t seed = 1;
  TfcValues pool = {0};
  while (pool.count < kPoolSize) TFC_PUSH(run->arena, pool, someValue(builder, &seed));
  MlirType any = tfcUnrankedType(tfcI64(run));
  TfcTypes results = TFC_TYPES(any, any, any);
  for (TfcOpKind kind = 0; kind < kTfcOpKindCount; ++kind)
    for (int try = 0; tfcRowOf(kind)->hooks.inferShapes && try < kTriesPerOp; ++try) {
      int64_t first = below(&seed, kPoolSize - 6), end = first + below(&seed, 6);
      TfcAttrs attrs = someAttrs(run, &seed);
      intptr_t resultCount = below(&seed, 4);
      MlirOperation op = TFC_BUILD(builder, kind, TFC_SLICE(pool, first, end),
                                   TFC_SLICE(results, 0, resultCount), attrs);
      tfcRefineResults(run, op);
      TFC_FOR_EACH (type, tfcResultTypes(run, op))
        EXPECT(tfcCastCompatible(run, type, any) && tfcRank(type) <= kTfcMaxRank);
      tfcErase(run, op);
    }
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirContextCreateWithRegistry(registry, false)};
  mlirContextLoadAllAvailableDialects(run.context);
  MlirLocation location = mlirLocationUnknownGet(run.context);
  MlirModule module = mlirModuleCreateEmpty(location);
  TfcBuilder builder = tfcAtEnd(&run, mlirModuleGetBody(module), location);
  testReshape(&builder);
  testOddOps(&builder);
  tfcArenaFree(&arena);
  mlirModuleDestroy(module);
  mlirContextDestroy(run.context);
  mlirDialectRegistryDestroy(registry);
  return expectFailures > 0;
}
