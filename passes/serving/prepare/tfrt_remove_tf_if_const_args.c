// Gives the branches of a tf.If their constants themselves.
#include "branches.h"

static bool isConstant(MlirValue value) { return tfcProducer(value, tf_Const).ptr; }

static MlirOperation wrapBranch(TfcRun *run, MlirOperation op, MlirOperation branch, TfcValues kept,
                                intptr_t number) {
  MlirStringRef name =
      tfcFormat(run->arena, "%.*s_removed_const_args_%td", TFC_FMT(tfcSymbolName(branch)), number);
  TfcTypes results = tfcReturnTypes(run, branch);
  MlirOperation wrapper = tfcCreateFunction(
      run, name, tfcLocation(branch), tfcTypesOf(run, TFC_SLICE(kept, 1, kept.count)), results);
  tfcInsertSymbol(run, tfcModuleOf(op), tfcParent(op), wrapper);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(wrapper, 0), tfcLocation(branch));
  TfcValues operands = {0};
  for (intptr_t i = 1, next = 0; i < tfcOperandCount(op); ++i) {
    MlirValue value = tfcOperand(op, i);
    TFC_PUSH(run->arena, operands,
             isConstant(value) ? tfcResult(tfcClone(&builder, tfcDefiningOp(value), NULL), 0)
                               : tfcArgument(builder.block, next++));
  }
  TFC_BUILD(&builder, func_return, tfcCallBranch(&builder, NULL, branch, operands, results));
  return wrapper;
}

static bool removeConstants(TfcRun *run, MlirOperation module) {
  intptr_t count = 0;
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
      if (!tfcIsOp(op, tf_If) || !tfcHasPlainBranches(run, op)) continue;
      TfcValues kept = {0};
      TFC_FOR_EACH_OPERAND (value, op)
        if (!kept.count || !isConstant(value)) TFC_PUSH(run->arena, kept, value);
      if (kept.count == tfcOperandCount(op)) continue;
      MlirOperation wrappers[2];
      for (intptr_t i = 0; i < 2; ++i)
        wrappers[i] = wrapBranch(run, op, tfcCallee(run, op, tfcBranchAttrs[i]), kept, count);
      tfcReplaceOp(run, op,
                   tfcResults(run, tfcRebuildIf(run, op, kept, tfcResultTypes(run, op), wrappers)));
      ++count;
    }
  run->unchanged = !count;
  return true;
}

const TfcPassDef tfcRemoveIfConstArgsPass = {
    .name = "tfrt-remove-tf-if-const-args",
    .anchor = "builtin.module",
    .summary = "Move the constant operands of each tf.If into its branches",
    .description = "Each branch gets a wrapper that has the constants and calls it.",
    .differences = TFC_NAMES("The new names are unique, and the If keeps its device."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = removeConstants,
};
