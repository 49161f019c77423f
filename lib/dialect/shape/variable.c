// Shape functions of variables, lookup tables and checkpoints.
#include "dialect/shape/terms.h"

static void inferRead(TfcInference *in) {
  TfcTypes subtypes = tfcSubtypes(in->run, tfcInputFact(in, 0)->element);
  if (subtypes.count == 1) tfcSetFact(in, 0, tfcFactOfType(in->run, subtypes.data[0]));
}

// A table that holds scalars gives one for each key. Others may hold vectors.
static void inferTableFind(TfcInference *in) {
  MlirOperation table = tfcDefiningOp(tfcOperand(in->op, 0));
  if (TFC_IS_ANY_OP(table, "tf.HashTableV2", "tf.MutableHashTableV2")) tfcInferLikeSecond(in);
}

const TfcHookRow tfcVariableShapes[] = {TFC_SHAPES(inferRead, "tf.ReadVariableOp"),
                                        TFC_SHAPES(tfcInferScalars, "tf.VarHandleOp",
                                                   "tf.VarIsInitializedOp", "tf.HashTableV2",
                                                   "tf.LookupTableSizeV2", "tf.ShardedFilename"),
                                        TFC_SHAPES(inferTableFind, "tf.LookupTableFindV2"),
                                        {0}};
