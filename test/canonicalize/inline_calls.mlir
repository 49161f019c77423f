// RUN: tfc-opt %s -inline -split-input-file | FileCheck %s
// RUN: tfc-opt %s -inline='max-iterations=2 default-pipeline=cse' -split-input-file | FileCheck %s

// RUN: %python %S/Inputs/fan_out.py | not tfc-opt -inline 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: <stdin>:{{[0-9]+}}:{{[0-9]+}}: error: inlining would copy more than the limit of 2000000 ops

// A call that starts compiled code stays. Within such code it has nothing more to say.
// CHECK-LABEL: func @host
// CHECK-NEXT: "tf.PartitionedCall"(%arg0) {{.*}}@outer
// CHECK-NEXT: "tf.PartitionedCall"(%0) {{.*}}@marked_by_its_call
// CHECK-LABEL: func private @outer
// CHECK-NEXT: "tf.Sin"
// CHECK-NOT: @inner
func.func @host(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @outer} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%0) {f = @marked_by_its_call, _XlaMustCompile = true} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @outer(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
  %0 = "tf.PartitionedCall"(%x) {f = @inner, _XlaMustCompile = true} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @inner(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @marked_by_its_call(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Cos"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @device_reaches_through_a_plain_call
// CHECK-NEXT: "tf.Sin"(%arg0) {device = "/job:far"}
// CHECK-NEXT: "tf.Cos"(%0) :
// CHECK-NOT: func.func
func.func @device_reaches_through_a_plain_call(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @middle, device = "/job:far"} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Cos"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @middle(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @leaf(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @leaf(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
