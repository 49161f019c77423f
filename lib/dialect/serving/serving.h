// The types of TFRT and MLRT, TensorFlow's runtimes for serving, and what their rows share.
#pragma once
#include "ops/syntax/format.h"
#include "rewrite/pattern.h"
#include "table/rows.h"

extern const TfcTypeRule tfcChainRule, tfcFallbackTensorRule, tfcAllocatorRule, tfcHandleRule,
    tfcHandlerRule, tfcDeviceRule, tfcTensorTypeRule, tfcFutureRule, tfcPromiseRule, tfcThreadRule,
    tfcMlrtTensorRule, tfcFlagRule, tfcIndexRule;
extern const TfcAttrRule tfcFunctionsRule, tfcAnyArrayRule, tfcI64ArrayRule;

extern const TfcSyntax tfcExecuteSyntax, tfcScalarSyntax, tfcMapFnSyntax;
bool tfcVerifyExecute(TfcRun *run, MlirOperation op);
extern const TfcPattern tfcFallbackPatterns[];

// No release before had a row for any of these ops.
enum {
  kTfcLowered = kTfcOpModelled | kTfcOpWasUnknown,
  kTfcLoweredPure = kTfcLowered | kTfcOpPure,
};
#define TFC_REQUIRED(name, rule) {name, &(rule), .required = true}
#define TFC_LIST(name, rule) {name, &(rule), .isList = true}
