!f = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>
!control = !tf_executor.control

// RUN: tfc-opt %s --tf-executor-convert-control-to-data-outputs | FileCheck %s
// RUN: sed 's/body = @other/body = @body/; s/"tf.While"\(.*\)second/"tf.Unknown"\1second/' %s | tfc-opt --tf-executor-convert-control-to-data-outputs | FileCheck %s --check-prefix=SHARED

// CHECK-LABEL: @body(%arg0: {{.*}}, %arg1: tensor<f32>, %arg2: tensor<i32>)
// CHECK: %{{.*}}, %[[SOURCE:.*]] = tf_executor.island wraps "tf.Identity"(%arg2)
// CHECK: %[[WRITE:.*]] = tf_executor.island(%[[SOURCE]]) wraps "tf.AssignVariableOp"
// CHECK: %{{.*}}, %[[CHECKED:.*]] = tf_executor.island wraps "tf.CheckNumerics"
// CHECK: %[[SINK:.*]], %{{.*}} = tf_executor.island(%[[WRITE]]) wraps "tf.Identity"(%arg2)
// CHECK: tf_executor.fetch %arg0, %arg1, %[[SINK]], %[[CHECKED]] :
// SHARED-NOT: tensor<i32>
func.func @body(%v: !var, %x: !f) -> (!var, !f) {
  %r:2 = tf_executor.graph {
    %0 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !f) -> ()
    %1:2 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = ""} : (!f) -> !f
    tf_executor.fetch %v, %x, %0, %1#1 : !var, !f, !control, !control
  }
  return %r#0, %r#1 : !var, !f
}
func.func @other(%v: !var, %x: !f) -> (!var, !f) {
  %r:2 = tf_executor.graph { tf_executor.fetch %v, %x : !var, !f }
  return %r#0, %r#1 : !var, !f
}
// CHECK: @cond(%arg0: {{.*}}, %arg1: tensor<f32>) ->
func.func @cond(%v: !var, %x: !f) -> !f {
  %r = tf_executor.graph { tf_executor.fetch %x : !f }
  return %r : !f
}
// CHECK: "tf.While"(%arg0, %arg1, %{{.*}}) <{body = @body, cond = @cond_0,
// CHECK: "tf.While"(%arg0, %arg1) <{body = @other, cond = @cond,
func.func @main(%v: !var, %x: !f) {
  tf_executor.graph {
    %0:3 = tf_executor.island wraps "tf.While"(%v, %x) {body = @body, cond = @cond, is_stateless = false} : (!var, !f) -> (!var, !f)
    %1:3 = tf_executor.island wraps "tf.While"(%v, %x) {body = @other, cond = @cond, is_stateless = false, second} : (!var, !f) -> (!var, !f)
    tf_executor.fetch
  }
  return
}
