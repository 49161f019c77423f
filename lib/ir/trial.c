#include "ir/trial.h"

#include "dialect/op_def.h"
#include "dialect/verify/structure.h"
#include "ir/diagnostic.h"
#include "ir/rewrite.h"

enum { kMaxOperandsTried = 64 };

typedef struct {
  TfcRun *run;
  MlirOperation op;
  bool checksStructure;
} Check;

static void runVerifiers(void *data) {
  const Check *check = data;
  const TfcOpDef *def = tfcOpDef(check->op);
  const TfcOpHooks *hooks = &def->hooks;
  (void)((!check->checksStructure || tfcVerifyStructure(def, check->op)) &&
         (!hooks->verify || hooks->verify(check->run, check->op)) &&
         (!hooks->verifyRegions || hooks->verifyRegions(check->run, check->op)) &&
         (!hooks->verifySymbols || hooks->verifySymbols(check->run, check->op)));
}

static MlirStringRef complaintOf(Check check) {
  return tfcHasTrait(check.op, kTfcOpModelled) ? tfcCatchError(check.run, runVerifiers, &check)
                                               : (MlirStringRef){0};
}

bool tfcVerifiesQuietly(TfcRun *run, MlirOperation op) {
  return !complaintOf((Check){run, op}).data;
}

MlirStringRef tfcVerifierComplaint(TfcRun *run, MlirOperation op) {
  return complaintOf((Check){run, op, .checksStructure = true});
}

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
