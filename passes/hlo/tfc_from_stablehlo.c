// The job that leaves only tf ops which need no XLA, and its rules alone.
#include "format/artifact/artifact.h"
#include "from_hlo/rules.h"
#include "job_options.h"
#include "ops/flow/calls.h"
#include "pass/hlo/call_module.h"

typedef struct {
  MlirStringRef inputShapes, platform;
} Options;

static bool isOfHlo(MlirOperation op) { return tfcIsHloOp(op) || tfcIsCallModule(op); }
static bool isAssertion(MlirOperation op) { return tfcIsCustomCall(op, "shape_assertion"); }
static bool needsXla(MlirOperation op) {
  return tfcIsHloOp(op) || tfcTextStartsWith(tfcOpName(op), "tf.Xla");
}

static bool report(TfcRun *run, const TfcConversion *conversion, MlirOperation op) {
  const char *reason = tfcRefusalOf(conversion, op);
  if (tfcIsOp(op, stablehlo_custom_call))
    reason = tfcFormat(run->arena, "it calls '%.*s', which only XLA has",
                       TFC_FMT(tfcStringAttr(op, attr_call_target_name)))
                 .data;
  if (!reason)
    reason = tfcHasPatterns(&(TfcRewriter){run}, op)
                 ? "no rule for it with these operands and attributes"
                 : "no rule for it";
  return tfcError(op, "cannot convert %.*s to TensorFlow: %s", TFC_FMT(tfcOpName(op)), reason);
}

// Where nothing else needs it, a request for XLA would only keep the model from running without.
static void dropRequestsForXla(TfcRun *run, MlirOperation module) {
  MlirOperation needy = tfcFind(module, needsXla);
  if (needy.ptr) {
    tfcWarning(needy, "the model still needs XLA, for %.*s", TFC_FMT(tfcOpName(needy)));
    return;
  }
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsMarkedForXla))
    for (const char *const *mark = TFC_NAMES(mark_XlaMustCompile, mark_tf_XlaMustCompile); *mark;
         ++mark)
      tfcRemoveAttr(run, op, *mark);
}

static bool fromStableHlo(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  if (!tfcOpenArtifactOps(run, module)) return false;
  if (options->inputShapes.length && !tfcInferWithInputShapes(run, module, options->inputShapes))
    return false;
  bool succeeds = tfcRespellHlo(run, dialect_stablehlo, module);
  TFC_FOR_EACH (call, succeeds ? tfcCollectIf(run, module, tfcIsCallModule) : (TfcOps){0})
    succeeds &= tfcInlineCallModule(run, call, options->platform);
  if (!succeeds) return false;
  tfcEraseUnusedModuleFunctions(run, module);
  intptr_t assertions = tfcCollectIf(run, module, isAssertion).count;
  TfcConversion conversion;
  if (!tfcConvertFromHlo(run, module, &conversion)) return false;
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isOfHlo))
    if (!tfcIsInScalarRegion(op) && !tfcIsOp(op, stablehlo_return))
      succeeds = report(run, &conversion, op);
  if (!succeeds) return false;
  if (assertions)
    tfcRemark(module, "dropped %td %s on the sizes of inputs", assertions,
              assertions == 1 ? "assertion" : "assertions");
  dropRequestsForXla(run, module);
  tfcRemoveAttr(run, module, mark_jax_uses_shape_polymorphism);
  return true;
}

const TfcPassDef tfcFromStableHloPass = {
    .name = "tfc-from-stablehlo",
    .anchor = "builtin.module",
    .summary = "Convert StableHLO to tf ops that need no XLA",
    .description = "Inlines each `tf.XlaCallModule`, and converts every op of `stablehlo`, `mhlo` "
                   "and `chlo` to tf ops that have CPU kernels. Names, signatures "
                   "and the form of the model stay. Requests to compile a function with XLA go. "
                   "Each op that cannot be converted is an error with the reason: "
                   "custom calls, collectives, `rng_bit_generator`, linear solvers, the training "
                   "forms of batch norm, tokens, and types that the kernels lack.\n\n"
                   "A maximum over windows or scattered updates may skip NaN, and a window of "
                   "nothing but -inf gives the lowest finite value. "
                   "Assertions on unknown sizes are dropped, with a remark.",
    .job = {"Turn a JAX export into plain TensorFlow ops", .concerns = isOfHlo, .isLeft = needsXla,
            .leftName = "op that needs XLA", .suggestion = kTfcIfConcerned},
    .options = TFC_OPTIONS(TFC_HLO_JOB_OPTIONS(Options)),
    .patterns = TFC_FROM_HLO_TABLES,
    .dialects = TFC_NAMES(dialect_tf, dialect_stablehlo, TFC_CALL_MODULE_DIALECTS),
    .run = fromStableHlo,
};

static bool isOfMhlo(MlirOperation op) { return tfcInDialect(op, dialect_mhlo); }

static bool legalizeHlo(TfcRun *run, MlirOperation module) {
  bool hadMhlo = tfcFind(module, isOfMhlo).ptr;
  return tfcRespellHlo(run, dialect_stablehlo, module) &&
         tfcConvertFromHlo(run, module, &(TfcConversion){0}) &&
         (!hadMhlo || tfcRespellHlo(run, dialect_mhlo, module));
}

const TfcPassDef tfcLegalizeHloPass = {
    .name = "tf-legalize-hlo",
    .anchor = "builtin.module",
    .summary = "Convert mhlo, stablehlo and chlo ops to tf ops",
    .description = "Applies the rules of `tfc-from-stablehlo` to each op. One that cannot be "
                   "converted stays, and so does `tf.XlaCallModule`.",
    .differences = TFC_NAMES("Each op has a general rule, so the tf ops are often others than "
                             "TensorFlow's. None of them needs XLA.",
                             "Indices are clamped, and large shift counts, `batch_group_count` and "
                             "the types that the kernels lack are minded."),
    .patterns = TFC_FROM_HLO_TABLES,
    .dialects = TFC_NAMES(dialect_tf, dialect_stablehlo, dialect_mhlo),
    .run = legalizeHlo,
};
