// What the drivers promise to a pattern.
// RUN: test-patterns | FileCheck %s
#include "../support/module.h"
#include "rewrite/expressions.h"

static const char text[] =
    "func.func @f(%x: tensor<2x3xf32>, %y: tensor<4xf32>) -> (tensor<*xf32>, tensor<2x3xf32>) {\n"
    "  %0 = \"tf.Sin\"(%x) {device = \"d\"} : (tensor<2x3xf32>) -> tensor<*xf32>\n"
    "  %1 = \"tf.Cos\"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>\n"
    "  return %0, %1 : tensor<*xf32>, tensor<2x3xf32>\n"
    "}";

// The shapes do not broadcast, so the sum is null, and so is all that follows from it.
static MlirValue emitInVain(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue scaled = tfcEmitWithNumber(rewriter, tf_Mul, tfcOperand(op, 0), 7);
  MlirValue sum =
      tfcEmitBinary(rewriter, tf_AddV2, scaled, tfcArgument(mlirOperationGetBlock(op), 1));
  return tfcEmitUnary(rewriter, tf_Neg, sum);
}

static MlirValue emitTransposed(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitUnary(rewriter, tf_Abs,
                      tfcEmitTranspose(rewriter, tfcOperand(op, 0), TFC_INTS(1, 0)));
}

static MlirValue emitItself(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitUnary(rewriter, tf_Cos, tfcOperand(op, 0));
}

static void applyOwn(TfcRun *run, MlirOperation module) {
  static const TfcPattern patterns[] = {TFC_PATTERN(tf_Sin, emitInVain),
                                        TFC_PATTERN(tf_Sin, emitTransposed),
                                        TFC_PATTERN(tf_Cos, emitInVain),
                                        TFC_PATTERN(tf_Cos, emitItself),
                                        {0}};
  tfcApplyPatterns(&(TfcRewriter){run, TFC_PATTERN_TABLES(patterns)}, module);
}

static void applyGreedily(TfcRun *run, MlirOperation module) {
  static const TfcPattern patterns[] = {TFC_PATTERN(tf_Sin, emitInVain),
                                        TFC_PATTERN(tf_Sin, emitTransposed),
                                        TFC_PATTERN(tf_Cos, emitInVain),
                                        {0}};
  if (!tfcApplyPatternsGreedily(&(TfcRewriter){run, TFC_PATTERN_TABLES(patterns)}, module))
    puts("no end");
}

// CHECK-NOT: no end
// CHECK: func.func @f
// CHECK-NEXT: %[[ORDER:.*]] = "tf.Const"() <{value = dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Transpose"(%arg0, %[[ORDER]]) {device = "d"} {{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: %1 = "tf.Abs"(%0) {device = "d"} {{.*}} -> tensor<*xf32>
// CHECK-NEXT: %2 = "tf.Cos"(%arg0)
// CHECK-NEXT: return %1, %2
// CHECK-NOT: no end
// CHECK: func.func @f
// CHECK-NEXT: %[[ORDER:.*]] = "tf.Const"() <{value = dense<[1, 0]>
// CHECK-NEXT: %0 = "tf.Transpose"(%arg0, %[[ORDER]]) {device = "d"} {{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: %1 = "tf.Abs"(%0) {device = "d"} {{.*}} -> tensor<*xf32>
// CHECK-NEXT: %2 = "tf.Cos"(%arg0)
// CHECK-NEXT: return %1, %2
int main(void) { return !changeAndPrint(text, applyOwn) || !changeAndPrint(text, applyGreedily); }
