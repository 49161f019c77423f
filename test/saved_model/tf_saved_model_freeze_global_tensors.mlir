// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-freeze-global-tensors | FileCheck %s

!var = tensor<!tf_type.resource<tensor<3xf32>>>
// CHECK-LABEL: module @every_reader
// CHECK-NEXT: func @serve(%arg0: tensor<1xi32> {tf_saved_model.index_path = [0]}) attributes
// CHECK-NEXT: %[[TABLE:.*]] = "tf.Const"() <{value = dense<7.000000e+00> : tensor<3xf32>}>
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
// CHECK-NEXT: "tf.GatherV2"(%[[TABLE]], %arg0, %[[AXIS]])
// CHECK-NEXT: %[[TABLE:.*]] = "tf.Const"() <{value = dense<7.000000e+00> : tensor<3xf32>}>
// CHECK-NEXT: "tf.GatherNd"(%[[TABLE]], %arg0)
// CHECK-NEXT: dense<3> : tensor<1xi64>
// CHECK-NEXT: dense<true> : tensor<i1>
// CHECK-NEXT: return
module @every_reader attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<3xf32>, value = dense<7.0> : tensor<3xf32>} : () -> ()
  func.func @serve(%i: tensor<1xi32> {tf_saved_model.index_path = [0]}, %v: !var {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %same = "tf.Identity"(%v) : (!var) -> !var
    %0 = "tf.ResourceGather"(%same, %i) : (!var, tensor<1xi32>) -> tensor<1xf32>
    %1 = "tf.ResourceGatherNd"(%v, %i) : (!var, tensor<1xi32>) -> tensor<f32>
    %2 = "tf.VariableShape"(%v) : (!var) -> tensor<1xi64>
    %3 = "tf.VarIsInitializedOp"(%v) : (!var) -> tensor<i1>
    return
  }
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: module @a_copy_for_each_value
// CHECK-NEXT: func @serve()
// CHECK-NEXT: call @read() : () -> tensor<f32>
// CHECK-NEXT: call @[[COPY:read_.*]]() : () -> tensor<f32>
// CHECK-NEXT: dense<2.000000e+00>
// CHECK: func private @read() -> tensor<f32>
// CHECK-NEXT: dense<1.000000e+00>
// CHECK: func private @[[COPY]]() -> tensor<f32>
// CHECK-NEXT: dense<2.000000e+00>
module @a_copy_for_each_value attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @serve(%a: !var {tf_saved_model.bound_input = @a}, %b: !var {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0:2 = func.call @read(%a) : (!var) -> (!var, tensor<f32>)
    %1:2 = func.call @read(%b) : (!var) -> (!var, tensor<f32>)
    %2 = "tf.ReadVariableOp"(%1#0) : (!var) -> tensor<f32>
    return
  }
  func.func private @read(%v: !var) -> (!var, tensor<f32>) {
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    return %v, %0 : !var, tensor<f32>
  }
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
// CHECK-LABEL: module @lists_follow
// CHECK: "tf.BatchFunction"(%arg0) {{.*}}operandSegmentSizes = array<i32: 1, 0>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%arg0) {{.*}}Tin = [f32], _read_only_resource_inputs = []
// CHECK: func private @scale(%arg0: tensor<?xf32>) -> tensor<?xf32> attributes {tf._input_shapes = [#tf_type.shape<?>]}
module @lists_follow attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @serve(%x: tensor<?xf32> {tf_saved_model.index_path = [0]}, %v: !var {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %0 = "tf.BatchFunction"(%x, %v) {f = @scale, num_batch_threads = 1, max_batch_size = 4, batch_timeout_micros = 0, operandSegmentSizes = array<i32: 1, 1>} : (tensor<?xf32>, !var) -> tensor<?xf32>
    %1 = "tf.StatefulPartitionedCall"(%x, %v) {f = @scale, config = "", config_proto = "", executor_type = "", Tin = [f32, !tf_type.resource], _read_only_resource_inputs = [1]} : (tensor<?xf32>, !var) -> tensor<?xf32>
    return
  }
  func.func private @scale(%x: tensor<?xf32>, %v: !var) -> tensor<?xf32> attributes {tf._input_shapes = [#tf_type.shape<?>, #tf_type.shape<>]} {
    %0 = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32>
    %1 = "tf.Mul"(%x, %0) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
    return %1 : tensor<?xf32>
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{is not immutable, try removing mutable variables}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

// expected-error @+1 {{could not freeze all global tensors in the module}}
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "unbound", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "a", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {sym_name = "b", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  func.func @serve(%c: tensor<i1> {tf_saved_model.index_path = [0]}, %a: !var {tf_saved_model.bound_input = @a}, %b: !var {tf_saved_model.bound_input = @b})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    // expected-error @+1 {{could not rewrite use of immutable bound input}}
    %0 = "tf.IfRegion"(%c) ({ "tf.Yield"(%a) : (!var) -> () }, { "tf.Yield"(%b) : (!var) -> () }) {is_stateless = true} : (tensor<i1>) -> !var
    %1 = "tf.ReadVariableOp"(%0) : (!var) -> tensor<f32>
    return
  }
}
