// Prints diagnostics for people who have a model: by file and node, without MLIR's notation.
#pragma once
#include <mlir-c/IR.h>

// `subject` names the input, for messages that have no file of their own. It has to stay.
void tfcReportDiagnostics(MlirContext context, const MlirStringRef *subject);
// Returns false.
bool tfcReportError(MlirStringRef subject, const char *format, ...)
    __attribute__((__format__(printf, 2, 3)));
// Names come from the input, so control characters do not get through.
void tfcReportLine(const char *format, ...) __attribute__((__format__(printf, 1, 2)));
