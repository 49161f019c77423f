// Copies the body of a StableHLO function for operands that may be more precise than its
// parameters. Calls are expanded, types refined, the arithmetic on sizes evaluated, dynamic ops
// made static, and branches on a constant opened.
#pragma once
#include "dialect/hlo/hlo.h"

typedef struct {
  TfcRun *run;
  MlirOperation place;       // For errors.
  bool dropsAssertions;      // Also those that fail or cannot be decided.
  TfcAttrValues tfFunctions; // By `called_index`.
  bool callsTfFunctions;     // `@tf.call_tf_function` becomes a tf call.

  int64_t copiedOps;
  TfcMap active; // The functions that are being expanded have a number.
  int depth;
} TfcSpecializer;

// False after an error, with some ops built. Dead ops are left for tfcEraseDeadHloOps.
bool tfcSpecializeBody(TfcSpecializer *specializer, TfcBuilder *builder, MlirOperation function,
                       TfcValues operands, TfcValues *results);
// The same into a detached function with the attributes of the old one. Null after an error.
MlirOperation tfcSpecializeFunction(TfcSpecializer *specializer, MlirOperation function,
                                    TfcTypes parameters);
