// Where the rows are after one op.
#include "ir/compatibility.h"
#include "rows.h"

const char tfcRowsDoNotFit[] = "does not take any number of rows";
static const char *const kLosesTrack = "gives a shape in which the rows cannot be found";
static const char *const kPairs = "combines each row with other rows";

static bool countsRows(int64_t size) { return size > 0 && size % kTfcSampleRows == 0; }

static bool isIn(uint8_t mask, intptr_t operand) { return mask >> (operand < 7 ? operand : 7) & 1; }

static void mix(TfcRowState *state, MlirOperation op, const char *reason) {
  *state = (TfcRowState){kTfcMixed, state->fact, .culprit = op, .reason = reason};
}

// False if the op cannot run on such operands.
static bool inferFacts(const TfcRowStep *step, TfcRowStates *results) {
  TfcRun *run = step->run;
  TfcInference inference = {run, step->op};
  TfcFacts declared = {0};
  TFC_FOR_EACH (operand, step->operands) TFC_PUSH(run->arena, inference.operands, operand.fact);
  TFC_FOR_EACH_RESULT (result, step->op)
    TFC_PUSH(run->arena, declared, tfcFactOfType(run, tfcTypeOf(result)));
  TfcShapeFunction *function = tfcShapeFunctionOf(step->op);
  if (function) tfcInfer(&inference, function, declared);
  TFC_FOR_EACH (fact, function ? inference.results : declared)
    TFC_PUSH(run->arena, *results, (TfcRowState){kTfcShared, fact});
  return !inference.isRuledOut;
}

static bool onlyHandsOn(MlirOperation op) {
  return tfcOperandCount(op) == tfcResultCount(op) &&
         TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Snapshot, tf_StopGradient,
                       tf_PreventGradient, tf_PlaceholderWithDefault, tf_XlaSharding);
}

static void measure(const TfcRowStep *step, TfcRowStates results) {
  for (intptr_t i = 0; i < results.count && i < step->operands.count; ++i) {
    const TfcRowState *measured = &step->operands.data[i];
    if (measured->kind == kTfcMixed) mix(&results.data[i], measured->culprit, measured->reason);
    else if (measured->kind == kTfcRows) results.data[i].kind = kTfcRowCount;
  }
}

// Of these ops, a result that is no multiple of the number of rows does not depend on it.
static bool arrangesSizes(const TfcRowStep *step) {
  bool takesMany = TFC_IS_ANY_OP(step->op, tf_Pack, tf_ConcatV2, tf_Mul);
  for (intptr_t i = 0; i < step->operands.count; ++i) {
    TfcRowKind kind = step->operands.data[i].kind;
    if (kind == kTfcRows || (kind == kTfcRowCount && i && !takesMany)) return false;
  }
  return tfcHasElements(tfcResultType(step->op, 0), kTfcI32 | kTfcI64) &&
         (takesMany ||
          TFC_IS_ANY_OP(step->op, tf_Cast, tf_ExpandDims, tf_GatherV2, tf_Prod, tf_Reshape,
                        tf_Slice, tf_SplitV, tf_Squeeze, tf_StridedSlice, tf_Unpack));
}

static TfcRowKind kindOfSizes(TfcInts sizes) {
  TFC_FOR_EACH (size, sizes)
    if (countsRows(size) || size == TFC_UNKNOWN) return kTfcRowCount;
  return sizes.count ? kTfcShared : kTfcRowCount;
}

// Why the operands do not suit the rule, or null. `rows` receives one that has rows, if any does.
static const char *checkOperands(const TfcRowStep *step, const TfcRowRule *rule,
                                 const TfcRowState **rows) {
  for (intptr_t i = 0; i < step->operands.count; ++i) {
    const TfcRowState *own = &step->operands.data[i], *other = *rows;
    if (own->kind == kTfcRowCount && (!rule || !isIn(rule->sizes, i)))
      return "computes with the number of rows";
    if (own->kind != kTfcRows) continue;
    if (!rule) return "is not known to keep rows apart";
    if (!isIn(rule->data, i)) return "applies the rows of one operand to all of another";
    if (rule->worksAlong && rule->worksAlong(step, i, own->axis)) return "works across rows";
    *rows = own;
    if (!other) continue;
    bool isAligned = rule->placement == kTfcFoundBySize ||
                     (rule->placement == kTfcBroadcast ? own->fact.shape.count - own->axis ==
                                                             other->fact.shape.count - other->axis
                                                       : own->axis == other->axis);
    if (!isAligned || own->size != other->size || own->outer != other->outer) return kPairs;
  }
  return NULL;
}

// For an op that has no shape function.
static TfcShape broadcastShape(const TfcRowStep *step) {
  TfcShape shape = TFC_SCALAR;
  TFC_FOR_EACH (operand, step->operands) {
    if (tfcKindOfElement(operand.fact.element) & kTfcResource) continue;
    TfcShape both;
    if (operand.fact.shape.count < 0 ||
        !tfcBroadcastShapes(step->run, shape, operand.fact.shape, &both))
      return TFC_UNRANKED;
    shape = both;
  }
  return shape;
}

// -1 if only the sizes can tell.
static int64_t knownAxis(const TfcRowRule *rule, const TfcRowState *rows, TfcShape shape) {
  switch (rule->placement) {
  case kTfcSameAxis:
  case kTfcListItem: return rows->axis;
  case kTfcListMade: return rows->axis - 1;
  case kTfcListStacked: return rows->axis + 1;
  case kTfcBroadcast:
    return rows->fact.shape.count < 0 ? -1 : shape.count - rows->fact.shape.count + rows->axis;
  default: return -1;
  }
}

static const char *findAxis(TfcRowState *result) {
  TfcShape shape = result->fact.shape;
  result->size = 0;
  for (intptr_t i = 0; i < shape.count; ++i) {
    if (!countsRows(shape.data[i])) continue;
    if (result->size || countsRows(shape.data[i] / kTfcSampleRows)) return kPairs;
    result->axis = i;
    result->size = shape.data[i];
  }
  if (result->size) return NULL;
  return shape.count >= 0 && tfcProduct(shape) >= 0 ? "combines, adds or drops rows" : kLosesTrack;
}

// The blocks of the result, or 0 if some entry of it changes its row.
static int64_t blocksAfter(const TfcRowRule *rule, const TfcRowState *rows,
                           const TfcRowState *result) {
  int64_t run = rows->size / kTfcSampleRows / rows->outer, entries = result->size / kTfcSampleRows;
  if (rule->placement == kTfcRepeated) return entries % run ? 0 : entries / run;
  if (rule->placement != kTfcReshaped) return result->size == rows->size ? rows->outer : 0;
  if (rows->fact.shape.count < rows->axis) return 0;
  int64_t before = tfcProduct(TFC_SLICE(rows->fact.shape, 0, rows->axis));
  int64_t after = tfcProduct(TFC_SLICE(result->fact.shape, 0, result->axis));
  int64_t blocks = tfcProduct(TFC_INTS(before, rows->outer));
  return blocks > 0 && after > 0 && blocks % after == 0 && entries % (blocks / after) == 0
             ? blocks / after
             : 0;
}

static const char *placeRows(const TfcRowStep *step, const TfcRowRule *rule,
                             const TfcRowState *rows, TfcRowState *result) {
  TfcShape *shape = &result->fact.shape;
  if (!rows) {
    if (rule->placement == kTfcListItem && !rule->data) return NULL;
    result->kind = kTfcRows;
    result->outer = 1;
    return rule->spreads ? findAxis(result) : "computes with the number of rows";
  }
  if (rule->placement == kTfcBroadcast && shape->count < 0) *shape = broadcastShape(step);
  int64_t axis = knownAxis(rule, rows, *shape);
  *result = (TfcRowState){kTfcRows, result->fact, axis, rows->size, rows->outer, rows->culprit};
  bool isList = tfcKindOfElement(result->fact.element) & kTfcVariant;
  if (axis >= 0 && (isList || shape->count < 0)) return NULL;
  if (axis >= 0 && axis < shape->count && shape->data[axis] == kTfcDynamic) {
    *shape = tfcIntsCopy(step->run->arena, *shape);
    shape->data[axis] = rows->size;
  }
  const char *fault = findAxis(result);
  if (fault) return fault;
  result->outer = blocksAfter(rule, rows, result);
  if (result->axis != rows->axis || result->size != rows->size) result->culprit = step->op;
  return result->outer ? NULL : "moves entries from one row to another";
}

TfcRowStates tfcStepRows(TfcRun *run, MlirOperation op, TfcRowStates operands) {
  TfcRowStep step = {run, op, operands};
  TfcRowStates results = {0};
  bool fits = inferFacts(&step, &results);
  if (fits && onlyHandsOn(op)) return operands;
  if (TFC_IS_ANY_OP(op, tf_Shape, tf_ShapeN, tf_Size, tf_Rank)) {
    if (!tfcIsOp(op, tf_Rank)) measure(&step, results);
    return results;
  }
  TfcRowState worst = {kTfcShared};
  TFC_FOR_EACH (operand, operands)
    if (operand.kind > worst.kind) worst = operand;
  if (worst.kind == kTfcShared) return results;
  bool arranges = worst.kind == kTfcRowCount && arrangesSizes(&step);
  const TfcRowRule *rule = tfcRowRuleOf(op);
  const TfcRowState *rows = NULL;
  const char *fault = arranges ? NULL : checkOperands(&step, rule, &rows);
  if (!fault && !fits) fault = tfcRowsDoNotFit;
  for (intptr_t i = 0; i < results.count; ++i) {
    TfcRowState *result = &results.data[i];
    if (worst.kind == kTfcMixed) {
      mix(result, worst.culprit, worst.reason);
    } else if (arranges && !fault) {
      result->kind = kindOfSizes(result->fact.values);
    } else {
      const char *own = fault ? fault : placeRows(&step, rule, rows, result);
      if (own) mix(result, op, own);
    }
  }
  return results;
}
