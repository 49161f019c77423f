// The other ops that reach into a variable.
#include "formula.h"

static MlirValue gather(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirType type = tfcResultType(op, 0);
  int64_t batchDims = tfcIntAttr(op, attr_batch_dims);
  if (batchDims < 0 || batchDims > kTfcMaxRank) return TFC_NO_VALUE;
  MlirValue whole = tfcEmitRead(rewriter, tfcOperand(op, 0), tfcElementType(type));
  MlirValue axis = tfcEmitScalar(rewriter, tfcI64(run), (double)batchDims);
  MlirValue part =
      TFC_EMIT_AS(rewriter, type, tf_GatherV2, TFC_VALUES(whole, tfcOperand(op, 1), axis),
                  .attrs = TFC_ATTRS({attr_batch_dims, tfcMakeI64(run, batchDims)}));
  return tfcVerifiesQuietly(run, tfcDefiningOp(part)) ? part : TFC_NO_VALUE;
}

static bool scatter(TfcRewriter *rewriter, MlirOperation op) {
  if (tfcReadsReference(op)) return false;
  TfcRun *run = rewriter->run;
  MlirValue handle = tfcOperand(op, 0), indices = tfcOperand(op, 1), updates = tfcOperand(op, 2);
  MlirValue old = tfcEmitRead(rewriter, handle, tfcElementOf(updates));
  MlirValue rows =
      tfcEmitExpandDims(rewriter, indices, tfcEmitScalar(rewriter, tfcElementOf(indices), -1));
  MlirValue updated =
      TFC_EMIT_AS(rewriter, tfcTypeOf(old),
                  tfcIsOp(op, tf_ResourceScatterAdd) ? tf_TensorScatterAdd : tf_TensorScatterUpdate,
                  TFC_VALUES(old, rows, updates),
                  .attrs = TFC_ATTRS({attr_bad_indices_policy, tfcMakeString(run, "")}));
  if (!tfcVerifiesQuietly(run, tfcDefiningOp(updated)) || !tfcEmitAssign(rewriter, handle, updated))
    return false;
  tfcErase(run, op);
  return true;
}

static MlirValue variableShape(TfcRewriter *rewriter, MlirOperation op) {
  TfcTypes subtypes = tfcSubtypes(rewriter->run, tfcOperandType(op, 0));
  if (!subtypes.count) return TFC_NO_VALUE;
  MlirValue value = tfcEmitRead(rewriter, tfcOperand(op, 0), tfcElementType(subtypes.data[0]));
  return tfcEmitShape(rewriter, value, tfcElementOf(tfcResult(op, 0)));
}

// Collectives keep their order without it.
static MlirValue dropOrderingToken(TfcRewriter *rewriter, MlirOperation op) {
  enum { kToken = 4 };
  TfcValues operands = tfcOperands(rewriter->run, op);
  if (operands.count != kToken + 1) return TFC_NO_VALUE;
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_CollectiveReduceV2,
                     TFC_SLICE(operands, 0, kToken), .attrs = tfcAttrs(rewriter->run, op));
}

enum { kPhilox = 1, kThreeFry = 2, kAutomatic = 3, kMostCounterWords = 2 };

// Adds `step` to a number whose words, least significant first, are signed.
static void advanceCounter(TfcRewriter *rewriter, TfcValues words, MlirValue step) {
  MlirType u64 = tfcTypeOfKind(rewriter->run, kTfcU64);
  for (intptr_t i = 0; i < words.count; ++i) {
    MlirValue old = tfcEmitCast(rewriter, words.data[i], u64);
    MlirValue sum = tfcEmitBinary(rewriter, tf_AddV2, old, step);
    words.data[i] = tfcEmitCast(rewriter, sum, tfcI64(rewriter->run));
    if (i + 1 == words.count) return;
    MlirValue carries = tfcEmitBinary(rewriter, tf_Less, sum, old);
    MlirValue one = tfcEmitScalar(rewriter, u64, 1);
    step = tfcEmitSelect(rewriter, carries, one, tfcEmitScalar(rewriter, u64, 0));
  }
}

// The state is a counter and then one word of key.
static MlirValue rngReadAndSkip(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirType i64 = tfcI64(run), type = tfcTensorType(i64, TFC_INTS(kMostCounterWords + 1));
  MlirValue handle = tfcOperand(op, 0), delta = tfcOperand(op, 2);
  int64_t algorithm;
  if (!tfcConstantInt(run, tfcOperand(op, 1), &algorithm) || algorithm < kPhilox ||
      algorithm > kAutomatic || tfcResultType(op, 0).ptr != type.ptr ||
      tfcRank(tfcTypeOf(delta)) > 0)
    return TFC_NO_VALUE;
  int64_t counterWords = algorithm == kThreeFry ? 1 : kMostCounterWords;
  MlirValue state = tfcEmitRead(rewriter, handle, i64);
  if (tfcTypeOf(state).ptr != tfcTensorType(i64, TFC_INTS(counterWords + 1)).ptr)
    return TFC_NO_VALUE;
  TfcValues words = tfcEmitUnpack(rewriter, state, 0, counterWords + 1);
  advanceCounter(rewriter, TFC_SLICE(words, 0, counterWords),
                 tfcEmitWithNumber(rewriter, tf_Mul, delta, 256));
  if (!tfcEmitAssign(rewriter, handle, tfcEmitPack(rewriter, words))) return TFC_NO_VALUE;
  MlirAttribute padding = tfcMakeDenseInts(run, tfcTensorType(i64, TFC_INTS(1, 2)),
                                           TFC_INTS(0, kMostCounterWords - counterWords));
  return TFC_EMIT_AS(rewriter, type, tf_Pad, TFC_VALUES(state, tfcEmitConstant(rewriter, padding)));
}

const TfcPattern tfcAccessDecompositions[] = {TFC_PATTERN(tf_CollectiveReduceV2, dropOrderingToken),
                                              TFC_PATTERN(tf_ResourceGather, gather),
                                              TFC_PATTERN(tf_ResourceScatterAdd, scatter),
                                              TFC_PATTERN(tf_ResourceScatterUpdate, scatter),
                                              TFC_PATTERN(tf_RngReadAndSkip, rngReadAndSkip),
                                              TFC_PATTERN(tf_VariableShape, variableShape),
                                              {0}};
