#include "fusion.h"

#include "stage_function.h"

// The tf.TPUReplicatedOutput whose results the input takes, replica for replica, or null.
static MlirOperation matchingOutput(MlirOperation input) {
  MlirOperation output = tfcProducer(tfcOperand(input, 0), tf_TPUReplicatedOutput);
  if (!output.ptr || tfcResultCount(output) != tfcOperandCount(input) ||
      tfcOperandType(output, 0).ptr != tfcResultType(input, 0).ptr)
    return TFC_NO_OP;
  for (intptr_t i = 0; i < tfcOperandCount(input); ++i)
    if (tfcOperand(input, i).ptr != tfcResult(output, i).ptr) return TFC_NO_OP;
  return output;
}

// Equal for two inputs that treat their operands alike.
static const void *kindOf(TfcArena *arena, TfcMap *pairs, MlirOperation input) {
  const void *attrs =
      tfcPairKey(arena, pairs, tfcShimInherentAttrs(input).ptr, tfcShimDiscardableAttrs(input).ptr);
  return tfcPairKey(arena, pairs, attrs, tfcResultType(input, 0).ptr);
}

void tfcFuseStages(TfcRun *run, MlirOperation function) {
  tfcSetReplicationGroup(run, function,
                         tfcTextConcat(run->arena, tfcSymbolName(function), tfcText("_repl_info")));
  TfcMap firstInputs = {0}, kinds = {0};
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    if (!tfcIsOp(op, tf_TPUReplicatedInput)) continue;
    MlirOperation output = matchingOutput(op);
    if (output.ptr) {
      tfcReplaceOp(run, op, TFC_VALUES(tfcOperand(output, 0)));
      if (!tfcAnyResultUsed(output)) tfcErase(run, output);
    } else if (tfcOperandCount(op) == 1) {
      const void *kind = kindOf(run->arena, &kinds, op);
      TfcMapEntry *first = tfcMapAtPair(run->arena, &firstInputs, tfcOperand(op, 0).ptr, kind);
      if (first->value) tfcReplaceOp(run, op, TFC_VALUES({first->value}));
      else first->value = (void *)tfcResult(op, 0).ptr;
    }
  }
}

void tfcShiftIterationIds(TfcRun *run, MlirOperation function, int64_t offset) {
  MlirAttribute constant = tfcMakeDenseInts(run, tfcScalarType(tfcI64(run)), TFC_INTS(offset));
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_GlobalIterId)) {
    TfcBuilder builder = tfcAfter(run, op);
    for (const char *const *name = TFC_NAMES(mark_replication_info, mark_xla_compile_device_type,
                                             mark_xla_outside_compilation, mark_device);
         *name; ++name)
      TFC_PUSH(run->arena, builder.inherited, (TfcAttr){*name, tfcAttr(op, *name)});
    MlirValue id = tfcResult(op, 0);
    TfcUses uses = tfcUses(run, id);
    MlirValue shift = tfcBuildConst(&builder, constant);
    MlirValue shifted = TFC_BUILD_VALUE(&builder, tfcTypeOf(id), tf_AddV2, TFC_VALUES(id, shift));
    TFC_FOR_EACH (use, uses) tfcSetUse(run, use, shifted);
  }
}
