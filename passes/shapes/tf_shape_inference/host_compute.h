// Computations that a TPU program hands to the host.
#pragma once
#include "ops/shape/infer.h"

// The shape function of tf._XlaHostComputeMlir, which infers the module that it holds.
void tfcInferHostModule(TfcInference *in);

// The first tf._XlaRecvAtHost of a function, which may be null.
MlirOperation tfcHostReceiver(MlirOperation function);
// Copies the constant operands of each tf.XlaHostCompute into its `shape_inference_graph`, in place
// of what that receives. Returns whether there were any.
bool tfcCopyHostConstants(TfcRun *run, MlirOperation module);
