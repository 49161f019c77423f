// RUN: tfc-opt %s -tf-embedding-program-key -split-input-file -verify-diagnostics | FileCheck %s

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @first_visible_key() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %keys:4 = tf_device.replicate {n = 2 : i32} {
    %key = "tf_device.launch"() ({
      %status, %program = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, !key)
      tf_device.return %program : !key
    }) {device = "cpu"} : () -> (!key)
    tf_device.return %blank, %key : !key, !key
  }
  %second = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
  %b = "tf.SplitB"(%blank) {mini_batch_in_csr} : (!key) -> !shape
  return
}
// CHECK-LABEL: func @first_visible_key
// CHECK: %[[KEYS:.*]]:4 = tf_device.replicate
// CHECK: "tf.SplitA"(%[[KEYS]]#2)
// CHECK-NEXT: "tf.SplitB"(%[[KEYS]]#2)

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @compile_takes_its_inputs_along(%x: tensor<?xf32>) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
  %size = "tf.Shape"(%x) : (tensor<?xf32>) -> !shape
  "tf.Use"(%size) : (!shape) -> ()
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"(%size) {metadata = "", mlir_module = ""} : (!shape) -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  return
}
// CHECK-LABEL: func @compile_takes_its_inputs_along
// CHECK: %[[SIZE:.*]] = "tf.Shape"
// CHECK-NEXT: %[[KEY:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf._TPUCompileMlir"(%[[SIZE]])
// CHECK: "tf.SplitA"(%[[KEY]])
// CHECK-NEXT: "tf.Use"(%[[SIZE]])

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @launch_is_split(%x: tensor<?xf32>) {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %outer = "tf.Outer"() : () -> !shape
  %r:3 = "tf_device.launch"() ({
    %size = "tf.Shape"(%x) : (tensor<?xf32>) -> !shape
    %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
    %b = "tf.SplitB"(%blank) {mini_batch_splits} : (!key) -> !shape
    %sum = "tf.AddV2"(%a, %size) : (!shape, !shape) -> !shape
    tf_device.return %sum, %outer, %size : !shape, !shape, !shape
  }) {device = "host"} : () -> (!shape, !shape, !shape)
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"(%r#2) {metadata = "", mlir_module = ""} : (!shape) -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  "tf.Use"(%r#0) : (!shape) -> ()
  "tf.Use"(%r#1) : (!shape) -> ()
  return
}
// CHECK-LABEL: func @launch_is_split
// CHECK: %[[OUTER:.*]] = "tf.Outer"
// CHECK-NEXT: %[[SIZE:.*]] = "tf_device.launch"() <{device = "host"}>
// CHECK: %[[KEY:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf._TPUCompileMlir"(%[[SIZE]])
// CHECK: %[[SUM:.*]] = "tf_device.launch"() <{device = "host"}>
// CHECK-NEXT: %[[A:.*]] = "tf.SplitA"(%[[KEY]])
// CHECK-NEXT: "tf.SplitB"(%[[KEY]])
// CHECK-NEXT: "tf.AddV2"(%[[A]], %[[SIZE]])
// CHECK: "tf.Use"(%[[SUM]])
// CHECK-NEXT: "tf.Use"(%[[OUTER]])

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @user_between_the_launches() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  %r = "tf_device.launch"() ({
    %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
    tf_device.return %a : !shape
  }) {device = "cpu"} : () -> (!shape)
  "tf.Use"(%r) : (!shape) -> ()
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  return
}
// CHECK-LABEL: func @user_between_the_launches
// CHECK: %[[KEY:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf._TPUCompileMlir"
// CHECK: %[[R:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.SplitA"(%[[KEY]])
// CHECK: "tf.Use"(%[[R]])

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @compile_needs_the_split() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  // expected-note @+2 {{the compilation has to follow this op}}
  // expected-error @+1 {{Couldn't find a program key to insert into this op.}}
  %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"(%a) {metadata = "", mlir_module = ""} : (!shape) -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  return
}

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @compile_needs_an_effect() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  // expected-error @+1 {{Couldn't find a program key to insert into this op.}}
  %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
  // expected-note @+1 {{the compilation has to follow this op}}
  %size = "tf.Effect"() : () -> !shape
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"(%size) {metadata = "", mlir_module = ""} : (!shape) -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  return
}

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @only_splits_cause_moves() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  // expected-error @+1 {{Couldn't find a program key to insert into this op.}}
  %a = "tf.SplitA"(%blank) {mini_batch_in_csr} : (!key) -> !shape
  %key = "tf_device.launch"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  return
}

// -----

!key = tensor<3x!tf_type.string>
!shape = tensor<1xi64>
func.func @unsupported_wrapper() {
  %blank = "tf.Const"() {value = dense<""> : !key} : () -> !key
  // expected-error @+1 {{Unsupported wrapper op.}}
  %key = "tf_device.cluster"() ({
    %status, %program = "tf._TPUCompileMlir"() {metadata = "", mlir_module = ""} : () -> (tensor<!tf_type.string>, !key)
    tf_device.return %program : !key
  }) {device = "cpu"} : () -> (!key)
  // expected-error @+1 {{Couldn't find a program key to insert into this op.}}
  %a = "tf.SplitA"(%blank) {mini_batch_splits} : (!key) -> !shape
  return
}

// -----

func.func @no_operand() {
  // expected-error @+1 {{cannot take a program key as its first operand}}
  "tf.Split0"() {mini_batch_splits} : () -> ()
  return
}
