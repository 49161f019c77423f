// Finds where each value can flow, and which values have to share a type or keep theirs.
#include "network.h"

#include "dialect/calls.h"
#include "dialect/executor.h"

typedef struct {
  TfcRun *run;
  TfcNetwork network;
  TfcArena scratch; // For the maps.
  TfcMap cellOfValue, factOfType, signatureOfFunction;
  TfcSite *site; // The op at hand.
} Builder;

static TfcCell *newCell(Builder *builder, MlirValue value, MlirType type) {
  TfcArena *arena = builder->run->arena;
  TfcFact *declared = tfcMapGet(&builder->factOfType, type.ptr);
  if (!declared) {
    declared = TFC_NEW(arena, TfcFact, 1);
    *declared = tfcFactOfType(builder->run, type);
    tfcMapSet(&builder->scratch, &builder->factOfType, type.ptr, declared);
  }
  TfcCell *cell = TFC_NEW(arena, TfcCell, 1);
  *cell = (TfcCell){value, type, type, declared};
  // What a reference names can be given another shape at any time.
  cell->isOpen = !tfcIsTensor(type) || tfcHasElements(declared->element, kTfcReference);
  cell->isPinned = cell->isOpen;
  TFC_PUSH_OWNED(arena, builder->network.cells, cell);
  return cell;
}

static TfcCell *cellOf(Builder *builder, MlirValue value) {
  TfcMapEntry *entry = tfcMapAt(&builder->scratch, &builder->cellOfValue, value.ptr);
  if (!entry->value) entry->value = newCell(builder, value, tfcTypeOf(value));
  return entry->value;
}

static TfcCells cellsOf(Builder *builder, TfcValues values) {
  TfcCells cells = TFC_SIZED(builder->run->arena, TfcCells, values.count);
  for (intptr_t i = 0; i < values.count; ++i) cells.data[i] = cellOf(builder, values.data[i]);
  return cells;
}

static TfcCells argumentsOf(Builder *builder, MlirOperation op, intptr_t region) {
  return cellsOf(builder, tfcArguments(builder->run, tfcBody(op, region)));
}

static TfcCells yieldedBy(Builder *builder, MlirOperation op, intptr_t region) {
  return cellsOf(builder, tfcOperands(builder->run, tfcTerminator(op, region)));
}

static TfcCells operandsOf(const TfcSite *site) {
  return TFC_SLICE(site->cells, 0, site->operandCount);
}

static TfcCells resultsOf(const TfcSite *site) {
  return TFC_SLICE(site->cells, site->operandCount, site->operandCount + site->resultCount);
}

static void openAll(TfcCells cells) {
  TFC_FOR_EACH (cell, cells) cell->isOpen = true;
}

static void pinAll(TfcCells cells) {
  TFC_FOR_EACH (cell, cells) cell->isPinned = true;
}

static TfcSignature *signatureOf(Builder *builder, MlirOperation function) {
  TfcRun *run = builder->run;
  TfcSignature *signature = tfcMapGet(&builder->signatureOfFunction, function.ptr);
  if (signature || !tfcIsFunction(function)) return signature;
  signature = TFC_NEW(run->arena, TfcSignature, 1);
  *signature = (TfcSignature){function, argumentsOf(builder, function, 0)};
  TFC_FOR_EACH (type, tfcReturnTypes(run, function))
    TFC_PUSH(run->arena, signature->results, newCell(builder, TFC_NO_VALUE, type));
  if (tfcIsDeclaration(function))
    TFC_FOR_EACH (type, tfcParameterTypes(run, function))
      TFC_PUSH(run->arena, signature->parameters, newCell(builder, TFC_NO_VALUE, type));
  if (tfcIsDeclaration(function) || tfcIsPublic(function) || tfcIsEntryFunction(function))
    openAll(signature->parameters);
  tfcMapSet(&builder->scratch, &builder->signatureOfFunction, function.ptr, signature);
  TFC_PUSH(run->arena, builder->network.signatures, signature);
  return signature;
}

TfcCell *tfcTiedRoot(TfcCell *cell) {
  while (cell->tiedTo) {
    if (cell->tiedTo->tiedTo) cell->tiedTo = cell->tiedTo->tiedTo;
    cell = cell->tiedTo;
  }
  return cell;
}

typedef enum {
  kCompatible, // The two types may differ.
  kTied,       // If they are equal, they must stay so.
  kBatched,
} Link;

static void linkCells(Builder *builder, TfcCell *from, TfcCell *to, Link kind) {
  TfcArena *arena = builder->run->arena;
  TFC_PUSH(arena, from->flows, (TfcFlow){to, kind == kBatched});
  to->isFed = true;
  TFC_PUSH(arena, builder->site->cells, from);
  TFC_PUSH(arena, builder->site->cells, to);
  if (kind != kTied || from->original.ptr != to->original.ptr) return;
  TfcCell *root = tfcTiedRoot(from), *other = tfcTiedRoot(to);
  if (root != other) other->tiedTo = root;
}

// Not every op verifies that the lists match. Nothing is known of what arrives if they do not.
static void linkAll(Builder *builder, TfcCells from, TfcCells to, Link kind) {
  if (from.count != to.count) openAll(to);
  else
    for (intptr_t i = 0; i < from.count; ++i) linkCells(builder, from.data[i], to.data[i], kind);
}

static void linkBatchedCall(Builder *builder, TfcCells arguments, const TfcSignature *callee) {
  MlirOperation op = builder->site->op;
  intptr_t batched = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  if (arguments.count != callee->parameters.count) openAll(callee->parameters);
  else
    for (intptr_t i = 0; i < arguments.count; ++i)
      linkCells(builder, arguments.data[i], callee->parameters.data[i],
                i < batched ? kBatched : kCompatible);
  linkAll(builder, callee->results, resultsOf(builder->site), kBatched);
}

static void linkLoop(Builder *builder, TfcCells condition, TfcCells body, TfcCells next) {
  TfcCells sources[] = {operandsOf(builder->site), next};
  for (intptr_t i = 0; i < TFC_COUNT_OF(sources); ++i) {
    linkAll(builder, sources[i], condition, kCompatible);
    linkAll(builder, sources[i], body, kCompatible);
    linkAll(builder, sources[i], resultsOf(builder->site), kCompatible);
  }
}

// False if one of them does not exist.
static bool linkCallees(Builder *builder, TfcCallees callees) {
  TfcSite *site = builder->site;
  TFC_VECTOR(const TfcSignature *) targets = {0};
  TFC_FOR_EACH (callee, callees) {
    const TfcSignature *target =
        signatureOf(builder, tfcResolve(builder->run, site->op, callee.symbol));
    if (!target) return false;
    TFC_PUSH(builder->run->arena, targets, target);
  }
  if (targets.count == 2 && callees.data[0].role == kTfcLoopCondition) {
    linkLoop(builder, targets.data[0]->parameters, targets.data[1]->parameters,
             targets.data[1]->results);
    return true;
  }
  Link kind = tfcIsOp(site->op, "func.call") ? kTied : kCompatible;
  for (intptr_t i = 0; i < targets.count; ++i) {
    TfcSpan span = callees.data[i].arguments;
    TfcCells arguments = TFC_SLICE(site->cells, span.begin, span.begin + span.count);
    if (callees.data[i].role == kTfcBatched) {
      linkBatchedCall(builder, arguments, targets.data[i]);
    } else {
      linkAll(builder, arguments, targets.data[i]->parameters, kind);
      linkAll(builder, targets.data[i]->results, resultsOf(site), kind);
    }
  }
  return true;
}

static bool areAllCallees(TfcRun *run, TfcAttrValues references, TfcCallees callees) {
  if (references.count > callees.count) return false;
  TfcMap symbols = {0};
  TFC_FOR_EACH (callee, callees) tfcSetAdd(run->arena, &symbols, callee.symbol.ptr);
  TFC_FOR_EACH (reference, references)
    if (!tfcMapHas(&symbols, reference.ptr)) return false;
  return true;
}

// A function that is named in any other way may be given anything, and may have to keep its type.
static void linkFunctions(Builder *builder, bool isForeign) {
  MlirOperation op = builder->site->op;
  TfcAttrValues references = tfcSymbolRefs(builder->run, op);
  if (!references.count) return;
  TfcCallees callees = tfcCallees(builder->run, op);
  if (areAllCallees(builder->run, references, callees) && linkCallees(builder, callees)) return;
  // Its types have to equal those of a function that it is not linked to.
  if (tfcIsOp(op, "func.call")) pinAll(builder->site->cells);
  TFC_FOR_EACH (reference, references) {
    TfcSignature *target = signatureOf(builder, tfcResolve(builder->run, op, reference));
    if (!target) continue;
    target->isNamedOtherwise = true;
    target->isNamedByForeignOp |= isForeign || tfcIsOp(op, "func.call");
  }
}

static void linkReplicate(Builder *builder, MlirOperation op) {
  intptr_t replicas = tfcIntAttr(op, "n", 2),
           replicated = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  TfcCells operands = operandsOf(builder->site), results = resultsOf(builder->site);
  TfcCells arguments = argumentsOf(builder, op, 0), yielded = yieldedBy(builder, op, 0);
  for (intptr_t i = 0; i < operands.count; ++i) {
    intptr_t argument = i < replicated ? i / replicas : replicated / replicas + i - replicated;
    linkCells(builder, operands.data[i], arguments.data[argument], kCompatible);
  }
  for (intptr_t i = 0; i < results.count; ++i)
    linkCells(builder, yielded.data[i / replicas], results.data[i], kCompatible);
}

static void linkRegions(Builder *builder, MlirOperation op) {
  TfcCells results = resultsOf(builder->site);
  if (tfcIsIsland(op) || tfcIsGraph(op)) {
    intptr_t count = results.count - tfcIsIsland(op);
    TfcCells yielded = yieldedBy(builder, op, 0);
    linkAll(builder, TFC_SLICE(yielded, 0, count), TFC_SLICE(results, 0, count), kTied);
  } else if (TFC_IS_ANY_OP(op, "tf.IfRegion", "tf.CaseRegion", "tf_device.launch",
                           "tf_device.cluster")) {
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
      linkAll(builder, yieldedBy(builder, op, i), results,
              tfcInDialect(op, "tf") ? kCompatible : kTied);
  } else if (tfcIsOp(op, "tf.WhileRegion")) {
    TfcCells condition = argumentsOf(builder, op, 0), body = argumentsOf(builder, op, 1);
    linkLoop(builder, condition, body, yieldedBy(builder, op, 1));
  } else if (tfcIsOp(op, "tf_device.parallel_execute")) {
    TfcCells yielded = {0};
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
      TFC_PUSH_ALL(builder->run->arena, yielded, yieldedBy(builder, op, i));
    linkAll(builder, yielded, results, kTied);
  } else if (tfcIsOp(op, "tf_device.replicate")) {
    linkReplicate(builder, op);
  }
}

// Exit and _SwitchN are printed with one type for their operand and their results.
static void linkDataflow(Builder *builder, MlirOperation op) {
  TfcCells operands = operandsOf(builder->site), results = resultsOf(builder->site);
  if (tfcIsOp(op, "tf_executor.Merge")) {
    for (intptr_t i = 0, count = tfcDataOperandCount(op); i < count; ++i)
      linkCells(builder, operands.data[i], results.data[0], kCompatible);
  } else if (tfcIsOp(op, "tf_executor.NextIteration.Sink")) {
    MlirValue next = tfcResult(tfcDefiningOp(tfcOperand(op, 0)), 0);
    linkCells(builder, operands.data[1], cellOf(builder, next), kTied);
  } else if (TFC_IS_ANY_OP(op, "tf_executor.Switch", "tf_executor._SwitchN", "tf_executor.Enter",
                           "tf_executor.Exit", "tf_executor.LoopCond")) {
    for (intptr_t i = 0; i + 1 < results.count; ++i)
      linkCells(builder, operands.data[0], results.data[i], kTied);
  }
}

static void addShapeFunction(Builder *builder, TfcSite *site) {
  site->infer = tfcShapeFunctionOf(site->op);
  if (!site->infer) return;
  site->unreachedOperands = site->operandCount;
  TFC_FOR_EACH (cell, operandsOf(site)) TFC_PUSH(builder->run->arena, cell->readers, site);
  TFC_FOR_EACH (cell, resultsOf(site)) cell->isFed = true;
}

static TfcSite *addSite(Builder *builder, MlirOperation op) {
  TfcSite *site = TFC_NEW(builder->run->arena, TfcSite, 1);
  int32_t operands = (int32_t)tfcOperandCount(op), results = (int32_t)tfcResultCount(op);
  *site = (TfcSite){op, TFC_SIZED(builder->run->arena, TfcCells, operands + results), operands,
                    results};
  for (intptr_t i = 0; i < operands + results; ++i)
    site->cells.data[i] =
        cellOf(builder, i < operands ? tfcOperand(op, i) : tfcResult(op, i - operands));
  TFC_PUSH_OWNED(builder->run->arena, builder->network.sites, site);
  return site;
}

static void addOp(Builder *builder, MlirOperation op) {
  TfcSite *site = builder->site = addSite(builder, op);
  MlirOperation parent = tfcParent(op);
  bool isForeign = false;
  if (tfcInDialect(op, "tf_executor")) {
    linkDataflow(builder, op);
  } else if (tfcIsOp(op, "func.return") && tfcIsFunction(parent)) {
    linkAll(builder, operandsOf(site), signatureOf(builder, parent)->results, kTied);
  } else if (tfcIsOp(op, "tensor.cast")) {
    linkAll(builder, operandsOf(site), resultsOf(site), kCompatible);
    pinAll(site->cells);
  } else if (!tfcInDialect(op, "tf") && !tfcInDialect(op, "tf_device") &&
             !tfcIsOp(op, "func.call")) {
    isForeign = !tfcIsFunction(op) && !tfcInDialect(op, "tf_saved_model");
    pinAll(site->cells);
  }
  addShapeFunction(builder, site);
  if (tfcRegionCount(op)) linkRegions(builder, op);
  linkFunctions(builder, isForeign);
}

TfcNetwork tfcBuildNetwork(TfcRun *run, MlirOperation module) {
  Builder builder = {run, {run}};
  TFC_FOR_EACH (op, tfcCollect(run, module, NULL)) addOp(&builder, op);
  TFC_FOR_EACH (signature, builder.network.signatures) {
    if (signature->isNamedOtherwise) openAll(signature->parameters);
    if (signature->isNamedByForeignOp) pinAll(signature->results);
  }
  tfcArenaFree(&builder.scratch);
  return builder.network;
}
