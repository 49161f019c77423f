// RUN: tfc-opt %s --emit=tflite | tfc-opt | FileCheck %s

// A file cannot have a sparse variable.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[STATE:.*]] = "tfl.pseudo_sparse_const"() <{{.*}}}> :
// CHECK-NEXT: "tfl.svdf"({{.*}}, %[[STATE]])
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %state = "tfl.pseudo_sparse_const"() {compressed_data = dense<1.0> : tensor<1xf32>, value = dense<0.0> : tensor<2xf32>,
    s_param = #tfl.sparsity_parameter<traversal_order = [0], block_map = [], dim_metadata = #tfl.dimension_metadata<format = SPARSE_CSR, dense_size = 0, segments = [0, 1], indices = [1]>>} : () -> tensor<2xf32>
  %0 = "tfl.svdf"(%x, %x, %x, %x, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
