// Which parameters of a function XLA must know in order to compile it.
#pragma once
#include "ir/ir.h"

// A snapshot of the functions within one op.
typedef struct TfcConstantParameters TfcConstantParameters;

TfcConstantParameters *tfcConstantParameters(TfcRun *run, MlirOperation root);
// Their positions, ascending. Empty for a null analysis or function, and for a declaration.
TfcInts tfcConstantParametersOf(const TfcConstantParameters *analysis, MlirOperation function);
