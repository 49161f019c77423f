// The job that makes a model one function of StableHLO.
#include "../job_options.h"
#include "../to_hlo/rules.h"
#include "format/artifact/artifact.h"
#include "pass/forms.h"
#include "pass/hlo/call_module.h"
#include "pass/hlo/specialize.h"
#include "pass/model_graph.h"
#include "pass/try_functionalizing.h"
#include "steps.h"

typedef struct {
  MlirStringRef entry, inputShapes, platform;
} Options;

enum { kMaxRounds = 8 };

static bool isForeign(MlirOperation op) { return !tfcIsHloOp(op) && !tfcIsOp(op, func_return); }

static bool leaveGraphs(TfcHloJob *job) {
  TfcRun *run = job->run;
  MlirStringRef obstacle = tfcTryFunctionalizing(run, job->module);
  MlirOperation left = tfcFind(job->module, tfcIsV1ControlFlowOp);
  if (left.ptr)
    return tfcDecline(job, left,
                      tfcFormat(run->arena, "V1 control flow: %.*s", TFC_FMT(obstacle)).data);
  MlirOperation namesake = tfcLookup(run, job->module, tfcText("main"));
  if (namesake.ptr) {
    MlirAttribute old = tfcSymbolRef(run, namesake);
    tfcRenameSymbol(run, namesake, tfcText("called_main"));
    TFC_FOR_EACH (op, tfcCollectAll(run, job->module))
      tfcReplaceSymbolRef(run, op, old, tfcSymbolRef(run, namesake));
  }
  TFC_FOR_EACH (function, tfcFunctions(run, job->module)) tfcDissolveGraphs(run, function);
  tfcRenameSymbol(run, job->entry, tfcText("main"));
  return true;
}

static bool isCheck(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Assert, tf_CheckNumerics, tf_CheckNumericsV2, tf_NoOp);
}

static intptr_t dropChecks(TfcHloJob *job) {
  intptr_t count = 0;
  TFC_FOR_EACH (op, tfcCollectIf(job->run, job->entry, isCheck)) {
    count += !tfcIsOp(op, tf_NoOp);
    if (tfcResultCount(op) <= tfcOperandCount(op))
      tfcReplaceOpCasting(job->run, op,
                          TFC_SLICE(tfcOperands(job->run, op), 0, tfcResultCount(op)));
  }
  return count;
}

// Until there is no call and no module left to open.
static bool flatten(TfcHloJob *job, intptr_t *checks) {
  TfcRun *run = job->run;
  const Options *options = run->options;
  for (int round = 0;; ++round) {
    if (!tfcFlattenEntry(job)) return false;
    tfcEraseUnreachedFunctions(run, job->module);
    *checks += dropChecks(job);
    tfcBypassInEntry(job);
    if (!tfcInferWithInputShapes(run, job->module, round ? tfcText("") : options->inputShapes))
      return false;
    TfcOps calls = tfcCollectIf(run, job->entry, tfcIsCallModule);
    if (!calls.count || round == kMaxRounds) return true;
    bool opensAll = true;
    TFC_FOR_EACH (call, calls) opensAll &= tfcInlineCallModule(run, call, options->platform);
    if (!opensAll) return false;
  }
}

static intptr_t countForeign(TfcHloJob *job) {
  return tfcCollectIf(job->run, job->entry, isForeign).count;
}

// The rules find out shapes and constants that let more be inferred and decomposed.
static void lower(TfcHloJob *job, TfcConversion *conversion) {
  TfcRun *run = job->run;
  for (intptr_t round = 0, before = -1;; ++round) {
    tfcLowerToHlo(run, job->entry, conversion, true);
    tfcSyncSignature(run, job->entry);
    intptr_t left = countForeign(job);
    if (!left || left == before || round == kMaxRounds) return;
    before = left;
    tfcBypassInEntry(job);
    if (!tfcRunPipeline(run, job->module, "tf-shape-inference,tfc-lower-composite-ops") ||
        !tfcFoldGreedily(run, job->entry))
      return;
  }
}

// What follows from another op's failure has no error of its own.
static bool dependsOnFailure(const TfcHloJob *job, MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op) {
    MlirOperation source = tfcDefiningOp(operand);
    if (!source.ptr) source = mlirBlockGetParentOperation(tfcDefiningBlock(operand));
    bool isUnfit = !tfcIsRanked(tfcTypeOf(operand)) || !tfcHolds(operand, kTfcBool | kTfcNumbers);
    if (isUnfit && source.ptr != job->entry.ptr && isForeign(source) &&
        !TFC_IS_ANY_OP(source, tf_Const, tf_VarHandleOp))
      return true;
  }
  return tfcIsOp(op, tf_Yield) || (TFC_IS_ANY_OP(op, tf_Const, tf_VarHandleOp) &&
                                   isForeign(tfcUser(mlirValueGetFirstUse(tfcResult(op, 0)))));
}

static const char *reasonFor(TfcHloJob *job, const TfcConversion *conversion, MlirOperation op) {
  TfcRun *run = job->run;
  if (tfcRefusalOf(conversion, op)) return tfcRefusalOf(conversion, op);
  TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op)) {
    if (!job->calls) job->calls = tfcCallGraph(run, job->module);
    const TfcCallNode *callee = tfcCallNode(job->calls, tfcResolve(run, op, symbol));
    if (callee && callee->isRecursive) return "it calls itself";
    if (callee && tfcIsDeclaration(callee->function)) return "its callee has no body";
  }
  if (TFC_IS_ANY_OP(op, tf_Where, tf_Unique, tf_UniqueV2, tf_UniqueWithCounts,
                    tf_UniqueWithCountsV2, tf_ListDiff, tf_DynamicPartition, tf_Bincount,
                    tf_NonMaxSuppressionV2, tf_NonMaxSuppressionV3, tf_NonMaxSuppressionV5,
                    tf_SegmentSum, tf_SegmentMean, tf_SegmentMax, tf_SegmentMin, tf_SegmentProd))
    return "the size of its result depends on data";
  TfcTypes types = tfcOperandTypes(run, op);
  TFC_PUSH_ALL(run->arena, types, tfcResultTypes(run, op));
  TFC_FOR_EACH (type, types)
    if (!tfcHasElements(type, kTfcBool | kTfcNumbers))
      return tfcFormat(run->arena, "StableHLO has no %s", tfcTypeText(run, tfcElementType(type)))
          .data;
  return tfcHasPatterns(&(TfcRewriter){run}, op)
             ? "no rule for it with these operands and attributes"
             : "no rule for it";
}

static bool reportWhatIsLeft(TfcHloJob *job, const TfcConversion *conversion) {
  bool hasFailed = job->hasFailed;
  TfcOps left = tfcCollectIf(job->run, job->entry, isForeign);
  bool hasReported = hasFailed;
  TFC_FOR_EACH (op, left) {
    bool isOfState = tfcRegionCount(op) || tfcHasElements(tfcResultType(op, 0), kTfcVariant) ||
                     tfcHasElements(tfcOperandType(op, 0), kTfcVariant | kTfcResource);
    if (dependsOnFailure(job, op) || (isOfState && hasFailed)) continue;
    hasReported = !tfcDecline(job, op, reasonFor(job, conversion, op));
  }
  if (left.count && !hasReported)
    tfcDecline(job, *left.data, reasonFor(job, conversion, *left.data));
  if (left.count || hasFailed) return false;
  TFC_FOR_EACH (parameter, tfcArguments(job->run, tfcBody(job->entry, 0))) {
    MlirType type = tfcTypeOf(parameter);
    if (tfcIsTensor(type) &&
        (!tfcIsRanked(type) || !tfcHasElements(type, kTfcBool | kTfcNumbers | kTfcQuantized)))
      return tfcError(job->entry, "cannot lower input %td to StableHLO: %s",
                      tfcValueIndex(parameter),
                      tfcHolds(parameter, kTfcBool | kTfcNumbers)
                          ? "its rank is unknown; give input-arg-shapes"
                          : tfcFormat(job->run->arena, "StableHLO has no %s",
                                      tfcTypeText(job->run, tfcElementType(type)))
                                .data);
  }
  return true;
}

static bool hasUnknownSize(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsTensor(tfcTypeOf(operand)) && !tfcIsStatic(tfcTypeOf(operand))) return true;
  return false;
}

static bool finish(TfcHloJob *job) {
  TfcRun *run = job->run;
  tfcEraseUnreachedFunctions(run, job->module);
  tfcRemoveAttr(run, job->module, mark_tf_versions);
  bool takesUnknownSize = false;
  TFC_FOR_EACH (type, tfcParameterTypes(run, job->entry))
    takesUnknownSize |= tfcIsTensor(type) && !tfcIsStatic(type);
  if (!takesUnknownSize && tfcFind(job->entry, hasUnknownSize).ptr) {
    // A loop's body was lowered before the sizes of its values were known.
    MlirOperation specialized = tfcSpecializeFunction(
        &(TfcSpecializer){run, job->entry}, job->entry, tfcParameterTypes(run, job->entry));
    if (!specialized.ptr) return false;
    tfcEraseSymbol(run, job->entry);
    tfcInsertSymbol(run, job->module, TFC_NO_OP, job->entry = specialized);
  }
  if (!takesUnknownSize && !tfcFind(job->entry, hasUnknownSize).ptr) return true;
  tfcSetAttr(run, job->module, mark_jax_uses_shape_polymorphism, tfcMakeBool(run, true));
  return tfcRunPipeline(run, job->module, "cse");
}

static bool toStableHlo(TfcRun *run, MlirOperation module) {
  TfcHloJob job = {run, module};
  intptr_t checks = 0;
  bool changed = false;
  if (!tfcOpenArtifactOps(run, module) ||
      !tfcChooseEntry(&job, ((const Options *)run->options)->entry) ||
      !tfcRespellHlo(run, dialect_stablehlo, module) || !leaveGraphs(&job) ||
      !flatten(&job, &checks) || !tfcVariablesToValues(&job, &changed))
    return false;
  if (changed) tfcBypassInEntry(&job);
  if (changed && !tfcRunPipeline(run, module, "tf-shape-inference")) return false;
  if (tfcOptionalsToValues(&job) && !tfcRunPipeline(run, module, "tf-shape-inference"))
    return false;
  if (tfcListsToTensors(&job)) {
    tfcSyncSignature(run, job.entry);
    if (!tfcRunPipeline(run, module, "tf-shape-inference")) return false;
  }
  TfcConversion conversion = {0};
  lower(&job, &conversion);
  if (!reportWhatIsLeft(&job, &conversion)) return false;
  if (checks)
    tfcRemark(module,
              "dropped %td %s of tf.Assert or tf.CheckNumerics, which StableHLO cannot express",
              checks, checks == 1 ? "check" : "checks");
  return finish(&job);
}

static bool isTf(MlirOperation op) { return tfcInDialect(op, dialect_tf); }

const TfcPassDef tfcToStableHloPass = {
    .name = "tfc-to-stablehlo",
    .anchor = "builtin.module",
    .summary = "Lower a model to one function of StableHLO",
    .description = "Takes one signature of a model, or one function, and makes it `@main`, with "
                   "only `stablehlo` ops in it. Calls and each "
                   "`tf.XlaCallModule` are inlined. A variable that is never written becomes its "
                   "value. Any other becomes a parameter with "
                   "`tf.resource_name`, and if it is written also a result, which its "
                   "`tf.aliasing_output` names. A tensor list becomes a tensor. "
                   "Checks are dropped, with a remark.\n\nSizes may stay unknown, ranks may not. "
                   "The results are those of TensorFlow's CPU kernels, "
                   "except that random ops with state keep only their distribution. Each op that "
                   "cannot be lowered is an error with the reason.",
    .differences = TFC_NAMES("It lowers the training step of a loop, every `tf.ResourceScatter` "
                             "op, and unknown sizes without the `shape` dialect.",
                             "The result has no custom call for `tf.Erf` or `tf.TopKV2`.",
                             "Stateless random ops give the numbers of the kernels.",
                             "Shift counts are clamped, `tf.Rint` keeps -0, and `tf.ClipByValue` "
                             "applies its lower bound last.",
                             "A wrong number of `input-arg-shapes` is an error."),
    .job = {"Lower a model to portable StableHLO", .isLeft = isTf, .leftName = "TensorFlow op",
            .suggestion = kTfcNeverSuggested},
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, entry, "entry", 0,
                   "The signature or function (default: the only one, main or serving_default)"),
        TFC_HLO_JOB_OPTIONS(Options)),
    .patterns = TFC_TO_HLO_TABLES,
    .dialects =
        TFC_NAMES(dialect_tf, dialect_tf_executor, dialect_stablehlo, TFC_CALL_MODULE_DIALECTS),
    .run = toStableHlo,
};
