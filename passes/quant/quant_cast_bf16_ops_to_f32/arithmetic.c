#include "arithmetic.h"

#include "table/op_def.h"

// Ops whose rows read like arithmetic, by the start of their names.
static bool hidesItsBits(MlirOperation op) {
  static const char *const prefixes[] = {
      // They read the representation.
      "Bitcast", "RiscBitcast", "NextAfter", "_TensorToHashBucket", "SparseCrossHashed",
      "RaggedCross",
      // The stream that a seed gives depends on the type.
      "StatelessRandom", "StatelessParameterized", "ParameterizedTruncatedNormal",
      // Code or a peer that the module does not hold expects the type.
      "MlirPassthroughOp", "XlaCallModule", "XlaCustomCall", "PyFunc", "PlaceholderWithDefault",
      "Collective", "Nccl", "_Nccl", "TPUCopyWithLayout",
      // They write into the buffer of an operand.
      "Inplace", "_ParallelConcat", "_ScopedAllocator"};
  MlirStringRef name = tfcOpName(op);
  tfcTextConsume(&name, "tf.");
  for (intptr_t i = 0; i < TFC_COUNT_OF(prefixes); ++i)
    if (tfcTextStartsWith(name, prefixes[i])) return true;
  return false;
}

// The operands or the results of an op, with what its row declares of them.
typedef struct {
  TfcArgDefs declared;
  TfcSpan (*span)(const TfcOpDef *def, MlirOperation op, intptr_t declared);
  MlirValue (*value)(MlirOperation op, intptr_t index);
  intptr_t count;
} Side;

static Side operandsOf(const TfcOpDef *def, MlirOperation op) {
  return (Side){def->operands, tfcOperandSpan, tfcOperand, tfcOperandCount(op)};
}

static Side resultsOf(const TfcOpDef *def, MlirOperation op) {
  return (Side){def->results, tfcResultSpan, tfcResult, tfcResultCount(op)};
}

static TfcElements elementsIn(MlirOperation op, Side side, TfcSpan span) {
  TfcElements elements = 0;
  for (intptr_t i = 0; i < span.count; ++i)
    elements |= tfcElementKind(tfcTypeOf(side.value(op, span.begin + i)));
  return elements;
}

static bool holdsBf16(const TfcOpDef *def, MlirOperation op, Side side, intptr_t declared) {
  return elementsIn(op, side, side.span(def, op, declared)) & kTfcBF16;
}

static bool acceptsF32(const TfcOpDef *def, MlirOperation op, Side side) {
  for (intptr_t i = 0; i < side.declared.count; ++i) {
    const TfcTypeRule *rule = side.declared.data[i].rule;
    if (rule && !(rule->elements & kTfcF32) && holdsBf16(def, op, side, i)) return false;
  }
  return true;
}

static bool declaresType(TfcArgDefs args, const char *typeAttr) {
  for (intptr_t i = 0; typeAttr && i < args.count; ++i)
    if (args.data[i].typeAttr && !strcmp(args.data[i].typeAttr, typeAttr)) return true;
  return false;
}

// Whether each bf16 result takes its type from an operand, as that of tf.CheckNumerics does.
static bool resultsFollowOperands(const TfcOpDef *def, MlirOperation op) {
  for (intptr_t i = 0; i < def->results.count; ++i)
    if (holdsBf16(def, op, resultsOf(def, op), i) &&
        !declaresType(def->operands, def->results.data[i].typeAttr))
      return false;
  return true;
}

bool tfcIsBf16Arithmetic(TfcRun *run, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !tfcInDialect(op, dialect_tf) || def->traits & kTfcOpTerminator) return false;
  Side operands = operandsOf(def, op), results = resultsOf(def, op);
  TfcElements in = elementsIn(op, operands, (TfcSpan){0, operands.count});
  TfcElements out = elementsIn(op, results, (TfcSpan){0, results.count});
  // Variables, lists, datasets, checkpoints and serialized tensors.
  if ((in | out) & (kTfcResource | kTfcVariant | kTfcString | kTfcReference)) return false;
  // Feeds, receives and random numbers.
  if (!(in & kTfcFloats)) return false;
  // With effects, a type that does not simply pass through is agreed with a queue or a peer.
  if (!(def->traits & kTfcOpPure) && !(out & kTfcBF16 && resultsFollowOperands(def, op)))
    return false;
  return acceptsF32(def, op, operands) && acceptsF32(def, op, results) && !hidesItsBits(op) &&
         !tfcSymbolRefs(run, op).count;
}

static MlirAttribute followValue(TfcRun *run, MlirAttribute attr, MlirValue value) {
  if (!tfcHasElements(tfcTypeOf(value), kTfcF32)) return attr;
  if (tfcTextIs(tfcAsString(attr), "tfdtype$DT_BFLOAT16"))
    return tfcMakeString(run, "tfdtype$DT_FLOAT");
  MlirType type = tfcAsType(attr);
  return tfcHasElements(type, kTfcBF16) ? mlirTypeAttrGet(tfcWithElement(type, tfcF32(run))) : attr;
}

static void widenTypeAttr(TfcRun *run, MlirOperation op, const char *name, Side side,
                          TfcSpan span) {
  MlirAttribute attr = tfcAttr(op, name);
  if (!attr.ptr) return;
  if (!tfcIsArray(attr)) {
    tfcSetAttr(run, op, name, followValue(run, attr, side.value(op, span.begin)));
    return;
  }
  TfcAttrValues types = tfcAsArray(run, attr);
  for (intptr_t i = 0; i < types.count && i < span.count; ++i)
    types.data[i] = followValue(run, types.data[i], side.value(op, span.begin + i));
  tfcSetAttr(run, op, name, tfcMakeArray(run, types));
}

static void widenDeclaredAttrs(TfcRun *run, const TfcOpDef *def, MlirOperation op, Side side) {
  for (intptr_t i = 0; i < side.declared.count; ++i)
    if (side.declared.data[i].typeAttr)
      widenTypeAttr(run, op, side.declared.data[i].typeAttr, side, side.span(def, op, i));
}

void tfcWidenTypeAttrs(TfcRun *run, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def) return;
  Side operands = operandsOf(def, op), results = resultsOf(def, op);
  widenDeclaredAttrs(run, def, op, operands);
  widenDeclaredAttrs(run, def, op, results);
  // Executor and region ops declare none, but keep those of the nodes that they were made from.
  if (!tfcRegionCount(op) && !tfcInDialect(op, dialect_tf_executor)) return;
  if (tfcIsOp(op, tf_executor_NextIteration_Sink)) {
    widenTypeAttr(run, op, "T", operands, (TfcSpan){1, 1});
    return;
  }
  widenTypeAttr(run, op, "T", results, (TfcSpan){0, results.count});
  widenTypeAttr(run, op, "Tout", results, (TfcSpan){0, results.count});
}
