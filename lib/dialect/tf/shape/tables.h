// Every table of shape functions.
#pragma once
#include "ops/shape/terms.h"

extern const TfcHookRow tfcElementwiseShapes[], tfcIntegerShapes[], tfcReductionShapes[],
    tfcMatrixShapes[], tfcConvolutionShapes[], tfcNetworkShapes[], tfcCreationShapes[],
    tfcReshapingShapes[], tfcJoiningShapes[], tfcSlicingShapes[], tfcGatherShapes[],
    tfcVariableShapes[], tfcTensorListShapes[], tfcSparseShapes[], tfcTpuShapes[],
    tfcLinearAlgebraShapes[], tfcDetectionShapes[], tfcFeatureShapes[], tfcQuantizedShapes[],
    tfcRecurrentShapes[], tfcTensorArrayShapes[], tfcXlaShapes[];

#define TFC_SHAPE_TABLES                                                                           \
  tfcElementwiseShapes, tfcIntegerShapes, tfcReductionShapes, tfcMatrixShapes,                     \
      tfcConvolutionShapes, tfcNetworkShapes, tfcCreationShapes, tfcReshapingShapes,               \
      tfcJoiningShapes, tfcSlicingShapes, tfcGatherShapes, tfcVariableShapes, tfcTensorListShapes, \
      tfcSparseShapes, tfcTpuShapes, tfcLinearAlgebraShapes, tfcDetectionShapes, tfcFeatureShapes, \
      tfcQuantizedShapes, tfcRecurrentShapes, tfcTensorArrayShapes, tfcXlaShapes
