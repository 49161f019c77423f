// RUN: tfc-opt %s -tf-decompose-reduce-dataset -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @marked(
// CHECK-NEXT: %[[ITERATOR:.*]] = "tf.AnonymousIteratorV3"() <{output_shapes = [#tf_type.shape<5>], output_types = [i64]}>
// CHECK-NEXT: "tf.MakeIterator"(%arg0, %[[ITERATOR]])
// CHECK-NEXT: %[[TRUE:.*]] = "tf.Const"() <{value = dense<true>
// CHECK-NEXT: %[[LOOP:.*]]:3 = "tf.WhileRegion"(%[[TRUE]], %arg1, %arg2)
// CHECK: "tf.Yield"(%arg3)
// CHECK: %[[NEXT:.*]] = "tf.IteratorGetNextAsOptional"(%[[ITERATOR]])
// CHECK-NEXT: %[[MORE:.*]] = "tf.OptionalHasValue"(%[[NEXT]])
// CHECK-NEXT: %[[STATE:.*]] = "tf.IfRegion"(%[[MORE]])
// CHECK-NEXT: %[[ITEM:.*]] = "tf.OptionalGetValue"(%[[NEXT]])
// CHECK-NEXT: %[[NEW:.*]] = func.call @step(%arg4, %[[ITEM]], %arg5) {_xla_compile_device_type = "TPU", device = "/TPU:0"}
// CHECK-NEXT: "tf.Yield"(%[[NEW]])
// CHECK: "tf.Yield"(%arg4)
// CHECK: "tf.Yield"(%[[MORE]], %[[STATE]], %arg5)
// CHECK: return %[[LOOP]]#1
func.func @marked(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {_xla_compile_device_type = "TPU", device = "/TPU:0", f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func @unmarked(
// CHECK-NEXT: "tf.ReduceDataset"
func.func @unmarked(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @step(tensor<f32>, tensor<5xi64>, tensor<i1>) -> tensor<f32>

// -----

func.func @no_function(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  // expected-error @+1 {{expects 'f' to name a function of its module}}
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {_xla_compile_device_type = "TPU", device = "/TPU:0", f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @no_element(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  // expected-error @+1 {{expects its function to take the state, an element and the other arguments}}
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {_xla_compile_device_type = "TPU", device = "/TPU:0", f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @step(tensor<f32>, tensor<i1>) -> tensor<f32>

// -----

func.func @other_state(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  // expected-error @+1 {{has operands or results whose types do not fit its function}}
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {_xla_compile_device_type = "TPU", device = "/TPU:0", f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @step(tensor<f32>, tensor<5xi64>, tensor<i1>) -> tensor<i32>

// -----

func.func @no_tensor(%data: tensor<!tf_type.variant>, %start: tensor<f32>, %extra: tensor<i1>) -> tensor<f32> {
  // expected-error @+1 {{cannot iterate over elements of type 'i64'}}
  %0 = "tf.ReduceDataset"(%data, %start, %extra) {_xla_compile_device_type = "TPU", device = "/TPU:0", f = @step, Tstate = [f32], Targuments = [i1], output_types = [f32], output_shapes = [#tf_type.shape<>]} : (tensor<!tf_type.variant>, tensor<f32>, tensor<i1>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @step(tensor<f32>, i64, tensor<i1>) -> tensor<f32>

// -----

// expected-error @+1 {{Expecting a single block function}}
func.func @two_blocks() {
  return
^other:
  return
}
