#include "ops/hooks.h"
#include "ops/shape/infer.h"
#include "ops/verify/structure.h"
#include "rewrite/driver.h"

// MLIR's greedy driver hears of new ops only once their pattern has succeeded.
static MlirOperation buildUnannounced(TfcBuilder builder, TfcOpSpec spec) {
  builder.run = &(TfcRun){builder.run->arena, builder.run->context};
  return tfcBuild(&builder, spec);
}

static MlirValue buildConstant(TfcRewriter *rewriter, TfcBuilder builder, TfcOpKind kind,
                               MlirAttribute value, MlirType type) {
  MlirOperation op = buildUnannounced(
      builder, (TfcOpSpec){kind, .results = TFC_TYPES(type), TFC_ATTRS({attr_value, value})});
  TFC_PUSH(rewriter->run->arena, rewriter->emitted, op);
  return tfcResult(op, 0);
}

MlirValue tfcEmitConstantOp(TfcRewriter *rewriter, TfcOpKind kind, MlirAttribute value) {
  if (!value.ptr) return TFC_NO_VALUE;
  if (rewriter->run->rewriter.ptr) {
    // That driver hoists and merges constants itself.
    TfcBuilder here = rewriter->builder;
    here.inherited = (TfcAttrs){0};
    return buildConstant(rewriter, here, kind, value, mlirAttributeGetType(value));
  }
  MlirValue constant = tfcSharedConstantOp(&rewriter->builder, kind, value);
  tfcDisposeOfConstants(rewriter, TFC_VALUES(constant));
  return constant;
}

TfcValues tfcFoldedResults(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  TfcValues values = {0};
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.fold) return values;
  MlirAttribute *constants = TFC_NEW(arena, MlirAttribute, tfcOperandCount(op));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    constants[i] = tfcConstantValue(tfcOperand(op, i));
  TfcFolded *folded = TFC_NEW(arena, TfcFolded, tfcResultCount(op));
  if (!tfcFoldOp(def, op, constants, folded)) return values;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    MlirAttribute constant = folded[i].constant;
    MlirType type = tfcResultType(op, i);
    TfcOpKind kind = constant.ptr ? tfcDialectOf(def)->constantOp(constant, type) : kTfcUnknownOp;
    if (!folded[i].value.ptr && !kind) return (TfcValues){0};
    TFC_PUSH(arena, values,
             folded[i].value.ptr ? folded[i].value
             : mlirAttributeGetType(constant).ptr == type.ptr
                 ? tfcEmitConstantOp(rewriter, kind, constant)
                 : buildConstant(rewriter, rewriter->builder, kind, constant, type));
  }
  return values;
}

// The declaration of value `index` of `count`. At most one of `args` is a list.
static const TfcArgDef *declarationOf(TfcArgDefs args, intptr_t index, intptr_t count) {
  for (intptr_t i = 0; i < index && i < args.count; ++i)
    if (args.data[i].isList) {
      intptr_t fromEnd = args.count - (count - index);
      return &args.data[fromEnd > i ? fromEnd : i];
    }
  return index < args.count ? &args.data[index] : NULL;
}

static bool satisfiesRules(TfcArgDefs args, TfcTypes types) {
  for (intptr_t i = 0; i < types.count; ++i) {
    const TfcArgDef *arg = declarationOf(args, i, types.count);
    if (!arg || !types.data[i].ptr || tfcRank(types.data[i]) > kTfcMaxRank ||
        !tfcSatisfiesTypeRule(arg->rule, types.data[i]))
      return false;
  }
  return true;
}

static bool namesSameType(const TfcArgDef *a, const TfcArgDef *b) {
  return a && b && a->typeAttr && b->typeAttr && !strcmp(a->typeAttr, b->typeAttr);
}

// Those of the operands that have its type attribute, or the only ones that it can have. Null if
// there are none, or if such operands differ.
static MlirType impliedElement(TfcRun *run, const TfcOpDef *def, const TfcArgDef *arg,
                               TfcValues operands) {
  MlirType element = {0};
  for (intptr_t i = 0; i < operands.count; ++i) {
    if (!namesSameType(arg, declarationOf(def->operands, i, operands.count))) continue;
    MlirType own = tfcElementType(tfcDereference(tfcTypeOf(operands.data[i])));
    if (element.ptr && own.ptr != element.ptr) return TFC_NO_TYPE;
    element = own;
  }
  return element.ptr || !arg->rule ? element : tfcTypeOfKind(run, arg->rule->elements);
}

static TfcValues emit(TfcRewriter *rewriter, TfcOpSpec spec, bool infers) {
  TfcRun *run = rewriter->run;
  const TfcOpDef *def = tfcRowOf(spec.kind);
  if (!satisfiesRules(def->operands, tfcTypesOf(run, spec.operands)) ||
      !satisfiesRules(def->results, spec.results))
    return (TfcValues){0};
  tfcDisposeOfConstants(rewriter, spec.operands);
  MlirOperation op = buildUnannounced(rewriter->builder, spec);
  TfcValues values = {0};
  bool canRun = !infers || tfcRefineResults(run, op);
  if (canRun && !rewriter->foldsNothing) values = tfcFoldedResults(rewriter, op);
  if (canRun && !values.count) values = tfcRewrittenResults(rewriter, op);
  if (values.count || !canRun) {
    mlirOperationDestroy(op);
    return values;
  }
  TFC_PUSH(run->arena, rewriter->emitted, op);
  return tfcResults(run, op);
}

TfcValues tfcEmitOp(TfcRewriter *rewriter, TfcOpSpec spec) { return emit(rewriter, spec, false); }

TfcValues tfcEmitInferred(TfcRewriter *rewriter, TfcOpSpec spec) {
  TfcRun *run = rewriter->run;
  const TfcOpDef *def = tfcRowOf(spec.kind);
  // A comparison's result does not tell that its operands have to agree.
  if (def->operands.count > 1 && namesSameType(&def->operands.data[0], &def->operands.data[1]) &&
      !impliedElement(run, def, def->operands.data, spec.operands).ptr)
    return (TfcValues){0};
  for (intptr_t i = 0, isImplied = !spec.results.count; isImplied && i < def->results.count; ++i)
    TFC_PUSH(run->arena, spec.results,
             tfcUnrankedType(impliedElement(run, def, &def->results.data[i], spec.operands)));
  return emit(rewriter, spec, true);
}
