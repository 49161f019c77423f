// RUN: tfc-opt %s --tf-merge-control-flow | FileCheck %s

!f = tensor<f32>
!flag = tensor<i1>

// CHECK-LABEL: @merged
// CHECK: tf.IfRegion
// CHECK-NEXT: %[[FIRST:.*]] = "tf.Neg"(%arg1)
// CHECK-NEXT: "tf.Exp"(%[[FIRST]])
// CHECK-NOT: tf.IfRegion
func.func @merged(%c: !flag, %x: !f) -> !f {
  %r = "tf_device.cluster"() ({
    %0 = "tf.IfRegion"(%c) ({ %y = "tf.Neg"(%x) : (!f) -> !f "tf.Yield"(%y) : (!f) -> () },
                           { "tf.Yield"(%x) : (!f) -> () }) {is_stateless = true} : (!flag) -> !f
    %1 = "tf.IfRegion"(%c) ({ %y = "tf.Exp"(%0) : (!f) -> !f "tf.Yield"(%y) : (!f) -> () },
                           { "tf.Yield"(%0) : (!f) -> () }) {is_stateless = true} : (!flag) -> !f
    tf_device.return %1 : !f
  }) : () -> !f
  return %r : !f
}

// CHECK-LABEL: @through_another_op
// CHECK-COUNT-2: tf.IfRegion
func.func @through_another_op(%c: !flag, %x: !f) -> !f {
  %r = "tf_device.cluster"() ({
    %0 = "tf.IfRegion"(%c) ({ "tf.Yield"(%x) : (!f) -> () }, { "tf.Yield"(%x) : (!f) -> () }) {is_stateless = true} : (!flag) -> !f
    %y = "tf.Neg"(%0) : (!f) -> !f
    %1 = "tf.IfRegion"(%c) ({ "tf.Yield"(%y) : (!f) -> () }, { "tf.Yield"(%x) : (!f) -> () }) {is_stateless = true} : (!flag) -> !f
    tf_device.return %1 : !f
  }) : () -> !f
  return %r : !f
}

// CHECK-LABEL: @one_is_for_the_host
// CHECK: tf.IfRegion
// CHECK: _xla_outside_compilation
// CHECK: tf.IfRegion
func.func @one_is_for_the_host(%c: !flag) {
  "tf_device.cluster"() ({
    "tf.IfRegion"(%c) ({ "tf.Yield"() : () -> () }, { "tf.Yield"() : () -> () }) {is_stateless = true, _xla_outside_compilation = "h"} : (!flag) -> ()
    "tf.IfRegion"(%c) ({ "tf.Yield"() : () -> () }, { "tf.Yield"() : () -> () }) {is_stateless = true} : (!flag) -> ()
    tf_device.return
  }) : () -> ()
  return
}
