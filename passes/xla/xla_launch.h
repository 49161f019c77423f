// Replacing calls by tf.XlaLaunch, which takes its resources after its other operands.
#pragma once
#include "ir/ir.h"

// The statistics of the passes that make launches.
enum { kTfcLaunchesMade, kTfcCalleesReordered, kTfcCalleesCopied };
#define TFC_LAUNCH_STATISTICS                                                                      \
  TFC_STATISTICS({"launches", "tf.XlaLaunch ops made"},                                            \
                 {"reordered", "Functions whose resource parameters were moved last"},             \
                 {"copies", "Functions copied because they have other users"})

// Fails unless each of the calls can become a launch. Changes nothing.
bool tfcCheckLaunchable(TfcRun *run, TfcOps calls);

// Replaces calls within `root` that passed that check. A callee whose parameters need another order
// gets it in place if only these calls can see that; otherwise they get a reordered copy.
void tfcReplaceByLaunches(TfcRun *run, MlirOperation root, TfcOps calls);
