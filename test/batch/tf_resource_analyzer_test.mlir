// RUN: tfc-opt %s -tf-resource-analyzer-test -verify-diagnostics -o /dev/null

func.func @direct(%x: tensor<f32>) {
  // expected-remark @+1 {{device: "", container: "", shared_name: "read", is_potentially_written: false}}
  %read = "tf.VarHandleOp"() {shared_name = "read"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %0 = "tf.ReadVariableOp"(%read) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  // expected-remark @+1 {{device: "", container: "", shared_name: "assigned", is_potentially_written: true}}
  %assigned = "tf.VarHandleOp"() {shared_name = "assigned"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignVariableOp"(%assigned, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  // expected-remark @+1 {{device: "", container: "", shared_name: "assigned", is_potentially_written: true}}
  %same = "tf.VarHandleOp"() {shared_name = "assigned"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "/GPU:0", container: "", shared_name: "assigned", is_potentially_written: false}}
  %elsewhere = "tf.VarHandleOp"() {shared_name = "assigned", device = "/GPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "", container: "", shared_name: "other_use", is_potentially_written: true}}
  %other = "tf.VarHandleOp"() {shared_name = "other_use"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %1 = "tf.Identity"(%other) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "", container: "", shared_name: "captured", is_potentially_written: true}}
  %captured = "tf.VarHandleOp"() {shared_name = "captured"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf_device.cluster"() ({
    %2 = "tf.ReadVariableOp"(%captured) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    tf_device.return
  }) : () -> ()
  return
}

func.func @calls(%x: tensor<f32>) {
  // expected-remark @+1 {{device: "", container: "", shared_name: "first", is_potentially_written: false}}
  %first = "tf.VarHandleOp"() {shared_name = "first"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "", container: "", shared_name: "second", is_potentially_written: true}}
  %second = "tf.VarHandleOp"() {shared_name = "second"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.BatchFunction"(%x, %first, %second) {f = @ping, num_batch_threads = 2, max_batch_size = 8, batch_timeout_micros = 500, operandSegmentSizes = array<i32: 1, 2>} : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  // expected-remark @+1 {{device: "", container: "", shared_name: "returned", is_potentially_written: true}}
  %returned = "tf.VarHandleOp"() {shared_name = "returned"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %back = func.call @hand_back(%returned) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  "tf.AssignVariableOp"(%back, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  // expected-remark @+1 {{device: "", container: "", shared_name: "external", is_potentially_written: true}}
  %external = "tf.VarHandleOp"() {shared_name = "external"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  func.call @declared(%external) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}
func.func private @ping(%x: tensor<f32>, %a: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<!tf_type.resource<tensor<f32>>>) {
  func.call @pong(%x, %a, %b) : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}
func.func private @pong(%x: tensor<f32>, %a: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<!tf_type.resource<tensor<f32>>>) {
  func.call @ping(%x, %a, %b) : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  %0 = "tf.ReadVariableOp"(%a) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignVariableOp"(%b, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @hand_back(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  return %v : tensor<!tf_type.resource<tensor<f32>>>
}
func.func private @declared(tensor<!tf_type.resource<tensor<f32>>>)

// The loop swaps its first two handles, so a write through one result may reach either.
func.func @loop(%x: tensor<f32>, %p: tensor<i1>) {
  // expected-remark @+1 {{device: "", container: "", shared_name: "left", is_potentially_written: true}}
  %left = "tf.VarHandleOp"() {shared_name = "left"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "", container: "", shared_name: "right", is_potentially_written: true}}
  %right = "tf.VarHandleOp"() {shared_name = "right"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{device: "", container: "", shared_name: "carried", is_potentially_written: false}}
  %carried = "tf.VarHandleOp"() {shared_name = "carried"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %r:3 = "tf.WhileRegion"(%left, %right, %carried) ({
  ^bb0(%a: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<!tf_type.resource<tensor<f32>>>, %c: tensor<!tf_type.resource<tensor<f32>>>):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<!tf_type.resource<tensor<f32>>>, %c: tensor<!tf_type.resource<tensor<f32>>>):
    %0 = "tf.ReadVariableOp"(%c) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.Yield"(%b, %a, %c) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
  }) {is_stateless = false} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>)
  "tf.AssignVariableOp"(%r#0, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
