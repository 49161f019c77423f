#include "rewrite/driver.h"

#include "ir/dependence.h"
#include "ir/effects.h"
#include "ir/verify_quietly.h"
#include "rewrite/tables.h"

// What `run->watched` knows of an op.
enum { kIsPending = 1, kIsDisposable = 2 };
// Patterns that would go on longer than this leave what they have reached.
enum { kMaxDepth = 32 };

typedef struct {
  const TfcPattern *pattern;
  int64_t *count; // Null if the pass's descriptor does not list it.
} Candidate;

typedef TFC_VECTOR(Candidate) Candidates;

static bool isGreedy(const TfcRewriter *rewriter) { return rewriter->run->rewriter.ptr; }

// Whether the bit is new.
static bool watch(TfcRun *run, MlirOperation op, intptr_t bit) {
  TfcMapEntry *entry = tfcMapAt(run->arena, &run->watched, op.ptr);
  bool isNew = !(entry->number & bit);
  entry->number |= bit;
  return isNew;
}

// Whether the op still exists, and had the bit.
static bool unwatch(TfcRun *run, MlirOperation op, intptr_t bit) {
  TfcMapEntry *entry = tfcMapFind(&run->watched, op.ptr);
  if (!entry || !(entry->number & bit)) return false;
  entry->number &= ~bit;
  return true;
}

static int64_t *counterOf(TfcRun *run, const TfcPattern *pattern) {
  intptr_t index = tfcPatternIndex(run->patterns, pattern);
  return index < 0 ? NULL : &run->patternCounts[index];
}

static Candidates candidatesFor(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  if (isGreedy(rewriter)) return (Candidates){0};
  TfcOpKind kind = tfcOpKind(op);
  TfcMapEntry *entry = tfcMapAt(run->arena, &rewriter->byKind, tfcNumberKey(kind));
  if (entry->value) return *(Candidates *)entry->value;
  Candidates *found = entry->value = TFC_NEW(run->arena, Candidates, 1);
  for (const TfcPattern *const *table = rewriter->tables ? rewriter->tables : run->patterns; *table;
       ++table)
    for (const TfcPattern *pattern = *table; pattern->op; ++pattern) {
      if (pattern->op != kind || (rewriter->chooses && !rewriter->chooses(rewriter, pattern)))
        continue;
      TFC_PUSH(run->arena, *found, (Candidate){pattern, counterOf(run, pattern)});
    }
  return *found;
}

bool tfcHasPatterns(TfcRewriter *rewriter, MlirOperation op) {
  return candidatesFor(rewriter, op).count;
}

static void enqueue(TfcRewriter *rewriter, MlirOperation op) {
  if ((rewriter->foldsEveryOp || tfcHasPatterns(rewriter, op)) &&
      watch(rewriter->run, op, kIsPending))
    TFC_PUSH_OWNED(rewriter->run->arena, rewriter->worklist, op);
}

static void disposeOf(TfcRewriter *rewriter, MlirOperation op) {
  if (watch(rewriter->run, op, kIsDisposable))
    TFC_PUSH_OWNED(rewriter->run->arena, rewriter->disposable, op);
}

void tfcDisposeOfConstants(TfcRewriter *rewriter, TfcValues values) {
  if (isGreedy(rewriter)) return;
  TFC_FOR_EACH (value, values) {
    MlirOperation op = tfcDefiningOp(value);
    if (tfcIsConstantOp(op)) disposeOf(rewriter, op);
  }
}

static bool wasEmitted(const TfcRewriter *rewriter, MlirOperation op) {
  TFC_FOR_EACH_REVERSED (emitted, rewriter->emitted)
    if (emitted.ptr == op.ptr) return true;
  return false;
}

// Whether a new value can simply be given a type that is compatible with its own.
static bool mayRetype(TfcRewriter *rewriter, MlirValue value, MlirType type) {
  TfcRun *run = rewriter->run;
  MlirOperation producer = tfcDefiningOp(value);
  if (tfcIsUsed(value) || tfcIsConstantOp(producer) || !wasEmitted(rewriter, producer))
    return false;
  if (tfcIsRanked(tfcTypeOf(value))) return true;
  // An unranked result tells nothing of the operands that do have a shape.
  TFC_FOR_EACH (operand, tfcOperandTypes(run, producer)) {
    MlirType joint = tfcBroadcastType(run, operand, type, tfcElementType(type));
    if (!joint.ptr || !tfcShapesCompatible(joint, type)) return false;
  }
  return true;
}

// A value for a result, with the type that its users expect. Null if it cannot have it. Under
// `canonicalize` only the users that insist get that type, when the op is replaced.
static MlirValue withDeclaredType(TfcRewriter *rewriter, MlirValue value, MlirType type) {
  if (!value.ptr || tfcTypeOf(value).ptr == type.ptr) return value;
  if (!tfcCastCompatible(rewriter->run, tfcTypeOf(value), type)) return TFC_NO_VALUE;
  if (rewriter->acceptsNewType) return value;
  if (mayRetype(rewriter, value, type)) mlirValueSetType(value, type);
  else if (!isGreedy(rewriter)) return TFC_EMIT_AS(rewriter, type, tf_Identity, TFC_VALUES(value));
  return value;
}

static bool admits(const TfcPattern *pattern, MlirOperation op) {
  if (pattern->elements && !tfcHasElements(tfcResultType(op, 0), pattern->elements)) return false;
  if (pattern->change || pattern->takesReferences) return true;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcHasElements(tfcTypeOf(operand), kTfcReference)) return false;
  return true;
}

static TfcValues emittedBy(TfcRewriter *rewriter, const TfcPattern *pattern, MlirOperation op) {
  TfcValues values = {0};
  if (pattern->emitResults) values = pattern->emitResults(rewriter, op);
  else TFC_PUSH(rewriter->run->arena, values, pattern->emitResult(rewriter, op));
  for (intptr_t i = 0; i < values.count; ++i) {
    values.data[i] = withDeclaredType(rewriter, values.data[i], tfcResultType(op, i));
    if (!values.data[i].ptr || values.data[i].ptr == tfcResult(op, i).ptr) return (TfcValues){0};
    // As for a fold: the constant may show that a user could never run.
    MlirAttribute constant = tfcIsOp(tfcDefiningOp(values.data[i]), tf_Const)
                                 ? tfcConstantValue(values.data[i])
                                 : TFC_NO_ATTR;
    if (tfcUsersRejectConstant(rewriter->run, tfcResult(op, i), constant)) return (TfcValues){0};
  }
  return values;
}

static void rollBack(TfcRewriter *rewriter, intptr_t kept) {
  while (rewriter->emitted.count > kept) {
    MlirOperation op = rewriter->emitted.data[--rewriter->emitted.count];
    unwatch(rewriter->run, op, kIsDisposable);
    mlirOperationDestroy(op);
  }
}

// Whether the pattern applies. `values` are then what replaces the op, if the pattern emits them.
static bool attempt(TfcRewriter *rewriter, Candidate candidate, MlirOperation op,
                    TfcValues *values) {
  const TfcPattern *pattern = candidate.pattern;
  if (!admits(pattern, op)) return false;
  intptr_t kept = rewriter->emitted.count;
  TfcBuilder builder = rewriter->builder;
  if (!pattern->change) *values = emittedBy(rewriter, pattern, op);
  bool applies = pattern->change ? pattern->change(rewriter, op) : values->count > 0;
  rewriter->builder = builder;
  if (!applies) rollBack(rewriter, kept);
  else if (candidate.count) ++*candidate.count;
  return applies;
}

TfcValues tfcRewrittenResults(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues values = {0};
  if (rewriter->depth == kMaxDepth) return values;
  ++rewriter->depth;
  TFC_FOR_EACH (candidate, candidatesFor(rewriter, op))
    if (!values.count && !candidate.pattern->change) attempt(rewriter, candidate, op, &values);
  --rewriter->depth;
  return values;
}

static bool hasChangingPattern(TfcRewriter *rewriter, MlirOperation op) {
  TFC_FOR_EACH (candidate, candidatesFor(rewriter, op))
    if (candidate.pattern->change) return true;
  return false;
}

static void keepEmitted(TfcRewriter *rewriter) {
  TFC_FOR_EACH (op, rewriter->emitted) {
    if (isGreedy(rewriter)) {
      TfcBuilder place = tfcAfter(rewriter->run, op);
      tfcMove(&place, op);
      continue;
    }
    if (tfcHasTrait(op, kTfcOpPure) && !tfcHasTrait(op, kTfcOpNamesFunctions | kTfcOpTerminator))
      disposeOf(rewriter, op);
    if (hasChangingPattern(rewriter, op)) enqueue(rewriter, op);
  }
  rewriter->emitted.count = 0;
}

// MLIR's greedy driver removes dead ops, but not one through which its island waits for a value.
static bool isStranded(MlirOperation op) {
  return tfcHasTrait(op, kTfcOpPure) && !tfcHasTrait(op, kTfcOpNamesFunctions) &&
         !tfcRegionCount(op) && !tfcAnyResultUsed(op) && !tfcReadsReference(op) &&
         tfcCarriesDependence(op);
}

static void eraseStranded(TfcRun *run, TfcOps producers) {
  TfcMap seen = {0};
  TFC_FOR_EACH (producer, producers)
    if (producer.ptr && tfcSetAdd(run->arena, &seen, producer.ptr) && isStranded(producer))
      tfcErase(run, producer);
}

void tfcReplaceByPattern(TfcRewriter *rewriter, MlirOperation op, TfcValues values) {
  TfcRun *run = rewriter->run;
  tfcDisposeOfConstants(rewriter, values);
  tfcDisposeOfConstants(rewriter, tfcOperands(run, op));
  TFC_FOR_EACH_RESULT (result, op)
    TFC_FOR_EACH_USE (use, result) enqueue(rewriter, tfcUser(use));
  TfcOps producers = {0};
  if (isGreedy(rewriter))
    TFC_FOR_EACH_OPERAND (operand, op) TFC_PUSH(run->arena, producers, tfcDefiningOp(operand));
  for (intptr_t i = 0; rewriter->acceptsNewType && i < values.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, tfcResult(op, i)))
      if (rewriter->acceptsNewType(tfcUser(use))) tfcSetUse(run, use, values.data[i]);
  tfcReplaceOpCasting(run, op, values);
  eraseStranded(run, producers);
}

static bool rewrite(TfcRewriter *rewriter, MlirOperation op, Candidates candidates) {
  TfcRun *run = rewriter->run;
  rewriter->builder = rewriter->dropsPlacement ? tfcBefore(run, op) : tfcInPlaceOf(run, op);
  TfcValues values = rewriter->foldsEveryOp ? tfcFoldedResults(rewriter, op) : (TfcValues){0};
  bool changed = values.count > 0;
  if (!changed && candidates.count) {
    if (rewriter->admits && !rewriter->admits(rewriter, op)) candidates.count = 0;
    TFC_FOR_EACH (candidate, candidates)
      changed = changed || attempt(rewriter, candidate, op, &values);
    ++*(changed ? &rewriter->rewritten : &rewriter->declined);
  }
  keepEmitted(rewriter);
  if (values.count) tfcReplaceByPattern(rewriter, op, values);
  return changed;
}

static void enqueueWithin(TfcRewriter *rewriter, MlirOperation root) {
  TFC_FOR_EACH_REGION (region, root)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (op, block) {
        if (tfcRegionCount(op)) enqueueWithin(rewriter, op);
        enqueue(rewriter, op);
      }
}

bool tfcApplyPatterns(TfcRewriter *rewriter, MlirOperation root) {
  TfcRun *run = rewriter->run;
  bool changed = false;
  if (tfcRegionCount(root)) enqueueWithin(rewriter, root);
  for (intptr_t i = 0; i < rewriter->worklist.count; ++i) {
    MlirOperation op = rewriter->worklist.data[i];
    if (unwatch(run, op, kIsPending)) changed |= rewrite(rewriter, op, candidatesFor(rewriter, op));
  }
  TFC_FOR_EACH_REVERSED (op, rewriter->disposable)
    if (unwatch(run, op, kIsDisposable) && !tfcAnyResultUsed(op)) tfcErase(run, op);
  rewriter->worklist.count = rewriter->disposable.count = 0;
  run->watched = (TfcMap){0};
  return changed;
}

bool tfcTryPattern(TfcRewriter *rewriter, const TfcPattern *pattern, MlirOperation op) {
  Candidate candidate = {pattern, counterOf(rewriter->run, pattern)};
  return rewrite(rewriter, op, (Candidates)TFC_ITEMS(Candidate, candidate));
}
