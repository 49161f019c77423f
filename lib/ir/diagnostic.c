#include "ir/diagnostic.h"

#include "ir/op.h"
#include "support/bounds.h"

#include <mlir-c/Diagnostics.h>
#include <pthread.h>

static _Thread_local int64_t opsToShow = INT64_MAX;

int64_t tfcLimitShownOps(int64_t count) {
  int64_t before = opsToShow;
  opsToShow = count;
  return before;
}

// The run on each of its functions might print it.
static bool isLargeModule(MlirOperation op) {
  MlirOperation inner = tfcShimIsSymbolTable(op) ? tfcFirstOp(tfcBody(op, 0)) : TFC_NO_OP;
  for (int i = 0; i < kTfcMaxShownOps && inner.ptr; ++i) inner = tfcNextOp(inner);
  return inner.ptr;
}

TFC_PRINTF(5, 0)
static void emit(TfcSeverity severity, MlirOperation op, MlirOperation noteAt, const char *note,
                 const char *format, va_list arguments) {
  TfcArena arena = {0};
  MlirLocation noteLocation = noteAt.ptr ? mlirOperationGetLocation(noteAt) : (MlirLocation){0};
  // A constant that was folded or hoisted has lost its location, and borrows one from around it.
  MlirLocation own = mlirOperationGetLocation(op),
               unknown = mlirLocationUnknownGet(mlirOperationGetContext(op));
  MlirOperation located = op;
  while (located.ptr && mlirOperationGetLocation(located).ptr == unknown.ptr)
    located = mlirOperationGetParentOperation(located);
  bool borrows = located.ptr && located.ptr != op.ptr;
  if (borrows) mlirOperationSetLocation(op, mlirOperationGetLocation(located));
  bool showsOp =
      (severity == kTfcError || severity == kTfcOpError) && !isLargeModule(op) && opsToShow-- > 0;
  tfcShimEmit(severity, op, showsOp, tfcFormatList(&arena, format, arguments), noteLocation,
              tfcText(note));
  if (borrows) mlirOperationSetLocation(op, own);
  tfcArenaFree(&arena);
}

#define EMIT_FORMATTED(severity, noteAt, note)                                                     \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  emit(severity, op, noteAt, note, format, arguments);                                             \
  va_end(arguments)

bool tfcError(MlirOperation op, const char *format, ...) {
  EMIT_FORMATTED(kTfcError, TFC_NO_OP, "");
  return false;
}

bool tfcOpError(MlirOperation op, const char *format, ...) {
  EMIT_FORMATTED(kTfcOpError, TFC_NO_OP, "");
  return false;
}

bool tfcErrorWithNote(MlirOperation op, MlirOperation noteAt, const char *note, const char *format,
                      ...) {
  EMIT_FORMATTED(kTfcError, noteAt, note);
  return false;
}

void tfcWarning(MlirOperation op, const char *format, ...) {
  EMIT_FORMATTED(kTfcWarning, TFC_NO_OP, "");
}

void tfcRemark(MlirOperation op, const char *format, ...) {
  EMIT_FORMATTED(kTfcRemark, TFC_NO_OP, "");
}

TFC_PRINTF(3, 0)
static void emitAt(TfcSeverity severity, MlirLocation location, const char *format,
                   va_list arguments) {
  TfcArena arena = {0};
  tfcShimEmitAt(severity, location, tfcFormatList(&arena, format, arguments), 0, NULL);
  tfcArenaFree(&arena);
}

bool tfcErrorAt(MlirLocation location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  emitAt(kTfcError, location, format, arguments);
  va_end(arguments);
  return false;
}

void tfcWarningAt(MlirLocation location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  emitAt(kTfcWarning, location, format, arguments);
  va_end(arguments);
}

MlirLocation tfcFileLocation(TfcRun *run, MlirStringRef path) {
  return mlirLocationFileLineColGet(run->context, path, 0, 0);
}

typedef struct {
  TfcArena *arena;
  pthread_t thread;
  MlirStringRef first;
} Catch;

// Other threads may be running passes in this context, and their messages have to get through.
static MlirLogicalResult catchOwnDiagnostic(MlirDiagnostic diagnostic, void *data) {
  Catch *caught = data;
  if (!pthread_equal(caught->thread, pthread_self())) return mlirLogicalResultFailure();
  if (!caught->first.data && mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError) {
    TfcTextBuffer text = {caught->arena};
    mlirDiagnosticPrint(diagnostic, tfcTextAppend, &text);
    caught->first = tfcTextFinish(&text);
  }
  return mlirLogicalResultSuccess();
}

MlirStringRef tfcCatchError(TfcRun *run, void (*work)(void *data), void *data) {
  Catch caught = {run->arena, pthread_self()};
  MlirDiagnosticHandlerID handler =
      mlirContextAttachDiagnosticHandler(run->context, catchOwnDiagnostic, &caught, NULL);
  int64_t shown = tfcLimitShownOps(0);
  work(data);
  tfcLimitShownOps(shown);
  mlirContextDetachDiagnosticHandler(run->context, handler);
  return caught.first;
}

const char *tfcTypeText(TfcRun *run, MlirType type) {
  TfcTextBuffer text = {run->arena};
  mlirTypePrint(type, tfcTextAppend, &text);
  return tfcTextFinish(&text).data;
}

const char *tfcAttrText(TfcRun *run, MlirAttribute attr) {
  TfcTextBuffer text = {run->arena};
  mlirAttributePrint(attr, tfcTextAppend, &text);
  return tfcTextFinish(&text).data;
}

const char *tfcLocationText(TfcRun *run, MlirLocation location) {
  return tfcAttrText(run, mlirLocationGetAttribute(location));
}
