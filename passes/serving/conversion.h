// What the lowerings to TFRT and to MLRT share. They build new functions beside the old ones, which
// stay as they are until all has succeeded.
#pragma once
#include "effects.h"
#include "format/graphdef/exporter.h"

#define TFC_DEFAULT_CPU "/job:localhost/replica:0/task:0/device:CPU:0"
#define TFC_KERNEL_INIT "_tfrt_fallback_init"

typedef struct {
  TfcRun *run;
  MlirOperation module;
  TfcServingEffects serving;
  TfcExporter exporter;
  MlirType tensor; // What every tensor becomes.
  MlirType chain;  // If set, each function takes and returns one first.
  MlirOperation init;
  TfcOps old, replacements;
  TfcOps helpers, holders; // The functions of loops, and the old function that each follows.
  TfcMap helperKeys;
  TfcTextMap names;
} TfcConversion;

// `chain` and `tensor` are set. It makes `init`, with an empty block.
bool tfcStartConversion(TfcConversion *conversion, const TfcSideEffects *effects);
// Puts the new functions in place, or destroys them. Returns `succeeded`.
bool tfcFinishConversion(TfcConversion *conversion, bool succeeded);

// The error for what cannot be lowered.
bool tfcRejectOp(MlirOperation op);
// An op of `tf` without regions or references, that stands for a node.
bool tfcMayBeKernel(MlirOperation op);
TfcTypes tfcConvertedTypes(const TfcConversion *conversion, TfcTypes types, bool withChain);
// With an empty block, unless the old one is a declaration. Null after an error.
MlirOperation tfcConvertSignature(TfcConversion *conversion, MlirOperation function);
// Whether the op can run its functions once every tensor has one type.
bool tfcCheckCallees(TfcRun *run, MlirOperation op);
// A call that the runtime makes itself. One that asks for XLA is a kernel.
bool tfcIsPlainCall(MlirOperation op);

// The public function `<name of base>/<suffix>` for this pair of keys, whose parameters are those
// of the loop. If it is new its block is empty.
MlirOperation tfcLoopHelper(TfcConversion *conversion, MlirOperation loop, MlirAttribute base,
                            const char *suffix, const void *otherKey, TfcTypes results);
// What a kernel calls a function. Null data if there is no such function.
MlirStringRef tfcNameInGraph(TfcRun *run, MlirOperation module, MlirStringRef symbol);
// Of a constant, or null after an error.
MlirAttribute tfcSerializedTensor(TfcConversion *conversion, MlirOperation constant);
// A result of a read or of tf._TfrtGetResource, or an argument with `tf.resource_name`.
bool tfcIsVariableValue(MlirValue value);
