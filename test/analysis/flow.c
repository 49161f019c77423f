// Changing the channels of loops, branches and islands.
// RUN: test-flow | FileCheck %s
#include "../support/module.h"
#include "ops/flow/edit.h"

#define HEADER "!f = tensor<*xf32>\n!b = tensor<i1>\n"

static TfcFlow flowOfFirst(TfcRun *run, MlirOperation module, TfcOpKind kind) {
  return tfcFlowOf(run, tfcCollect(run, module, kind).data[0]);
}

static const char loops[] =
    HEADER "func.func @main(%x: !f, %y: !f, %p: !b) -> (!f, !f) {\n"
           "  %0:2 = \"tf.While\"(%x, %y) {cond = @c, body = @b, is_stateless = true} : (!f, !f) "
           "-> (!f, !f)\n"
           "  %1:2 = \"tf.WhileRegion\"(%x, %y) ({\n"
           "  ^0(%i: !f, %j: !f): \"tf.Yield\"(%p, %i, %j) : (!b, !f, !f) -> ()\n"
           "  }, {\n"
           "  ^0(%i: !f, %j: !f): \"tf.Yield\"(%i, %j) : (!f, !f) -> ()\n"
           "  }) {is_stateless = true} : (!f, !f) -> (!f, !f)\n"
           "  return %0#1, %1#1 : !f, !f\n"
           "}\n"
           "func.func private @c(%i: !f, %j: !f {tf.a}) -> !f { return %j : !f }\n"
           "func.func private @b(%i: !f, %j: !f) -> (!f, !f {tf.b}) { return %i, %j : !f, !f }";

// CHECK-LABEL: func.func @main
// CHECK-NEXT: %0:2 = "tf.While"(%arg1, %arg2) {{.*}} -> (tensor<*xf32>, tensor<i1>)
// CHECK-NEXT: %1:2 = "tf.WhileRegion"(%arg1, %arg2)
// CHECK-NEXT: ^bb0(%arg3: tensor<*xf32>, %arg4: tensor<i1>):
// CHECK-NEXT: "tf.Yield"(%arg2, %arg3, %arg4)
// CHECK: "tf.Yield"(%arg3, %arg4)
// CHECK: return %0#0, %1#0
// CHECK: @c(%arg0: tensor<*xf32> {tf.a}, %arg1: tensor<i1>) -> tensor<*xf32>
// CHECK: @b(%arg0: tensor<*xf32>, %arg1: tensor<i1>) -> (tensor<*xf32> {tf.b}, tensor<i1>)
// CHECK-NEXT: return %arg0, %arg1
static void exchangeLoopVariables(TfcRun *run, MlirOperation module) {
  for (const TfcOpKind *kind = TFC_OP_KINDS(tf_While, tf_WhileRegion); *kind; ++kind) {
    TfcFlow flow = flowOfFirst(run, module, *kind);
    if (!tfcCanEditFlow(&flow)) continue;
    flow = tfcFlowOf(
        run, tfcAddInputs(&flow, TFC_VALUES(tfcArgument(mlirOperationGetBlock(flow.op), 2))));
    tfcDropChannels(&flow, (const bool[]){true, false, false});
  }
}

static const char branch[] = HEADER
    "func.func @main(%p: !b, %x: tensor<2xf32>, %y: !f) -> !f {\n"
    "  %0:2 = \"tf.If\"(%p, %x, %y) {then_branch = @t, else_branch = @e, is_stateless = true}\n"
    "      : (!b, tensor<2xf32>, !f) -> (!f, !f)\n"
    "  return %0#1 : !f\n"
    "}\n"
    "func.func private @t(%i: !f, %j: !f) -> (!f, !f) { return %j, %i : !f, !f }\n"
    "func.func private @e(%i: !f, %j: !f) -> (!f, !f) { return %j, %i : !f, !f }";

// CHECK-LABEL: func.func @main
// CHECK-NEXT: %0:2 = "tf.If"(%arg0, %arg1) {{.*}} -> (tensor<*xf32>, tensor<2xf32>)
// CHECK-NEXT: return %0#0
// CHECK: @t(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
// CHECK: @e(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
static void reshapeBranch(TfcRun *run, MlirOperation module) {
  TfcFlow flow = flowOfFirst(run, module, tf_If);
  flow = tfcFlowOf(run, tfcDropChannels(&flow, (const bool[]){false, true, true, false}));
  MlirType precise = tfcOperandType(flow.op, 1);
  tfcSetChannelType(&flow, 0, precise);
  tfcAddOutputs(&flow, TFC_TYPES(precise),
                (const TfcValues[]){tfcArguments(run, tfcFlowBody(&flow, 0)),
                                    tfcArguments(run, tfcFlowBody(&flow, 1))});
}

static const char graph[] = HEADER "func.func @main(%x: !f) -> !f {\n"
                                   "  %0 = tf_executor.graph {\n"
                                   "    %1, %c = tf_executor.island { tf_executor.yield %x : !f }\n"
                                   "    tf_executor.fetch %1, %c : !f, !tf_executor.control\n"
                                   "  }\n"
                                   "  return %0 : !f\n"
                                   "}";

// CHECK-LABEL: func.func @main(%arg0: tensor<f32>) -> tensor<f32>
// CHECK: %outputs:2, %control = tf_executor.island
// CHECK: tf_executor.fetch %outputs#0, %control : tensor<f32>, !tf_executor.control
static void refineThroughIsland(TfcRun *run, MlirOperation module) {
  MlirValue x = tfcArgument(tfcBody(tfcFunctions(run, module).data[0], 0), 0);
  tfcSetValueType(run, x, tfcScalarType(tfcF32(run)));
  TfcFlow flow = flowOfFirst(run, module, tf_executor_island);
  tfcAddOutputs(&flow, TFC_TYPES(tfcTypeOf(x)), &TFC_VALUES(x));
}

int main(void) {
  return !changeAndPrint(loops, exchangeLoopVariables) || !changeAndPrint(branch, reshapeBranch) ||
         !changeAndPrint(graph, refineThroughIsland);
}
