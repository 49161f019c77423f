// What the reader and the writer share: the versions of ops, and the defaults of their attributes.
#pragma once
#include "dialect/hlo/vhlo.h"
#include "format/artifact/artifact.h"

#define TFC_HLO_PRODUCER "StableHLO_v"

// The release from which an op has its second version, or INT64_MAX.
int64_t tfcSecondVersionSince(TfcOpKind kind);
// What an artifact has for an attribute that an op lacks, with `parsed` as a cache. Null if it is
// required. `rank` is that of the op's first operand.
MlirAttribute tfcAbsentHloAttr(TfcRun *run, TfcMap *parsed, TfcOpKind kind, const TfcHloForm *form,
                               intptr_t rank);
