// RUN: tfc-opt %s -split-input-file -verify-diagnostics -tf-saved-model-convert-session-initializer-to-function | FileCheck %s

// CHECK-LABEL: module @in_order
// CHECK-NEXT: func @session_initializer() attributes {tf_saved_model.exported_names = ["session_initializer"]}
// CHECK-NEXT: call @restore()
// CHECK-NEXT: call @tables()
// CHECK: func private @tables() {
// CHECK: func private @restore() {
module @in_order attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@restore, @tables]} : () -> ()
  func.func @tables() attributes {tf_saved_model.exported_names = ["tables"]} { return }
  func.func @restore() attributes {tf_saved_model.exported_names = ["restore"]} { return }
}

// -----

// CHECK-LABEL: module @name_is_taken
// CHECK-NEXT: initializers = [@session_initializer]
// expected-warning @+1 {{session_initializer function already exists}}
module @name_is_taken attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@session_initializer]} : () -> ()
  func.func @session_initializer() attributes {tf_saved_model.exported_names = ["init"]} { return }
}

// -----

// CHECK-LABEL: module @has_a_parameter
// CHECK-NEXT: initializers = [@init]
module @has_a_parameter attributes {tf_saved_model.semantics} {
  // expected-warning @+1 {{encountered session initializers with arguments}}
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
  "tf_saved_model.asset"() {sym_name = "words", filename = "words.txt"} : () -> ()
  func.func @init(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["init"]} { return }
}

// -----

// No op may name an exported function, and this one would.
// CHECK-LABEL: module @name_is_mentioned
// CHECK: "tf_saved_model.session_initializer"
// CHECK-NOT: func @session_initializer
// expected-warning@+1 {{session_initializer function already exists}}
module @name_is_mentioned attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
  func.func @start() attributes {tf_saved_model.exported_names = ["start"], tf_saved_model.initializer_type = "init_op"} {
    "tf.Opaque"() {f = @session_initializer} : () -> ()
    return
  }
}
