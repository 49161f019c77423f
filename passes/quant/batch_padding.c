#include "batch_padding.h"

#include "analysis/call_graph.h"
#include "dialect/tf_executor/executor.h"
#include "ops/flow/calls.h"

// `rows` maps each value that has to have a certain number of rows to that number.
static int64_t rowsOf(const TfcMap *rows, MlirValue value) {
  const TfcMapEntry *entry = tfcMapFind(rows, value.ptr);
  return entry ? entry->number : tfcDim(tfcTypeOf(value), 0);
}

static void demandRows(TfcRun *run, TfcMap *rows, MlirValue value, MlirValue of) {
  int64_t count = rowsOf(rows, of);
  if (value.ptr && count != kTfcDynamic) tfcMapAt(run->arena, rows, value.ptr)->number = count;
}

// Hands the demands on an op's results, and those of its callee, back to what it takes.
static void passBack(TfcRun *run, TfcMap *rows, MlirOperation op) {
  bool copies = TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Cast, tf_EnsureShape,
                              tf_TPUReplicatedInput, tf_XlaSharding);
  TFC_FOR_EACH_RESULT (result, op)
    demandRows(run, rows, copies ? tfcOperand(op, tfcValueIndex(result)) : tfcYieldedValue(result),
               result);
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    if (callee.role != kTfcCalled) continue;
    MlirBlock body = tfcBody(tfcResolve(run, op, callee.symbol), 0);
    for (intptr_t i = 0; i < callee.arguments.count; ++i)
      demandRows(run, rows, tfcOperand(op, callee.arguments.begin + i), tfcArgument(body, i));
  }
}

static int64_t calleeRows(TfcRun *run, const TfcMap *rows, MlirOperation op) {
  MlirOperation callee = tfcCallee(run, op, attr_f);
  if (!callee.ptr) return kTfcDynamic;
  TfcTypes parameters = tfcParameterTypes(run, callee);
  intptr_t batched = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  for (intptr_t i = 0; i < batched && i < parameters.count; ++i) {
    MlirValue parameter = tfcArgument(tfcBody(callee, 0), i);
    int64_t count = parameter.ptr ? rowsOf(rows, parameter) : tfcDim(parameters.data[i], 0);
    if (count != kTfcDynamic) return count;
  }
  TFC_FOR_EACH (type, tfcReturnTypes(run, callee))
    if (tfcDim(type, 0) != kTfcDynamic) return tfcDim(type, 0);
  return kTfcDynamic;
}

static bool pads(MlirOperation op) {
  MlirAttribute sizes =
      tfcIsOp(op, tf_BatchFunction) ? tfcAttr(op, attr_allowed_batch_sizes) : TFC_NO_ATTR;
  return tfcIsArray(sizes) && mlirArrayAttrGetNumElements(sizes);
}

TfcMap tfcFindPaddingBatchOps(TfcRun *run, MlirOperation root) {
  TfcMap rows = {0}, found = {0};
  TfcOps ops = tfcCollectIf(run, root, pads);
  if (!ops.count) return found;
  TFC_FOR_EACH (module, tfcModules(run, root))
    TFC_FOR_EACH (node, tfcCallGraph(run, module)->calleesFirst)
      TFC_FOR_EACH_REVERSED (op, tfcCollectAll(run, node->function)) passBack(run, &rows, op);
  TFC_FOR_EACH (op, ops) {
    int64_t count = calleeRows(run, &rows, op);
    // An operand of that very size needs no padding.
    if (count != kTfcDynamic && count != tfcDim(tfcOperandType(op, 0), 0))
      tfcMapAt(run->arena, &found, op.ptr)->number = count;
  }
  return found;
}
