// Portable artifacts: modules of StableHLO as bytecode of vhlo. The context must have loaded vhlo.
#pragma once
#include "ir/ir.h"

// A release of StableHLO as one number.
#define TFC_HLO_VERSION(major, minor, patch) ((major) * 1000000 + (minor) * 1000 + (patch))
enum {
  kTfcOldestHlo = TFC_HLO_VERSION(0, 9, 0),
  kTfcUsualHlo = TFC_HLO_VERSION(1, 1, 0), // What we write where nothing needs a later one.
  kTfcNewestHlo = TFC_HLO_VERSION(1, 13, 999),
};

// Of X.Y.Z, or -1.
int64_t tfcParseHloVersion(MlirStringRef text);
MlirStringRef tfcHloVersionText(TfcRun *run, int64_t version);
// X.Y.Z from the header. Null data unless the bytes begin as an artifact does.
MlirStringRef tfcArtifactVersion(MlirStringRef bytes);

// A verified module, which the caller owns. Null after an error. `name` is for its location.
MlirOperation tfcReadArtifact(TfcRun *run, MlirStringRef bytes, MlirStringRef name);
// For a module that MLIR has read from an artifact as it would any bytecode. Any other stays.
bool tfcOpenArtifactOps(TfcRun *run, MlirOperation module);

// The first release that holds the op, with its attributes.
int64_t tfcFirstHloVersionFor(TfcRun *run, MlirOperation op);
// The same for all ops within `root`, but no less than kTfcUsualHlo.
int64_t tfcUsualHloVersionFor(TfcRun *run, MlirOperation root);
// Null data after an error at each op that this version cannot hold. The module stays as it is.
MlirStringRef tfcWriteArtifact(TfcRun *run, MlirOperation module, int64_t version);
