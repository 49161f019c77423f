// The verifier of tf.DynamicStitch.
#include "dialect/tf/verify/checks.h"

// Merges the shape of the items of operand `i` into `item`.
static bool verifyItems(TfcRun *run, MlirOperation op, intptr_t i, MlirType *item) {
  MlirType prefix = tfcOperandType(op, i), data = tfcOperandType(op, tfcOperandCount(op) / 2 + i);
  if (!tfcIsRanked(prefix) || !tfcIsRanked(data)) return true;
  bool fits = tfcRank(data) >= tfcRank(prefix);
  for (intptr_t d = 0; d < tfcRank(prefix); ++d)
    fits &= !tfcSizesConflict(tfcDim(prefix, d), tfcDim(data, d));
  if (!fits)
    return tfcOpError(op,
                      "requires shape of data with type '%s' to have prefix matching with shape "
                      "of the corresponding index type '%s'",
                      tfcTypeText(run, data), tfcTypeText(run, prefix));
  TfcInts whole = tfcShape(run, data), own = TFC_SLICE(whole, tfcRank(prefix), whole.count);
  MlirType merged = tfcRefine(run, *item, tfcTensorType(tfcElementType(*item), own));
  if (!merged.ptr)
    return tfcOpError(op,
                      "has inconsistent shaped data and index pairs; inferred item shapes [%s] and "
                      "[%s] don't match",
                      tfcSizesText(run, tfcShape(run, *item)), tfcSizesText(run, own));
  *item = merged;
  return true;
}

static bool verifyStitched(TfcRun *run, MlirOperation op, TfcInts indices, MlirType item) {
  tfcIntsSortUnique(&indices);
  for (intptr_t i = 0; i < indices.count; ++i)
    if (indices.data[i] != i) return tfcOpError(op, "missing index %td", i);
  if (!tfcIsRanked(item)) return true;
  TfcInts dims = TFC_INTS(indices.count);
  TFC_PUSH_ALL(run->arena, dims, tfcShape(run, item));
  MlirType expected = tfcTensorType(tfcElementType(item), dims);
  return tfcShapesCompatible(expected, tfcResultType(op, 0)) ||
         tfcOpError(op, "has invalid output type; should be compatible with inferred type '%s'",
                    tfcTypeText(run, expected));
}

static bool verifyDynamicStitch(TfcRun *run, MlirOperation op) {
  intptr_t count = tfcOperandCount(op) / 2;
  if (!count) return tfcOpError(op, "requires attribute N with value >= 1");
  if (!tfcRank(tfcResultType(op, 0))) return tfcOpError(op, "requires non scalar output");
  MlirType item = tfcUnrankedType(tfcElementType(tfcResultType(op, 0)));
  TfcInts all = {0};
  bool allConstant = true;
  for (intptr_t i = 0; i < count; ++i) {
    TfcInts indices = {0};
    allConstant &= tfcConstantInts(run, tfcOperand(op, i), &indices);
    TFC_FOR_EACH (index, indices)
      if (index < 0)
        return tfcOpError(op, "requires non-negative index values; found %" PRId64, index);
    TFC_PUSH_ALL(run->arena, all, indices);
    if (!verifyItems(run, op, i, &item)) return false;
  }
  return !allConstant || verifyStitched(run, op, all, item);
}

const TfcHookRow tfcStitchVerifiers[] = {TFC_HOOKS(.verify = verifyDynamicStitch, tf_DynamicStitch),
                                         {0}};
