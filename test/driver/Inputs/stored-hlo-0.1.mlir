module {
  func.func @main(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<i32>, %arg3: tensor<1x4x4x2xf32>, %arg4: tensor<3x3x2x1xf32>) -> tensor<2xf32> {
    %cst = stablehlo.constant dense<1.500000e+00> : tensor<f32>
    %c = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
    %0 = stablehlo.broadcast_in_dim %arg1, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
    %1 = stablehlo.add %arg0, %0 {note = "kept"} : tensor<2x3xf32>
    %2 = stablehlo.compare LT, %1, %0, FLOAT : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
    %3 = stablehlo.select %2, %0, %1 : tensor<2x3xi1>, tensor<2x3xf32>
    %4 = stablehlo.convert %3 : (tensor<2x3xf32>) -> tensor<2x3xui8>
    %5 = stablehlo.slice %3 [0:2, 0:3:2] : (tensor<2x3xf32>) -> tensor<2x2xf32>
    %6 = stablehlo.dynamic_slice %arg1, %arg2, sizes = [2] : (tensor<3xf32>, tensor<i32>) -> tensor<2xf32>
    %7 = stablehlo.pad %6, %cst, low = [1], high = [-1], interior = [2] : (tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
    %8 = stablehlo.dot_general %3, %3, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
    %9 = stablehlo.convolution(%arg3, %arg4) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [2, 2], pad = [[0, 1], [0, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x2xf32>, tensor<3x3x2x1xf32>) -> tensor<1x2x2x1xf32>
    %10 = stablehlo.iota dim = 0 : tensor<4xi32>
    %11 = stablehlo.reduce(%3 init: %cst) applies stablehlo.maximum across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %12 = "stablehlo.gather"(%arg1, %10) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<3xf32>, tensor<4xi32>) -> tensor<4xf32>
    %13 = stablehlo.custom_call @mhlo.erf(%11) {mhlo.attributes = {}, mhlo.version = 1 : i64} : (tensor<2xf32>) -> tensor<2xf32>
    %14 = stablehlo.reduce_precision %13, format = e5m10 : tensor<2xf32>
    %15 = stablehlo.tuple %14, %arg2 : tuple<tensor<2xf32>, tensor<i32>>
    %16 = stablehlo.get_tuple_element %15[0] : (tuple<tensor<2xf32>, tensor<i32>>) -> tensor<2xf32>
    %17 = stablehlo.create_token : !stablehlo.token
    %18 = stablehlo.while(%iterArg = %16) : tensor<2xf32>
    cond {
      %19 = stablehlo.compare GT, %arg2, %arg2 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %19 : tensor<i1>
    } do {
      %19 = func.call @twice(%iterArg) : (tensor<2xf32>) -> tensor<2xf32>
      stablehlo.return %19 : tensor<2xf32>
    }
    return %18 : tensor<2xf32>
  }
  func.func private @twice(%arg0: tensor<2xf32>) -> tensor<2xf32> {
    %0 = stablehlo.exponential %arg0 : tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}

