// RUN: tfc-opt %s --split-input-file --verify-diagnostics > %t && FileCheck %s < %t
// RUN: tfc-opt %t --split-input-file --mlir-print-op-generic | tfc-opt --split-input-file | FileCheck %s
// RUN: tfc-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s --check-prefix=CANONICAL

!t = !tfrt_fallback.tf_tensor
// CHECK: tfrt.constant.i32 7
// CHECK: "tf.A"(%arg1) {z = !corert.quint16, "odd name" = #corert.shape<2x?>} : 1
// CHECK: "tf.B"() {} {f = "g"}
// CHECK: batch_function device("d") @all (%arg1) : 2
// CANONICAL: tfrt.merge.chains %arg0, %out_op_chain,
func.func @all(%chain: !tfrt.chain, %x: !t) -> !tfrt.chain {
  %i = tfrt.constant.i32 7
  %0 = tfrt_fallback_async.executeop key(0) cost(1) device("d") "tf.A"(%x) {z = !corert.quint16, "odd name" = #corert.shape<2x?>} : 1
  %1 = tfrt_fallback_async.executeop.seq(%chain) key(1) cost(1) device("d") "tf.B"() {} {f = "g"}
  %2:2 = tfrt_fallback_async.batch_function device("d") @all (%x) : 2
  %3 = tfrt.merge.chains %chain, %1, %0, %i : !tfrt.chain, !tfrt.chain, !t, i32
  tfrt.return %3 : !tfrt.chain
}

// CANONICAL-LABEL: @conversions
// CANONICAL-NEXT: %[[ONE:.*]] = tfrt_fallback_async.const_dense_tensor
// CANONICAL-NEXT: tfrt.return %[[ONE]], %arg0
func.func @conversions(%x: !t) -> (!t, !t) {
  %one = corert.const_dense_tensor dense<1> : tensor<i32>
  %h = tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle %x {device = "d"} : (!t) -> (!corert.tensorhandle)
  %0:2 = tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor %one, %h {device = "d"} : (!corert.tensorhandle, !corert.tensorhandle) -> (!t, !t)
  tfrt.return %0#0, %0#1 : !t, !t
}

// -----

func.func @case(%i: i32) {
  // expected-error @+1 {{incorrect number of operands for branch}}
  tfrt.case %i [@case]() : () -> ()
  tfrt.return
}

// -----

func.func @while(%flag: i1) {
  // expected-error @+1 {{incorrect number of results for body}}
  %0 = tfrt.while %flag @while(%flag) parallel_iterations(1) : (i1) -> (i1)
  tfrt.return
}

// -----

func.func @call() {
  // expected-error @+1 {{'missing' does not reference a valid function}}
  tfrt.call @missing() : () -> ()
  tfrt.return
}

// -----

func.func @return() -> i1 {
  // expected-error @+1 {{has 0 operands, but enclosing function returns 1}}
  tfrt.return
}

// -----

func.func @many() {
  // expected-error @+1 {{needs from 0 to 65536 results}}
  tfrt_fallback_async.executeop key(0) cost(1) device("d") "tf.A"() : 99999999999
  tfrt.return
}
