// Decompositions of composite ops, and the walk that applies them.
#pragma once
#include "pass/pass.h"

typedef struct TfcLowering TfcLowering;

// The sets that a decomposition belongs to.
enum {
  kTfcDefaultSet = 1 << 0,
  kTfcPreHloSet = 1 << 1,
  // Computes what the op's kernel computes, up to rounding.
  kTfcFaithfulSet = 1 << 2,
  kTfcEverySet = kTfcDefaultSet | kTfcPreHloSet | kTfcFaithfulSet,
};

typedef struct {
  const char *op;
  // Emits the op's result, or returns null to leave the op. What it emitted in vain is removed.
  MlirValue (*emitResult)(TfcLowering *lowering, MlirOperation op);
  unsigned sets;
  TfcElements elements; // Those that the first result may have.
  // In place of `emitResult`, for an op with several.
  TfcValues (*emitResults)(TfcLowering *lowering, MlirOperation op);
} TfcDecomposition;

// Each ends in a zeroed row.
extern const TfcDecomposition tfcArithmeticDecompositions[], tfcSpecialDecompositions[],
    tfcNetworkDecompositions[], tfcQuantizationDecompositions[], tfcArrayDecompositions[],
    tfcScatterDecompositions[], tfcSpatialDecompositions[];

const TfcDecomposition *tfcDecompositionOf(MlirStringRef opName);

struct TfcLowering {
  TfcRun *run;
  unsigned sets;
  TfcMap chosen; // If not empty, the only decompositions to apply.

  TfcBuilder builder;
  TfcMap byName;     // The decomposition to apply to ops of a name, or null.
  TfcMap disposable; // Ops to erase if they end up unused, each after its producers.
};

// Whether to follow the op's kernel where TensorFlow's own decomposition departs from it.
static inline bool tfcIsFaithful(const TfcLowering *lowering) {
  return lowering->sets == kTfcFaithfulSet;
}

// The decomposition that would be tried on the op, or null.
const TfcDecomposition *tfcChosenDecomposition(TfcLowering *lowering, MlirOperation op);
// Each replaces the op if it can. What a decomposition emits is folded and decomposed in turn.
bool tfcDecompose(TfcLowering *lowering, MlirOperation op);
bool tfcFoldAway(TfcLowering *lowering, MlirOperation op);
// Erases the ops and constants that were left unused.
void tfcFinishLowering(TfcLowering *lowering);

// The results of a new op, or what they fold or decompose to. Empty if an operand or a type is
// null, or has elements that the op does not take.
TfcValues tfcEmitOp(TfcLowering *lowering, TfcOpSpec spec);
// The same for an op with one result: TFC_EMIT(lowering, type, "tf.Neg", TFC_VALUES(x))
MlirValue tfcEmitValue(TfcLowering *lowering, TfcOpSpec spec);
#define TFC_EMIT(lowering, type, ...)                                                              \
  tfcEmitValue(lowering, (TfcOpSpec){.results = TFC_TYPES(type), .name = __VA_ARGS__})
// Null for null.
MlirValue tfcEmitConstant(TfcLowering *lowering, MlirAttribute value);
