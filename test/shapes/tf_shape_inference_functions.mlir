// Which functions are refined, and from what.
// RUN: tfc-opt %s -tf-shape-inference -split-input-file -verify-diagnostics | FileCheck %s

func.func @caller(%x: tensor<7xf32>) {
  "tf.PartitionedCall"(%x) {f = @public} : (tensor<7xf32>) -> ()
  "tf.PartitionedCall"(%x) {f = @entry} : (tensor<7xf32>) -> ()
  return
}
// CHECK: func @public(%arg0: tensor<7xf32>)
func.func @public(%x: tensor<*xf32>) { return }
// CHECK: func @entry(%arg0: tensor<*xf32>)
func.func @entry(%x: tensor<*xf32>) attributes {tf.entry_function = {}} { return }

// -----

func.func @disagree(%i: tensor<i32>, %a: tensor<2x7xf32>, %b: tensor<3x7xf32>) {
  "tf.Case"(%i, %a) {branches = [@shared], is_stateless = false}
      : (tensor<i32>, tensor<2x7xf32>) -> ()
  "tf.PartitionedCall"(%b) {f = @shared} : (tensor<3x7xf32>) -> ()
  return
}
// CHECK: @shared(%arg0: tensor<?x7xf32>)
// expected-warning @+1 {{expected control flow function @shared to have exactly 1 use, found 2.}}
func.func private @shared(%x: tensor<*xf32>) { return }

// -----

func.func @invariant(%x: tensor<2x7xf32>) {
  %0 = "tf.While"(%x) {cond = @cond, body = @body, is_stateless = false, shape_invariant}
      : (tensor<2x7xf32>) -> tensor<?x7xf32>
  return
}
func.func private @cond(%x: tensor<*xf32>) -> tensor<i1> {
  %0 = "tf.Mystery"() : () -> tensor<i1>
  return %0 : tensor<i1>
}
// CHECK: @body(%arg0: tensor<?x7xf32>) -> tensor<?x7xf32>
func.func private @body(%x: tensor<*xf32>) -> tensor<*xf32> { return %x : tensor<*xf32> }

// -----

!set = tensor<!tf_type.variant>
func.func @datasets(%given: !set, %n: tensor<i64>, %w: tensor<5xf32>) {
  %0 = "tf.TakeDataset"(%given, %n) {output_shapes = [#tf_type.shape<?x7>], output_types = [f32]}
      : (!set, tensor<i64>) -> !set
  %1 = "tf.Identity"(%0) : (!set) -> !set
  %2 = "tf.MapDataset"(%1, %w) {f = @map, output_shapes = [#tf_type.shape<>], output_types = [f32]}
      : (!set, tensor<5xf32>) -> !set
  %3 = "tf.ReduceDataset"(%given, %w, %w) {f = @reduce, Targuments = [f32], Tstate = [f32],
      output_shapes = [#tf_type.shape<?>], output_types = [f32]}
      : (!set, tensor<5xf32>, tensor<5xf32>) -> tensor<*xf32>
  %4 = "tf.MapDataset"(%0) {f = @twice, output_shapes = [#tf_type.shape<>], output_types = [f32]}
      : (!set) -> !set
  %5 = "tf.MapDataset"(%0) {f = @twice, output_shapes = [#tf_type.shape<>], output_types = [f32]}
      : (!set) -> !set
  return
}
// CHECK: @map(%arg0: tensor<?x7xf32>, %arg1: tensor<5xf32>)
func.func private @map(%element: tensor<*xf32>, %w: tensor<*xf32>) { return }
// CHECK: @reduce(%arg0: tensor<?xf32>, %arg1: tensor<*xf32>, %arg2: tensor<5xf32>)
func.func private @reduce(%state: tensor<*xf32>, %element: tensor<*xf32>, %w: tensor<*xf32>) {
  return
}
// CHECK: @twice(%arg0: tensor<*xf32>)
func.func private @twice(%element: tensor<*xf32>) { return }

// -----

// CHECK: func @window({{.*}}) -> tensor<4xf32>
func.func @window(%x: tensor<9xf32>, %start: tensor<f32>) -> tensor<*xf32> {
  %one = arith.constant dense<1> : tensor<1xi32>
  %two = arith.constant dense<2> : tensor<1xi32>
  %pads = arith.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %0 = "tf.XlaReduceWindow"(%x, %start, %two, %two, %one, %two, %pads) {computation = @pick}
      : (tensor<9xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>,
         tensor<1x2xi32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
// CHECK: @pick(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32>
func.func private @pick(%a: tensor<*xf32>, %b: tensor<*xf32>) -> tensor<*xf32> {
  return %b : tensor<*xf32>
}

// -----

// CHECK: func @host({{.*}}) -> tensor<1x6xf32>
func.func @host(%x: tensor<6xf32>) -> tensor<*xf32> {
  %sizes = "tf.Const"() {value = dense<[2, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  "tf.XlaHostCompute"(%x, %sizes) {ancestors = [], key = "", shapes = [],
      shape_inference_graph = @on_host} : (tensor<6xf32>, tensor<2xi32>) -> ()
  %0 = "tf._XlaHostComputeMlir"(%x) {send_key = "s", recv_key = "r", host_mlir_module =
      "func.func @host_func(%a: tensor<*xf32>) -> tensor<*xf32> { %0 = \"tf.Pack\"(%a) : (tensor<*xf32>) -> tensor<*xf32> return %0 : tensor<*xf32> }"}
      : (tensor<6xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
// CHECK: @on_host(%arg0: tensor<6xf32>, %arg1: tensor<2xi32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[SIZES:.*]] = "tf.Const"
// CHECK: "tf.Reshape"(%{{.*}}#0, %[[SIZES]])
func.func private @on_host(%x: tensor<*xf32>, %sizes: tensor<*xi32>) -> tensor<*xf32> {
  %key = "tf.Mystery"() : () -> tensor<3x!tf_type.string>
  %0:2 = "tf._XlaRecvAtHost"(%key) {device_ordinal = 0, key = "k"}
      : (tensor<3x!tf_type.string>) -> (tensor<6xf32>, tensor<2xi32>)
  %1 = "tf.Reshape"(%0#0, %0#1) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

func.func @constant_that_its_user_rejects() {
  %sizes = "tf.Const"() {value = dense<-2> : tensor<1xi32>} : () -> tensor<1xi32>
  "tf.XlaHostCompute"(%sizes) {ancestors = [], key = "", shapes = [],
      shape_inference_graph = @rejects} : (tensor<1xi32>) -> ()
  return
}
// CHECK: func private @rejects
// CHECK-NOT: tf.Const
// CHECK: "tf.Reshape"(%0#1, %1)
func.func private @rejects(%sizes: tensor<1xi32>) {
  %0:2 = "tf.Mystery"() : () -> (tensor<3x!tf_type.string>, tensor<6xf32>)
  %1 = "tf._XlaRecvAtHost"(%0#0) {device_ordinal = 0, key = "k"}
      : (tensor<3x!tf_type.string>) -> tensor<1xi32>
  %2 = "tf.Reshape"(%0#1, %1) : (tensor<6xf32>, tensor<1xi32>) -> tensor<*xf32>
  return
}
