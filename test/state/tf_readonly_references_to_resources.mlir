// RUN: tfc-opt %s -tf-readonly-references-to-resources -split-input-file -verify-diagnostics | FileCheck %s
// RUN: not tfc-opt %s -tf-readonly-references-to-resources -split-input-file \
// RUN:   -mlir-print-ir-after-failure 2>&1 >/dev/null | FileCheck %s --check-prefix=FAILED

!ref = tensor<2x!tf_type.f32ref>

// CHECK-LABEL: func @reads_keep_type_and_place
func.func @reads_keep_type_and_place() -> (tensor<2xf32>, tensor<*xf32>) {
  // CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() <{container = "c", shared_name = "v"}> {device = "/CPU:0"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  // CHECK-NEXT: %[[A:.*]] = "tf.ReadVariableOp"(%[[V]]) : ({{.*}}) -> tensor<2xf32>
  // CHECK-NEXT: "tf.Between"
  // CHECK-NEXT: %[[B:.*]] = "tf.ReadVariableOp"(%[[V]]) {device = "/GPU:0"} : ({{.*}}) -> tensor<*xf32>
  // CHECK-NEXT: return %[[A]], %[[B]]
  %v = "tf.VariableV2"() {_class = ["loc:@other"], container = "c", device = "/CPU:0", shape = #tf_type.shape<2>, shared_name = "v"} : () -> !ref
  %unused = "tf.VariableV2"() {shape = #tf_type.shape<2>} : () -> !ref
  %a = "tf.Identity"(%v) : (!ref) -> tensor<2xf32>
  "tf.Between"() : () -> ()
  %b = "tf.Identity"(%v) {device = "/GPU:0"} : (!ref) -> tensor<*xf32>
  return %a, %b : tensor<2xf32>, tensor<*xf32>
}

// CHECK-LABEL: func @names_from_classes
func.func @names_from_classes() {
  // CHECK-NEXT: "tf.VarHandleOp"() <{container = "", shared_name = "own"}> {device = ""}
  // CHECK-NEXT: "tf.VarHandleOp"() <{container = "", shared_name = "last"}> {device = ""}
  %v = "tf.VariableV2"() {_class = ["unrelated", "loc:@own"], shape = #tf_type.shape<2>} : () -> !ref
  %w = "tf.VariableV2"() {shape = #tf_type.shape<2>} : () -> !ref
  %0 = "tf.Identity"(%v) {_class = ["loc:@user"]} : (!ref) -> tensor<2xf32>
  %1 = "tf.Identity"(%w) {_class = ["loc:@first"]} : (!ref) -> tensor<2xf32>
  %2 = "tf.Identity"(%w) {_class = ["loc:@last"]} : (!ref) -> tensor<2xf32>
  return
}

// CHECK-LABEL: func @model_graph
func.func @model_graph() attributes {tfc.graph} {
  tf_executor.graph {
    // CHECK: wraps "tf.VariableV2"
    %v, %done = tf_executor.island wraps "tf.VariableV2"() {shape = #tf_type.shape<2>} : () -> !ref
    tf_executor.fetch
  }
  return
}

// -----

!ref = tensor<!tf_type.f32ref>
// FAILED: IR Dump After
// FAILED-NEXT: func @written
// FAILED-COUNT-3: "tf.VariableV2"
func.func @written(%x: tensor<f32>) {
  %unused = "tf.VariableV2"() {shape = #tf_type.shape<>} : () -> !ref
  %read = "tf.VariableV2"() {shape = #tf_type.shape<>, shared_name = "read"} : () -> !ref
  // expected-error @+1 {{expects all users to be 'tf.Identity', but got user tf.Assign}}
  %v = "tf.VariableV2"() {shape = #tf_type.shape<>, shared_name = "v"} : () -> !ref
  %0 = "tf.Identity"(%read) : (!ref) -> tensor<f32>
  %1 = "tf.Assign"(%v, %x) : (!ref, tensor<f32>) -> !ref
  return
}

// -----

!ref = tensor<!tf_type.f32ref>
func.func @written_through_an_identity(%x: tensor<f32>) {
  // expected-error @+1 {{expects its users to give values, but one gives tensor<!tf_type.f32ref>}}
  %v = "tf.VariableV2"() {shape = #tf_type.shape<>, shared_name = "v"} : () -> !ref
  %0 = "tf.Identity"(%v) : (!ref) -> !ref
  %1 = "tf.Assign"(%0, %x) : (!ref, tensor<f32>) -> !ref
  return
}

// -----

func.func @nameless() {
  // expected-error @+1 {{has no '_class' and 'shared_name' attributes}}
  %v = "tf.VariableV2"() {shape = #tf_type.shape<>} : () -> tensor<!tf_type.int32ref>
  %0 = "tf.Identity"(%v) : (tensor<!tf_type.int32ref>) -> tensor<i32>
  return
}

// -----

func.func @two_names() {
  // expected-error @+1 {{expects only one named location in '_class' attribute, but got ["loc:@a", "loc:@b"]}}
  %v = "tf.VariableV2"() {_class = ["loc:@a", "loc:@b"], shape = #tf_type.shape<>} : () -> tensor<!tf_type.int32ref>
  %0 = "tf.Identity"(%v) : (tensor<!tf_type.int32ref>) -> tensor<i32>
  return
}

// -----

func.func @no_name_in_class() {
  // expected-error @+1 {{expects variable name in '_class' attribute, but got [1, "loc:@"]}}
  %v = "tf.VariableV2"() {_class = [1, "loc:@"], shape = #tf_type.shape<>} : () -> tensor<!tf_type.int32ref>
  %0 = "tf.Identity"(%v) : (tensor<!tf_type.int32ref>) -> tensor<i32>
  return
}
