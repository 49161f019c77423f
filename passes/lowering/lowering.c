#include "lowering.h"

#include "dialect/fold.h"

static const TfcDecomposition *const families[] = {
    tfcArithmeticDecompositions,   tfcSpecialDecompositions, tfcNetworkDecompositions,
    tfcQuantizationDecompositions, tfcArrayDecompositions,   tfcScatterDecompositions,
    tfcSpatialDecompositions};

const TfcDecomposition *tfcDecompositionOf(MlirStringRef opName) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(families); ++i)
    for (const TfcDecomposition *row = families[i]; row->op; ++row)
      if (tfcTextIs(opName, row->op)) return row;
  return NULL;
}

const TfcDecomposition *tfcChosenDecomposition(TfcLowering *lowering, MlirOperation op) {
  const void *name = mlirOperationGetName(op).ptr;
  const TfcMapEntry *known = tfcMapFind(&lowering->byName, name);
  if (known) return known->value;
  const TfcDecomposition *row = tfcDecompositionOf(tfcOpName(op));
  if (row && !(row->sets & lowering->sets)) row = NULL;
  if (lowering->chosen.entries.count && !tfcMapHas(&lowering->chosen, row)) row = NULL;
  tfcMapSet(lowering->run->arena, &lowering->byName, name, row);
  return row;
}

static void disposeOfConstants(TfcLowering *lowering, TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (tfcIsConstantOp(tfcDefiningOp(value)))
      tfcSetAdd(lowering->run->arena, &lowering->disposable, tfcDefiningOp(value).ptr);
}

// Whether a new value can simply be given a type that is compatible with its own.
static bool mayRetype(TfcLowering *lowering, MlirValue value, MlirType type) {
  TfcRun *run = lowering->run;
  MlirOperation producer = tfcDefiningOp(value);
  if (tfcIsUsed(value) || tfcIsConstantOp(producer) ||
      !tfcMapHas(&lowering->disposable, producer.ptr))
    return false;
  if (tfcIsRanked(tfcTypeOf(value))) return true;
  // An unranked result tells nothing of the operands that do have a shape.
  TFC_FOR_EACH (operand, tfcOperandTypes(run, producer)) {
    MlirType joint = tfcBroadcastType(run, operand, type, tfcElementType(type));
    if (!joint.ptr || !tfcShapesCompatible(joint, type)) return false;
  }
  return true;
}

// A value inferred for a result, with the type that its users expect. Null if it cannot have it.
static MlirValue withDeclaredType(TfcLowering *lowering, MlirValue value, MlirType type) {
  if (!value.ptr || tfcTypeOf(value).ptr == type.ptr) return value;
  if (!tfcCastCompatible(lowering->run, tfcTypeOf(value), type)) return TFC_NO_VALUE;
  if (!mayRetype(lowering, value, type))
    return TFC_EMIT(lowering, type, "tf.Identity", TFC_VALUES(value));
  mlirValueSetType(value, type);
  return value;
}

// What a decomposition gives for the op's results, or an empty list. The op stays.
static TfcValues decomposedResults(TfcLowering *lowering, MlirOperation op) {
  const TfcDecomposition *row = tfcChosenDecomposition(lowering, op);
  TfcValues values = {0};
  if (!row || !tfcHasElements(tfcResultType(op, 0), row->elements)) return values;
  // A reference may change between two reads.
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcHasElements(tfcOperandType(op, i), kTfcReference)) return values;
  if (row->emitResults) values = row->emitResults(lowering, op);
  else TFC_PUSH(lowering->run->arena, values, row->emitResult(lowering, op));
  for (intptr_t i = 0; i < values.count; ++i) {
    values.data[i] = withDeclaredType(lowering, values.data[i], tfcResultType(op, i));
    if (!values.data[i].ptr || values.data[i].ptr == tfcResult(op, i).ptr) return (TfcValues){0};
  }
  return values;
}

static bool replace(TfcLowering *lowering, MlirOperation op, TfcValues values) {
  if (!values.count) return false;
  disposeOfConstants(lowering, values);
  disposeOfConstants(lowering, tfcOperands(lowering->run, op));
  tfcReplaceOp(lowering->run, op, values);
  return true;
}

bool tfcDecompose(TfcLowering *lowering, MlirOperation op) {
  TfcRun *run = lowering->run;
  if (!tfcChosenDecomposition(lowering, op)) return false;
  lowering->builder = tfcIsFaithful(lowering) ? tfcInPlaceOf(run, op) : tfcBefore(run, op);
  return replace(lowering, op, decomposedResults(lowering, op));
}

bool tfcFoldAway(TfcLowering *lowering, MlirOperation op) {
  lowering->builder = tfcBefore(lowering->run, op);
  return replace(lowering, op, tfcFoldedResults(&lowering->builder, op));
}

void tfcFinishLowering(TfcLowering *lowering) {
  TFC_FOR_EACH_REVERSED (entry, lowering->disposable.entries) {
    MlirOperation op = {(void *)entry.key};
    if (!tfcAnyResultUsed(op)) tfcErase(lowering->run, op);
  }
}

// At most one of `args` is a list.
static bool satisfiesRules(TfcArgDefs args, TfcTypes types) {
  for (intptr_t i = 0, arg = 0; i < types.count; ++i) {
    const TfcTypeRule *rule = args.data[arg].rule;
    if (!types.data[i].ptr || tfcRank(types.data[i]) > kTfcMaxRank ||
        (rule && !tfcHasElements(types.data[i], rule->elements)))
      return false;
    if (!args.data[arg].isList || types.count - i <= args.count - arg) ++arg;
  }
  return true;
}

TfcValues tfcEmitOp(TfcLowering *lowering, TfcOpSpec spec) {
  TfcRun *run = lowering->run;
  const TfcOpDef *def = tfcOpDefNamed(tfcText(spec.name));
  if (!satisfiesRules(def->operands, tfcTypesOf(run, spec.operands)) ||
      !satisfiesRules(def->results, spec.results))
    return (TfcValues){0};
  disposeOfConstants(lowering, spec.operands);
  MlirOperation op = tfcBuild(&lowering->builder, spec);
  TfcValues values = tfcFoldedResults(&lowering->builder, op);
  // The table has no cycle, so this recursion is a few levels deep.
  if (!values.count) values = decomposedResults(lowering, op);
  if (replace(lowering, op, values)) return values;
  tfcSetAdd(run->arena, &lowering->disposable, op.ptr);
  return tfcResults(run, op);
}

MlirValue tfcEmitValue(TfcLowering *lowering, TfcOpSpec spec) {
  TfcValues results = tfcEmitOp(lowering, spec);
  return results.count ? results.data[0] : TFC_NO_VALUE;
}

MlirValue tfcEmitConstant(TfcLowering *lowering, MlirAttribute value) {
  if (!value.ptr) return TFC_NO_VALUE;
  MlirValue constant = tfcSharedConst(&lowering->builder, value);
  disposeOfConstants(lowering, TFC_VALUES(constant));
  return constant;
}
