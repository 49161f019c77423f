// Simplifiers of elementwise ops: what holds whatever the value of an operand is.
#pragma once
#include "ops/fold/folder.h"

TfcFoldStep tfcDropZeroTerm, tfcDropZeroTerms, tfcDropUnitFactor, tfcDropUnitDivisor,
    tfcDropTrivialPower, tfcDropUnitSlope, tfcCancelInvolution, tfcCancelReciprocal,
    tfcDropRepetition, tfcDropTwin, tfcDecideLogic;
