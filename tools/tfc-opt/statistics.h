// The report of --mlir-pass-statistics: what each pass did, over all of its runs.
#pragma once
#include "pass/pass_def.h"
#include "support/map.h"

typedef struct {
  TfcArena arena;
  TfcMap totals; // Descriptor -> its counts.
} TfcStatistics;

void tfcAddCounts(void *statistics, const TfcPassDef *pass, const int64_t *counts);
// Prints the report, if any pass ran, and frees it.
void tfcFinishStatistics(TfcStatistics *statistics);
