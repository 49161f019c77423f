// One function on its way to TFRT.
#pragma once
#include "../options.h"

typedef struct {
  TfcConversion conversion;
  const TfcServingOptions *options;
  MlirType handle;
  int64_t keyCount;
  MlirValue lastCreated; // The chain of the latest createop.
  TfcMap convertedAttrs;
} TfcTfrtModule;

typedef struct {
  TfcTfrtModule *module;
  TfcRun *run;
  TfcBuilder builder;
  TfcMap values;   // Old -> new, which is a tensor or a handle.
  TfcMap tensors;  // Of a pair of a handle and a device.
  TfcMap handlers; // By device.
  TfcMap chains;   // Old op -> what waits for it.
} TfcTfrtFunction;

// chains.c
MlirValue tfcIncomingChain(TfcTfrtFunction *f, TfcOps predecessors);
MlirValue tfcChainBefore(TfcTfrtFunction *f, MlirOperation op);
void tfcSetChain(TfcTfrtFunction *f, MlirOperation op, MlirValue chain);
// The op takes no chain. What comes after it waits for its predecessors, and for the results of
// `lowered` unless that is null.
void tfcSetUnchained(TfcTfrtFunction *f, MlirOperation op, MlirOperation lowered);

// kernels.c. Each returns false after an error.
bool tfcLowerKernel(TfcTfrtFunction *f, MlirOperation op, int64_t cost);
bool tfcLowerBatchFunction(TfcTfrtFunction *f, MlirOperation op);
bool tfcLowerConstant(TfcTfrtFunction *f, MlirOperation op, int64_t cost);
bool tfcCheckDevice(MlirOperation op);

// attributes.c. Null if TFRT has no such attribute.
MlirAttribute tfcLoweredAttr(TfcRun *run, MlirAttribute attr);
// The two lists of pairs; `functions` may be null if the op holds its function itself.
bool tfcLowerAttrs(TfcTfrtModule *module, const TfcExportedNode *node, MlirAttribute *attrs,
                   MlirAttribute *functions);

// values.c. The operands of an old op from `first` on, after `leading`.
TfcValues tfcTensorOperands(TfcTfrtFunction *f, MlirOperation op, intptr_t first,
                            TfcValues leading);
MlirValue tfcAsFallbackTensor(TfcTfrtFunction *f, MlirValue old, MlirStringRef device);
MlirValue tfcAsTensorHandle(TfcTfrtFunction *f, MlirValue old);
// The last results of `lowered` stand for those of `op`.
void tfcMapResults(TfcTfrtFunction *f, MlirOperation op, MlirOperation lowered);
