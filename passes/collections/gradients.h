// The gradients of a tensor array: one more array for each `source`.
#pragma once
#include "decomposition.h"

// The gradient, as `user` can see it. If it is new, it is made before `user`, or before the op that
// holds `user` in the array's block. Null after an error.
TfcCollection *tfcGradientFor(TfcDecomposition *decomposition, MlirOperation user,
                              const TfcCollection *array, MlirAttribute source);
// Says that a function receives this gradient of one of its arguments.
void tfcSetGradient(TfcDecomposition *decomposition, const TfcCollection *array,
                    MlirAttribute source, TfcCollection *gradient);
