// RUN: tfc-opt %s -tf-test-resource-alias-analysis -split-input-file -verify-diagnostics -o /dev/null

!r = tensor<!tf_type.resource<tensor<f32>>>
func.func @names() {
  // expected-remark @+1 {{Result #0, ID 0 : 0, 1}}
  %a = "tf.VarHandleOp"() {shared_name = "a", device = "/device:CPU:0"} : () -> !r
  // expected-remark @+1 {{Result #0, ID 1 : 0, 1}}
  %again = "tf.VarHandleOp"() {shared_name = "a", device = "/device:CPU:0"} : () -> !r
  // expected-remark @+1 {{Result #0, ID 2 : 2}}
  %elsewhere = "tf.VarHandleOp"() {shared_name = "a", device = "/device:CPU:1"} : () -> !r
  // expected-remark @+1 {{Result #0, ID 3 : 3}}
  %anonymous = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !r
  // expected-remark @+1 {{Result #0, ID 4 : 4}}
  %another = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !r
  return
}

// -----

// Position 0 takes over position 1, but holds its own operand if the loop does not run.
!r = tensor<!tf_type.resource>
// expected-remark @+2 {{Arg #0, ID 2 : 0, 2}}
// expected-remark @+1 {{Arg #1, ID 3 : 0, 1, 3}}
func.func @loop(%a: !r, %b: !r) {
  // expected-remark @+2 {{Result #0, ID 0 : 0, 1, 2, 3}}
  // expected-remark @+1 {{Result #1, ID 1 : 0, 1, 3}}
  %0:2 = "tf.While"(%a, %b) {body = @shift, cond = @more, is_stateless = false} : (!r, !r) -> (!r, !r)
  return
}
// expected-remark @+2 {{Arg #0, ID 0 : 0}}
// expected-remark @+1 {{Arg #1, ID 1 : 1}}
func.func private @shift(%a: !r, %b: !r) -> (!r, !r) {
  return %b, %b : !r, !r
}
func.func private @more(!r, !r) -> tensor<i1>

// -----

!r = tensor<!tf_type.resource>
// expected-remark @+1 {{Arg #0, ID 2 : 0, 1, 2}}
func.func @unknown_comes_second(%a: !r) {
  // expected-remark @+1 {{Result #0, ID 0 : Unknown}}
  %u = "tf.Mystery"() : () -> !r
  // expected-remark @+1 {{Result #0, ID 1 : Unknown}}
  %0 = "tf.TPUReplicatedInput"(%a, %u) : (!r, !r) -> !r
  return
}

// -----

!r = tensor<!tf_type.resource>
// expected-remark @+1 {{Arg #0, ID 1 : 0, 1}}
func.func @several_blocks(%a: !r) -> !r {
  // expected-remark @+1 {{Result #0, ID 0 : Unknown}}
  %0 = call @several_blocks(%a) : (!r) -> !r
  cf.br ^exit
^exit:
  return %0 : !r
}

// -----

// A handle without a device may be placed with either.
func.func @devices_that_may_be_one() {
  // expected-remark @+1 {{Result #0, ID 0 : 0, 1}}
  %open = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  // expected-remark @+1 {{Result #0, ID 1 : 0, 1}}
  %placed = "tf.VarHandleOp"() {shared_name = "a", device = "/device:CPU:0"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}
