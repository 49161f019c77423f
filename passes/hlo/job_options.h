// The options that both jobs have.
#pragma once
#include "pass/pass.h"

#define TFC_HLO_JOB_OPTIONS(Options)                                                               \
  TFC_OPTION(Options, inputShapes, "input-arg-shapes", 0,                                          \
             "Shapes of the entry's inputs, such as 8,?,3:*:4, in which * keeps a type"),          \
      TFC_OPTION(Options, platform, "platform", "CPU",                                             \
                 "Which platform of a tf.XlaCallModule to take, if it has several")

// Runs tf-shape-inference. `inputShapes` may be empty.
bool tfcInferWithInputShapes(TfcRun *run, MlirOperation module, MlirStringRef inputShapes);
