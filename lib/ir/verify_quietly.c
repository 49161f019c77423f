#include "ir/verify_quietly.h"

#include "ir/builder.h"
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
  const TfcOpHooks *hooks = tfcHasTrait(op, kTfcOpModelled) ? &tfcOpDef(op)->hooks : NULL;
  return hooks && (hooks->verify || hooks->verifyRegions || hooks->verifySymbols)
             ? tfcCatchError(run, runVerifiers, &(Check){run, op})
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

static void runOwnVerifier(void *data) {
  const Check *check = data;
  tfcOpDef(check->op)->hooks.verify(check->run, check->op);
}

static bool isWorthAsking(MlirOperation user) {
  return tfcHasTrait(user, kTfcOpModelled) && tfcOpDef(user)->hooks.verify &&
         tfcOperandCount(user) <= kMaxOperandsTried;
}

// The result as which a launch, an island or the like hands on what its terminator takes.
static MlirValue handedOnAs(MlirOpOperand use) {
  if (!tfcHasTrait(tfcUser(use), kTfcOpTerminator)) return TFC_NO_VALUE;
  MlirOperation parent = tfcParent(tfcUser(use));
  const TfcFlowDef *flow = tfcOpDef(parent) ? tfcOpDef(parent)->hooks.flow : NULL;
  return flow && flow->kind == kTfcRunsBody ? tfcResult(parent, mlirOpOperandGetOperandNumber(use))
                                            : TFC_NO_VALUE;
}

static bool usersReject(TfcRun *run, MlirValue value, MlirAttribute constant) {
  MlirValue probe = TFC_NO_VALUE;
  bool rejects = false;
  TFC_FOR_EACH (use, tfcUses(run, value)) {
    MlirOperation user = tfcUser(use);
    MlirValue outside = handedOnAs(use);
    rejects = rejects || (outside.ptr && usersReject(run, outside, constant));
    if (rejects || !isWorthAsking(user)) continue;
    if (!probe.ptr) {
      TfcBuilder builder = tfcBefore(run, tfcDefiningOp(value));
      probe = TFC_BUILD_VALUE(&builder, tfcTypeOf(value), tf_Const,
                              .attrs = TFC_ATTRS({attr_value, constant}));
    }
    tfcSetUse(run, use, probe);
    rejects = tfcCatchError(run, runOwnVerifier, &(Check){run, user}).data;
    tfcSetUse(run, use, value);
  }
  if (probe.ptr) mlirOperationDestroy(tfcDefiningOp(probe));
  return rejects;
}

bool tfcUsersRejectConstant(TfcRun *run, MlirValue value, MlirAttribute constant) {
  // No rewriter may hear of the attempt.
  return constant.ptr && usersReject(&(TfcRun){run->arena, run->context}, value, constant);
}
