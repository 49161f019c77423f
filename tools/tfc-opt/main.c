#include "bridge/driver.h"
#include "command_line.h"
#include "common/text_check.h"
#include "help.h"
#include "run.h"
#include "statistics.h"
#include "support/text.h"
#include "tfpasses/tfpasses.h"

#ifdef TFPASSES_HAS_MIMALLOC
#include <mimalloc.h>
#endif

static bool prepareForText(MlirStringRef fileName, MlirStringRef text, bool *mayHoldEmptySymbol) {
  TfcTextScan scan;
  if (!tfcCheckText(fileName, text, &scan)) return false;
  if (mayHoldEmptySymbol) *mayHoldEmptySymbol = scan.mayHoldEmptySymbol;
#ifdef TFPASSES_HAS_MIMALLOC
  // MLIR parses and prints a large constant through several buffers of its size. mimalloc reuses
  // such blocks only within reserved address space, which costs other modules a tenth more memory.
  enum { kLargeConstant = 8 << 20 };
  if (scan.longestString > kLargeConstant) (void)mi_reserve_os_memory(4 * text.length, true, false);
#endif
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
