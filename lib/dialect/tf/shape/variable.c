// Shape functions of variables, lookup tables and checkpoints.
#include "ops/shape/terms.h"

static void inferRead(TfcInference *in) {
  TfcTypes subtypes = tfcSubtypes(in->run, tfcInputFact(in, 0)->element);
  if (subtypes.count == 1) tfcSetFact(in, 0, tfcFactOfType(in->run, subtypes.data[0]));
}

// A table that holds scalars gives one for each key. Others may hold vectors.
static void inferTableFind(TfcInference *in) {
  MlirOperation table = tfcDefiningOp(tfcOperand(in->op, 0));
  if (TFC_IS_ANY_OP(table, tf_HashTableV2, tf_MutableHashTableV2)) tfcInferLikeSecond(in);
}

const TfcHookRow tfcVariableShapes[] = {TFC_SHAPES(inferRead, tf_ReadVariableOp),
                                        TFC_SHAPES(tfcInferScalars, tf_VarHandleOp,
                                                   tf_VarIsInitializedOp, tf_HashTableV2,
                                                   tf_LookupTableSizeV2, tf_ShardedFilename),
                                        TFC_SHAPES(inferTableFind, tf_LookupTableFindV2),
                                        {0}};
