// MLIR that was never a model becomes a GraphDef that a session can run.
// RUN: rm -rf %t && split-file %s %t && cd %t && . %S/Inputs/refused.sh
// RUN: graph() { tfc-opt $1.mlir --emit=graphdef-text | %python %S/Inputs/brief.py; }
// RUN: graph named | FileCheck %s --check-prefix=NAMED
// RUN: graph training | FileCheck %s --check-prefix=TRAINING
// RUN: graph launch | FileCheck %s --check-prefix=LAUNCH
// RUN: graph regions | FileCheck %s --check-prefix=REGIONS
// RUN: graph stale | FileCheck %s --check-prefix=STALE --implicit-check-not=_read_only --implicit-check-not=_input_shapes
// RUN: graph split | FileCheck %s --check-prefix=SPLIT
// RUN: refused "entry function \`main\` must be present" tfc-opt two.mlir -o out.pb
// RUN: refused "tf_device.launch" tfc-opt device.mlir -o out.pb
// RUN: refused "is no op of TensorFlow's runtime" tfc-opt unknown.mlir -o out.pb
// RUN: refused "Unhandled attribute kind for attribute '_map'" tfc-opt attribute.mlir -o out.pb
// RUN: refused "has no body, so it cannot be exported" tfc-opt declared.mlir -o out.pb

//--- named.mlir
// NAMED: node { name: "image" op: "Placeholder" dtype { type: DT_FLOAT } } shape { shape { dim { size: -1 } dim { size: 3 } }
// NAMED-NEXT: node { name: "layer/bias" op: "Const" {{.*}} tensor_content: "\000\000\200?\000\000\000@\000\000\000\300"
// NAMED-NEXT: node { name: "layer/add" op: "AddV2" input: "image" input: "layer/bias"
// NAMED-NEXT: node { name: "scores" op: "Relu" input: "layer/add"
// NAMED-NEXT: library
func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> attributes {tf.entry_function = {inputs = "image", outputs = "scores:0"}} {
  %y = tf_executor.graph {
    %bias, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<[1.0, 2.0, -2.0]> : tensor<3xf32>} : () -> tensor<3xf32> loc("layer/bias")
    %sum, %c1 = tf_executor.island wraps "tf.AddV2"(%x, %bias) : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xf32> loc("layer/add")
    %relu, %c2 = tf_executor.island wraps "tf.Relu"(%sum) : (tensor<?x3xf32>) -> tensor<?x3xf32> loc("scores")
    tf_executor.fetch %relu : tensor<?x3xf32>
  }
  return %y : tensor<?x3xf32>
}

//--- training.mlir
// That a result depends on a call does not make the runtime keep the callee's writes.
// TRAINING: node { name: "input_0" op: "Placeholder"
// TRAINING: node { name: "[[ALL:.*]]" op: "NoOp" {{.*}}input: "^run"
// TRAINING: node { name: "output_0" op: "Identity" input: "run" input: "^[[ALL]]"
// TRAINING: function { signature { name: "step" {{.*}} is_stateful: true control_output: "apply" }
// TRAINING-NEXT: node_def { name: "apply" op: "StatefulPartitionedCall"
// TRAINING: control_ret { key: "apply" value: "apply" }
// TRAINING-NEXT: function { signature { name: "update" {{.*}} is_stateful: true control_output: "add" }
// TRAINING: control_ret { key: "add" value: "add" }
!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @train(%x: tensor<f32>) -> tensor<f32> {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !handle
  %0 = call @step(%v, %x) : (!handle, tensor<f32>) -> tensor<f32> loc("run")
  return %0 : tensor<f32>
}
func.func private @step(%v: !handle, %x: tensor<f32>) -> tensor<f32> {
  %0 = call @update(%v, %x) : (!handle, tensor<f32>) -> tensor<f32> loc("apply")
  return %0 : tensor<f32>
}
func.func private @update(%v: !handle, %x: tensor<f32>) -> tensor<f32> {
  "tf.AssignAddVariableOp"(%v, %x) : (!handle, tensor<f32>) -> () loc("add")
  return %x : tensor<f32>
}

//--- launch.mlir
// LAUNCH: node { {{.*}} op: "StatefulPartitionedCall" input: "input_0" {{.*}} _disable_call_shape_inference { b: true } {{.*}} name: "xla_launch"
// LAUNCH: function { signature { name: "xla_launch"
// LAUNCH-NEXT: node_def { {{.*}} op: "XlaLaunch"
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.XlaLaunch"(%x) {function = @body, operandSegmentSizes = array<i32: 0, 1, 0>} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @body(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

//--- regions.mlir
// REGIONS-DAG: node { name: "c" op: "Const" {{.*}} float_val: 2
// REGIONS-DAG: node { name: "cast" op: "Identity" input: "input_1"
// REGIONS-DAG: node { name: "if" op: "StatelessIf" input: "input_0"
func.func @main(%p: tensor<i1>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %c = arith.constant dense<2.0> : tensor<f32> loc("c")
  %y = "tf.Cast"(%x) : (tensor<f32>) -> tensor<*xf32> loc("cast")
  %0 = "tf.IfRegion"(%p) ({
    %1 = "tf.Neg"(%y) : (tensor<*xf32>) -> tensor<f32>
    "tf.Yield"(%1) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32> loc("if")
  return %0, %c : tensor<f32>, tensor<f32>
}

//--- stale.mlir
// TensorFlow refuses a graph with attributes that no longer hold.
// STALE: node { name: "call" {{.*}} _class { list { s: "loc:@input_0" } }
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @callee, config = "", config_proto = "", executor_type = "",
      _class = ["loc:@gone", "loc:@input_0"], _read_only_resource_inputs = [3]} : (tensor<2xf32>) -> tensor<2xf32> loc("call")
  return %0 : tensor<2xf32>
}
func.func private @callee(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf._input_shapes = [#tf_type.shape<2>, #tf_type.shape<5>]} {
  return %x : tensor<2xf32>
}

//--- split.mlir
// A session runs only what a fetched tensor needs, so that has to wait for its island's effects.
// SPLIT: node { name: "write" op: "AssignVariableOp"
// SPLIT: node { name: "[[ALL:.*]]" op: "NoOp" input: "^write"
// SPLIT: node { name: "y" op: "Identity" input: "negate" input: "^[[ALL]]"
// SPLIT-NOT: input: "^
!handle = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tfc.model = {}} {
  func.func @main() attributes {tfc.graph} {
    tf_executor.graph {
      %v, %c0 = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !handle loc("v")
      %x, %c1 = tf_executor.island wraps "tf.Placeholder"() : () -> tensor<f32> loc("x")
      %y, %c2 = tf_executor.island {
        "tf.AssignVariableOp"(%v, %x) : (!handle, tensor<f32>) -> () loc("write")
        %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("negate")
        tf_executor.yield %0 : tensor<f32>
      }
      %c3 = tf_executor.island wraps "tf._TfcName"(%y) {node = "y"} : (tensor<f32>) -> ()
      %read, %c4 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!handle) -> tensor<f32> loc("other_request")
      tf_executor.fetch
    }
    return
  }
}

//--- two.mlir
func.func @a() { return }
func.func @b() { return }

//--- device.mlir
func.func @main() {
  "tf_device.launch"() ({ tf_device.return }) {device = "/CPU:0"} : () -> ()
  return
}

//--- unknown.mlir
func.func @main() {
  "tf.Unheard"() : () -> ()
  return
}

//--- attribute.mlir
func.func @main() {
  "tf.NoOp"() {_map = affine_map<(i) -> (i)>} : () -> ()
  return
}

//--- declared.mlir
func.func @main() { return }
func.func private @elsewhere()
