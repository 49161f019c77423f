// Moves the condition and the body of each tfl.while into functions, and leaves calls to them.
#include "dialect/tf/tensor_types.h"
#include "pass/pass.h"

enum { kLoopsCount };

enum { kCondition, kBody };

static intptr_t carriedCount(MlirOperation loop) { return tfcArgumentCount(tfcBody(loop, kBody)); }

static bool isSinkable(MlirOperation op) {
  return tfcIsConstantOp(op) || tfcIsOp(op, tfl_pseudo_qconst);
}

// The loop-invariant operands, one for each result that they have, and then the other captures.
static TfcValues extraValues(TfcRun *run, MlirOperation loop) {
  TfcValues extras = {0};
  TfcMap isOperand = {0};
  for (intptr_t i = carriedCount(loop); i < tfcOperandCount(loop); ++i) {
    TFC_PUSH(run->arena, extras, tfcOperand(loop, i));
    tfcSetAdd(run->arena, &isOperand, tfcOperand(loop, i).ptr);
  }
  TFC_FOR_EACH (capture, tfcCaptures(run, loop))
    if (!tfcMapHas(&isOperand, capture.ptr)) TFC_PUSH(run->arena, extras, capture);
  return extras;
}

static bool onlyCalls(MlirOperation loop, intptr_t region) {
  MlirOperation first = tfcFirstOp(tfcBody(loop, region));
  return tfcIsOp(first, func_call) && tfcNextOp(first).ptr == tfcTerminator(loop, region).ptr;
}

static bool isOutlined(TfcRun *run, MlirOperation loop) {
  return onlyCalls(loop, kCondition) && onlyCalls(loop, kBody) &&
         carriedCount(loop) + extraValues(run, loop).count == tfcOperandCount(loop);
}

static bool liteCanCast(MlirType type) {
  TfcElements kinds = kTfcBool | kTfcInts | kTfcF16 | kTfcBF16 | kTfcF32 | kTfcF64 | kTfcC64;
  return tfcIsTensor(type) && tfcHasElements(type, kinds | kTfcQUInt8);
}

static bool canCast(MlirType from, MlirType to) {
  return (liteCanCast(from) && liteCanCast(to)) ||
         (tfcIsTfTensor(from) && tfcIsTfTensor(to) && tfcShapesCompatible(from, to));
}

static bool checkLoop(TfcRun *run, MlirOperation loop) {
  MlirOperation yield = tfcTerminator(loop, kBody);
  if (!tfcIsOp(tfcTerminator(loop, kCondition), tfl_yield) || !tfcIsOp(yield, tfl_yield))
    return tfcOpError(loop, "cannot be outlined unless both regions end in tfl.yield");
  intptr_t carried = carriedCount(loop);
  if (tfcOperandCount(loop) < carried || tfcOperandCount(yield) < carried)
    return tfcOpError(loop, "carries %td values, but takes %td and its body yields %td", carried,
                      tfcOperandCount(loop), tfcOperandCount(yield));
  for (intptr_t i = 0; i < carried; ++i) {
    MlirType from = tfcOperandType(yield, i), to = tfcTypeOf(tfcArgument(tfcBody(loop, kBody), i));
    if (from.ptr != to.ptr && !canCast(from, to))
      return tfcOpError(yield, "operand %td of type %s cannot be cast to the loop's type %s", i,
                        tfcTypeText(run, from), tfcTypeText(run, to));
  }
  return true;
}

// Makes the body yield the types that it takes, and then the extra values.
static void completeYield(TfcRun *run, MlirOperation loop, TfcValues extras) {
  MlirOperation yield = tfcTerminator(loop, kBody);
  TfcBuilder builder = tfcBefore(run, yield);
  TfcValues values = {0};
  TFC_FOR_EACH (type, tfcTypesOf(run, tfcArguments(run, tfcBody(loop, kBody)))) {
    MlirValue value = tfcOperand(yield, values.count);
    if (tfcTypeOf(value).ptr != type.ptr && liteCanCast(tfcTypeOf(value)) && liteCanCast(type))
      value = TFC_BUILD_VALUE(&builder, type, tfl_cast, TFC_VALUES(value));
    TFC_PUSH(run->arena, values, tfcCastTo(&builder, value, type));
  }
  TFC_PUSH_ALL(run->arena, values, extras);
  tfcSetOperands(run, yield, values);
}

static MlirStringRef freeName(TfcRun *run, MlirOperation module, MlirStringRef wanted) {
  MlirStringRef name = wanted;
  for (intptr_t i = 0; tfcLookup(run, module, name).ptr; ++i)
    name = tfcTextConcat(run->arena, wanted, tfcFormat(run->arena, "_%td", i));
  return name;
}

static void outlineRegion(TfcRun *run, MlirOperation loop, intptr_t region, MlirStringRef base,
                          TfcValues extras) {
  MlirOperation module = tfcModuleOf(loop);
  MlirStringRef name =
      tfcTextConcat(run->arena, base, tfcText(region == kBody ? "_body" : "_cond"));
  MlirOperation function = tfcOutlineRegion(run, loop, region, freeName(run, module, name), extras,
                                            tfcOperandTypes(run, tfcTerminator(loop, region)));
  tfcInsertSymbol(run, module, TFC_NO_OP, function);

  TfcValues arguments = tfcArguments(run, tfcBody(loop, region));
  TFC_PUSH_ALL(run->arena, arguments, extras);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(loop, region), tfcLocation(loop));
  MlirOperation call = tfcBuildFuncCall(&builder, function, arguments);
  TFC_BUILD(&builder, tfl_yield, tfcResults(run, call));
}

static void appendOperands(TfcRun *run, MlirOperation loop, TfcValues added) {
  TfcValues operands = tfcOperands(run, loop);
  TfcTypes types = tfcResultTypes(run, loop);
  TFC_PUSH_ALL(run->arena, operands, added);
  TFC_PUSH_ALL(run->arena, types, tfcTypesOf(run, added));
  TfcValues results = tfcResults(run, tfcRebuild(run, loop, operands, types));
  tfcReplaceOp(run, loop, TFC_SLICE(results, 0, tfcResultCount(loop)));
}

static void outlineLoop(TfcRun *run, MlirOperation loop, TfcMap *usedNames) {
  tfcSinkCaptures(run, loop, kCondition, isSinkable);
  tfcSinkCaptures(run, loop, kBody, isSinkable);
  TfcValues extras = extraValues(run, loop);
  completeYield(run, loop, extras);
  MlirStringRef base = tfcOutlinedName(run, usedNames, loop);
  outlineRegion(run, loop, kCondition, base, extras);
  outlineRegion(run, loop, kBody, base, extras);
  intptr_t invariants = tfcOperandCount(loop) - carriedCount(loop);
  if (extras.count > invariants)
    appendOperands(run, loop, TFC_SLICE(extras, invariants, extras.count));
}

static bool outlineLoops(TfcRun *run, MlirOperation module) {
  TfcOps loops = {0};
  TFC_FOR_EACH (loop, tfcCollect(run, module, tfl_while)) {
    if (isOutlined(run, loop)) continue;
    if (!checkLoop(run, loop)) return false;
    TFC_PUSH(run->arena, loops, loop);
  }
  TfcMap usedNames = {0};
  TFC_FOR_EACH (loop, loops) outlineLoop(run, loop, &usedNames);
  run->counts[kLoopsCount] += loops.count;
  run->unchanged = !loops.count;
  return true;
}

const TfcPassDef tfcLiteWhileLoopOutlinePass = {
    .name = "tfl-while-loop-outline",
    .anchor = "builtin.module",
    .summary = "Move the regions of each tfl.while into functions",
    .description =
        "Each region becomes a call to a private function, `NAME_cond` or `NAME_body`, where NAME "
        "comes from the loop's location. Constants that a region captures are copied into it. "
        "Other "
        "captures become parameters, and loop-invariant operands of the loop. A loop that is in "
        "this form already is left alone.",
    .differences = TFC_NAMES(
        "Each function takes the types of its own region, which need only be compatible with the "
        "other's.",
        "A loop-invariant operand may be repeated, or be a constant, and a second run still "
        "changes "
        "nothing.",
        "A body that yields too few values, or one that no cast can convert, is an error."),
    .statistics = TFC_STATISTICS([kLoopsCount] = {"loops", "Loops outlined"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tfl),
    .run = outlineLoops,
};
