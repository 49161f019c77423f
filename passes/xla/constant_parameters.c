// Follows each operand that XLA needs at compile time back to the parameters that it comes from.
#include "constant_parameters.h"

#include "constant_operands.h"
#include "dialect/tf_executor/executor.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

// A helper may compute a shape for one caller and plain data for another. So what only a result
// needs is asked only of the calls whose result is needed.
typedef enum { kToCompile, kForResult, kReasonCount } Reason;

typedef struct {
  MlirValue value;
  Reason reason;
} Need;

typedef struct {
  MlirOperation op;
  TfcCallee callee;
  Reason reason; // Why its operands would be needed.
} Caller;

typedef struct {
  TfcOps returns;
  TfcInts needed[kReasonCount];
  TFC_VECTOR(Caller) callers[kReasonCount]; // Those that have to supply these parameters.
} Function;

struct TfcConstantParameters {
  TfcRun *run;
  TfcMap functions;
  TfcMap seen;    // Pairs of a value or an op, and a reason.
  TfcMap origins; // From a value to the one that it is a copy of.
  TFC_VECTOR(Need) pending;
};
typedef TfcConstantParameters Analysis;

static bool isNew(Analysis *analysis, const void *key, Reason reason) {
  return !tfcMapAtPair(analysis->run->arena, &analysis->seen, key, tfcNumberKey(reason))->number++;
}

static void need(Analysis *analysis, MlirValue value, Reason reason) {
  if (value.ptr && !tfcIsControl(value) && isNew(analysis, value.ptr, reason))
    TFC_PUSH(analysis->run->arena, analysis->pending, (Need){value, reason});
}

// Null unless it is a function with a body.
static Function *functionOf(Analysis *analysis, MlirOperation op) {
  if (!tfcIsFunction(op) || tfcIsDeclaration(op)) return NULL;
  TfcMapEntry *entry = tfcMapAt(analysis->run->arena, &analysis->functions, op.ptr);
  if (!entry->value) {
    Function *function = entry->value = TFC_NEW(analysis->run->arena, Function, 1);
    function->returns = tfcReturns(analysis->run, op);
  }
  return entry->value;
}

static MlirValue copiedValue(MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  return TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN) ? tfcOperand(op, tfcValueIndex(value))
                                                      : tfcYieldedValue(value);
}

static MlirValue originOf(Analysis *analysis, MlirValue value) {
  if (!value.ptr) return value;
  TfcArena *arena = analysis->run->arena;
  TfcMap *origins = &analysis->origins;
  intptr_t known = origins->entries.count;
  while (!tfcMapHas(origins, value.ptr)) {
    tfcMapSet(arena, origins, value.ptr, value.ptr);
    MlirValue source = copiedValue(value);
    if (source.ptr) value = source;
  }
  MlirValue origin = tfcMapped(origins, value);
  for (intptr_t i = known; i < origins->entries.count; ++i)
    origins->entries.data[i].value = (void *)origin.ptr;
  return origin;
}

static bool runsOtherCode(MlirOperation op) { return tfcRegionCount(op) || tfcMayHaveCallees(op); }

// Whether a loop's body may hand on its argument unchanged. The body of a region is often one call.
static bool mayPassOn(Analysis *analysis, MlirBlock body, intptr_t index) {
  MlirValue next = originOf(analysis, tfcOperand(tfcLastOp(body), index));
  MlirOperation producer = tfcDefiningOp(next);
  if (!producer.ptr) return next.ptr == tfcArgument(body, index).ptr;
  MlirOperation exit = tfcTerminator(tfcCalledFunction(analysis->run, producer), 0);
  if (!exit.ptr) return runsOtherCode(producer);
  producer = tfcDefiningOp(originOf(analysis, tfcOperand(exit, tfcValueIndex(next))));
  return !producer.ptr || runsOtherCode(producer);
}

// XLA never knows a value that changes from one iteration to the next. A kernel either does without
// it, as a slice at a loop's counter does, or fails whatever the launch gives it.
static void needLoopValue(Analysis *analysis, MlirOperation loop, intptr_t index, Reason reason) {
  TfcFlow flow = tfcFlowOf(analysis->run, loop);
  MlirBlock body = tfcFlowBody(&flow, kTfcLoopStepBody);
  if (mayPassOn(analysis, body, index)) need(analysis, tfcOperand(loop, index), reason);
}

static bool isLoop(MlirOperation op) { return tfcFlowKindOf(op) == kTfcRunsLoop; }

static void needArgument(Analysis *analysis, Caller caller, intptr_t index) {
  TfcSpan arguments = caller.callee.arguments;
  if (isLoop(caller.op)) needLoopValue(analysis, caller.op, index, caller.reason);
  else if (index < arguments.count)
    need(analysis, tfcOperand(caller.op, arguments.begin + index), caller.reason);
}

static void followArgument(Analysis *analysis, Need argument) {
  MlirBlock block = tfcDefiningBlock(argument.value);
  MlirOperation owner = mlirBlockGetParentOperation(block);
  intptr_t index = tfcValueIndex(argument.value);
  if (isLoop(owner)) needLoopValue(analysis, owner, index, argument.reason);
  Function *function = functionOf(analysis, owner);
  if (!function || block.ptr != tfcBody(owner, 0).ptr) return;
  TFC_PUSH(analysis->run->arena, function->needed[argument.reason], index);
  TFC_FOR_EACH (caller, function->callers[argument.reason]) needArgument(analysis, caller, index);
}

static void followCall(Analysis *analysis, MlirOperation op, TfcCallees callees, Need result) {
  TfcRun *run = analysis->run;
  bool isFirst = isNew(analysis, op.ptr, result.reason);
  TFC_FOR_EACH (callee, callees) {
    if (callee.role == kTfcBranch) need(analysis, tfcOperand(op, 0), result.reason);
    Function *function = functionOf(analysis, tfcResolve(run, op, callee.symbol));
    if (!function) continue;
    TFC_FOR_EACH (exit, function->returns)
      need(analysis, tfcOperand(exit, tfcValueIndex(result.value)), kForResult);
    if (!isFirst) continue;
    Caller caller = {op, callee, result.reason};
    TFC_PUSH(run->arena, function->callers[kForResult], caller);
    TFC_FOR_EACH (index, function->needed[kForResult]) needArgument(analysis, caller, index);
  }
}

static void followResult(Analysis *analysis, MlirOperation op, Need result) {
  intptr_t index = tfcValueIndex(result.value);
  MlirValue copied = copiedValue(result.value);
  if (copied.ptr) {
    need(analysis, copied, result.reason);
  } else if (isLoop(op)) {
    needLoopValue(analysis, op, index, result.reason);
  } else if (tfcRegionCount(op) && tfcFlowKindOf(op) == kTfcRunsBranch) {
    need(analysis, tfcOperand(op, 0), result.reason);
    for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
      need(analysis, tfcOperand(tfcTerminator(op, region), index), result.reason);
  } else if (!tfcIsKindAmong(tfcOpKind(op), tfcXlaShapeReaders)) {
    TfcCallees callees = tfcCallees(analysis->run, op);
    if (callees.count) followCall(analysis, op, callees, result);
    else if (isNew(analysis, op.ptr, result.reason))
      TFC_FOR_EACH (input, tfcInputs(analysis->run, op)) need(analysis, input, result.reason);
  }
}

static void needOperand(Analysis *analysis, MlirOperation op, const char *name) {
  const TfcOpDef *def = tfcOpDef(op);
  for (intptr_t declared = 0; declared < def->operands.count; ++declared) {
    if (strcmp(def->operands.data[declared].name, name) != 0) continue;
    TfcSpan span = tfcOperandSpan(def, op, declared);
    for (intptr_t i = 0; i < span.count; ++i)
      need(analysis, tfcOperand(op, span.begin + i), kToCompile);
  }
}

static void findCallersAndNeeds(Analysis *analysis, MlirOperation root) {
  TfcRun *run = analysis->run;
  TfcMap firstRows = {0};
  for (const TfcConstantOperand *row = tfcXlaConstantOperands; row->op; ++row) {
    const TfcOpDef *def = tfcRowOf(row->op);
    if (!tfcMapHas(&firstRows, def)) tfcMapSet(run->arena, &firstRows, def, row);
  }
  TFC_FOR_EACH (op, tfcCollectAll(run, root)) {
    const TfcConstantOperand *row = tfcMapGet(&firstRows, tfcOpDef(op));
    for (; row && row->op && tfcIsOp(op, row->op); ++row) needOperand(analysis, op, row->operand);
    TFC_FOR_EACH (callee, tfcCallees(run, op)) {
      Function *function = functionOf(analysis, tfcResolve(run, op, callee.symbol));
      if (function)
        TFC_PUSH(run->arena, function->callers[kToCompile], (Caller){op, callee, kToCompile});
    }
  }
}

TfcConstantParameters *tfcConstantParameters(TfcRun *run, MlirOperation root) {
  Analysis *analysis = TFC_NEW(run->arena, Analysis, 1);
  analysis->run = run;
  findCallersAndNeeds(analysis, root);
  while (analysis->pending.count) {
    Need next = analysis->pending.data[--analysis->pending.count];
    MlirOperation producer = tfcDefiningOp(next.value);
    if (producer.ptr) followResult(analysis, producer, next);
    else followArgument(analysis, next);
  }
  TFC_FOR_EACH (entry, analysis->functions.entries)
    tfcIntsSortUnique(&((Function *)entry.value)->needed[kToCompile]);
  return analysis;
}

TfcInts tfcConstantParametersOf(const TfcConstantParameters *analysis, MlirOperation function) {
  const Function *found = analysis ? tfcMapGet(&analysis->functions, function.ptr) : NULL;
  return found ? found->needed[kToCompile] : (TfcInts){0};
}
