// Values as MLIR's own control flow wants them: of exact types, and with a bare i1 for a condition.
#pragma once
#include "ir/ir.h"

TfcValues tfcCastAll(TfcBuilder *builder, TfcValues values, TfcTypes types);
// `condition` is a tensor<i1>.
MlirValue tfcExtractCondition(TfcBuilder *builder, MlirValue condition);
