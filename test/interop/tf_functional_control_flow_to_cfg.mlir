// RUN: tfc-opt %s -tf-functional-control-flow-to-cfg | FileCheck %s

!T = tensor<2xf32>
func.func private @exact(!T) -> !T
func.func private @general(tensor<*xf32>) -> tensor<*xf32>
func.func private @test(!T) -> tensor<i32>

// CHECK-LABEL: func @branch
func.func @branch(%p: tensor<i1>, %x: !T) -> !T {
  // CHECK-NEXT: %0 = "tf.ToBool"(%arg0)
  // CHECK-NEXT: %extracted = tensor.extract %0[]
  // CHECK-NEXT: cf.cond_br %extracted, ^bb1, ^bb2
  // CHECK-NEXT: ^bb1:
  // CHECK-NEXT: %1 = call @exact(%arg1)
  // CHECK-NEXT: cf.br ^bb3(%1 :
  // CHECK-NEXT: ^bb2:
  // CHECK-NEXT: %2 = "tf.Cast"(%arg1)
  // CHECK-NEXT: %3 = call @general(%2)
  // CHECK-NEXT: %4 = "tf.Cast"(%3)
  // CHECK-NEXT: cf.br ^bb3(%4 :
  // CHECK-NEXT: ^bb3(%5: tensor<2xf32>):
  // CHECK-NEXT: return %5
  %0 = "tf.If"(%p, %x) {then_branch = @exact, else_branch = @general, is_stateless = true} : (tensor<i1>, !T) -> !T
  return %0 : !T
}

// CHECK-LABEL: func @loop
func.func @loop(%x: !T) -> !T {
  // CHECK-NEXT: cf.br ^bb1(%arg0 :
  // CHECK-NEXT: ^bb1(%0: tensor<2xf32>):
  // CHECK-NEXT: %1 = call @test(%0)
  // CHECK: cf.cond_br %extracted, ^bb2(%0 : tensor<2xf32>), ^bb3(%0 :
  // CHECK-NEXT: ^bb2(%3: tensor<2xf32>):
  // CHECK-NEXT: %4 = call @exact(%3)
  // CHECK-NEXT: cf.br ^bb1(%4 :
  // CHECK-NEXT: ^bb3(%5: tensor<2xf32>):
  // CHECK-NEXT: return %5
  %0 = "tf.While"(%x) {cond = @test, body = @exact, is_stateless = true} : (!T) -> !T
  return %0 : !T
}

// CHECK-LABEL: func @inside_a_region
func.func @inside_a_region(%x: !T) -> !T {
  %0 = "tf_device.cluster"() ({
    // CHECK: "tf.While"
    %1 = "tf.While"(%x) {cond = @test, body = @exact, is_stateless = true} : (!T) -> !T
    tf_device.return %1 : !T
  }) : () -> !T
  return %0 : !T
}
