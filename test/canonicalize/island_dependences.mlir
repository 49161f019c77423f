// An island goes on waiting for a value of its graph, even if no op has need of it.
// RUN: tfc-opt %s -canonicalize -cse -inline | FileCheck %s
// RUN: tfc-opt %s -tfc-lower-einsum | FileCheck %s --check-prefix=JOB

// CHECK-LABEL: func @pivot
// CHECK: "tf.Identity"(%trueOutput)
// CHECK: "tf.Shape"(%falseOutput)
func.func @pivot(%x: tensor<3xf32>, %p: tensor<i1>) -> tensor<1xi32> {
  %r = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : tensor<3xf32>
    %a, %c1 = tf_executor.island {
      %unused = "tf.Identity"(%yes) : (tensor<3xf32>) -> tensor<3xf32>
      %0 = "tf.Const"() {value = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
      tf_executor.yield %0 : tensor<1xi32>
    }
    %b, %c2 = tf_executor.island wraps "tf.Shape"(%no) : (tensor<3xf32>) -> tensor<1xi32>
    %y, %which, %c3 = tf_executor.Merge %a, %b : tensor<1xi32>
    tf_executor.fetch %y : tensor<1xi32>
  }
  return %r : tensor<1xi32>
}

// Only the second value follows nothing that matters.
// CHECK-LABEL: func @check_or_plain_value
// CHECK: %[[CHECKED:[^,]*]], {{.*}} "tf.CheckNumerics"
// CHECK: "tf.Rank"(%[[CHECKED]])
// CHECK: "tf.PartitionedCall"(%[[CHECKED]])
// CHECK-NEXT: "tf.Const"() <{value = dense<1>
func.func @check_or_plain_value(%x: tensor<3xf32>) -> (tensor<i32>, tensor<i32>, tensor<i32>) {
  %r:3 = tf_executor.graph {
    %checked, %c0 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = ""} : (tensor<3xf32>) -> tensor<3xf32>
    %plain, %c1 = tf_executor.island wraps "tf.Exp"(%x) : (tensor<3xf32>) -> tensor<3xf32>
    %a, %c2 = tf_executor.island wraps "tf.Rank"(%checked) : (tensor<3xf32>) -> tensor<i32>
    %b, %c3 = tf_executor.island wraps "tf.PartitionedCall"(%checked) {f = @ignores} : (tensor<3xf32>) -> tensor<i32>
    %c, %c4 = tf_executor.island wraps "tf.Rank"(%plain) : (tensor<3xf32>) -> tensor<i32>
    tf_executor.fetch %a, %b, %c : tensor<i32>, tensor<i32>, tensor<i32>
  }
  return %r#0, %r#1, %r#2 : tensor<i32>, tensor<i32>, tensor<i32>
}

// The job has nothing to do here, so the types stay open and the unused op stays.
// JOB-LABEL: func private @ignores
// JOB-NEXT: "tf.Abs"(%arg0) : (tensor<3xf32>) -> tensor<*xf32>
func.func private @ignores(%x: tensor<3xf32>) -> tensor<i32> {
  %unused = "tf.Abs"(%x) : (tensor<3xf32>) -> tensor<*xf32>
  %0 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  return %0 : tensor<i32>
}

// JOB-LABEL: func @edges_around_an_einsum
// JOB: %[[FIRST:control[_0-9]*]] = tf_executor.island wraps "tf.Sin"
// JOB-NEXT: %[[PRODUCT:control[_0-9]*]] = tf_executor.island(%[[FIRST]]) wraps "tf.Mul"
// JOB-NEXT: tf_executor.island(%[[PRODUCT]]) wraps "tf.Cos"
func.func @edges_around_an_einsum(%x: tensor<3xf32>) -> tensor<3xf32> {
  %r = tf_executor.graph {
    %a, %c0 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<3xf32>) -> tensor<3xf32>
    %b, %c1 = tf_executor.island(%c0) wraps "tf.Einsum"(%x, %x) {equation = "i,i->i"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    %c, %c2 = tf_executor.island(%c1) wraps "tf.Cos"(%x) : (tensor<3xf32>) -> tensor<3xf32>
    tf_executor.fetch %c : tensor<3xf32>
  }
  return %r : tensor<3xf32>
}
