// Replacing calls by tf.XlaLaunch, which takes its constants first and its resources last.
#pragma once
#include "constant_parameters.h"

// The statistics of the passes that make launches.
enum { kTfcLaunchesMade, kTfcCalleesReordered, kTfcCalleesCopied };
#define TFC_LAUNCH_STATISTICS                                                                      \
  TFC_STATISTICS({"launches", "tf.XlaLaunch ops made"},                                            \
                 {"reordered", "Functions whose parameters were put in launch order"},             \
                 {"copies", "Functions copied because they have other users"})

// Fails unless each of the calls can become a launch. Changes nothing. With null
// `constants`, here and below, a launch has none.
bool tfcCheckLaunchable(TfcRun *run, TfcOps calls, const TfcConstantParameters *constants);

// Replaces calls within `root` that passed that check. A callee whose parameters need another order
// gets it in place if only these calls can see that; otherwise they get a reordered copy.
void tfcReplaceByLaunches(TfcRun *run, MlirOperation root, TfcOps calls,
                          const TfcConstantParameters *constants);
