// The quantizer's small passes on open tf.XlaCallModule ops and what they hold.
#include "pass/hlo/call_module.h"
#include "pass/pass.h"

#define DIALECTS TFC_NAMES(dialect_tf, TFC_CALL_MODULE_DIALECTS)

static bool toCalls(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsOpenCallModule)) {
    TfcCalledModule called = tfcLoadCalledModule(run, op);
    TfcBuilder builder = tfcBefore(run, op);
    TfcValues operands;
    if (called.problem) return tfcOpError(op, "cannot become a call: %s", called.problem);
    tfcOperandsForEntry(&builder, op, &called, (MlirStringRef){0}, &operands);
    TfcTypes parameters = tfcParameterTypes(run, called.entry);
    for (intptr_t i = 0; i < operands.count; ++i)
      operands.data[i] = tfcCastTo(&builder, operands.data[i], parameters.data[i]);
    tfcReplaceCallModule(run, op,
                         tfcResults(run, tfcBuildFuncCall(&builder, called.entry, operands)));
  }
  return true;
}

const TfcPassDef tfcCallModuleToCallPass = {
    .name = "tf-stablehlo-xla-call-module-to-call",
    .anchor = "builtin.module",
    .summary = "Replace each open tf.XlaCallModule by a call of its entry",
    .description = "A closed one stays.",
    .differences = TFC_NAMES("An entry for several platforms is passed the index of the first."),
    .dialects = DIALECTS,
    .run = toCalls,
};

static bool unwrap(TfcRun *run, MlirOperation module) {
  int64_t copied = 0;
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsOpenCallModule)) {
    TfcCalledModule called = tfcLoadCalledModule(run, op);
    if (tfcHasAttr(op, mark_tfl_quant_trait) ||
        !tfcHasAttr(called.entry, mark_from_xla_call_module) || tfcIsWithin(op, called.entry))
      continue;
    if (called.problem) return tfcOpError(op, "cannot be unwrapped: %s", called.problem);
    copied += tfcCollectAll(run, called.entry).count;
    if (copied > kTfcMaxClonedOps)
      return tfcOpError(op, "cannot be unwrapped: that would add more than %d ops",
                        kTfcMaxClonedOps);
    TfcBuilder builder = tfcBefore(run, op);
    TfcValues operands, returned = tfcOperands(run, tfcTerminator(called.entry, 0));
    tfcOperandsForEntry(&builder, op, &called, (MlirStringRef){0}, &operands);
    TfcMap mapping = {0};
    MlirBlock body = tfcBody(called.entry, 0);
    for (intptr_t i = 0; i < operands.count; ++i)
      tfcMapSet(run->arena, &mapping, tfcArgument(body, i).ptr,
                tfcCastTo(&builder, operands.data[i], tfcTypeOf(tfcArgument(body, i))).ptr);
    TFC_FOR_EACH (inner, tfcBodyOps(run, body)) tfcClone(&builder, inner, &mapping);
    for (intptr_t i = 0; i < returned.count; ++i)
      returned.data[i] = tfcMapped(&mapping, returned.data[i]);
    tfcReplaceCallModule(run, op, returned);
  }
  return true;
}

const TfcPassDef tfcUnwrapCallModulePass = {
    .name = "tf-stablehlo-unwrap-xla-call-module-op",
    .anchor = "builtin.module",
    .summary = "Replace each open tf.XlaCallModule by a copy of its entry's ops",
    .description = "Only if the entry is marked `_from_xla_call_module`, and the op has no "
                   "`_tfl_quant_trait`. The function stays.",
    .differences = TFC_NAMES(
        "The platform index has the parameter's type.",
        "A closed op stays, and an entry may return a parameter. TensorFlow crashes on both."),
    .dialects = DIALECTS,
    .run = unwrap,
};

static bool restoreNames(TfcRun *run, MlirOperation module) {
  TfcMap wanted = {0}, renamed = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsOpenCallModule)) {
    MlirOperation entry = tfcCallee(run, op, mark_entry_function);
    MlirStringRef name = tfcStringAttr(op, mark_original_entry_function);
    if (tfcParent(entry).ptr == module.ptr && name.length && !tfcMapHas(&wanted, entry.ptr))
      tfcMapSet(run->arena, &wanted, entry.ptr, tfcAttr(op, mark_original_entry_function).ptr);
  }
  TFC_FOR_EACH (wish, wanted.entries) {
    MlirOperation entry = {(void *)wish.key};
    MlirAttribute old = tfcSymbolRef(run, entry);
    tfcRenameSymbol(run, entry, tfcAsString((MlirAttribute){wish.value}));
    tfcMapSet(run->arena, &renamed, old.ptr, tfcSymbolRef(run, entry).ptr);
  }
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    if (renamed.entries.count && tfcModuleOf(op).ptr == module.ptr)
      tfcRemapSymbolRefs(run, op, &renamed);
  return true;
}

const TfcPassDef tfcRestoreFunctionNamePass = {
    .name = "tf-stablehlo-restore-function-name",
    .anchor = "builtin.module",
    .summary = "Give the entry of each open tf.XlaCallModule its original name",
    .description = "That is the op's `_original_entry_function`, if it has one.",
    .differences = TFC_NAMES("All users follow, and a name that is taken gets a suffix."),
    .run = restoreNames,
};

static bool removeShardings(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollect(run, module, stablehlo_custom_call))
    if (tfcIsCustomCall(op, "Sharding") && tfcOperandCount(op) == 1 && tfcResultCount(op) == 1 &&
        tfcOperandType(op, 0).ptr == tfcResultType(op, 0).ptr &&
        tfcOperand(op, 0).ptr != tfcResult(op, 0).ptr)
      tfcReplaceOp(run, op, tfcOperands(run, op));
  return true;
}

const TfcPassDef tfcRemoveShardingPass = {
    .name = "tf-stablehlo-remove-sharding-custom-call",
    .anchor = "builtin.module",
    .summary = "Replace each custom call of @Sharding by its operand",
    .description = "One whose result has another type stays.",
    .run = removeShardings,
};
