#include "bridge/driver.h"
#include "common/text_check.h"
#include "pass/pass_names.h"
#include "run.h"
#include "statistics.h"
#include "support/text.h"
#include "tfpasses/tfpasses.h"

#include <stdio.h>
#ifdef TFPASSES_HAS_MIMALLOC
#include <mimalloc.h>
#endif

static bool prepareForText(MlirStringRef fileName, MlirStringRef text) {
  intptr_t longestString;
  if (!tfcCheckText(fileName, text, &longestString)) return false;
#ifdef TFPASSES_HAS_MIMALLOC
  // MLIR parses and prints a large constant through several buffers of its size. mimalloc reuses
  // such blocks only within reserved address space, which costs other modules a tenth more memory.
  enum { kLargeConstant = 8 << 20 };
  if (longestString > kLargeConstant) (void)mi_reserve_os_memory(4 * text.length, true, false);
#endif
  return true;
}

static void printPiece(MlirStringRef piece, void *started) {
  (void)fprintf(stderr, "%s%.*s", *(bool *)started ? "" : "tfc-opt: error: ", TFC_FMT(piece));
  *(bool *)started = true;
}

// Catches a wrong pass name or option before the input is read. `next` may be null.
static bool checkArgument(MlirStringRef value, const char *next) {
  if (!tfcTextConsume(&value, "--") && !tfcTextConsume(&value, "-")) return true;
  size_t length = value.length;
  MlirStringRef flag = tfcTextSplit(&value, '=');
  bool started = false;
  if (tfcTextIs(flag, "pass-pipeline"))
    return tfcCheckPipeline(flag.length == length && next ? tfcText(next) : value, printPiece,
                            &started);
  const TfcPassDef *pass = tfcPassDefNamed(flag);
  return !pass || tfcCheckPassOptions(pass, value, printPiece, &started);
}

int main(int argc, char **argv) {
  tfcRegisterPasses();
  for (int i = 1; i < argc; ++i)
    if (!checkArgument(tfcText(argv[i]), argv[i + 1])) return 1;

  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  TfcStatistics statistics = {0};
  int status =
      tfcOptMain(argc, argv, registry,
                 &(TfcDriverHooks){TFPASSES_VERSION, tfcOptFlags, tfcRunOpt, prepareForText,
                                   tfcAddCounts, tfcAddPatternCount, &statistics});
  tfcFinishStatistics(&statistics);
  mlirDialectRegistryDestroy(registry);
  return status;
}
