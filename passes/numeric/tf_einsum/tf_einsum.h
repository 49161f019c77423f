// The lowering of tf.Einsum, for the passes that offer it.
#pragma once
#include "pass/pass.h"
#include "rewrite/pattern.h"

typedef struct {
  bool complete;
  bool onlyTfConstants; // Makes no arith.constant, which is no node of a TensorFlow graph.
} TfcEinsumOptions;

enum { kTfcEinsumsLowered, kTfcEinsumsLeft };
#define TFC_EINSUM_STATISTICS                                                                      \
  TFC_STATISTICS({"lowered", "Einsums lowered"}, {"left", "Einsums left as they were"})

extern const TfcPattern tfcEinsumPatterns[];

// Lowers the einsums within `root`, for a pass that has those statistics and patterns.
bool tfcLowerEinsums(TfcRun *run, MlirOperation root, TfcEinsumOptions options);
