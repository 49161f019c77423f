// Orders of axes as tf.Transpose takes them: axis i of the result is axis order[i] of the input.
#pragma once
#include "ir/ir.h"

TfcInts tfcInverseOrder(TfcRun *run, TfcInts order);
// `items` has a group of equally many for each axis, or is empty.
TfcInts tfcPermuteInts(TfcRun *run, TfcInts items, TfcInts order);
// Whether it is a tensor of values that may have this rank.
bool tfcMayHaveRank(MlirType type, intptr_t rank);
// An unranked type stays as it is.
MlirType tfcPermuteType(TfcRun *run, MlirType type, TfcInts order);

typedef struct {
  TfcInts order;
  MlirValue constant;
} TfcPermutation;

// False unless the op is a tf.Transpose of values by a tf.Const that names each axis once.
bool tfcReadPermutation(TfcRun *run, MlirOperation op, TfcPermutation *permutation);
TfcPermutation tfcBuildPermutation(TfcBuilder *builder, TfcInts order);

// Before `op`. New ops join its cluster, if it has the marks of one, but get no `device`.
TfcBuilder tfcBeside(TfcRun *run, MlirOperation op);
MlirValue tfcBuildTranspose(TfcBuilder *builder, MlirValue x, TfcPermutation permutation);
// Gives result 0 of `op` the type of its transpose.
void tfcPermuteResultType(TfcRun *run, MlirOperation op, TfcInts order);
// For an op whose result 0 now comes in another order of axes: retypes it, and gives its users a
// Transpose, which has the old type.
void tfcRestoreResult(TfcBuilder *after, MlirOperation op, TfcPermutation permutation);
