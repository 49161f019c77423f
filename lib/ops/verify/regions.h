// Checks that the verifiers of ops with regions or callees share.
#pragma once
#include "ir/ir.h"

// Every region of the op ends in an op of this kind.
bool tfcVerifyTerminators(MlirOperation op, TfcOpKind kind);

// The lists are as long, and cast compatible item by item. The names are singular nouns.
bool tfcVerifyTypesMatch(TfcRun *run, MlirOperation op, TfcTypes first, const char *firstName,
                         TfcTypes second, const char *secondName);

// The types that flow around a While or WhileRegion agree.
bool tfcVerifyLoopTypes(TfcRun *run, MlirOperation op, TfcTypes conditionInputs,
                        TfcTypes bodyInputs, TfcTypes bodyResults);
