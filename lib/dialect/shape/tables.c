// Every table of shape functions.
#include "dialect/shape/terms.h"

const TfcHookRow *const tfcShapeTables[] = {tfcElementwiseShapes,
                                            tfcIntegerShapes,
                                            tfcReductionShapes,
                                            tfcMatrixShapes,
                                            tfcConvolutionShapes,
                                            tfcNetworkShapes,
                                            tfcCreationShapes,
                                            tfcReshapingShapes,
                                            tfcJoiningShapes,
                                            tfcSlicingShapes,
                                            tfcGatherShapes,
                                            tfcVariableShapes,
                                            tfcTensorListShapes,
                                            tfcSparseShapes,
                                            tfcTpuShapes,
                                            tfcLinearAlgebraShapes,
                                            tfcDetectionShapes,
                                            tfcFeatureShapes,
                                            NULL};
