// Located messages. Text from the IR goes in through "%.*s" and TFC_FMT, never into the format.
#pragma once
#include "ir/run.h"

// These return false, so that a check can end in `return tfcOpError(...)`.
bool tfcError(MlirOperation op, const char *format, ...) TFC_PRINTF(2, 3);
// With MLIR's prefix `'<op name>' op `.
bool tfcOpError(MlirOperation op, const char *format, ...) TFC_PRINTF(2, 3);
bool tfcErrorWithNote(MlirOperation op, MlirOperation noteAt, const char *note, const char *format,
                      ...) TFC_PRINTF(4, 5);

// Only so many further errors on this thread print their op in a note, which costs as much as its
// function. Returns the count so far, for the caller to put back.
int64_t tfcLimitShownOps(int64_t count);

void tfcWarning(MlirOperation op, const char *format, ...) TFC_PRINTF(2, 3);
void tfcRemark(MlirOperation op, const char *format, ...) TFC_PRINTF(2, 3);

// For what is no op yet, or no longer. The first returns false.
bool tfcErrorAt(MlirLocation location, const char *format, ...) TFC_PRINTF(2, 3);
void tfcWarningAt(MlirLocation location, const char *format, ...) TFC_PRINTF(2, 3);
// With each item as a note, and so on a line of its own.
static inline void tfcReportList(TfcSeverity severity, MlirLocation location, MlirStringRef heading,
                                 TfcTexts items) {
  tfcShimEmitAt(severity, location, heading, items.count, items.data);
}
// A whole file, which is line 0 of it.
MlirLocation tfcFileLocation(TfcRun *run, MlirStringRef path);

// Runs `work` and returns the first error that it reported, which no handler sees; null data if
// there was none.
MlirStringRef tfcCatchError(TfcRun *run, void (*work)(void *data), void *data);

// As MLIR prints them, without quotes.
const char *tfcTypeText(TfcRun *run, MlirType type);
const char *tfcAttrText(TfcRun *run, MlirAttribute attr);
const char *tfcLocationText(TfcRun *run, MlirLocation location);
