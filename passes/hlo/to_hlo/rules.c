#include "rules.h"

#include "ir/effects.h"
#include "ir/verify_quietly.h"
#include "ops/shape/infer.h"

static bool needsConstant(TfcRewriter *rewriter, intptr_t index) {
  return tfcRefuse(rewriter, "operand %td must be a constant", index).ptr;
}

bool tfcConstantOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcInts *values) {
  if (tfcConstantInts(rewriter->run, tfcOperand(op, index), values)) return true;
  TfcSizes elements = tfcHloElements(rewriter, tfcOperand(op, index));
  *values = tfcStaticSizes(rewriter, elements);
  return (tfcAreKnown(elements) && elements.count == tfcElementCount(tfcOperandType(op, index))) ||
         needsConstant(rewriter, index);
}

bool tfcConstantScalar(TfcRewriter *rewriter, MlirOperation op, intptr_t index, int64_t *value) {
  TfcInts values;
  if (!tfcConstantOperand(rewriter, op, index, &values) || values.count != 1) return false;
  *value = *values.data;
  return true;
}

bool tfcConstantAxes(TfcRewriter *rewriter, MlirOperation op, intptr_t index, intptr_t rank,
                     TfcInts *axes) {
  if (!tfcConstantOperand(rewriter, op, index, axes)) return false;
  for (int64_t *axis = axes->data; axis != axes->data + axes->count; ++axis) {
    if (*axis < -rank || *axis >= rank)
      return tfcRefuse(rewriter, "it has no axis %lld", (long long)*axis).ptr;
    *axis += *axis < 0 ? rank : 0;
  }
  tfcIntsSortUnique(axes);
  return true;
}

bool tfcConstantAxis(TfcRewriter *rewriter, MlirOperation op, intptr_t index, intptr_t rank,
                     int64_t *axis) {
  TfcInts axes;
  if (!tfcConstantAxes(rewriter, op, index, rank, &axes) || axes.count != 1) return false;
  *axis = *axes.data;
  return true;
}

bool tfcSizesOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcSizes *sizes) {
  *sizes = tfcHloElements(rewriter, tfcOperand(op, index));
  TFC_FOR_EACH (size, *sizes)
    if (!tfcIsShapeArithmetic(rewriter, size.value)) return needsConstant(rewriter, index);
  return sizes->count == tfcElementCount(tfcOperandType(op, index)) ||
         needsConstant(rewriter, index);
}

bool tfcShapeOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcSizes *sizes) {
  TfcInts declared = tfcShape(rewriter->run, tfcResultType(op, 0));
  *sizes = tfcKnownSizes(rewriter, declared);
  if (tfcIsStatic(tfcResultType(op, 0))) return true;
  if (!tfcSizesOperand(rewriter, op, index, sizes)) return false;
  for (intptr_t i = 0; i < declared.count && declared.count == sizes->count; ++i)
    if (declared.data[i] >= 0) sizes->data[i] = tfcKnown(declared.data[i]);
  return true;
}

MlirValue tfcAlong(TfcRewriter *rewriter, MlirValue vector, MlirValue x, intptr_t axis) {
  return tfcHloBroadcast(rewriter, vector, tfcSizesOf(rewriter, x), TFC_INTS(axis));
}

static bool hasHloElements(TfcRewriter *rewriter, MlirType type) {
  if (tfcHasElements(type, kTfcBool | kTfcNumbers)) return true;
  if (tfcHasElements(type, kTfcVariant)) tfcRefuse(rewriter, "the list has no fixed length");
  return tfcRefuse(rewriter, "StableHLO has no %s",
                   tfcTypeText(rewriter->run, tfcElementType(type)))
      .ptr;
}

static intptr_t leastCount(TfcArgDefs args) {
  intptr_t count = 0;
  for (intptr_t i = 0; i < args.count; ++i) count += !args.data[i].isList;
  return count;
}

// The op's shape function spares each rule its own checks of ranks and sizes.
static bool couldRun(TfcRun *run, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def) return true;
  if (tfcOperandCount(op) < leastCount(def->operands) ||
      tfcResultCount(op) < leastCount(def->results))
    return false;
  TfcTypes declared = tfcResultTypes(run, op);
  bool fits = tfcRefineResults(run, op);
  for (intptr_t i = 0; i < declared.count; ++i)
    mlirValueSetType(tfcResult(op, i), declared.data[i]);
  return fits;
}

static bool admits(TfcRewriter *rewriter, MlirOperation op) {
  TfcConversion *conversion = rewriter->data;
  conversion->op = op;
  tfcMapSet(rewriter->run->arena, &conversion->reasons, op.ptr, NULL);
  TFC_FOR_EACH_RESULT (result, op)
    if (!hasHloElements(rewriter, tfcTypeOf(result))) return false;
  TFC_FOR_EACH_OPERAND (operand, op) {
    if (!hasHloElements(rewriter, tfcTypeOf(operand))) return false;
    if (!tfcIsRanked(tfcTypeOf(operand)))
      return tfcRefuse(rewriter, "its rank is unknown; give input-arg-shapes").ptr;
  }
  return couldRun(rewriter->run, op) ||
         tfcRefuse(rewriter, "its operands do not fit each other").ptr;
}

static bool isAnyOp(MlirOperation op) { return op.ptr; }
static bool isOfTf(MlirOperation op) { return tfcInDialect(op, dialect_tf); }
static bool takesCompatibleTypes(MlirOperation op) { return isOfTf(op) || tfcIsHloOp(op); }

static void eraseDead(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH_REGION (region, root)
    TFC_FOR_EACH_BLOCK (block, region)
      for (MlirOperation op = tfcLastOp(block), previous; op.ptr; op = previous) {
        previous = tfcPreviousOp(op);
        if (tfcResultCount(op) && !tfcAnyResultUsed(op) &&
            (tfcIsRemovableHloOp(op) || tfcIsDead(op)))
          tfcErase(run, op);
        else eraseDead(run, op);
      }
}

static void hideShapesOfOperands(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcBefore(run, op);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcHolds(tfcOperand(op, i), kTfcBool | kTfcNumbers))
      tfcSetOperand(run, op, i,
                    tfcCastTo(&builder, tfcOperand(op, i), tfcAnyLike(tfcOperand(op, i))));
}

// A more precise operand can show that an op which stays could never run.
static void hideContradictions(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (op, tfcCollectIf(run, root, isOfTf)) {
    if (tfcVerifiesQuietly(run, op)) continue;
    // The condition of an IfRegion is a scalar by its type.
    if (!tfcIsOp(op, tf_IfRegion)) hideShapesOfOperands(run, op);
    if (!TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion)) continue;
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
      hideShapesOfOperands(run, tfcTerminator(op, i));
  }
}

void tfcLowerToHlo(TfcRun *run, MlirOperation root, TfcConversion *conversion, bool retypesAll) {
  *conversion = (TfcConversion){&tfcHloTarget};
  TfcRewriter rewriter = {run, .admits = admits,
                          .acceptsNewType = retypesAll ? isAnyOp : takesCompatibleTypes,
                          .data = conversion, .dropsPlacement = true};
  tfcApplyPatterns(&rewriter, root);
  eraseDead(run, root);
  hideContradictions(run, root);
}
