// Dropping positions at one end of a channel, with their entries in the attributes that describe
// them. Unlike edit.h it suits callees with several users: the caller sees to the other ends.
// `kept` has the positions that stay, in ascending order.
#pragma once
#include "ir/ir.h"

void tfcKeepOperands(TfcRun *run, MlirOperation op, TfcInts kept);
// The other results must be unused. Returns the op that replaces it.
MlirOperation tfcKeepResults(TfcRun *run, MlirOperation op, TfcInts kept);
// The other parameters must be unused.
void tfcKeepParameters(TfcRun *run, MlirOperation function, TfcInts kept);
// Changes only what the function declares, and not its returns.
void tfcKeepReturnTypes(TfcRun *run, MlirOperation function, TfcInts kept);
