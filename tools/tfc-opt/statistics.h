// The report of --mlir-pass-statistics: what each pass did, over all of its runs.
#pragma once
#include "pass/pass_def.h"
#include "support/map.h"

typedef struct {
  TfcArena arena;
  TfcMap totals;    // Descriptor -> its counts.
  TfcMap canonical; // Pattern -> its count.
} TfcStatistics;

void tfcAddCounts(void *statistics, const TfcPassDef *pass, const int64_t *counts);
void tfcAddPatternCount(void *statistics, const TfcPattern *pattern, int64_t count);
// Prints the report, if any pass ran, and frees it.
void tfcFinishStatistics(TfcStatistics *statistics);
