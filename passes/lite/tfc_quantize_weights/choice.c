#include "choice.h"

#include "../weights/arithmetic.h"
#include "../weights/operands.h"
#include "dialect/tfl/lite.h"
#include "support/text_map.h"

#include <ctype.h>

typedef struct {
  TfcRun *run;
  const TfcQuantizeOptions *options;
  TfcMap byValue;
  TfcTextMap kept; // The number tells whether anything has the name.
  TfcWeightsList all, staying;
} Choice;

static const char isKept[] = "keep-float names it";

static MlirStringRef tensorName(TfcRun *run, MlirOperation op) {
  MlirStringRef name = tfcNameInLocation(run, tfcLocation(op));
  return name.data ? name : tfcText("");
}

MlirStringRef tfcWeightsName(TfcRun *run, const TfcWeights *weights) {
  MlirOperation op = weights->constants.data[0];
  MlirStringRef name = tensorName(run, op);
  return name.length ? tfcFormat(run->arena, "'%.*s'", TFC_FMT(name))
                     : tfcFormat(run->arena, "a %s", tfcTypeText(run, tfcResultType(op, 0)));
}

static bool isListed(Choice *choice, MlirStringRef name) {
  TfcTextEntry *entry = tfcTextMapFind(&choice->kept, name);
  if (entry) entry->number = true;
  return entry;
}

// By the name of its tensor, or as tfl.conv_2d, conv_2d or CONV_2D.
static bool isNamedInOptions(Choice *choice, MlirOperation op) {
  if (!choice->options->keptFloat.count) return false;
  MlirStringRef bare = tfcOpName(op);
  tfcTextConsume(&bare, "tfl.");
  MlirStringRef capitals = tfcTextCopy(choice->run->arena, bare);
  for (char *c = (char *)capitals.data; *c; ++c) *c = (char)toupper((unsigned char)*c);
  int matches = isListed(choice, tensorName(choice->run, op)) + isListed(choice, tfcOpName(op));
  return matches + isListed(choice, bare) + isListed(choice, capitals);
}

static void keepFloat(Choice *choice, TfcWeights *weights, const char *reason) {
  if (!weights || weights->whyFloat || !reason) return;
  weights->whyFloat = reason;
  TFC_PUSH(choice->run->arena, choice->staying, weights);
}

static TfcWeights *weightsOf(const Choice *choice, MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  return tfcIsConstantOp(op) && tfcHasElements(tfcTypeOf(value), kTfcF32)
             ? tfcMapGet(&choice->byValue, tfcAttr(op, attr_value).ptr)
             : NULL;
}

static bool computesInF32(MlirOperation op) {
  const TfcWeightRule *rule = tfcWeightRuleOf(op);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (!tfcIsWeightOperand(rule, i) &&
        tfcHasElements(tfcOperandType(op, i), (kTfcFloats & ~kTfcF32) | kTfcQuantized))
      return false;
  return tfcHasElements(tfcResultType(op, 0), kTfcF32);
}

static const char *whyNotInt8(TfcRun *run, MlirOperation user, intptr_t index) {
  if (TFC_IS_ANY_OP(user, tfl_while, tf_If, func_call)) return "it enters a loop or a branch";
  if (tfcIsOp(user, tfl_assign_variable)) return "it is the value of a variable";
  if (!tfcIsWeightOperand(tfcWeightRuleOf(user), index))
    return tfcFormat(run->arena, "%.*s has no kernel that takes operand %td as int8",
                     TFC_FMT(tfcOpName(user)), index)
        .data;
  if (!computesInF32(user)) return "its op does not compute in f32";
  return tfcIsOp(user, tfl_fully_connected) &&
                 !tfcTextIs(tfcStringAttr(user, attr_weights_format), "DEFAULT")
             ? "its op reads shuffled weights"
             : NULL;
}

static const char *whyUseStays(Choice *choice, MlirOpOperand use) {
  MlirOperation user = tfcUser(use);
  if (isNamedInOptions(choice, user)) return isKept;
  if (tfcIsStateOperand(user, tfcUseIndex(use))) return "it is a state";
  if (tfcShimIsTerminator(user)) return "it is returned";
  if (TFC_IS_ANY_OP(user, tfl_custom, tfl_builtin, tfl_custom_tf, tfl_quantize, tfl_dequantize) ||
      !(tfcInDialect(user, dialect_tfl) || TFC_IS_ANY_OP(user, tf_If, func_call)))
    return tfcFormat(choice->run->arena, "%.*s reads it", TFC_FMT(tfcOpName(user))).data;
  return choice->options->float16 ? NULL : whyNotInt8(choice->run, user, tfcUseIndex(use));
}

static bool hasWeightsAndBias(MlirOperation op) {
  return tfcWeightRuleOf(op) || TFC_IS_ANY_OP(op, tfl_conv_3d, tfl_conv_3d_transpose);
}

// Whether the operand is among those that the op's kernel needs of one type.
static bool changesWithOthers(const Choice *choice, MlirOperation op, intptr_t index) {
  const TfcWeightRule *rule = tfcWeightRuleOf(op);
  if (mlirTypeIsANone(tfcOperandType(op, index)) || tfcIsStateOperand(op, index)) return false;
  return choice->options->float16 ? hasWeightsAndBias(op)
                                  : tfcIsWeightOperand(rule, index) && rule->isRecurrent;
}

// A constant that is stored otherwise than as plain floats.
static bool isCompressed(MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  for (int steps = 0; steps < 2 && TFC_IS_ANY_OP(op, tfl_dequantize, tfl_densify); ++steps)
    op = tfcDefiningOp(tfcOperand(op, 0));
  return TFC_IS_ANY_OP(op, tfl_pseudo_qconst, tfl_pseudo_sparse_const, tfl_pseudo_sparse_qconst);
}

static void keepOperandsAlike(Choice *choice, MlirOperation op) {
  if (!hasWeightsAndBias(op)) return;
  bool isMixed = false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    const TfcWeights *weights = weightsOf(choice, tfcOperand(op, i));
    if (!changesWithOthers(choice, op, i)) continue;
    isMixed |= weights ? weights->whyFloat != NULL
                       : !choice->options->float16 || isCompressed(tfcOperand(op, i));
  }
  for (intptr_t i = 0; isMixed && i < tfcOperandCount(op); ++i)
    if (changesWithOthers(choice, op, i))
      keepFloat(choice, weightsOf(choice, tfcOperand(op, i)),
                "other constants of its op cannot change, and the kernel takes no mix");
}

static void addConstant(Choice *choice, MlirOperation op) {
  TfcRun *run = choice->run;
  MlirAttribute value = tfcAttr(op, attr_value);
  TfcWeights *weights = tfcMapGet(&choice->byValue, value.ptr);
  TfcTensor loaded;
  if (!tfcAnyResultUsed(op) || !tfcLoadF32Constant(run, op, &loaded)) return;
  if (!weights) {
    weights = TFC_NEW(run->arena, TfcWeights, 1);
    weights->weights = loaded;
    tfcMapSet(run->arena, &choice->byValue, value.ptr, weights);
    TFC_PUSH(run->arena, choice->all, weights);
  }
  TFC_PUSH(run->arena, weights->constants, op);
  if (isNamedInOptions(choice, op)) keepFloat(choice, weights, isKept);
  TFC_FOR_EACH_USE (use, tfcResult(op, 0)) keepFloat(choice, weights, whyUseStays(choice, use));
}

static void checkValues(Choice *choice, TfcWeights *weights) {
  TfcRun *run = choice->run;
  const char *problem = NULL;
  if (weights->whyFloat) return;
  if (choice->options->float16) {
    if (tfcExceedsHalf(&weights->weights)) problem = "it has a value beyond 65504";
  } else if (weights->weights.count < choice->options->minElements) {
    keepFloat(choice, weights, "it is smaller than min-elements");
  } else if (!tfcInt8TypeFor(run, &weights->weights, -1).ptr) {
    problem = "it holds a NaN or an infinity";
  }
  if (problem)
    tfcWarning(weights->constants.data[0], "%s stays f32: %s", tfcWeightsName(run, weights).data,
               problem);
  keepFloat(choice, weights, problem);
}

TfcWeightsList tfcChooseWeights(TfcRun *run, MlirOperation module) {
  Choice choice = {run, run->options};
  TFC_FOR_EACH (name, choice.options->keptFloat) tfcTextSetAdd(run->arena, &choice.kept, name);
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsConstantOp)) addConstant(&choice, op);
  TFC_FOR_EACH (weights, choice.all) checkValues(&choice, weights);
  TFC_FOR_EACH (op, tfcCollectIf(run, module, hasWeightsAndBias)) keepOperandsAlike(&choice, op);
  for (intptr_t i = 0; i < choice.staying.count; ++i)
    TFC_FOR_EACH (constant, choice.staying.data[i]->constants)
      TFC_FOR_EACH_USE (use, tfcResult(constant, 0)) keepOperandsAlike(&choice, tfcUser(use));
  TFC_FOR_EACH (name, choice.options->keptFloat)
    if (!tfcTextMapFind(&choice.kept, name)->number)
      tfcWarning(module, "keep-float: '%.*s' is no float constant, and no op that reads one",
                 TFC_FMT(name));
  return choice.all;
}
