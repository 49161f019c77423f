// Functions are rewritten as copies, one for each way in which they are used. In the end a copy
// takes the place of its original where no other user could tell.
#pragma once
#include "decomposition.h"

typedef struct {
  MlirOperation original, function;
  bool isCalled; // Rather than only run by control flow.
  bool hasNewSignature;
  bool isFinished;
  bool isRecursive; // Used before it was finished.
} TfcFunctionCopy;

typedef struct {
  TfcRun *run;
  const TfcCollectionKind *kind;
  MlirOperation module;
  TfcMap originals; // A set.
  int64_t repeatedOps;
  TFC_VECTOR(TfcFunctionCopy *) finished;
  TfcOps users; // The ops that name copies.
} TfcFunctionCopies;

// Null after an error on `user`.
TfcFunctionCopy *tfcCopyFunction(TfcFunctionCopies *copies, MlirOperation original,
                                 MlirOperation user);
void tfcFinishCopy(TfcFunctionCopies *copies, TfcFunctionCopy *copy);
// Has the op run these functions in place of its callees.
void tfcUseCopies(TfcFunctionCopies *copies, MlirOperation op, TfcOps functions);
void tfcInstallCopies(TfcFunctionCopies *copies);
