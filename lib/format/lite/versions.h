// Which version of its builtin an op needs, and which runtime first had that.
#pragma once
#include "format/lite/schema.h"

int tfcLiteVersionOf(TfcRun *run, MlirOperation op);
// Empty if it is unknown.
MlirStringRef tfcLiteRuntimeOf(int64_t code, int64_t version);
// Number by number. Either may be padded with NULs.
MlirStringRef tfcLaterRuntime(MlirStringRef a, MlirStringRef b);
