// tf.XlaCallModule. A closed one holds its module as bytes. An open one names a function instead.
// A pass that uses these lists the dialects vhlo, mhlo and chlo.
#pragma once
#include "dialect/hlo/hlo.h"
#include "ops/shape/infer.h"

#define TFC_CALL_MODULE_DIALECTS dialect_vhlo, dialect_mhlo, dialect_chlo

static inline bool tfcIsCallModule(MlirOperation op) { return tfcIsOp(op, tf_XlaCallModule); }
static inline bool tfcIsOpenCallModule(MlirOperation op) {
  return tfcIsCallModule(op) && !tfcStringAttr(op, attr_module).length;
}

typedef struct {
  MlirOperation module; // Of a closed op. It lasts as long as the run's arena.
  MlirOperation entry;
  intptr_t hiddenParameters; // The platform index and the tokens, which come first.
  const char *problem;       // If it cannot be read or does not fit the op.
} TfcCalledModule;

// Reports nothing.
TfcCalledModule tfcLoadCalledModule(TfcRun *run, MlirOperation op);
// The operands for the entry, with those that are hidden built. Fails with an error unless the op
// may run on the platform. A null platform stands for the first.
bool tfcOperandsForEntry(TfcBuilder *builder, MlirOperation op, const TfcCalledModule *called,
                         MlirStringRef platform, TfcValues *operands);
// Replaces the op by what the entry returned, less its tokens.
void tfcReplaceCallModule(TfcRun *run, MlirOperation op, TfcValues returned);
// Replaces the op by its module's ops, specialized to its operands. False after an error.
bool tfcInlineCallModule(TfcRun *run, MlirOperation op, MlirStringRef platform);

// The shape function, which the row cannot have since it reads a file format.
void tfcInferCallModule(TfcInference *inference);
// Writes back the specialized module of a closed op, if its results become more precise.
bool tfcPropagateShapesIntoCall(TfcRun *run, MlirOperation op);

// Erases the marked functions that nothing else reaches.
void tfcEraseUnusedModuleFunctions(TfcRun *run, MlirOperation module);
