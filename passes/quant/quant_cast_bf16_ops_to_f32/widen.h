// The work of quant-cast-bf16-ops-to-f32.
#pragma once
#include "ir/ir.h"

typedef struct {
  bool changed;
  int64_t ops, constants, signatures, castsAdded, castsRemoved;
} TfcWidened;

TfcWidened tfcWidenBf16(TfcRun *run, MlirOperation module, bool dropRoundTrips);
