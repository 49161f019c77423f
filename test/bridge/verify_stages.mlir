// RUN: tfc-opt %s --verify-no-outside-compilation-markers --verify-clustering-pass --verify-input-dialect-to-executor-pass --split-input-file --verify-diagnostics
// RUN: not tfc-opt %s --verify-clustering-pass --split-input-file 2>&1 | FileCheck %s --check-prefix=MARK
// RUN: not tfc-opt %s --verify-input-dialect-to-executor-pass --split-input-file 2>&1 | FileCheck %s --check-prefix=DIALECT

// MARK: is not allowed after clustering
// DIALECT: op is in dialect arith which is not an accepted dialect
func.func @fit() {
  "tf_device.launch"() ({ tf_device.return }) {device = "CPU"} : () -> ()
  return
}

// -----

func.func @marked() {
  // expected-error @+1 {{Node `tf.A` has _xla_outside_compilation set}}
  "tf.A"() {_xla_outside_compilation = "h"} : () -> ()
  return
}

// -----

func.func @launch_in_cluster() {
  // expected-error @+1 {{is a launch op which should have been removed}}
  "tf_device.cluster"() ({
    "tf_device.launch"() ({ tf_device.return }) {device = "CPU"} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

// expected-error @+1 {{op is in dialect arith not in tf functional dialect}}
func.func @foreign_without_location() {
  %0 = arith.constant true loc(unknown)
  return
}

// -----

func.func @not_lowered() {
  // expected-error @+1 {{op tf_device.cluster_func is not allowed}}
  "tf_device.cluster_func"() {func = @not_lowered} : () -> ()
  return
}
