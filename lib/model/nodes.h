// Ops as the nodes that users of TensorFlow know.
#pragma once
#include "ir/ir.h"

// Such as "MatMul". Empty for what only gives the IR its structure: functions, islands,
// terminators and pins.
MlirStringRef tfcNodeKind(MlirOperation op);
// Where there is no name, the line in the file, or else empty.
MlirStringRef tfcNodeName(TfcRun *run, MlirLocation location);
// The text with a '?' for each control character, so that a name cannot steer a terminal.
MlirStringRef tfcPrintable(TfcArena *arena, MlirStringRef text);
