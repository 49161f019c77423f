#include "reports.h"

#include "dialect/tf/dimension_numbers.h"
#include "ops/flow/calls.h"

static void reportConvolution(TfcRun *run, const TfcOpNode *node) {
  MlirOperation op = node->op;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (!tfcIsStatic(tfcTypeOf(operand))) return;
  TfcInts groups = node->states.data[6]->fact->values;
  if (tfcIsStatic(tfcResultType(op, 0))) return;
  const char *fault =
      groups.count == 1 && groups.data[0] != TFC_UNKNOWN
          ? tfcXlaConvolutionFault(run, op, tfcShape(run, tfcOperandType(op, 0)),
                                   tfcShape(run, tfcOperandType(op, 1)), groups.data[0])
          : NULL;
  if (fault) tfcOpError(op, "%s", fault);
}

typedef struct {
  TfcTypes given; // By its first user.
  intptr_t useCount;
  bool hasControlFlowUser, usersDisagree;
} Uses;

static void countUses(TfcRun *run, TfcMap *usesOfFunction, MlirOperation op) {
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    MlirOperation function = tfcResolve(run, op, callee.symbol);
    if (!function.ptr) continue;
    TfcMapEntry *entry = tfcMapAt(run->arena, usesOfFunction, function.ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, Uses, 1);
    Uses *uses = entry->value;
    uses->hasControlFlowUser |= TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While);
    for (intptr_t i = 0; i < callee.arguments.count; ++i) {
      MlirType type = tfcOperandType(op, callee.arguments.begin + i);
      if (!uses->useCount) TFC_PUSH(run->arena, uses->given, type);
      uses->usersDisagree |= i >= uses->given.count || uses->given.data[i].ptr != type.ptr;
    }
    ++uses->useCount;
  }
}

void tfcReportOnNetwork(const TfcNetwork *network) {
  TfcMap usesOfFunction = {0};
  TFC_FOR_EACH (node, network->nodes) {
    if (tfcIsOp(node->op, tf_XlaConvV2)) reportConvolution(network->run, node);
    else countUses(network->run, &usesOfFunction, node->op);
  }
  TFC_FOR_EACH (entry, usesOfFunction.entries) {
    const Uses *uses = entry.value;
    MlirOperation function = {(void *)entry.key};
    if (uses->hasControlFlowUser && uses->usersDisagree)
      tfcWarning(function, "expected control flow function @%.*s to have exactly 1 use, found %td.",
                 TFC_FMT(tfcSymbolName(function)), uses->useCount);
  }
}
