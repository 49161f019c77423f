// RUN: tfc-opt %s -tfl-analyze-variables-pass -split-input-file -allow-unregistered-dialect | FileCheck %s

// CHECK: module @supported attributes {tfl._legalize_tfl_variables = true}
module @supported attributes {tfl._legalize_tfl_variables = false} {
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>>) {
    %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tfl.assign_variable"(%v, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    return
  }
}

// -----

// CHECK: module @inside_a_lite_op attributes {tfl._legalize_tfl_variables = false}
module @inside_a_lite_op {
  func.func private @unreachable(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
    "tfl.poly_call"() ({
      "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tfl.yield"() : () -> ()
    }) : () -> ()
    return
  }
}

// -----

// CHECK: module @unknown_dialect attributes {tfl._legalize_tfl_variables = false}
module @unknown_dialect {
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>>) {
    "other.use"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
    return
  }
}
