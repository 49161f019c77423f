#include "bridge/driver.h"
#include "command_line.h"
#include "common/text_check.h"
#include "heap.h"
#include "help.h"
#include "run.h"
#include "statistics.h"
#include "support/text.h"
#include "tfpasses/tfpasses.h"

static bool prepareForText(MlirStringRef fileName, MlirStringRef text) {
  intptr_t longestString;
  if (!tfcCheckText(fileName, text, &longestString)) return false;
  tfcExpectText(text.length, (size_t)longestString);
  return true;
}

int main(int argc, char **argv) {
  int status;
  if (tfcAnswerHelp(argc, argv, &status)) return status;
  tfcRegisterPasses();
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  TfcStatistics statistics = {0};
  status =
      tfcOptMain(argc, argv, registry,
                 &(TfcDriverHooks){TFPASSES_VERSION, tfcOptFlags, tfcCheckCommandLine, tfcRunOpt,
                                   prepareForText, tfcAddCounts, tfcAddPatternCount, &statistics});
  tfcFinishStatistics(&statistics);
  mlirDialectRegistryDestroy(registry);
  return status;
}
