#include "pass/reshape_sizes.h"

#include "ir/dependence.h"

static bool fixesAllButOneSize(TfcInts sizes, int64_t largest) {
  intptr_t dynamic = 0;
  TFC_FOR_EACH (size, sizes) {
    if (!size || size > largest) return false;
    dynamic += size == kTfcDynamic;
  }
  return dynamic == 1;
}

intptr_t tfcMakeReshapesConstant(TfcRun *run, MlirOperation root) {
  intptr_t count = 0;
  TFC_FOR_EACH (reshape, tfcCollect(run, root, tf_Reshape)) {
    MlirValue shape = tfcOperand(reshape, 1);
    MlirType element = tfcElementType(tfcTypeOf(shape));
    TfcInts sizes = tfcShape(run, tfcResultType(reshape, 0));
    if (tfcConstantValue(shape).ptr || tfcIslandDependsOn(reshape, shape) ||
        !tfcHasElements(element, kTfcI32 | kTfcI64) ||
        !fixesAllButOneSize(sizes, tfcHasElements(element, kTfcI32) ? INT32_MAX : INT64_MAX))
      continue;
    TfcBuilder builder = tfcInPlaceOf(run, reshape);
    tfcSetOperand(run, reshape, 1, tfcBuildConst(&builder, tfcMakeIntVector(run, element, sizes)));
    // A more precise shape may show the verifier that the op could never run.
    if (tfcVerifiesQuietly(run, reshape)) {
      ++count;
      continue;
    }
    MlirOperation constant = tfcDefiningOp(tfcOperand(reshape, 1));
    tfcSetOperand(run, reshape, 1, shape);
    tfcErase(run, constant);
  }
  return count;
}
