// What the fusion passes share.
#pragma once
#include "pass/pass.h"
#include "rewrite/successor.h"

// The `run` of a pass that only applies its patterns, under MLIR's greedy driver.
bool tfcFuseGreedily(TfcRun *run, MlirOperation function);
