// Shape functions of tensor arrays. The subtype of a handle is the element shape that its kernels
// enforce. Its own shape stays as declared: TensorFlow's graphs call it a vector of two, but its
// kernels make a scalar.
#include "dialect/tf/tensor_types.h"
#include "ops/shape/terms.h"

static void inferArray(TfcInference *in) {
  MlirType dtype = tfcAsType(tfcAttr(in->op, attr_dtype));
  TfcShape shape = tfcShapeOfAttr(in, tfcAttr(in->op, attr_element_shape));
  MlirType handle = tfcElementType(tfcResultType(in->op, 0));
  if (shape.count >= 0 && tfcIsTfTensor(tfcScalarType(dtype)) &&
      (tfcProduct(shape) > 0 || tfcBoolAttr(in->op, attr_identical_element_shapes)))
    handle = tfcWithSubtypes(in->run, handle, TFC_TYPES(tfcTypeOfShape(shape, dtype)));
  tfcSetFact(in, 0, (TfcFact){TFC_UNRANKED, handle});
  tfcSetShape(in, 1, TFC_SCALAR);
}

static void inferGradient(TfcInference *in) {
  tfcSetFact(in, 0, (TfcFact){TFC_UNRANKED, tfcInputFact(in, 0)->element});
  tfcSetShape(in, 1, TFC_SCALAR);
}

static void inferRead(TfcInference *in) { tfcSetShape(in, 0, tfcInputSubshape(in, 0)); }

static void inferGather(TfcInference *in) {
  TfcShape item = tfcSameShape(in, tfcInputSubshape(in, 0),
                               tfcShapeOfAttr(in, tfcAttr(in->op, attr_element_shape)));
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcInputOfRank(in, 1, 1), item));
}

static void inferConcat(TfcInference *in) {
  tfcSetShape(in, 0, tfcWithSize(in, tfcInputSubshape(in, 0), 0, kTfcDynamic));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
}

const TfcHookRow tfcTensorArrayShapes[] = {TFC_SHAPES(inferArray, tf_TensorArrayV3),
                                           TFC_SHAPES(inferGradient, tf_TensorArrayGradV3),
                                           TFC_SHAPES(inferRead, tf_TensorArrayReadV3),
                                           TFC_SHAPES(inferGather, tf_TensorArrayGatherV3),
                                           TFC_SHAPES(inferConcat, tf_TensorArrayConcatV3),
                                           TFC_SHAPES(tfcInferScalars, tf_TensorArrayScatterV3,
                                                      tf_TensorArraySizeV3, tf_TensorArraySplitV3,
                                                      tf_TensorArrayWriteV3),
                                           {0}};
