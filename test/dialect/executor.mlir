// RUN: tfc-opt %s | tfc-opt | FileCheck %s
// RUN: tfc-opt %s --mlir-print-op-generic --mlir-print-debuginfo | tfc-opt | FileCheck %s

// CHECK-LABEL: @islands
func.func @islands(%x: tensor<f32>) -> tensor<f32> {
  // CHECK-NEXT: %0 = tf_executor.graph {
  %r = tf_executor.graph {
    // CHECK-NEXT: %outputs, %control = tf_executor.island wraps "tf.Neg"(%arg0)
    %a, %c0 = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    // CHECK-NEXT: %control_0 = tf_executor.island(%control) {
    // CHECK-NEXT:   tf_executor.yield
    // CHECK-NEXT: } {note}
    %c1 = tf_executor.island(%c0) {} {note}
    // CHECK-NEXT: %1 = tf_executor.ControlTrigger %control, %control_0
    %c2 = tf_executor.ControlTrigger %c0, %c1
    // CHECK-NEXT: tf_executor.fetch %outputs, %1 : tensor<f32>, !tf_executor.control
    tf_executor.fetch %a, %c2 : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: @v1_loop
func.func @v1_loop(%x: tensor<f32>, %p: tensor<i1>, %i: tensor<i32>) {
  tf_executor.graph {
    // CHECK: %output, %token, %control = tf_executor.NextIteration.Source : tensor<f32>
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    // CHECK-NEXT: tf_executor.Enter %arg0 frame "loop" parallel_iterations 3 constant : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "loop" parallel_iterations 3 constant : tensor<f32>
    // CHECK-NEXT: %[[NOW:.*]], %value_index, %{{.*}} = tf_executor.Merge %output_0, %output : tensor<f32>
    %now:3 = tf_executor.Merge %in#0, %next#0 : tensor<f32>
    // CHECK-NEXT: %[[MORE:.*]], %{{.*}} = tf_executor.LoopCond %arg1, %control : tensor<i1>
    %more:2 = tf_executor.LoopCond %p, %next#2 : tensor<i1>
    // CHECK-NEXT: %falseOutput, %trueOutput, %{{.*}} = tf_executor.Switch %[[NOW]], %[[MORE]] : tensor<f32> {T = f32}
    %way:3 = tf_executor.Switch %now#0, %more#0 : tensor<f32> {T = f32}
    // CHECK-NEXT: tf_executor.NextIteration.Sink[%token] %trueOutput : tensor<f32>
    tf_executor.NextIteration.Sink[%next#1] %way#1 : tensor<f32>
    // CHECK-NEXT: tf_executor.Exit %falseOutput : tensor<f32>
    %out:2 = tf_executor.Exit %way#0 : tensor<f32>
    // CHECK-NEXT: %outputs:3, %{{.*}} = tf_executor._SwitchN %arg0, %arg2 of 3 (%control) : tensor<f32>
    %ways:4 = tf_executor._SwitchN %x, %i of 3 (%next#2) : tensor<f32>
  }
  return
}

// CHECK-LABEL: @types_that_one_type_cannot_tell
func.func @types_that_one_type_cannot_tell(%x: tensor<2xf32>, %i: tensor<i32>) {
  tf_executor.graph {
    // CHECK: tf_executor.Merge %arg0 : (tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>, !tf_executor.control)
    %0:3 = "tf_executor.Merge"(%x) : (tensor<2xf32>) -> (tensor<2xf32>, tensor<i32>, !tf_executor.control)
    // CHECK-NEXT: "tf_executor.Exit"(%arg0) : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
    %1:2 = "tf_executor.Exit"(%x) : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
    // CHECK-NEXT: "tf_executor._SwitchN"(%arg0, %arg1) <{num_outs = 1 : i64}>
    %2:2 = "tf_executor._SwitchN"(%x, %i) {num_outs = 1} : (tensor<2xf32>, tensor<i32>) -> (tensor<?xf32>, !tf_executor.control)
  }
  return
}

// -----

// Without the braces, the next op's result would read as an operand.
// CHECK-LABEL: func @bare_triggers
// CHECK: tf_executor.ControlTrigger {}
// CHECK-NEXT: tf_executor.ControlTrigger {}
// CHECK-NEXT: tf_executor.island(%{{.*}}, %{{.*}}) wraps
func.func @bare_triggers() {
  tf_executor.graph {
    %a = tf_executor.ControlTrigger {}
    %b = tf_executor.ControlTrigger
    %c = tf_executor.island(%a, %b) wraps "tf.NoOp"() : () -> ()
  }
  return
}
