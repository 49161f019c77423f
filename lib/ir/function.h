// func.func: signatures, creation and copies. Its entry block is tfcBody(function, 0).
#pragma once
#include "ir/builder.h"

bool tfcIsFunction(MlirOperation op);
bool tfcIsDeclaration(MlirOperation function);
// Marked tf.entry_function or tf_saved_model.initializer_type.
bool tfcIsEntryFunction(MlirOperation function);
// The functions directly in a module.
TfcOps tfcFunctions(TfcRun *run, MlirOperation module);
// The func.return ops of all its blocks.
TfcOps tfcReturns(TfcRun *run, MlirOperation function);

TfcTypes tfcParameterTypes(TfcRun *run, MlirOperation function);
TfcTypes tfcReturnTypes(TfcRun *run, MlirOperation function);
MlirAttribute tfcParameterAttr(MlirOperation function, intptr_t index, const char *name);
MlirAttribute tfcReturnAttr(MlirOperation function, intptr_t index, const char *name);

// Sets only the declared type: block arguments and returns are the caller's to match.
void tfcSetSignature(TfcRun *run, MlirOperation function, TfcTypes parameters, TfcTypes results);
// Declares what the entry block takes and the first return gives.
void tfcSyncSignature(TfcRun *run, MlirOperation function);
// New parameter i is old parameter order[i], with its attributes and uses. Callers are not changed.
void tfcPermuteParameters(TfcRun *run, MlirOperation function, TfcInts order);

// A detached private function with an empty entry block, for tfcInsertSymbol.
MlirOperation tfcCreateFunction(TfcRun *run, MlirStringRef name, MlirLocation location,
                                TfcTypes parameters, TfcTypes results);
// A private copy at the end of the module under a fresh name. It is no entry and is not exported.
MlirOperation tfcCloneFunction(TfcRun *run, MlirOperation function);
// The same, with a name of its own if that is free.
MlirOperation tfcCloneFunctionAs(TfcRun *run, MlirOperation function, MlirStringRef name);

MlirOperation tfcBuildFuncCall(TfcBuilder *builder, MlirOperation callee, TfcValues operands);
