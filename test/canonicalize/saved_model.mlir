// RUN: tfc-opt %s -canonicalize=test-convergence -split-input-file | FileCheck %s --implicit-check-not=@empty

// CHECK-LABEL: module @some_work
// CHECK-NEXT: "tf_saved_model.session_initializer"() <{initializers = [@restore]}>
// CHECK-NEXT: func @restore
module @some_work attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@empty, @restore, @empty]} : () -> ()
  func.func @empty() attributes {tf_saved_model.exported_names = ["a"]} {
    "tf.NoOp"() : () -> ()
    return
  }
  func.func @restore() attributes {tf_saved_model.exported_names = ["b"]} {
    "tf.Effect"() : () -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @no_work attributes {tf_saved_model.semantics}
// CHECK-NEXT: }
module @no_work attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@empty]} : () -> ()
  func.func @empty() attributes {tf_saved_model.exported_names = ["a"]} {
    tf_executor.graph {
      %c = tf_executor.island wraps "tf.NoOp"() : () -> ()
      tf_executor.fetch %c : !tf_executor.control
    }
    return
  }
}
