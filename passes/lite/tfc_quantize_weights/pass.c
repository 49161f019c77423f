// Shrinks a finished TensorFlow Lite model by storing its weights as int8 or float16.
#include "pass/pass.h"
#include "../weights/arithmetic.h"
#include "../weights/operands.h"
#include "../weights/tidy.h"
#include "choice.h"

enum { kTensorCount, kBytesBefore, kBytesAfter };
enum { kLargeElements = 1024, kMostListed = 10 };

typedef struct {
  int64_t tensors, before, after;
} Totals;

static void makeHalves(TfcRun *run, const TfcWeights *weights, Totals *totals) {
  MlirAttribute halves = tfcAsHalves(run, &weights->weights);
  totals->after += 2 * weights->weights.count;
  TFC_FOR_EACH (op, weights->constants) {
    TfcBuilder builder = tfcBefore(run, op);
    MlirValue stored = TFC_BUILD_VALUE(&builder, mlirAttributeGetType(halves), tfl_pseudo_const,
                                       .attrs = TFC_ATTRS({attr_value, halves}));
    tfcReplaceOp(run, op,
                 TFC_VALUES(TFC_BUILD_VALUE(&builder, tfcResultType(op, 0), tfl_dequantize,
                                            TFC_VALUES(stored))));
  }
}

// One way to store the weights, and what stands for it in place of the constant at hand.
typedef struct {
  MlirType type;
  MlirAttribute values;
  MlirValue stored, real;
} Form;

static Form *formFor(TfcRun *run, const TfcWeights *weights, MlirOperation user, Form *forms,
                     Totals *totals) {
  const TfcQuantizeOptions *options = run->options;
  int axis =
      options->perTensor ? -1 : tfcUsableAxis(&weights->weights, tfcWeightRuleOf(user)->axis);
  Form *form = &forms[axis + 1];
  if (form->type.ptr) return form;
  MlirType element = tfcInt8TypeFor(run, &weights->weights, axis);
  form->type = tfcTensorType(element, weights->weights.shape);
  form->values = tfcQuantized(run, &weights->weights, element);
  totals->after += weights->weights.count;
  return form;
}

static void makeInt8(TfcRun *run, const TfcWeights *weights, Totals *totals, TfcOps *dequantizers) {
  Form forms[kTfcWeightAxisCount] = {0};
  TFC_FOR_EACH (op, weights->constants) {
    TfcBuilder builder = tfcBefore(run, op);
    for (int i = 0; i < kTfcWeightAxisCount; ++i) forms[i].stored = forms[i].real = TFC_NO_VALUE;
    TFC_FOR_EACH_REVERSED (use, tfcUses(run, tfcResult(op, 0))) {
      Form *form = formFor(run, weights, tfcUser(use), forms, totals);
      if (!form->stored.ptr)
        form->stored = tfcBuildQuantizedConstant(&builder, form->type, form->values);
      bool needsReal = tfcIsOp(tfcUser(use), tfl_gather);
      if (needsReal && !form->real.ptr) {
        form->real = TFC_BUILD_VALUE(&builder, tfcResultType(op, 0), tfl_dequantize,
                                     TFC_VALUES(form->stored));
        TFC_PUSH(run->arena, *dequantizers, tfcDefiningOp(form->real));
      }
      tfcSetUse(run, use, needsReal ? form->real : form->stored);
      tfcNoteInt8Weights(run, tfcUser(use));
    }
    tfcErase(run, op);
  }
}

// Lists the large ones, and returns how many there are.
static intptr_t reportStaying(TfcRun *run, MlirOperation module, TfcWeightsList all) {
  TfcTexts lines = {0};
  intptr_t count = 0;
  TFC_FOR_EACH (weights, all)
    if (weights->whyFloat && weights->weights.count >= kLargeElements && ++count <= kMostListed)
      TFC_PUSH(run->arena, lines,
               tfcFormat(run->arena, "%s, %lld bytes: %s", tfcWeightsName(run, weights).data,
                         4 * (long long)weights->weights.count, weights->whyFloat));
  if (count > kMostListed)
    TFC_PUSH(run->arena, lines, tfcFormat(run->arena, "and %td more", count - kMostListed));
  if (count)
    tfcReportList(kTfcRemark, tfcLocation(module), tfcText("large constants that stay f32:"),
                  lines);
  return count;
}

static bool isLiteOp(MlirOperation op) { return tfcInDialect(op, dialect_tfl); }

static bool quantizeWeights(TfcRun *run, MlirOperation module) {
  const TfcQuantizeOptions *options = run->options;
  if (!tfcFind(module, isLiteOp).ptr)
    return tfcError(module, "tfc-quantize-weights needs a TensorFlow Lite model, and this has no "
                            "tfl op. Give it a .tflite file");
  TfcWeightsList all = tfcChooseWeights(run, module);
  Totals totals = {0};
  TfcOps dequantizers = {0};
  TFC_FOR_EACH (weights, all) {
    if (weights->whyFloat) continue;
    ++totals.tensors;
    totals.before += 4 * weights->weights.count;
    if (options->float16) makeHalves(run, weights, &totals);
    else makeInt8(run, weights, &totals, &dequantizers);
  }
  TFC_FOR_EACH (op, dequantizers) tfcSinkDequantize(run, op);
  if (totals.tensors)
    tfcRemark(module, "%lld tensor%s of weights as %s: %lld bytes before, %lld now",
              (long long)totals.tensors, totals.tensors == 1 ? "" : "s",
              options->float16 ? "float16" : "int8", (long long)totals.before,
              (long long)totals.after);
  intptr_t staying = reportStaying(run, module, all);
  if (!totals.tensors)
    tfcRemark(module, "nothing to do: %s",
              staying     ? "the large f32 constants have to stay so"
              : all.count ? "the f32 constants are small, or have to stay so"
                          : "the model has no f32 constant");
  run->unchanged = !totals.tensors;
  run->counts[kTensorCount] += totals.tensors;
  run->counts[kBytesBefore] += totals.before;
  run->counts[kBytesAfter] += totals.after;
  return true;
}

const TfcPassDef tfcQuantizeWeightsPass = {
    .name = "tfc-quantize-weights",
    .anchor = "builtin.module",
    .summary = "Store the weights of a TensorFlow Lite model as int8 or float16",
    .description =
        "Gives the weights what `tfl-prepare-quantize-dynamic-range`, `tfl-quantize` and "
        "`tfl-optimize-op-order` would, and changes nothing else. A constant stays f32 if any of "
        "its uses needs that, in any function, or if a kernel would get a mix of types. A remark "
        "lists the large ones that stay, with the reason. Running it again changes nothing.",
    .options = TFC_OPTIONS(
        TFC_OPTION(TfcQuantizeOptions, float16, "float16", false, "Float16, not int8"),
        TFC_OPTION(TfcQuantizeOptions, minElements, "min-elements", 1024,
                   "For int8: smaller constants stay float"),
        TFC_OPTION(TfcQuantizeOptions, perTensor, "per-tensor", false,
                   "One scale a tensor, which runtimes before 2.17 need for dense layers"),
        TFC_OPTION(TfcQuantizeOptions, keptFloat, "keep-float", 0,
                   "Ops and tensors, by name, whose weights stay as they are")),
    .statistics = TFC_STATISTICS([kTensorCount] = {"tensors", "Tensors of weights converted"},
                                 [kBytesBefore] = {"bytes-before", "Their bytes before"},
                                 [kBytesAfter] = {"bytes-after", "Their bytes now"}),
    .dialects = TFC_NAMES(dialect_tfl),
    .run = quantizeWeights,
    .job = {"Shrink the weights of a .tflite model", isLiteOp},
};
