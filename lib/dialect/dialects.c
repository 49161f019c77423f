#include "dialect/hooks.h"
#include "dialect/saved_model.h"

static const char *tfConstantOp(MlirAttribute value, MlirType type) {
  MlirType held = mlirAttributeGetType(value);
  return tfcIsTensor(held) && tfcShapesCompatible(held, type) ? "tf.Const" : NULL;
}

static const char *liteConstantOp(MlirAttribute value, MlirType type) {
  if (mlirAttributeIsAUnit(value)) return "tfl.no_value";
  return tfcIsDense(value) && mlirAttributeGetType(value).ptr == type.ptr ? "arith.constant"
                                                                          : "tfl.pseudo_const";
}

const TfcDialectDef tfcDialects[] = {
    {"tf_type"},
    {"tf", .allowsUnknownOps = true, .constantOp = tfConstantOp},
    {"tf_executor"},
    {"tf_device"},
    {"tf_saved_model", .verifyOpAttr = tfcVerifySavedModelOpAttr,
     .verifyArgumentAttr = tfcVerifySavedModelArgumentAttr,
     .verifyResultAttr = tfcVerifySavedModelResultAttr},
    {"tfl", .allowsUnknownOps = true, .constantOp = liteConstantOp},
    {0}};
