// Changes the data format of ops, and removes the Transposes between them.
#include "steps.h"

typedef struct {
  MlirStringRef format;
  bool skipsFolding;
} Options;

static bool optimizeLayout(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  if (!tfcAssignLayouts(run, function, options->format)) return false;
  TfcMotion motion = {.foldsIntoOps = !options->skipsFolding,
                      .forced = tfcDataFormatNamed(options->format)};
  tfcMoveTransposes(run, function, motion);
  motion.toEnd = true;
  tfcMoveTransposes(run, function, motion);
  return true;
}

const TfcPassDef tfcLayoutOptimizationPass = {
    .name = "tf-layout-optimization",
    .anchor = "func.func",
    .summary = "Convert ops between NHWC and NCHW with few Transposes",
    .description = "Runs `tf-layout-assignment`, and `tf-move-transposes` to the start and then to "
                   "the end. Parameters and results keep their layout. Run `canonicalize` "
                   "afterwards to remove the unused ops and to fold the Transposes of constants.",
    .differences = TFC_NAMES(
        "A forced format holds: no Transpose is folded back into a MaxPool or a batch norm.",
        "With a forced format, Transposes also pass ConcatV2, Max, Min, Prod and Sum, and "
        "elementwise ops whose other operand is a scalar or a constant."),
    .options = TFC_OPTIONS(TFC_FORMAT_OPTION(Options, format),
                           TFC_OPTION(Options, skipsFolding, "skip-fold-transpose-in-ops", false,
                                      "Move Transposes only over elementwise ops")),
    .dialects = TFC_NAMES(dialect_tf),
    .run = optimizeLayout,
};
