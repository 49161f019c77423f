// RUN: tfc-opt %s --tfrt-convert-ref-variables --verify-diagnostics | FileCheck %s

!f = tensor<f32>

!ref = tensor<!tf_type.f32ref>
// CHECK: "tf.VariableV2"{{.*}}shared_name = ""
// CHECK: %[[HANDLE:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%[[HANDLE]])
// CHECK-NEXT: "tf.VariableV2"{{.*}}shared_name = "w"
func.func @converted(%x: !f) -> !f {
  // expected-error @+1 {{empty shared_names}}
  %nameless = "tf.VariableV2"() {shape = #tf_type.shape<>, container = "", shared_name = ""} : () -> !ref
  %v = "tf.VariableV2"() {shape = #tf_type.shape<>, container = "", shared_name = "v"} : () -> !ref
  %same = "tf.Identity"(%v) : (!ref) -> !ref
  %0 = "tf.Assign"(%same, %x) : (!ref, !f) -> !ref
  %1 = "tf.Identity"(%v) : (!ref) -> !f
  %w = "tf.VariableV2"() {shape = #tf_type.shape<>, container = "", shared_name = "w"} : () -> !ref
  return %1 : !f
}
func.func @kept() {
  // expected-error @+1 {{unexpected users}}
  %w = "tf.VariableV2"() {shape = #tf_type.shape<>, container = "", shared_name = "w"} : () -> !ref
  "tf.A"(%w) : (!ref) -> ()
  return
}
