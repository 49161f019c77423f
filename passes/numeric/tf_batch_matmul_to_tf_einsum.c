// Rewrites BatchMatMul(x, y) as Einsum(x, y) with the equation "...mk,...kn->...mn".
#include "adjoint.h"
#include "pass/pass.h"
#include "pass/simplify.h"

enum { kConvertedCount };

// The elements that TensorFlow's Einsum kernel takes.
enum { kEinsumElements = (kTfcFloats & ~kTfcSmallFloats) | kTfcComplex | kTfcI32 | kTfcI64 };

static bool isConvertible(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_BatchMatMul, tf_BatchMatMulV2) &&
         tfcHasElements(tfcDereference(tfcResultType(op, 0)), kEinsumElements) &&
         tfcRank(tfcOperandType(op, 0)) >= 2 && tfcRank(tfcOperandType(op, 1)) >= 2;
}

static void convert(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcInPlaceOf(run, op);
  MlirValue x = tfcConjugateIfAdjoint(&builder, op, 0);
  MlirValue y = tfcConjugateIfAdjoint(&builder, op, 1);
  MlirStringRef equation =
      tfcFormat(run->arena, "...%s,...%s->...mn", tfcIsAdjoint(op, 0) ? "km" : "mk",
                tfcIsAdjoint(op, 1) ? "nk" : "kn");
  MlirValue einsum =
      TFC_BUILD_VALUE(&builder, tfcResultType(op, 0), tf_Einsum, TFC_VALUES(x, y),
                      .attrs = TFC_ATTRS({attr_equation, tfcMakeText(run, equation)}));
  tfcReplaceOp(run, op, TFC_VALUES(einsum));
}

static bool convertToEinsums(TfcRun *run, MlirOperation function) {
  TfcOps products = tfcCollectIf(run, function, isConvertible);
  TFC_FOR_EACH (op, products) convert(run, op);
  run->counts[kConvertedCount] += products.count;
  run->unchanged = !tfcSimplify(run, function) && !products.count;
  return true;
}

const TfcPassDef tfcBatchMatMulToEinsumPass = {
    .name = "tf-batch-matmul-to-tf-einsum",
    .anchor = "func.func",
    .summary = "Rewrite tf.BatchMatMul and tf.BatchMatMulV2 as tf.Einsum",
    .description = "Rewrites each of these ops whose operands are ranked. An adjoint swaps two "
                   "labels of the equation. `tf.BatchMatMulV3`, which may mix types, stays. "
                   "Unused ops without effects go, and so do idle ones such as `x * 1`.",
    .differences =
        TFC_NAMES("The adjoint of a complex operand keeps its conjugation, as a `tf.Conj`.",
                  "A product stays if Einsum has no CPU kernel for its elements: i16 and the "
                  "unsigned integers.",
                  "The new ops keep the product's device."),
    .statistics =
        TFC_STATISTICS([kConvertedCount] = {"converted", "Products rewritten as einsums"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertToEinsums,
};
