// RUN: tfc-opt %s -tf-data-optimization | FileCheck %s

func.func private @step(tensor<f32>) -> tensor<f32>

// CHECK-LABEL: func @map(
func.func @map(%d: tensor<!tf_type.variant>, %size: tensor<i64>, %drop: tensor<i1>) -> tensor<!tf_type.variant> {
  // CHECK-DAG: %[[C0:.*]] = "tf.Const"() <{value = dense<1> : tensor<i64>}>
  // CHECK: %0 = "tf.MapAndBatchDataset"(%arg0, %arg1, %[[C0]], %arg2) <{f = @step, metadata = "", output_shapes = [#tf_type.shape<?>], output_types = [f32], preserve_cardinality = true}> {device = "/CPU:0"} :
  // CHECK-NEXT: return %0
  %m = "tf.MapDataset"(%d) {f = @step, output_shapes = [#tf_type.shape<>], output_types = [f32], preserve_cardinality = true} : (tensor<!tf_type.variant>) -> tensor<!tf_type.variant>
  %r = "tf.BatchDatasetV2"(%m, %size, %drop) {device = "/CPU:0", output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %r : tensor<!tf_type.variant>
}

// CHECK-LABEL: func @shared_parallel_map(
func.func @shared_parallel_map(%d: tensor<!tf_type.variant>, %calls: tensor<i32>, %size: tensor<i64>, %drop: tensor<i1>) -> (tensor<!tf_type.variant>, tensor<!tf_type.variant>) {
  // CHECK-NEXT: %0 = "tf.ParallelMapDataset"(%arg0, %arg1) <{f = @step, output_shapes = [#tf_type.shape<>], output_types = [f32]}> :
  // CHECK-NEXT: %1 = "tf.Cast"(%arg1) <{Truncate = false}> :
  // CHECK-NEXT: %2 = "tf.MapAndBatchDataset"(%arg0, %arg2, %1, %arg3) <{f = @step, metadata = "", output_shapes = [#tf_type.shape<?>], output_types = [f32], preserve_cardinality = false}> :
  // CHECK-NEXT: return %2, %0
  %m = "tf.ParallelMapDataset"(%d, %calls) {f = @step, output_shapes = [#tf_type.shape<>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i32>) -> tensor<!tf_type.variant>
  %r = "tf.BatchDatasetV2"(%m, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %r, %m : tensor<!tf_type.variant>, tensor<!tf_type.variant>
}

// CHECK-LABEL: func @other_metadata_stays(
func.func @other_metadata_stays(%d: tensor<!tf_type.variant>, %calls: tensor<i32>, %size: tensor<i64>, %drop: tensor<i1>) -> tensor<!tf_type.variant> {
  // CHECK-NEXT: %0 = "tf.ParallelMapDataset"(%arg0, %arg1) <{f = @step, metadata = "m", output_shapes = [#tf_type.shape<>], output_types = [f32]}> :
  // CHECK-NEXT: %1 = "tf.BatchDatasetV2"(%0, %arg2, %arg3) <{output_shapes = [#tf_type.shape<?>], output_types = [f32]}> :
  // CHECK-NEXT: return %1
  %m = "tf.ParallelMapDataset"(%d, %calls) {f = @step, metadata = "m", output_shapes = [#tf_type.shape<>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i32>) -> tensor<!tf_type.variant>
  %r = "tf.BatchDatasetV2"(%m, %size, %drop) {output_shapes = [#tf_type.shape<?>], output_types = [f32]} : (tensor<!tf_type.variant>, tensor<i64>, tensor<i1>) -> tensor<!tf_type.variant>
  return %r : tensor<!tf_type.variant>
}
