#include "dialect/serving/serving.h"

#define OWN(dialect, keyword) {"!" dialect "." keyword, kTfcUnlisted, dialect, keyword}

const TfcTypeRule tfcChainRule = OWN("tfrt", "chain"), tfcDeviceRule = OWN("tfrt", "device"),
                  tfcTensorTypeRule = OWN("tfrt", "tensor_type"),
                  tfcFallbackTensorRule = OWN("tfrt_fallback", "tf_tensor"),
                  tfcAllocatorRule = OWN("tfrt_fallback", "tf_allocator"),
                  tfcHandleRule = OWN("corert", "tensorhandle"),
                  tfcHandlerRule = OWN("corert", "ophandler"),
                  tfcFutureRule = OWN("mlrt", "future"), tfcPromiseRule = OWN("mlrt", "promise"),
                  tfcThreadRule = OWN("mlrt", "async_handle"),
                  tfcMlrtTensorRule = OWN("tf_mlrt", "tensor"),
                  tfcFlagRule = {"1-bit signless integer", kTfcBool, .keyword = "i1"},
                  tfcIndexRule = {"32-bit signless integer", kTfcI32, .keyword = "i32"};

const TfcAttrRule tfcFunctionsRule = {"array of at least one function", kTfcAttrFlatSymbol, true,
                                      true, 1},
                  tfcAnyArrayRule = {"array attribute", kTfcAttrAny, true},
                  tfcI64ArrayRule = {"64-bit integer array attribute", kTfcAttrI64, true};
