// RUN: tfc-opt %s -tf-tensor-array-ops-decomposition -split-input-file -verify-diagnostics

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{dynamic tensor array size is unsupported}}
  %0, %1 = "tf.TensorArrayV3"(%n) {dtype = f32, dynamic_size = true} : (!i) -> (!a, !f)
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{unknown element shape}}
  %0, %1 = "tf.TensorArrayV3"(%n) {dtype = f32} : (!i) -> (!a, !f)
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{cannot keep elements of type 'tensor<!tf_type.string>' in a buffer}}
  %0, %1 = "tf.TensorArrayV3"(%n) {dtype = !tf_type.string, element_shape = #tf_type.shape<>} : (!i) -> (!a, !f)
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  // expected-error @+1 {{needs a buffer that is too large}}
  %0, %1 = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<3000000000>} : (!i) -> (!a, !f)
  return
}

// -----

!a = tensor<2x!tf_type.resource>
func.func @main(%other: !a) {
  // expected-error @+1 {{unknown tensor array}}
  "tf.TensorArrayCloseV3"(%other) : (!a) -> ()
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main() {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %0, %1 = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<>} : (!i) -> (!a, !f)
  // expected-error @+1 {{cannot concat on scalar-element tensor array}}
  %2, %3 = "tf.TensorArrayConcatV3"(%0, %1) : (!a, !f) -> (tensor<*xf32>, tensor<*xi64>)
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%flat: tensor<6xf32>, %some: tensor<3xi64>) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  // expected-error @+1 {{non-constant split lengths}}
  %0 = "tf.TensorArraySplitV3"(%a, %flat, %some, %flow) : (!a, tensor<6xf32>, tensor<3xi64>, !f) -> !f
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%flat: tensor<6xf32>) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %lengths = "tf.Const"() {value = dense<> : tensor<0xi64>} : () -> tensor<0xi64>
  // expected-error @+1 {{non-positive split count}}
  %0 = "tf.TensorArraySplitV3"(%a, %flat, %lengths, %flow) : (!a, tensor<6xf32>, tensor<0xi64>, !f) -> !f
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%any: tensor<*xf32>) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %lengths = "tf.Const"() {value = dense<2> : tensor<3xi64>} : () -> tensor<3xi64>
  // expected-error @+1 {{unknown or invalid split tensor shape}}
  %0 = "tf.TensorArraySplitV3"(%a, %any, %lengths, %flow) : (!a, tensor<*xf32>, tensor<3xi64>, !f) -> !f
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%flat: tensor<6xf32>) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %lengths = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi64>} : () -> tensor<3xi64>
  // expected-error @+1 {{different split lengths are not supported}}
  %0 = "tf.TensorArraySplitV3"(%a, %flat, %lengths, %flow) : (!a, tensor<6xf32>, tensor<3xi64>, !f) -> !f
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%flat: tensor<6xf32>) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  %lengths = "tf.Const"() {value = dense<3> : tensor<2xi64>} : () -> tensor<2xi64>
  // expected-error @+1 {{does not split its value into the rows of 'tensor<3x2xf32>'}}
  %0 = "tf.TensorArraySplitV3"(%a, %flat, %lengths, %flow) : (!a, tensor<6xf32>, tensor<2xi64>, !f) -> !f
  return
}

// -----

!a = tensor<2x!tf_type.resource>
!i = tensor<i32>
!f = tensor<f32>
func.func @main(%k: !i) {
  %n = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %a, %flow = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<2>} : (!i) -> (!a, !f)
  // expected-error @+1 {{branches do not forward the same input resource}}
  %0 = "tf.If"(%k, %a, %flow) {then_branch = @gradient, else_branch = @itself, is_stateless = false} : (!i, !a, !f) -> !a
  return
}
func.func private @gradient(%a: !a, %flow: !f) -> !a {
  %0, %1 = "tf.TensorArrayGradV3"(%a, %flow) {source = "loss"} : (!a, !f) -> (!a, !f)
  return %0 : !a
}
func.func private @itself(%a: !a, %flow: !f) -> !a {
  return %a : !a
}
