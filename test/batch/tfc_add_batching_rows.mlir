// RUN: tfc-opt %s -verify-diagnostics -tfc-add-batching | FileCheck %s --implicit-check-not='"tf.BatchFunction"'
// RUN: tfc-opt %s -tfc-add-batching='function=unknown_op assume-independent-rows=true' 2>&1 | FileCheck %s --check-prefix=TRUST

// TRUST: warning: batching function 'unknown_op' as asked, although tf.Shuffle is not known to keep rows apart
// TRUST: f = @unknown_op_batched
!x = tensor<?x4xf32>
!any = tensor<*xf32>
!int = tensor<i32>
!ints = tensor<*xi32>
!var = tensor<!tf_type.resource<tensor<4x4xf32>>>
!list = tensor<!tf_type.variant<tensor<*xf32>>>

// CHECK: "tf.BatchFunction"{{.*}} f = @sum_of_each_row_batched
func.func @sum_of_each_row(%x: !x) -> !any {
  %axis = "tf.Const"() {value = dense<-1> : !int} : () -> !int
  %y = "tf.Sum"(%x, %axis) : (!x, !int) -> !any
  return %y : !any
}

func.func @sum_of_all_rows(%x: !x) -> !any {
  %axis = "tf.Const"() {value = dense<-2> : !int} : () -> !int
  // expected-warning @+1 {{tf.Sum works across rows}}
  %y = "tf.Sum"(%x, %axis) : (!x, !int) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @cumsum_of_each_row_batched
func.func @cumsum_of_each_row(%x: !x) -> !any {
  %axis = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %y = "tf.Cumsum"(%x, %axis) : (!x, !int) -> !any
  return %y : !any
}

func.func @cumsum_of_all_rows(%x: !x) -> !any {
  %axis = "tf.Const"() {value = dense<0> : !int} : () -> !int
  // expected-warning @+1 {{works across rows}}
  %y = "tf.Cumsum"(%x, %axis) : (!x, !int) -> !any
  return %y : !any
}

func.func @reversed_rows(%x: !x) -> !any {
  %axis = "tf.Const"() {value = dense<[0]> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-warning @+1 {{works across rows}}
  %y = "tf.ReverseV2"(%x, %axis) : (!x, tensor<1xi32>) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @each_row_backwards_batched
func.func @each_row_backwards(%x: !x) -> !any {
  %zeros = "tf.Const"() {value = dense<[0, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %steps = "tf.Const"() {value = dense<[1, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.StridedSlice"(%x, %zeros, %zeros, %steps) {begin_mask = 3, end_mask = 3} : (!x, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> !any
  return %y : !any
}

func.func @rows_backwards(%x: !x) -> !any {
  %zeros = "tf.Const"() {value = dense<[0, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %steps = "tf.Const"() {value = dense<[-1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-warning @+1 {{works across rows}}
  %y = "tf.StridedSlice"(%x, %zeros, %zeros, %steps) {begin_mask = 3, end_mask = 3} : (!x, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> !any
  return %y : !any
}

func.func @one_row(%x: !x) -> !any {
  %begin = "tf.Const"() {value = dense<[0, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %size = "tf.Const"() {value = dense<[1, 4]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-warning @+1 {{combines, adds or drops rows}}
  %y = "tf.Slice"(%x, %begin, %size) : (!x, tensor<2xi32>, tensor<2xi32>) -> !any
  return %y : !any
}

func.func @transposed(%x: !x) -> !any {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-warning @+1 {{leaves result 0 without the inputs' leading dimension}}
  %t = "tf.Transpose"(%x, %swap) : (!x, tensor<2xi32>) -> !any
  return %t : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @transposed_twice_batched
func.func @transposed_twice(%x: !x) -> !any {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %t = "tf.Transpose"(%x, %swap) : (!x, tensor<2xi32>) -> !any
  %y = "tf.Transpose"(%t, %swap) : (!any, tensor<2xi32>) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @softmax_of_each_row_batched
func.func @softmax_of_each_row(%x: !x) -> !any {
  %y = "tf.Softmax"(%x) : (!x) -> !any
  return %y : !any
}

func.func @softmax_of_all_rows(%x: !x) -> !any {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %t = "tf.Transpose"(%x, %swap) : (!x, tensor<2xi32>) -> !any
  // expected-warning @+1 {{works across rows}}
  %y = "tf.Softmax"(%t) : (!any) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @dense_batched
func.func @dense(%x: !x, %v: !var) -> !any {
  %w = "tf.ReadVariableOp"(%v) : (!var) -> tensor<4x4xf32>
  %y = "tf.MatMul"(%x, %w) : (!x, tensor<4x4xf32>) -> !any
  return %y : !any
}

func.func @contraction(%x: !x) -> !any {
  // expected-warning @+1 {{combines, adds or drops rows}}
  %y = "tf.MatMul"(%x, %x) {transpose_a = true} : (!x, !x) -> !any
  return %y : !any
}

func.func @all_pairs(%x: !x) -> !any {
  // expected-warning @+1 {{combines each row with other rows}}
  %y = "tf.MatMul"(%x, %x) {transpose_b = true} : (!x, !x) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @einsum_of_each_row_batched
func.func @einsum_of_each_row(%x: !x) -> !any {
  %y = "tf.Einsum"(%x, %x) {equation = "...i,...j->...ij"} : (!x, !x) -> !any
  return %y : !any
}

func.func @einsum_of_all_rows(%x: !x) -> !any {
  // expected-warning @+1 {{works across rows}}
  %y = "tf.Einsum"(%x, %x) {equation = "bi,ci->bi"} : (!x, !x) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @flattened_and_restored_batched
func.func @flattened_and_restored(%x: !x) -> !any {
  %shape = "tf.Shape"(%x) : (!x) -> tensor<2xi32>
  %flat = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.Reshape"(%x, %flat) : (!x, tensor<1xi32>) -> !any
  %1 = "tf.Tanh"(%0) : (!any) -> !any
  %y = "tf.Reshape"(%1, %shape) : (!any, tensor<2xi32>) -> !any
  return %y : !any
}

func.func @scattered(%x: !x) -> !any {
  %wide = "tf.Const"() {value = dense<[4, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-warning @+1 {{moves entries from one row to another}}
  %y = "tf.Reshape"(%x, %wide) : (!x, tensor<2xi32>) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @embedding_batched
func.func @embedding(%x: !x, %ids: tensor<?xi32>, %v: !var) -> !any {
  %y = "tf.ResourceGather"(%v, %ids) : (!var, tensor<?xi32>) -> !any
  return %y : !any
}

func.func @gathered_rows(%x: !x, %ids: tensor<?xi32>) -> !any {
  %axis = "tf.Const"() {value = dense<0> : !int} : () -> !int
  // expected-warning @+1 {{works across rows}}
  %y = "tf.GatherV2"(%x, %ids, %axis) : (!x, tensor<?xi32>, !int) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @normalized_batched
func.func @normalized(%x: !x, %image: tensor<?x2x2x4xf32>) -> !any {
  %s = "tf.Const"() {value = dense<1.0> : tensor<4xf32>} : () -> tensor<4xf32>
  %y:6 = "tf.FusedBatchNormV3"(%image, %s, %s, %s, %s) {is_training = false} : (tensor<?x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (!any, !any, !any, !any, !any, !any)
  return %y#0 : !any
}

func.func @normalized_in_training(%x: !x, %image: tensor<?x2x2x4xf32>) -> !any {
  %s = "tf.Const"() {value = dense<1.0> : tensor<4xf32>} : () -> tensor<4xf32>
  // expected-warning @+1 {{works across rows}}
  %y:6 = "tf.FusedBatchNormV3"(%image, %s, %s, %s, %s) {is_training = true} : (tensor<?x2x2x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (!any, !any, !any, !any, !any, !any)
  return %y#0 : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @divided_by_width_batched
func.func @divided_by_width(%x: !x) -> !any {
  %shape = "tf.Shape"(%x) : (!x) -> tensor<2xi32>
  %i = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %zero = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %n = "tf.GatherV2"(%shape, %i, %zero) : (tensor<2xi32>, !int, !int) -> !int
  %real = "tf.Cast"(%n) : (!int) -> tensor<f32>
  %y = "tf.RealDiv"(%x, %real) : (!x, tensor<f32>) -> !any
  return %y : !any
}

func.func @divided_by_rows(%x: !x) -> !any {
  %shape = "tf.Shape"(%x) : (!x) -> tensor<2xi32>
  %i = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %zero = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %n = "tf.GatherV2"(%shape, %i, %zero) : (tensor<2xi32>, !int, !int) -> !int
  // expected-warning @+1 {{computes with the number of rows}}
  %real = "tf.Cast"(%n) : (!int) -> tensor<f32>
  %y = "tf.RealDiv"(%x, %real) : (!x, tensor<f32>) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @filled_batched
func.func @filled(%x: !x) -> !ints {
  %shape = "tf.Shape"(%x) : (!x) -> tensor<2xi32>
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %y = "tf.Fill"(%shape, %one) : (tensor<2xi32>, !int) -> !ints
  return %y : !ints
}

func.func @fixed_rows(%x: !x, %v: !var) -> !any {
  %w = "tf.ReadVariableOp"(%v) : (!var) -> tensor<4x4xf32>
  // expected-warning @+1 {{does not take any number of rows}}
  %y = "tf.AddV2"(%x, %w) : (!x, tensor<4x4xf32>) -> !any
  return %y : !any
}

// expected-warning @+1 {{result 0 does not have the inputs' leading dimension}}
func.func @constant_result(%x: !x) -> tensor<2xi32> {
  %y = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  return %y : tensor<2xi32>
}

func.func @unknown_op(%x: !x) -> !any {
  // expected-warning @+1 {{is not known to keep rows apart}}
  %y = "tf.Shuffle"(%x) : (!x) -> !any
  return %y : !any
}

func.func @remembers(%x: !x, %v: !var) -> !x {
  // expected-warning @+1 {{writes state that depends on rows}}
  "tf.AssignVariableOp"(%v, %x) : (!var, !x) -> ()
  return %x : !x
}

// CHECK: "tf.BatchFunction"{{.*}} f = @asserts_batched
func.func @asserts(%x: !x) -> !x {
  %axes = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %finite = "tf.IsFinite"(%x) : (!x) -> tensor<?x4xi1>
  %all = "tf.All"(%finite, %axes) : (tensor<?x4xi1>, tensor<2xi32>) -> tensor<i1>
  "tf.Assert"(%all, %x) : (tensor<i1>, !x) -> ()
  return %x : !x
}

func.func @decides(%x: !x) -> !any {
  %axes = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %finite = "tf.IsFinite"(%x) : (!x) -> tensor<?x4xi1>
  %all = "tf.All"(%finite, %axes) : (tensor<?x4xi1>, tensor<2xi32>) -> tensor<i1>
  // expected-warning @+1 {{takes one decision from all rows}}
  %y = "tf.If"(%all, %x) {then_branch = @negate, else_branch = @negate, is_stateless = true} : (tensor<i1>, !x) -> !any
  return %y : !any
}

func.func private @negate(%x: !x) -> !any {
  %y = "tf.Neg"(%x) : (!x) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @calls_batched
func.func @calls(%x: !x) -> !any {
  %y = call @negate(%x) : (!x) -> !any
  return %y : !any
}

// CHECK: "tf.BatchFunction"{{.*}} f = @loop_over_columns_batched
func.func @loop_over_columns(%x: !x) -> !any {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %t = "tf.Transpose"(%x, %swap) : (!x, tensor<2xi32>) -> !any
  %zero = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %width = "tf.Const"() {value = dense<4> : !int} : () -> !int
  %unknown = "tf.Const"() {value = dense<-1> : !int} : () -> !int
  %columns = "tf.TensorListFromTensor"(%t, %unknown) : (!any, !int) -> !list
  %empty = "tf.TensorListReserve"(%unknown, %width) : (!int, !int) -> !list
  %loop:2 = "tf.WhileRegion"(%zero, %empty) ({
  ^bb0(%i: !int, %done: !list):
    %more = "tf.Less"(%i, %width) : (!int, !int) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !int, %done: !list):
    %column = "tf.TensorListGetItem"(%columns, %i, %unknown) : (!list, !int, !int) -> !any
    %longer = "tf.TensorListSetItem"(%done, %i, %column) : (!list, !int, !any) -> !list
    %next = "tf.AddV2"(%i, %one) : (!int, !int) -> !int
    "tf.Yield"(%next, %longer) : (!int, !list) -> ()
  }) {is_stateless = true} : (!int, !list) -> (!int, !list)
  %stacked = "tf.TensorListStack"(%loop#1, %unknown) : (!list, !int) -> !any
  %y = "tf.Transpose"(%stacked, %swap) : (!any, tensor<2xi32>) -> !any
  return %y : !any
}

// The mixed value reaches the result only in the second round.
func.func @mixed_in_a_loop(%x: !x) -> !x {
  %axis = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %y:2 = "tf.WhileRegion"(%x, %x) ({
  ^bb0(%a: !x, %b: !x):
    %more = "tf.GoesOn"() : () -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: !x, %b: !x):
  // expected-warning @+1 {{works across rows}}
    %sums = "tf.Cumsum"(%b, %axis) : (!x, !int) -> !x
    "tf.Yield"(%b, %sums) : (!x, !x) -> ()
  }) {is_stateless = false} : (!x, !x) -> (!x, !x)
  return %y#0 : !x
}
