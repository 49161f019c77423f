// Diagnostics in the words of someone who has a model: by file, function and node.
#include "format/graphdef/origin.h"
#include "tfpasses/tfpasses.h"

void tfcDiagnosticPrint(MlirDiagnostic diagnostic, MlirStringRef subject, MlirStringCallback write,
                        void *userData) {
  static const char *const severities[] = {[MlirDiagnosticError] = "error",
                                           [MlirDiagnosticWarning] = "warning",
                                           [MlirDiagnosticNote] = "note",
                                           [MlirDiagnosticRemark] = "remark"};
  TfcArena arena = {0};
  MlirLocation location = mlirDiagnosticGetLocation(diagnostic);
  bool isInFile = mlirLocationIsAFileLineColRange(location);
  write(isInFile ? mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)) : subject,
        userData);
  if (isInFile && mlirLocationFileLineColRangeGetStartLine(location))
    write(tfcFormat(&arena, ":%d:%d", mlirLocationFileLineColRangeGetStartLine(location),
                    mlirLocationFileLineColRangeGetStartColumn(location)),
          userData);
  write(tfcFormat(&arena, ": %s: ", severities[mlirDiagnosticGetSeverity(diagnostic)]), userData);
  TfcOrigin origin = tfcOriginOf(&(TfcRun){&arena}, location);
  if (origin.function.length)
    write(tfcFormat(&arena, "function '%.*s', ", TFC_FMT(origin.function)), userData);
  if (origin.node.length)
    write(tfcFormat(&arena, "%s'%.*s': ", origin.op.length ? "node " : "", TFC_FMT(origin.node)),
          userData);
  mlirDiagnosticPrint(diagnostic, write, userData);
  tfcArenaFree(&arena);
}
