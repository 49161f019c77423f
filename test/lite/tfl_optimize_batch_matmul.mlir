// RUN: tfc-opt %s -tfl-optimize-batch-matmul | FileCheck %s

// CHECK-LABEL: func @transposed_input(
// CHECK-NEXT: %[[WA:.*]] = "tfl.batch_matmul"(%arg1, %arg0) <{adj_x = false, adj_y = false}> {{.*}} -> tensor<4x2xf32>
// CHECK-NEXT: "tfl.batch_matmul"(%[[WA]], %arg2) <{adj_x = false, adj_y = false}>
func.func @transposed_input(%a: tensor<3x2xf32>, %w: tensor<4x3xf32>, %z: tensor<2x5xf32>, %none: none) -> tensor<4x5xf32> {
  %perm = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%a, %perm) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %fc = "tfl.fully_connected"(%t, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  %r = "tfl.batch_matmul"(%fc, %z) {adj_x = true} : (tensor<2x4xf32>, tensor<2x5xf32>) -> tensor<4x5xf32>
  return %r : tensor<4x5xf32>
}

// CHECK-LABEL: func @transposed_input_keeps_relu(
// CHECK: %[[FC:.*]] = "tfl.fully_connected"{{.*}}"RELU"
// CHECK-NEXT: "tfl.batch_matmul"(%[[FC]], %arg2) <{adj_x = true}>
func.func @transposed_input_keeps_relu(%a: tensor<3x2xf32>, %w: tensor<4x3xf32>, %z: tensor<2x5xf32>, %none: none) -> tensor<4x5xf32> {
  %perm = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%a, %perm) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %fc = "tfl.fully_connected"(%t, %w, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  %r = "tfl.batch_matmul"(%fc, %z) {adj_x = true} : (tensor<2x4xf32>, tensor<2x5xf32>) -> tensor<4x5xf32>
  return %r : tensor<4x5xf32>
}

// CHECK-LABEL: func @transposed_filter(
// CHECK-NEXT: "tfl.batch_matmul"(%arg0, %arg1) <{adj_x = false, adj_y = false}>
func.func @transposed_filter(%x: tensor<2x3xf32>, %y: tensor<3x4xf32>, %none: none) -> tensor<2x4xf32> {
  %perm = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%y, %perm) : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tfl.fully_connected"(%x, %t, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// CHECK-LABEL: func @transposed_filter_keeps_relu(
// CHECK: "tfl.fully_connected"{{.*}}"RELU"
func.func @transposed_filter_keeps_relu(%x: tensor<2x3xf32>, %y: tensor<3x4xf32>, %none: none) -> tensor<2x4xf32> {
  %perm = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%y, %perm) : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tfl.fully_connected"(%x, %t, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// CHECK-LABEL: func @shuffled_filter(
// CHECK: "tfl.fully_connected"{{.*}}"SHUFFLED4x16INT8"
func.func @shuffled_filter(%x: tensor<2x3xf32>, %y: tensor<3x4xf32>, %none: none) -> tensor<2x4xf32> {
  %perm = arith.constant dense<[1, 0]> : tensor<2xi32>
  %t = "tfl.transpose"(%y, %perm) : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tfl.fully_connected"(%x, %t, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "SHUFFLED4x16INT8"} : (tensor<2x3xf32>, tensor<4x3xf32>, none) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// CHECK-LABEL: func @constant_weights(
// CHECK-DAG: %[[W:.*]] = arith.constant dense<{{.*}}[1.000000e+00, 4.000000e+00], [2.000000e+00, 5.000000e+00], [3.000000e+00, 6.000000e+00]]> : tensor<3x2xf32>
// CHECK-DAG: %[[NONE:.*]] = "tfl.no_value"
// CHECK: %[[X:.*]] = "tfl.transpose"(%arg0, {{.*}} -> tensor<?x2xf32>
// CHECK-NEXT: "tfl.fully_connected"(%[[X]], %[[W]], %[[NONE]]) <{fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"}>
func.func @constant_weights(%x: tensor<2x?xf32>) -> tensor<?x3xf32> {
  %w = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %r = "tfl.batch_matmul"(%x, %w) {adj_x = true} : (tensor<2x?xf32>, tensor<2x3xf32>) -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// CHECK-LABEL: func @quantized_by_axis(
// CHECK: %[[W:.*]] = "tfl.transpose"(%arg1, {{.*}} -> tensor<2x3x!quant.uniform<i8:f32:0, {1.000000e+00,2.000000e+00:3}>>
// CHECK-NEXT: "tfl.fully_connected"(%arg0, %[[W]],
func.func @quantized_by_axis(%x: tensor<4x3xf32>, %w: tensor<3x2x!quant.uniform<i8:f32:1, {1.000000e+00,2.000000e+00:3}>>) -> tensor<4x2xf32> {
  %r = "tfl.batch_matmul"(%x, %w) : (tensor<4x3xf32>, tensor<3x2x!quant.uniform<i8:f32:1, {1.000000e+00,2.000000e+00:3}>>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: func @unranked_input(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @unranked_input(%x: tensor<*xf32>) -> tensor<*xf32> {
  %ones = arith.constant dense<1.0> : tensor<2x3xf32>
  %r = "tfl.batch_matmul"(%x, %ones) {adj_x = true} : (tensor<*xf32>, tensor<2x3xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: func @sum_with_adjoint_ones(
// CHECK-NEXT: %[[AXIS:.*]] = "tfl.pseudo_const"() <{value = dense<1> : tensor<1xi32>}>
// CHECK-NEXT: %[[SUM:.*]] = "tfl.sum"(%arg0, %[[AXIS]]) <{keep_dims = true}>
// CHECK-NEXT: return %[[SUM]]
func.func @sum_with_adjoint_ones(%y: tensor<5x3x4xf32>) -> tensor<5x1x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<3x1xf32>
  %r = "tfl.batch_matmul"(%ones, %y) {adj_x = true} : (tensor<3x1xf32>, tensor<5x3x4xf32>) -> tensor<5x1x4xf32>
  return %r : tensor<5x1x4xf32>
}

// CHECK-LABEL: func @sum_of_adjoint(
// CHECK-DAG: %[[AXIS:.*]] = "tfl.pseudo_const"() <{value = dense<2> : tensor<1xi32>}>
// CHECK-DAG: %[[SWAP:.*]] = arith.constant dense<[0, 2, 1]>
// CHECK: %[[SUM:.*]] = "tfl.sum"(%arg0, %[[AXIS]]) {{.*}} -> tensor<5x4x1xf32>
// CHECK-NEXT: "tfl.transpose"(%[[SUM]], %[[SWAP]]) {{.*}} -> tensor<5x1x4xf32>
func.func @sum_of_adjoint(%y: tensor<5x4x3xf32>) -> tensor<5x1x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<1x3xf32>
  %r = "tfl.batch_matmul"(%ones, %y) {adj_y = true} : (tensor<1x3xf32>, tensor<5x4x3xf32>) -> tensor<5x1x4xf32>
  return %r : tensor<5x1x4xf32>
}

// CHECK-LABEL: func @ones_that_broadcast(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @ones_that_broadcast(%y: tensor<1x3x4xf32>) -> tensor<5x1x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<5x1x3xf32>
  %r = "tfl.batch_matmul"(%ones, %y) : (tensor<5x1x3xf32>, tensor<1x3x4xf32>) -> tensor<5x1x4xf32>
  return %r : tensor<5x1x4xf32>
}

// CHECK-LABEL: func @ones_times_unranked(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @ones_times_unranked(%y: tensor<*xf32>) -> tensor<*xf32> {
  %ones = arith.constant dense<1.0> : tensor<1x3xf32>
  %r = "tfl.batch_matmul"(%ones, %y) : (tensor<1x3xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: func @reshaped_transpose(
// CHECK: %[[Y:.*]] = "tfl.reshape"(%arg1, {{.*}} -> tensor<6x4xf32>
// CHECK-NEXT: %[[X:.*]] = "tfl.transpose"(%arg0, {{.*}} -> tensor<7x4xf32>
// CHECK-NEXT: "tfl.fully_connected"(%[[X]], %[[Y]],
func.func @reshaped_transpose(%x: tensor<4x7xf32>, %s: tensor<2x3x4xf32>) -> tensor<7x6xf32> {
  %perm = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %t = "tfl.transpose"(%s, %perm) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
  %shape = arith.constant dense<[4, 6]> : tensor<2xi32>
  %y = "tfl.reshape"(%t, %shape) : (tensor<4x2x3xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  %r = "tfl.batch_matmul"(%x, %y) {adj_x = true} : (tensor<4x7xf32>, tensor<4x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

// CHECK-LABEL: func @reshaped_transpose_in_batches(
// CHECK-NEXT: %[[SHAPE:.*]] = arith.constant dense<[5, 2, 12]>
// CHECK-NEXT: %[[Y:.*]] = "tfl.reshape"(%arg1, %[[SHAPE]])
// CHECK-NEXT: "tfl.batch_matmul"(%arg0, %[[Y]]) <{adj_x = false, adj_y = true}>
func.func @reshaped_transpose_in_batches(%x: tensor<5x7x12xf32>, %s: tensor<5x2x3x4xf32>) -> tensor<5x7x2xf32> {
  %perm = arith.constant dense<[0, 2, 3, 1]> : tensor<4xi32>
  %t = "tfl.transpose"(%s, %perm) : (tensor<5x2x3x4xf32>, tensor<4xi32>) -> tensor<5x3x4x2xf32>
  %shape = arith.constant dense<[5, 12, 2]> : tensor<3xi32>
  %y = "tfl.reshape"(%t, %shape) : (tensor<5x3x4x2xf32>, tensor<3xi32>) -> tensor<5x12x2xf32>
  %r = "tfl.batch_matmul"(%x, %y) : (tensor<5x7x12xf32>, tensor<5x12x2xf32>) -> tensor<5x7x2xf32>
  return %r : tensor<5x7x2xf32>
}

// CHECK-LABEL: func @reversed_dimensions(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @reversed_dimensions(%x: tensor<7x4xf32>, %s: tensor<2x3x4xf32>) -> tensor<7x6xf32> {
  %perm = arith.constant dense<[2, 1, 0]> : tensor<3xi32>
  %t = "tfl.transpose"(%s, %perm) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x3x2xf32>
  %shape = arith.constant dense<[4, 6]> : tensor<2xi32>
  %y = "tfl.reshape"(%t, %shape) : (tensor<4x3x2xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  %r = "tfl.batch_matmul"(%x, %y) : (tensor<7x4xf32>, tensor<4x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

// CHECK-LABEL: func @unknown_permutation(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @unknown_permutation(%x: tensor<7x4xf32>, %s: tensor<2x3x4xf32>, %perm: tensor<3xi32>) -> tensor<7x6xf32> {
  %t = "tfl.transpose"(%s, %perm) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
  %shape = arith.constant dense<[4, 6]> : tensor<2xi32>
  %y = "tfl.reshape"(%t, %shape) : (tensor<4x2x3xf32>, tensor<2xi32>) -> tensor<4x6xf32>
  %r = "tfl.batch_matmul"(%x, %y) : (tensor<7x4xf32>, tensor<4x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}

// CHECK-LABEL: func @dynamic_reshape(
// CHECK: %[[R:.*]] = "tfl.batch_matmul"
// CHECK-NEXT: return %[[R]]
func.func @dynamic_reshape(%x: tensor<7x4xf32>, %s: tensor<?x3x4xf32>) -> tensor<7x?xf32> {
  %perm = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %t = "tfl.transpose"(%s, %perm) : (tensor<?x3x4xf32>, tensor<3xi32>) -> tensor<4x?x3xf32>
  %shape = arith.constant dense<[4, -1]> : tensor<2xi32>
  %y = "tfl.reshape"(%t, %shape) : (tensor<4x?x3xf32>, tensor<2xi32>) -> tensor<4x?xf32>
  %r = "tfl.batch_matmul"(%x, %y) : (tensor<7x4xf32>, tensor<4x?xf32>) -> tensor<7x?xf32>
  return %r : tensor<7x?xf32>
}
