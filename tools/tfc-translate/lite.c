// -tflite-flatbuffer-to-mlir and -mlir-to-tflite-flatbuffer.
#include "translate.h"

MlirModule tfcTranslateLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  TfcLiteImportOptions options = {tfcTextParts(run->arena, valueOf(kLiteInputs), ','),
                                  tfcTextParts(run->arena, valueOf(kLiteOutputs), ','),
                                  isGiven(kPruneLite), isGiven(kUseExternalConstant)};
  return tfcOwnModule(run, tfcImportLite(run, file, bytes, options));
}

const TfcLiteOutput *tfcTranslateToLite(TfcRun *run, MlirStringRef file, MlirStringRef bytes) {
  MlirOperation module = tfcParseModuleToExport(run, file, bytes);
  TfcLiteExportOptions options = {!isGiven(kEmitBuiltinOps), !isGiven(kEmitFlexOps),
                                  !isGiven(kEmitCustomOps),  isGiven(kUseBufferOffset),
                                  isGiven(kDisableDeduping), isGiven(kStripDebugInfo)};
  return module.ptr ? tfcExportLite(run, module, options) : NULL;
}
