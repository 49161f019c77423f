// The index turns out to be no scalar. That fails only if it runs, so the IR has to stay valid.
// RUN: tfc-opt %s -xla-legalize-tf | FileCheck %s

// CHECK: mhlo.convert
// CHECK: "tf.CaseRegion"
// CHECK: (tensor<*xi32>) -> ()
func.func @f(%x: tensor<2xf32>) {
  %0 = "tf.Cast"(%x) : (tensor<2xf32>) -> tensor<*xi32>
  "tf.CaseRegion"(%0) <{is_stateless = false}> ({
    "tf.Yield"() : () -> ()
  }) : (tensor<*xi32>) -> ()
  return
}
