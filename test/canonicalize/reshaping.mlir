// RUN: tfc-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: func @bitcasts(
func.func @bitcasts(%x: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xf32>) {
  // CHECK-NEXT: %0 = "tf.Bitcast"(%arg0) :
  // CHECK-NEXT: return %arg0, %0
  %same = "tf.Bitcast"(%x) : (tensor<8xi32>) -> tensor<8xi32>
  %bytes = "tf.Bitcast"(%x) : (tensor<8xi32>) -> tensor<8x4xi8>
  %floats = "tf.Bitcast"(%bytes) : (tensor<8x4xi8>) -> tensor<8xf32>
  return %same, %floats : tensor<8xi32>, tensor<8xf32>
}

// One Bitcast would give 8x4.
// CHECK-LABEL: func @bitcasts_through_three_widths_stay(
func.func @bitcasts_through_three_widths_stay(%x: tensor<8xi32>) -> tensor<8x2x2xi8> {
  // CHECK-NEXT: %0 = "tf.Bitcast"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Bitcast"(%0) :
  // CHECK-NEXT: return %1
  %halves = "tf.Bitcast"(%x) : (tensor<8xi32>) -> tensor<8x2xi16>
  %bytes = "tf.Bitcast"(%halves) : (tensor<8x2xi16>) -> tensor<8x2x2xi8>
  return %bytes : tensor<8x2x2xi8>
}

// CHECK-LABEL: func @reshape_of_reshape(
func.func @reshape_of_reshape(%x: tensor<?x4xf32>) -> tensor<?x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[-1, 2]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.Reshape"(%arg0, %[[C0]]) :
  // CHECK-NEXT: return %0
  %flat = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %pairs = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %a = "tf.Reshape"(%x, %flat) : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  %b = "tf.Reshape"(%a, %pairs) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %b : tensor<?x2xf32>
}

// CHECK-LABEL: func @reshape_to_own_shape(
func.func @reshape_to_own_shape(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  // CHECK-NEXT: %0 = "tf.Shape"(%arg0) :
  // CHECK-NEXT: %1 = "tf.Reshape"(%arg1, %0) :
  // CHECK-NEXT: return %arg0, %1
  %s = "tf.Shape"(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %a = "tf.Reshape"(%x, %s) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %b = "tf.Reshape"(%y, %s) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %a, %b : tensor<?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: func @pack_of_one(
func.func @pack_of_one(%x: tensor<2x3xf32>, %y: tensor<?xf32>) -> (tensor<2x1x3xf32>, tensor<1x?xf32>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[2, 1, 3]> : tensor<3xi32>}>
  // CHECK: %0 = "tf.Reshape"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Pack"(%arg1) :
  // CHECK-NEXT: return %0, %1
  %a = "tf.Pack"(%x) {axis = 1} : (tensor<2x3xf32>) -> tensor<2x1x3xf32>
  %b = "tf.Pack"(%y) : (tensor<?xf32>) -> tensor<1x?xf32>
  return %a, %b : tensor<2x1x3xf32>, tensor<1x?xf32>
}

// CHECK-LABEL: func @pack_beyond_32_bits(
func.func @pack_beyond_32_bits(%x: tensor<3000000000xi8>) -> tensor<1x3000000000xi8> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[1, 3000000000]> : tensor<2xi64>}>
  // CHECK: %0 = "tf.Reshape"(%arg0, %[[C0]]) :
  // CHECK-NEXT: return %0
  %a = "tf.Pack"(%x) : (tensor<3000000000xi8>) -> tensor<1x3000000000xi8>
  return %a : tensor<1x3000000000xi8>
}

// CHECK-LABEL: func @shapes_of_several(
func.func @shapes_of_several(%x: tensor<2x3xf32>, %y: tensor<?xf32>, %z: tensor<?x5xf32>) -> (tensor<1xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi64>, tensor<2xi64>) {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi64>}>
  // CHECK-DAG: %[[C1:.*]] = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}>
  // CHECK: %0:2 = "tf.ShapeN"(%arg1, %arg2) :
  // CHECK-NEXT: %1 = "tf.Shape"(%arg2) :
  // CHECK-NEXT: return %0#0, %[[C1]], %0#1, %[[C0]], %1
  %a, %b, %d = "tf.ShapeN"(%y, %x, %z) : (tensor<?xf32>, tensor<2x3xf32>, tensor<?x5xf32>) -> (tensor<1xi32>, tensor<2xi32>, tensor<2xi32>)
  %e, %f = "tf.ShapeN"(%x, %z) : (tensor<2x3xf32>, tensor<?x5xf32>) -> (tensor<2xi64>, tensor<2xi64>)
  return %a, %b, %d, %e, %f : tensor<1xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi64>, tensor<2xi64>
}

// CHECK-LABEL: func @tile_that_broadcasts(
func.func @tile_that_broadcasts(%x: tensor<4x1xf32>, %y: tensor<4x3xf32>) -> tensor<4x3xf32> {
  // CHECK-NEXT: %0 = "tf.Sub"(%arg1, %arg0) :
  // CHECK-NEXT: return %0
  %times = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %t = "tf.Tile"(%x, %times) : (tensor<4x1xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tf.Sub"(%y, %t) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// The result needs one of the two.
// CHECK-LABEL: func @tile_on_both_sides(
func.func @tile_on_both_sides(%x: tensor<4x1xf32>, %y: tensor<4x1xf32>) -> tensor<4x3xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[1, 3]> : tensor<2xi32>}>
  // CHECK: %0 = "tf.Tile"(%arg1, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg0, %0) :
  // CHECK-NEXT: return %1
  %times = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %s = "tf.Tile"(%x, %times) : (tensor<4x1xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %t = "tf.Tile"(%y, %times) : (tensor<4x1xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %r = "tf.Sub"(%s, %t) : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// CHECK-LABEL: func @tile_that_repeats_stays(
func.func @tile_that_repeats_stays(%x: tensor<2xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<2> : tensor<1xi32>}>
  // CHECK: %0 = "tf.Tile"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg1, %0) :
  // CHECK-NEXT: return %1
  %times = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %t = "tf.Tile"(%x, %times) : (tensor<2xf32>, tensor<1xi32>) -> tensor<4xf32>
  %r = "tf.Sub"(%y, %t) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The kernel does not broadcast six alternating dimensions.
// CHECK-LABEL: func @tile_beyond_the_kernel_stays(
func.func @tile_beyond_the_kernel_stays(%x: tensor<1x2x1x2x1x2xf32>, %y: tensor<2x2x2x2x2x2xf32>) -> tensor<2x2x2x2x2x2xf32> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<[2, 1, 2, 1, 2, 1]> : tensor<6xi32>}>
  // CHECK: %0 = "tf.Tile"(%arg0, %[[C0]]) :
  // CHECK-NEXT: %1 = "tf.Sub"(%arg1, %0) :
  // CHECK-NEXT: return %1
  %times = "tf.Const"() {value = dense<[2, 1, 2, 1, 2, 1]> : tensor<6xi32>} : () -> tensor<6xi32>
  %t = "tf.Tile"(%x, %times) : (tensor<1x2x1x2x1x2xf32>, tensor<6xi32>) -> tensor<2x2x2x2x2x2xf32>
  %r = "tf.Sub"(%y, %t) : (tensor<2x2x2x2x2x2xf32>, tensor<2x2x2x2x2x2xf32>) -> tensor<2x2x2x2x2x2xf32>
  return %r : tensor<2x2x2x2x2x2xf32>
}
