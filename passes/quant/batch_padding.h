// A tf.BatchFunction pads its rows to an allowed size and cuts the results back. A plain call does
// neither, which matters to a callee that takes one size only.
#pragma once
#include "ir/ir.h"

// From each batch op within `root` whose callee relies on the padding, to the rows that it takes.
TfcMap tfcFindPaddingBatchOps(TfcRun *run, MlirOperation root);
