// Rewrites BatchDatasetV2(MapDataset(d)) as MapAndBatchDataset(d).
#include "fusing.h"

static bool fuse(TfcRewriter *rewriter, MlirOperation batch, MlirOperation map,
                 TfcValues mapOperands, MlirValue parallelism) {
  TfcRun *run = rewriter->run;
  if (tfcReadsReference(batch)) return false;
  TfcOpSpec spec = {tf_MapAndBatchDataset};
  TFC_PUSH_ALL(run->arena, spec.operands, mapOperands);
  TFC_PUSH_ALL(run->arena, spec.operands,
               TFC_VALUES(tfcOperand(batch, 1), parallelism, tfcOperand(batch, 2)));
  spec.attrs = TFC_ATTRS(
      {attr_f, tfcAttr(map, attr_f)},
      {attr_metadata, tfcMakeText(run, tfcStringAttr(map, attr_metadata))},
      {attr_preserve_cardinality, tfcMakeBool(run, tfcBoolAttr(map, attr_preserve_cardinality))});
  TfcValues fused = tfcEmitFor(rewriter, batch, spec);
  if (!fused.count) return false;
  tfcReplaceOp(run, batch, fused);
  // To MLIR, an op that names a function has effects.
  if (!tfcAnyResultUsed(map)) tfcErase(run, map);
  return true;
}

static bool fuseMapAndBatch(TfcRewriter *rewriter, MlirOperation batch) {
  TfcRun *run = rewriter->run;
  MlirOperation map = tfcMatchOperand(batch, 0, tf_MapDataset);
  return map.ptr &&
         fuse(rewriter, batch, map, tfcOperands(run, map), tfcEmitScalar(rewriter, tfcI64(run), 1));
}

static bool fuseParallelMapAndBatch(TfcRewriter *rewriter, MlirOperation batch) {
  TfcRun *run = rewriter->run;
  MlirOperation map = tfcMatchOperand(batch, 0, tf_ParallelMapDataset);
  if (!map.ptr ||
      !tfcTextEqual(tfcStringAttr(map, attr_metadata), tfcStringAttr(batch, attr_metadata)))
    return false;
  TfcValues operands = tfcOperands(run, map);
  return fuse(rewriter, batch, map, TFC_SLICE(operands, 0, operands.count - 1),
              tfcEmitCast(rewriter, TFC_LAST(operands), tfcI64(run)));
}

static const TfcPattern patterns[] = {TFC_PATTERN(tf_BatchDatasetV2, fuseMapAndBatch),
                                      TFC_PATTERN(tf_BatchDatasetV2, fuseParallelMapAndBatch),
                                      {0}};

const TfcPassDef tfcDataOptimizationPass = {
    .name = "tf-data-optimization",
    .anchor = "func.func",
    .summary = "Fuse a dataset's map with the batching after it",
    .description = "A `tf.BatchDatasetV2` of a `tf.MapDataset`, or of a `tf.ParallelMapDataset` "
                   "with the same `metadata`, becomes `tf.MapAndBatchDataset`. The map goes unless "
                   "it has other users.",
    .differences = TFC_NAMES("The new op keeps the device of the batching."),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tfcFuseGreedily,
};
