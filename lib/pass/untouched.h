// Lets a job run passes on a whole module, and still leave alone the functions that it has nothing
// to do in.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcMap copies; // By name.
} TfcUntouched;

// Copies each function that `involved` lacks.
TfcUntouched tfcSetAside(TfcRun *run, MlirOperation module, const TfcMap *involved);
// Puts the copies back. A function stays changed only if a func.call ties its new signature to an
// involved one. It has to be called also after a failure, since it frees the copies.
void tfcPutBack(TfcRun *run, MlirOperation module, TfcUntouched untouched);
