// RUN: tfc-opt %s -tf-saved-model-dedup-bound-input-binding-pass -split-input-file | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!path = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()

  // CHECK-LABEL: func @merges
  // CHECK-SAME: (%arg0: {{[^%]*}}["x"]}, %arg1: {{[^%]*}}@words}, %arg2: {{[^%]*}}@v})
  // CHECK-SAME: tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<*>]
  // CHECK-SAME: tf.entry_function = {inputs = "x:0,a:0", outputs = ""}
  // CHECK-NEXT: "tf.Use"(%arg0, %arg1, %arg1, %arg2, %arg2)
  func.func @merges(%x: tensor<2xf32> {tf_saved_model.index_path = ["x"]},
                    %a: !path {tf_saved_model.bound_input = @words}, %b: !path {tf_saved_model.bound_input = @words},
                    %c: !var {tf_saved_model.bound_input = @v}, %d: !var {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["merges"], tf.entry_function = {inputs = "x:0,a:0,b:0", outputs = ""},
                  tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<>, #tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<>]} {
    "tf.Use"(%x, %a, %b, %c, %d) : (tensor<2xf32>, !path, !path, !var, !var) -> ()
    return
  }

  // CHECK-LABEL: func @unbound_or_bound_to_others
  // CHECK-NEXT: "tf.Use"(%arg0, %arg1, %arg2, %arg3)
  func.func @unbound_or_bound_to_others(%a: !var {tf_saved_model.index_path = [0]}, %b: !var {tf_saved_model.index_path = [1]},
                                        %c: !var {tf_saved_model.bound_input = @v}, %d: !var {tf_saved_model.bound_input = @w})
      attributes {tf_saved_model.exported_names = ["others"]} {
    "tf.Use"(%a, %b, %c, %d) : (!var, !var, !var, !var) -> ()
    return
  }

  // CHECK-LABEL: func @model_graph
  // CHECK-NEXT: "tf.Use"(%arg0, %arg1)
  func.func @model_graph(%a: !var {tf_saved_model.bound_input = @v}, %b: !var {tf_saved_model.bound_input = @v})
      attributes {tf_saved_model.exported_names = ["main"], tfc.graph} {
    "tf.Use"(%a, %b) : (!var, !var) -> ()
    return
  }
}

// -----

!path = tensor<!tf_type.string>
module attributes {tf_saved_model.semantics, tf_saved_model.under_construction, tfc.model = {}} {
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
  // CHECK-LABEL: func @public_in_a_model
  // CHECK-NEXT: "tf.Use"(%arg0, %arg1)
  func.func @public_in_a_model(%a: !path {tf_saved_model.bound_input = @words}, %b: !path {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["f"]} {
    "tf.Use"(%a, %b) : (!path, !path) -> ()
    return
  }
}
