// The rules of tfc-to-stablehlo alone, with their result in mhlo.
#include "pass/hlo/call_module.h"
#include "pass/pass.h"
#include "to_hlo/rules.h"

typedef struct {
  bool legalizesChlo, usesFallback, prefersTf2Xla;
  MlirStringRef deviceType;
} Options;

// The signatures stay, so a result that has become more precise is cast back.
static void convertCasts(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (cast, tfcCollect(run, function, tf_Cast)) {
    MlirValue operand = tfcOperand(cast, 0);
    MlirType type = tfcResultType(cast, 0);
    if (!tfcIsRanked(type) || !tfcIsHloOp(tfcDefiningOp(operand)) ||
        tfcElementOf(operand).ptr != tfcElementType(type).ptr)
      continue;
    TfcBuilder builder = tfcBefore(run, cast);
    tfcReplaceOp(
        run, cast,
        TFC_VALUES(TFC_BUILD_VALUE(&builder, type, stablehlo_convert, TFC_VALUES(operand))));
  }
}

static bool legalizeTf(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    tfcLowerToHlo(run, function, &(TfcConversion){0}, false);
    convertCasts(run, function);
  }
  return tfcRespellHlo(run, dialect_mhlo, module);
}

#define IGNORED "Has no effect"
const TfcPassDef tfcLegalizeTfPass = {
    .name = "xla-legalize-tf",
    .anchor = "builtin.module",
    .summary = "Lower tf ops to mhlo",
    .description = "Applies the rules of `tfc-to-stablehlo` to each op, and spells the result in "
                   "`mhlo`. Signatures stay, and so does an op that has no rule "
                   "or an operand of unknown rank. It does not touch variables, lists, calls or "
                   "control flow that names functions.",
    .differences = TFC_NAMES("The ops compute the same, but are often others than TensorFlow's. "
                             "None is of `chlo`, `shape` or `tensor`."),
    .options =
        TFC_OPTIONS(TFC_OPTION(Options, legalizesChlo, "legalize-chlo", true, IGNORED),
                    TFC_OPTION(Options, usesFallback, "use-tf2xla-fallback", false, IGNORED),
                    TFC_OPTION(Options, prefersTf2Xla, "prefer-tf2xla", false, IGNORED),
                    TFC_OPTION(Options, deviceType, "device-type", "INVALID_DEVICE_TYPE", IGNORED)),
    .patterns = TFC_TO_HLO_TABLES,
    .dialects = TFC_NAMES(dialect_tf, dialect_stablehlo, dialect_mhlo),
    .run = legalizeTf,
};

static bool runPipeline(TfcRun *run, MlirOperation module) {
  return tfcRunPipeline(run, module,
                        "tf-executor-graph-pruning,tf-executor-to-functional-conversion,tf-shape-"
                        "inference,inline,tf-shape-inference,canonicalize,xla-legalize-tf");
}

const TfcPassDef tfcToHloPipelinePass = {
    .name = "tf-to-hlo-pipeline",
    .anchor = "builtin.module",
    .summary = "Leave the executor, infer shapes, inline and lower to mhlo",
    .description = "Prunes graphs and makes them functional, and then runs `tf-shape-inference`, "
                   "`inline`, `tf-shape-inference`, `canonicalize` and `xla-legalize-tf`.",
    .dialects = TFC_NAMES(dialect_tf, dialect_stablehlo, TFC_CALL_MODULE_DIALECTS),
    .run = runPipeline,
};
