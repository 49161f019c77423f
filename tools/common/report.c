#include "report.h"

#include "bridge/program.h"
#include "format/graphdef/origin.h"
#include "model/nodes.h"
#include "progress.h"

#include <mlir-c/Diagnostics.h>
#include <stdio.h>

void tfcReportLine(const char *format, ...) {
  TfcArena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef line = tfcPrintable(&arena, tfcFormatList(&arena, format, arguments));
  va_end(arguments);
  flockfile(stderr);
  tfcHideProgress();
  (void)fprintf(stderr, "%s\n", line.data);
  funlockfile(stderr);
  tfcArenaFree(&arena);
}

static void printDiagnostic(TfcRun *run, MlirDiagnostic diagnostic, MlirStringRef subject) {
  static const char *const severities[] = {[MlirDiagnosticError] = "error",
                                           [MlirDiagnosticWarning] = "warning",
                                           [MlirDiagnosticNote] = "note",
                                           [MlirDiagnosticRemark] = "remark"};
  MlirLocation location = mlirDiagnosticGetLocation(diagnostic);
  bool isInFile = mlirLocationIsAFileLineColRange(location);
  TfcTextBuffer line = {run->arena};
  if (isInFile) subject = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location));
  tfcTextAppend(subject, &line);
  if (isInFile && mlirLocationFileLineColRangeGetStartLine(location))
    tfcTextAppend(tfcFormat(run->arena, ":%d:%d",
                            mlirLocationFileLineColRangeGetStartLine(location),
                            mlirLocationFileLineColRangeGetStartColumn(location)),
                  &line);
  tfcTextAppend(tfcFormat(run->arena, ": %s: ", severities[mlirDiagnosticGetSeverity(diagnostic)]),
                &line);
  TfcOrigin origin = tfcOriginOf(run, location);
  if (origin.function.length)
    tfcTextAppend(tfcFormat(run->arena, "function '%.*s', ", TFC_FMT(origin.function)), &line);
  if (origin.node.length)
    tfcTextAppend(
        tfcFormat(run->arena, "%s'%.*s': ", origin.op.length ? "node " : "", TFC_FMT(origin.node)),
        &line);
  mlirDiagnosticPrint(diagnostic, tfcTextAppend, &line);
  tfcReportLine("%s", tfcPrintable(run->arena, tfcTextFinish(&line)).data);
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
  tfcReportLine("%.*s: error: %s", TFC_FMT(subject), message);
  tfcArenaFree(&arena);
  return false;
}
