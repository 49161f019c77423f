#include "report.h"

#include "bridge/program.h"
#include "format/graphdef/origin.h"

#include <mlir-c/Diagnostics.h>
#include <stdio.h>

// Names come from the input, and must not steer the terminal.
static void print(MlirStringRef text, void *unused) {
  (void)unused;
  TfcArena arena = {0};
  char *shown = (char *)tfcTextCopy(&arena, text).data;
  for (size_t i = 0; i < text.length; ++i)
    if ((unsigned char)shown[i] < ' ' || shown[i] == '\x7F')
      shown[i] = shown[i] == '\n' ? ' ' : '?';
  (void)fputs(shown, stderr);
  tfcArenaFree(&arena);
}

static void printDiagnostic(TfcRun *run, MlirDiagnostic diagnostic, MlirStringRef subject) {
  static const char *const severities[] = {[MlirDiagnosticError] = "error",
                                           [MlirDiagnosticWarning] = "warning",
                                           [MlirDiagnosticNote] = "note",
                                           [MlirDiagnosticRemark] = "remark"};
  MlirLocation location = mlirDiagnosticGetLocation(diagnostic);
  bool isInFile = mlirLocationIsAFileLineColRange(location);
  print(isInFile ? mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)) : subject,
        NULL);
  if (isInFile && mlirLocationFileLineColRangeGetStartLine(location))
    (void)fprintf(stderr, ":%d:%d", mlirLocationFileLineColRangeGetStartLine(location),
                  mlirLocationFileLineColRangeGetStartColumn(location));
  (void)fprintf(stderr, ": %s: ", severities[mlirDiagnosticGetSeverity(diagnostic)]);
  TfcOrigin origin = tfcOriginOf(run, location);
  if (origin.function.length)
    print(tfcFormat(run->arena, "function '%.*s', ", TFC_FMT(origin.function)), NULL);
  if (origin.node.length)
    print(
        tfcFormat(run->arena, "%s'%.*s': ", origin.op.length ? "node " : "", TFC_FMT(origin.node)),
        NULL);
  mlirDiagnosticPrint(diagnostic, print, NULL);
  (void)fputc('\n', stderr);
}

static MlirLogicalResult report(MlirDiagnostic diagnostic, void *subject) {
  TfcArena arena = {0};
  TfcRun run = {&arena};
  printDiagnostic(&run, diagnostic, *(const MlirStringRef *)subject);
  for (intptr_t i = 0; i < mlirDiagnosticGetNumNotes(diagnostic); ++i)
    printDiagnostic(&run, mlirDiagnosticGetNote(diagnostic, i), *(const MlirStringRef *)subject);
  tfcArenaFree(&arena);
  return mlirLogicalResultSuccess();
}

void tfcReportDiagnostics(MlirContext context, const MlirStringRef *subject) {
  tfcBridgeHideOpsInDiagnostics(context);
  mlirContextAttachDiagnosticHandler(context, report, (void *)subject, NULL);
}

bool tfcReportError(MlirStringRef subject, const char *format, ...) {
  TfcArena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  const char *message = tfcFormatList(&arena, format, arguments).data;
  va_end(arguments);
  print(tfcFormat(&arena, "%.*s: error: %s", TFC_FMT(subject), message), NULL);
  (void)fputc('\n', stderr);
  tfcArenaFree(&arena);
  return false;
}
