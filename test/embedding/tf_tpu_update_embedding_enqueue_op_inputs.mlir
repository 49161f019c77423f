// RUN: tfc-opt %s -tf-tpu-update-embedding-enqueue-op-inputs -split-input-file -verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=_tpu_embedding_layer

// CHECK-LABEL: func @each_layer_has_its_mode
func.func @each_layer_has_its_mode(%ids: tensor<4xi32>, %weights: tensor<4xf32>, %mode: tensor<!tf_type.string>) {
  // CHECK-NEXT: %[[TRAIN:.*]] = "tf.Const"() <{value = dense<"train"> : tensor<!tf_type.string>}> {_xla_outside_compilation = "0"}
  // CHECK-NEXT: TensorBatch"(%arg0, %arg0, %arg1, %[[TRAIN]])
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %weights, %mode) {_tpu_embedding_layer = "a", _xla_outside_compilation = "0"} : (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<!tf_type.string>) -> ()
  // CHECK-NEXT: %[[INFER:.*]] = "tf.Const"() <{value = dense<"inference"> : tensor<!tf_type.string>}> :
  // CHECK-NEXT: TensorBatch"(%arg0, %arg0, %arg1, %[[INFER]])
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %weights, %mode) {_tpu_embedding_layer = "b"} : (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<!tf_type.string>) -> ()
  // CHECK-NEXT: TensorBatch"(%arg0, %arg0, %arg1, %arg2)
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %weights, %mode) {device = "in no layer"} : (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<!tf_type.string>) -> ()
  %0 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "a", config = "c"} : () -> tensor<4xf32>
  %1 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "b", config = "c"} : () -> tensor<4xf32>
  "tf_device.cluster"() ({
    "tf.SendTPUEmbeddingGradients"(%0) {_tpu_embedding_layer = "a", config = "c", operandSegmentSizes = array<i32: 1, 0>} : (tensor<4xf32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @layer_receives_twice() {
  %0 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "a", config = "c"} : () -> tensor<4xf32>
  // expected-error @+1 {{op found duplicate TPU embedding ops potentially from multiple TPUEmbedding layers}}
  %1 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "a", config = "c"} : () -> tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{expects the number of embedding enqueue ops to match the number of 'tf.RecvTPUEmbeddingActivations' ops}}
func.func @nothing_enqueued() {
  %0 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "a", config = "c"} : () -> tensor<4xf32>
  return
}

// -----

func.func @other_layer_received(%ids: tensor<4xi32>, %weights: tensor<4xf32>, %mode: tensor<!tf_type.string>) {
  // expected-error @+1 {{op must have a corresponding 'tf.RecvTPUEmbeddingActivations' op}}
  "tf.EnqueueTPUEmbeddingArbitraryTensorBatch"(%ids, %ids, %weights, %mode) {_tpu_embedding_layer = "a"} : (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>, tensor<!tf_type.string>) -> ()
  %0 = "tf.RecvTPUEmbeddingActivations"() {_tpu_embedding_layer = "b", config = "c"} : () -> tensor<4xf32>
  return
}
