// Asking the verifier whether a change of type would be valid. A more precise type can show an op
// that it could never run, and the op then no longer verifies.
#pragma once
#include "ir/op.h"
#include "ir/run.h"

// Whether an op of the table verifies, apart from the ops within it. Reports nothing.
bool tfcVerifiesQuietly(TfcRun *run, MlirOperation op);
// The first error of its hooks; null data if there is none.
MlirStringRef tfcHookComplaint(TfcRun *run, MlirOperation op);
// Whether the user would verify if the value that it uses had `type`, a compatible one. To keep
// passes linear, the answer for a user of very many operands is no.
bool tfcAcceptsType(TfcRun *run, MlirOpOperand use, MlirType type);
// Whether a user of this result, also beyond the end of a launch or an island, would fail to verify
// if it were that constant, which may be null.
bool tfcUsersRejectConstant(TfcRun *run, MlirValue value, MlirAttribute constant);
