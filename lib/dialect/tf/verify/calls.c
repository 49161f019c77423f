// Verifiers of the tf ops that name functions.
#include "ops/flow/calls.h"
#include "dialect/tf/verify/checks.h"
#include "ops/verify/regions.h"

static bool verifyPartitionedCall(TfcRun *run, MlirOperation op) {
  MlirOperation callee = tfcCallee(run, op, attr_f);
  if (!callee.ptr)
    return tfcError(op, "'f' attribute refers to an undefined function: %s",
                    tfcAttrText(run, tfcAttr(op, attr_f)));
  intptr_t given = tfcCallees(run, op).data[0].arguments.count,
           wanted = tfcParameterTypes(run, callee).count;
  return given == wanted ||
         tfcError(op, "argument count mismatch: 'args' has %td arguments, but '%s' expects %td",
                  given, tfcAttrText(run, tfcAttr(op, attr_f)), wanted);
}

static bool verifyCalleeExists(TfcRun *run, MlirOperation op) {
  return tfcCallee(run, op, attr_f).ptr ||
         tfcError(op, "'f' attribute refers to an undefined function: %.*s",
                  TFC_FMT(tfcReferencedName(tfcAttr(op, attr_f))));
}

static bool verifyLegacyCall(TfcRun *run, MlirOperation op) {
  if (!verifyCalleeExists(run, op)) return false;
  MlirOperation callee = tfcCallee(run, op, attr_f);
  intptr_t wanted = tfcParameterTypes(run, callee).count;
  return tfcOperandCount(op) == wanted ||
         tfcError(op, "argument count mismatch: 'args' has %td argument(s), but '%.*s' expects %td",
                  tfcOperandCount(op), TFC_FMT(tfcSymbolName(callee)), wanted);
}

static bool verifyFunctionList(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (symbol, tfcAsArray(run, tfcAttr(op, attr_function_list)))
    if (!tfcIsFunction(tfcResolve(run, op, symbol)))
      return tfcOpError(op, "refers to an undefined function: %s", tfcAttrText(run, symbol));
  return true;
}

static bool verifyBranchInputsAgree(TfcRun *run, MlirOperation op, TfcOps branches) {
  TfcTypes known = tfcParameterTypes(run, branches.data[0]);
  TFC_FOR_EACH (branch, branches) {
    TfcTypes own = tfcParameterTypes(run, branch);
    for (intptr_t i = 0; i < known.count; ++i) {
      known.data[i] = tfcRefine(run, known.data[i], own.data[i]);
      if (known.data[i].ptr) continue;
      TfcTextBuffer list = {run->arena};
      TFC_FOR_EACH (listed, branches) {
        if (list.bytes.count) tfcTextAppend(tfcText(", "), &list);
        mlirTypePrint(tfcParameterTypes(run, listed).data[i], tfcTextAppend, &list);
      }
      return tfcOpError(op,
                        "expects all branch input type(s) (%s) at index %td to be cast compatible",
                        tfcTextFinish(&list).data, i);
    }
  }
  return true;
}

static bool verifyBranches(TfcRun *run, MlirOperation op) {
  TfcTypes operands = tfcOperandTypes(run, op), results = tfcResultTypes(run, op);
  TfcOps branches = {0};
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    const char *name = branches.count ? "'else_branch'" : "'then_branch'";
    if (tfcIsOp(op, tf_Case)) name = tfcFormat(run->arena, "branch #%td", branches.count).data;
    MlirOperation branch = tfcResolve(run, op, callee.symbol);
    if (!tfcIsFunction(branch))
      return tfcOpError(op, "expects %s (%s) to point to a defined function", name,
                        tfcAttrText(run, callee.symbol));
    if (!tfcVerifyTypesMatch(run, op, tfcParameterTypes(run, branch),
                             tfcFormat(run->arena, "%s input", name).data,
                             TFC_SLICE(operands, 1, operands.count), "input") ||
        !tfcVerifyTypesMatch(run, op, tfcReturnTypes(run, branch),
                             tfcFormat(run->arena, "%s result", name).data, results, "result"))
      return false;
    TFC_PUSH(run->arena, branches, branch);
  }
  return !branches.count || verifyBranchInputsAgree(run, op, branches);
}

static bool verifyBranchIndex(TfcRun *run, MlirOperation op) {
  MlirType index = tfcOperandType(op, 0);
  return tfcRankWithin(index, 0, 0) ||
         tfcOpError(op, "expects 'branch_index' to be a scalar, but got '%s'",
                    tfcTypeText(run, index));
}

static bool verifyWhile(TfcRun *run, MlirOperation op) {
  for (const char *const *name = TFC_NAMES("cond", "body"); *name; ++name)
    if (!tfcCallee(run, op, *name).ptr)
      return tfcOpError(op, "%s refers to an undefined function : %.*s", *name,
                        TFC_FMT(tfcReferencedName(tfcAttr(op, *name))));
  MlirOperation condition = tfcCallee(run, op, attr_cond), body = tfcCallee(run, op, attr_body);
  if (tfcReturnTypes(run, condition).count != 1)
    return tfcOpError(op, "requires cond function to have exactly one result");
  return tfcVerifyLoopTypes(run, op, tfcParameterTypes(run, condition),
                            tfcParameterTypes(run, body), tfcReturnTypes(run, body));
}

const TfcHookRow tfcCallVerifiers[] = {
    TFC_HOOKS(.verifySymbols = verifyPartitionedCall, tf_PartitionedCall,
              tf_StatefulPartitionedCall, tf_TPUPartitionedCall),
    TFC_HOOKS(.verifySymbols = verifyLegacyCall, tf_LegacyCall),
    TFC_HOOKS(.verifySymbols = verifyCalleeExists, tf_BatchFunction),
    TFC_HOOKS(.verifySymbols = verifyFunctionList, tf_XlaCallModule),
    TFC_HOOKS(.verifySymbols = verifyBranches, tf_If, tf_Case),
    TFC_HOOKS(.verify = verifyBranchIndex, tf_Case),
    TFC_HOOKS(.verifySymbols = verifyWhile, tf_While),
    {0}};
