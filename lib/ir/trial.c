#include "ir/trial.h"

#include "dialect/op_def.h"
#include "ir/rewrite.h"

#include <mlir-c/Diagnostics.h>
#include <pthread.h>

enum { kMaxOperandsTried = 64 };

// Other threads may be running passes in this context, and their messages have to get through.
static MlirLogicalResult dropOwnDiagnostic(MlirDiagnostic diagnostic, void *thread) {
  (void)diagnostic;
  return pthread_equal(*(pthread_t *)thread, pthread_self()) ? mlirLogicalResultSuccess()
                                                             : mlirLogicalResultFailure();
}

bool tfcVerifiesQuietly(TfcRun *run, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !(def->traits & kTfcOpModelled)) return true;
  const TfcOpHooks *hooks = &def->hooks;
  pthread_t thread = pthread_self();
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(run->context, dropOwnDiagnostic, (void *)&thread, NULL);
  bool verifies = (!hooks->verify || hooks->verify(run, op)) &&
                  (!hooks->verifyRegions || hooks->verifyRegions(run, op)) &&
                  (!hooks->verifySymbols || hooks->verifySymbols(run, op));
  mlirContextDetachDiagnosticHandler(run->context, handler);
  return verifies;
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
