// Variables, tables and lists whose users can all do without the op that gives their handle. The
// patterns start at that op, so that its users are looked at once and not once for each of them.
#include "rewrite/successor.h"

static bool emitRead(TfcRewriter *rewriter, MlirOperation user, MlirValue handle,
                     TfcValues *results) {
  if (!tfcIsOp(user, tf_ReadVariableOp)) return false;
  *results = tfcEmitFor(rewriter, user, (TfcOpSpec){tf_ReadVariableOp, TFC_VALUES(handle)});
  return results->count;
}

static bool readThroughCast(TfcRewriter *rewriter, MlirOperation cast) {
  MlirValue handle = tfcOperand(cast, 0);
  return tfcHasElements(tfcTypeOf(handle), kTfcResource) &&
         tfcReplaceWithUsers(rewriter, cast, handle, emitRead);
}

static bool emitGather(TfcRewriter *rewriter, MlirOperation user, MlirValue tensor,
                       TfcValues *results) {
  if (!tfcIsOp(user, tf_TensorListGetItem) || tfcRank(tfcOperandType(user, 1)) > 0 ||
      tfcElementOf(tfcResult(user, 0)).ptr != tfcElementOf(tensor).ptr)
    return false;
  MlirValue axis = tfcEmitScalar(rewriter, tfcI32(rewriter->run), 0);
  *results = tfcEmitFor(rewriter, user,
                        (TfcOpSpec){tf_GatherV2, TFC_VALUES(tensor, tfcOperand(user, 1), axis)});
  return results->count;
}

// Item i of a list of the rows of t is t[i].
static bool gatherListItems(TfcRewriter *rewriter, MlirOperation list) {
  return tfcReplaceWithUsers(rewriter, list, tfcOperand(list, 0), emitGather);
}

static const struct {
  TfcOpKind older, newer;
} tableUsers[] = {
    {tf_InitializeTableFromTextFile, tf_InitializeTableFromTextFileV2},
    {tf_LookupTableFind, tf_LookupTableFindV2},
    {tf_LookupTableSize, tf_LookupTableSizeV2},
};

static bool emitTableUser(TfcRewriter *rewriter, MlirOperation user, MlirValue table,
                          TfcValues *results) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(tableUsers); ++i) {
    if (!tfcIsOp(user, tableUsers[i].older)) continue;
    TfcValues operands = tfcOperands(rewriter->run, user);
    operands.data[0] = table;
    intptr_t before = rewriter->emitted.count;
    *results = tfcEmitFor(rewriter, user, (TfcOpSpec){tableUsers[i].newer, operands});
    return results->count == tfcResultCount(user) && rewriter->emitted.count > before;
  }
  return false;
}

// All users share one new table, since a table without a name belongs to its op.
static bool hashTableV2(TfcRewriter *rewriter, MlirOperation op) {
  MlirType handle = tfcScalarType(tfcTypeOfKind(rewriter->run, kTfcResource));
  MlirValue table = TFC_EMIT_FOR(rewriter, op, tf_HashTableV2, .results = TFC_TYPES(handle));
  return tfcReplaceWithUsers(rewriter, op, table, emitTableUser);
}

const TfcPattern tfcHandlePatterns[] = {TFC_PATTERN(tf_Cast, readThroughCast),
                                        TFC_PATTERN(tf_TensorListFromTensor, gatherListItems),
                                        TFC_PATTERN(tf_HashTable, hashTableV2),
                                        {0}};
