// RUN: tfc-opt %s -tf-xla-call-module-serialization -o %t.closed
// RUN: FileCheck %s --check-prefix=CLOSED --implicit-check-not=stablehlo. < %t.closed
// RUN: tfc-opt %t.closed -tf-xla-call-module-serialization | diff %t.closed -
// RUN: tfc-opt %t.closed -tf-xla-call-module-deserialization -tf-xla-call-module-deserialization | FileCheck %s --check-prefix=OPEN
// RUN: tfc-opt %s -tf-xla-call-module-serialization=target-version=0.14.0 | grep StableHLO_v0.14.0
// RUN: tfc-opt %t.closed -tf-shape-inference | grep 'func @main(.*) -> tensor<4xf32>'
// RUN: tfc-opt %t.closed -tf-shape-inference=enable-stablehlo-propagation -tf-xla-call-module-deserialization \
// RUN:   | grep 'stablehlo.sine .* : tensor<4xf32>'
// RUN: tfc-opt %t.closed -tfc-to-stablehlo | FileCheck %s --check-prefix=CPU --implicit-check-not=case --implicit-check-not=sine
// RUN: tfc-opt %t.closed -tfc-from-stablehlo=platform=TPU | FileCheck %s --check-prefix=TPU
// RUN: not tfc-opt %t.closed -tfc-from-stablehlo=platform=CUDA 2>&1 | FileCheck %s --check-prefix=CUDA
// RUN: sed s/4xf32/3xf32/ %t.closed | not tfc-opt -tfc-to-stablehlo 2>&1 | grep 'error: .*3 is odd'
// RUN: sed 's/module = "ML/module = "XL/' %t.closed | not tfc-opt -tf-xla-call-module-deserialization 2>&1 \
// RUN:   | grep "op failed to deserialize StableHLO module from XlaCallModule: "
// RUN: sed 's/_stablehlo_version = "1.1.0"/x/' %s | not tfc-opt -tf-xla-call-module-serialization 2>&1 \
// RUN:   | grep 'does not have _stablehlo_version attribute'
// RUN: sed 's/"CPU"\]/"ROCM"]/' %t.closed | tfc-opt -tfc-tpu-to-cpu | grep -F 'platforms = ["CPU", "ROCM"]'
// RUN: tfc-opt %s -tf-stablehlo-xla-call-module-to-call | FileCheck %s --check-prefix=CALL
// RUN: tfc-opt %s -tf-stablehlo-unwrap-xla-call-module-op | FileCheck %s --check-prefix=UNWRAP
// RUN: tfc-opt %s -tf-stablehlo-restore-function-name | FileCheck %s --check-prefix=NAME
// RUN: tfc-opt %s -tf-stablehlo-remove-sharding-custom-call | FileCheck %s --check-prefix=SHARDING
// A closed op is none of their business.
// RUN: tfc-opt %t.closed -tf-stablehlo-xla-call-module-to-call -tf-stablehlo-unwrap-xla-call-module-op \
// RUN:   -tf-stablehlo-restore-function-name | diff %t.closed -

// CLOSED: module = "ML\EFR{{.*}}StableHLO_v1.1.0

// OPEN: _entry_function = @main_0
// OPEN-SAME: _stablehlo_module_attrs = {jax.uses_shape_polymorphism = true}, _stablehlo_version = "1.1.0"
// OPEN: func.func private @main_0({{.*}} attributes {_from_xla_call_module}

// CPU: stablehlo.negate {{.*}} : tensor<4xf32>

// TPU: "tf.Sin"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>

// CUDA: was made for ["TPU", "CPU"], and not for the platform 'CUDA'

// CALL: %[[PLATFORM:.*]] = stablehlo.constant dense<0> : tensor<i32>
// CALL: call @entry(%[[PLATFORM]],

// UNWRAP-LABEL: func @main
// UNWRAP-NOT: XlaCallModule
// UNWRAP: "stablehlo.case"
// UNWRAP-LABEL: func.func private @entry

// NAME: _entry_function = @original
// NAME: func.func private @original

// SHARDING-NOT: @Sharding
// SHARDING: stablehlo.sine %arg1
func.func @main(%x: tensor<4xf32>) -> tensor<*xf32> {
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<*>], module = "", platforms = ["TPU", "CPU"], version = 9 : i64, _entry_function = @entry,
    _original_entry_function = "original", _stablehlo_module_attrs = {jax.uses_shape_polymorphism = true}, _stablehlo_version = "1.1.0"} : (tensor<4xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

func.func private @entry(%platform: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xf32> attributes {_from_xla_call_module} {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %size = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %odd = stablehlo.and %size, %one : tensor<i32>
  %fits = stablehlo.compare NE, %odd, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%fits, %size) {error_message = "{0} is odd", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  %0 = "stablehlo.case"(%platform) ({
    %1 = stablehlo.custom_call @Sharding(%x) : (tensor<?xf32>) -> tensor<?xf32>
    %2 = stablehlo.sine %1 : tensor<?xf32>
    stablehlo.return %2 : tensor<?xf32>
  }, {
    %1 = stablehlo.negate %x : tensor<?xf32>
    stablehlo.return %1 : tensor<?xf32>
  }) : (tensor<i32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
