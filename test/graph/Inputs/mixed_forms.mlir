// CHECK-LABEL: after
// CHECK: func @was_graph
// CHECK-NEXT: tf_executor.graph
func.func @was_graph() {
  tf_executor.graph {}
  return
}

// CHECK: func @was_functional
// CHECK-NEXT: return
func.func @was_functional() {
  return
}

// The added copy.
// CHECK: func private @was_graph
// CHECK-NEXT: return
