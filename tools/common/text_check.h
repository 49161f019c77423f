// Refuses the text that MLIR's parser would crash on or answer with noise.
#pragma once
#include "support/text_scan.h"

// False after one message on stderr. Otherwise `scan` says what else was found.
bool tfcCheckText(MlirStringRef fileName, MlirStringRef text, TfcTextScan *scan);
