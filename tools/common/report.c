#include "report.h"

#include "bridge/program.h"
#include "model/nodes.h"
#include "progress.h"
#include "tfpasses/tfpasses.h"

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
  TfcTextBuffer line = {run->arena};
  tfcDiagnosticPrint(diagnostic, subject, tfcTextAppend, &line);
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
