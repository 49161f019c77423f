// RUN: not tfc-translate -mlir-to-tflite-flatbuffer -split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: a .tflite file needs a function @main
func.func @other() { return }

// -----

// CHECK: error: 'func.func' op should have exactly one basic block
func.func private @main()

// -----

// CHECK: error: 'func.func' op has a f32, which a .tflite file has no tensor for
func.func @main(%x: f32) { return }

// -----

// CHECK: error: 'func.func' op has a tensor<3000000000xf32>, which is too large
func.func @main(%x: tensor<3000000000xf32>) { return }

// -----

// CHECK: error: 'func.func' op has a variant with several subtypes
func.func @main(%x: tensor<!tf_type.variant<tensor<f32>, tensor<f32>>>) { return }

// -----

// CHECK: error: 'func.call' op has no place in a .tflite file: run -inline
func.func @main() {
  func.call @main() : () -> ()
  return
}

// -----

// CHECK: error: 'arith.constant' op has a resource that is elided
func.func @main() {
  %0 = arith.constant dense_resource<__elided__> : tensor<2xf32>
  return
}

// -----

// CHECK: error: 'tfl.pseudo_const' op has a value of tensor<i8>, which is not how a file stores tensor<f32>
func.func @main() {
  %0 = "tfl.pseudo_const"() {value = dense<1> : tensor<i8>} : () -> tensor<f32>
  return
}

// -----

// CHECK: error: the model is too large to write
func.func @main() {
  %0 = arith.constant dense<1.0> : tensor<1000000x1000000xf32>
  return
}

// -----

// CHECK: error: 'tfl.external_const' op is no builtin of TensorFlow Lite
func.func @main() {
  %0 = "tfl.external_const"() {buffer_index = 1 : i32} : () -> tensor<f32>
  return
}

// -----

// CHECK: error: 'tfl.while' op needs regions that only hand their arguments to a func.call, in order, {{.*}} -tfl-while-loop-outline
func.func @main(%x: tensor<i1>) -> (tensor<i1>, tensor<i1>) {
  %0:2 = "tfl.while"(%x, %x) ({
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    %1 = func.call @first(%b, %a) : (tensor<i1>, tensor<i1>) -> tensor<i1>
    "tfl.yield"(%1) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    "tfl.yield"(%a, %b) : (tensor<i1>, tensor<i1>) -> ()
  }) : (tensor<i1>, tensor<i1>) -> (tensor<i1>, tensor<i1>)
  return %0#0, %0#1 : tensor<i1>, tensor<i1>
}
func.func private @first(%a: tensor<i1>, %b: tensor<i1>) -> tensor<i1> { return %a : tensor<i1> }

// -----

// CHECK: error: 'tfl.add' op has 3 : i64, which a file cannot store as 'pot_scale_int16'
func.func @main(%x: tensor<f32>) {
  %0 = tfl.add %x, %x {fused_activation_function = "NONE", pot_scale_int16 = 3} : tensor<f32>
  return
}

// -----

// CHECK: error: 'tfl.builtin' op has options that are no fields of AddOptions
func.func @main() {
  "tfl.builtin"() {code = 0 : i32, options = {axis = 1}, options_type = "AddOptions"} : () -> ()
  return
}

// -----

// CHECK: error: 'tf.Erf' op is neither a custom op nor a flex op
// CHECK: error: 'tf.Mine' op is neither a custom op nor a flex op
// CHECK: error: failed while converting: 'main':
// CHECK: -emit-select-tf-ops
// CHECK-NEXT: tf.Erf(tensor<f32>) -> (tensor<f32>) : {}
// CHECK: -emit-custom-ops
// CHECK-NEXT: tf.Mine() -> () : {n = 1 : i64}
func.func @main(%x: tensor<f32>) {
  %0 = "tf.Erf"(%x) : (tensor<f32>) -> tensor<f32>
  "tf.Mine"() {n = 1} : () -> ()
  return
}

// -----

// CHECK: error: the entry 'a' of tfl.metadata is no string
module attributes {tfl.metadata = {a = 1}} {
  func.func @main() { return }
}

// -----

// CHECK: error: tfl.attached_files is no ZIP archive
module attributes {tfl.attached_files = "text"} {
  func.func @main() { return }
}
