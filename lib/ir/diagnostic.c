#include "ir/diagnostic.h"

TFC_PRINTF(5, 0)
static void emit(TfcSeverity severity, MlirOperation op, MlirOperation noteAt, const char *note,
                 const char *format, va_list arguments) {
  TfcArena arena = {0};
  MlirLocation noteLocation = noteAt.ptr ? mlirOperationGetLocation(noteAt) : (MlirLocation){0};
  tfcShimEmit(severity, op, tfcFormatList(&arena, format, arguments), noteLocation, tfcText(note));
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
