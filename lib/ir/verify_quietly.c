#include "ir/verify_quietly.h"

#include "ir/diagnostic.h"
#include "ir/rewrite.h"

enum { kMaxOperandsTried = 64 };

typedef struct {
  TfcRun *run;
  MlirOperation op;
} Check;

static void runVerifiers(void *data) {
  const Check *check = data;
  const TfcOpDef *def = tfcOpDef(check->op);
  const TfcOpHooks *hooks = &def->hooks;
  (void)((!hooks->verify || hooks->verify(check->run, check->op)) &&
         (!hooks->verifyRegions || hooks->verifyRegions(check->run, check->op)) &&
         (!hooks->verifySymbols || hooks->verifySymbols(check->run, check->op)));
}

MlirStringRef tfcHookComplaint(TfcRun *run, MlirOperation op) {
  return tfcHasTrait(op, kTfcOpModelled) ? tfcCatchError(run, runVerifiers, &(Check){run, op})
                                         : (MlirStringRef){0};
}

bool tfcVerifiesQuietly(TfcRun *run, MlirOperation op) { return !tfcHookComplaint(run, op).data; }

bool tfcAcceptsType(TfcRun *run, MlirOpOperand use, MlirType type) {
  MlirValue value = mlirOpOperandGetValue(use);
  MlirType own = tfcTypeOf(value);
  if (own.ptr == type.ptr) return true;
  if (!tfcAcceptsOtherShape(use) || tfcOperandCount(tfcUser(use)) > kMaxOperandsTried) return false;
  mlirValueSetType(value, type);
  bool accepts = tfcVerifiesQuietly(run, tfcUser(use));
  mlirValueSetType(value, own);
  return accepts;
}
