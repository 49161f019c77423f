// RUN: tfc-opt %s -split-input-file -tf-saved-model-asset-sinking | FileCheck %s -DDIR=
// RUN: tfc-opt %s -split-input-file -tf-saved-model-asset-sinking=saved-model-dir=m// | FileCheck %s -DDIR=m/

!text = tensor<!tf_type.string>
// CHECK-LABEL: module @sinks
// CHECK-NEXT: session_initializer
// CHECK-NEXT: sym_name = "shared"
// CHECK-NEXT: func @init()
// CHECK-NEXT: %[[OWN:.*]] = "tf.Const"() <{value = dense<"[[DIR]]own.txt"> : tensor<!tf_type.string>}>
// CHECK-NEXT: %[[SHARED:.*]] = "tf.Const"() <{value = dense<"[[DIR]]shared.txt">
// CHECK-NEXT: "tf.Load"(%[[OWN]], %[[SHARED]])
// CHECK: func @serve(%arg0: {{.*}}bound_input = @shared
module @sinks attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "own", filename = "own.txt"} : () -> ()
  "tf_saved_model.asset"() {sym_name = "shared", filename = "shared.txt"} : () -> ()
  func.func @init(%a: !text {tf_saved_model.bound_input = @own}, %b: !text {tf_saved_model.bound_input = @shared})
      attributes {tf_saved_model.exported_names = ["init"]} {
    "tf.Load"(%a, %b) : (!text, !text) -> ()
    return
  }
  func.func @serve(%b: !text {tf_saved_model.bound_input = @shared}) attributes {tf_saved_model.exported_names = ["serve"]} { return }
}

// -----

// CHECK-LABEL: module @no_initializer
// CHECK-NEXT: sym_name = "unused"
module @no_initializer attributes {tf_saved_model.semantics} {
  "tf_saved_model.asset"() {sym_name = "unused", filename = "unused.txt"} : () -> ()
}
