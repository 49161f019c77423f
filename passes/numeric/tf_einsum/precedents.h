// The layers of a model repeat a few einsums. Each repeat gets copies of what the first became.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcMap pairs, lowerings;
} TfcPrecedents;

// Notes that the ops between `previous`, which may be null, and `einsum` compute it as `result`.
void tfcAddPrecedent(TfcRun *run, TfcPrecedents *precedents, MlirOperation einsum,
                     MlirOperation previous, MlirValue result);
// Builds the value of `einsum` before it. Null if it has no precedent.
MlirValue tfcFollowPrecedent(TfcRun *run, TfcPrecedents *precedents, MlirOperation einsum);
