#include "command_line.h"

#include "bridge/driver.h"
#include "pass/pass_names.h"
#include "support/text.h"

#include <stdio.h>

TfcArgument tfcSplitArgument(const char *argument) {
  MlirStringRef value = tfcText(argument);
  if (!tfcTextConsume(&value, "--") && !tfcTextConsume(&value, "-")) return (TfcArgument){0};
  bool hasValue = tfcTextContains(value, '=');
  MlirStringRef flag = tfcTextSplit(&value, '=');
  return (TfcArgument){flag, value, hasValue};
}

void tfcPrintErrorPiece(MlirStringRef piece, void *started) {
  (void)fprintf(stderr, "%s%.*s", *(bool *)started ? "" : "tfc-opt: error: ", TFC_FMT(piece));
  *(bool *)started = true;
}

static bool reportUnknownFlag(MlirStringRef flag) {
  bool started = false;
  if (tfcIsTensorFlowPass(flag)) {
    tfcReportUnknownPass(flag, tfcPrintErrorPiece, &started);
    return false;
  }
  TfcNearestName nearest = {flag};
  tfcDriverListFlags(tfcConsiderName, &nearest);
  (void)fprintf(stderr, "tfc-opt: error: unknown flag '--%.*s'%s", TFC_FMT(flag),
                nearest.name.data ? "" : "; see tfc-opt --help");
  tfcSuggestName(&nearest, "--", tfcPrintErrorPiece, &(bool){true});
  return false;
}

static bool checkValue(TfcArgument argument) {
  bool started = false;
  if (tfcTextIs(argument.flag, "pass-pipeline"))
    return tfcCheckPipeline(argument.value, tfcPrintErrorPiece, &started);
  const TfcPassDef *pass = tfcPassDefNamed(argument.flag);
  return !pass || tfcCheckPassOptions(pass, argument.value, tfcPrintErrorPiece, &started);
}

bool tfcCheckCommandLine(int argc, char **argv) {
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; ++i) {
    TfcArgument argument = tfcSplitArgument(argv[i]);
    if (!argument.flag.length) continue;
    bool needsValue;
    if (!tfcDriverHasFlag(argument.flag, &needsValue)) return reportUnknownFlag(argument.flag);
    if (needsValue && !argument.hasValue && i + 1 < argc) argument.value = tfcText(argv[++i]);
    if (!checkValue(argument)) return false;
  }
  return true;
}
