// Lets variables keep the layout that a program prefers for as long as a training loop runs.
#include "compiled.h"
#include "pass/pass.h"

enum { kVariablesCount };

typedef struct {
  TfcRun *run;
  MlirOperation loop, replicate, execute, compiled;
  TfcInts positions;            // Of the variables, among the operands of the execute op.
  TfcValues replicated, packed; // The variables outside the loop.
  TfcMap soleUsers; // Of each resource, among the loop and its ops. Null if there are several.
} Loop;

// `taker` becomes the last op that was passed.
static MlirValue beforeIdentities(MlirValue value, bool onlySoleUses, MlirOperation *taker) {
  while (TFC_IS_ANY_OP(tfcDefiningOp(value), tf_Identity, tf_IdentityN) &&
         (!onlySoleUses || tfcSoleUser(value).ptr)) {
    *taker = tfcDefiningOp(value);
    value = tfcOperand(*taker, tfcValueIndex(value));
  }
  return value;
}

// Null unless it comes from outside, and nothing else in the loop has it.
static MlirValue soleCapture(const Loop *l, MlirValue input) {
  MlirOperation taker = l->replicate;
  MlirValue outer = beforeIdentities(input, true, &taker);
  if (tfcIsDefinedInside(outer, l->loop)) return TFC_NO_VALUE;
  return tfcMapGet(&l->soleUsers, outer.ptr) == taker.ptr ? outer : TFC_NO_VALUE;
}

static bool addIfQualified(Loop *l, MlirValue operand, const bool *isMirrored) {
  TfcRun *run = l->run;
  MlirOperation taker;
  MlirValue argument = beforeIdentities(operand, true, &taker);
  if (tfcReplicateOfArgument(argument).ptr != l->replicate.ptr || !tfcSoleUser(argument).ptr ||
      !isMirrored[tfcValueIndex(argument)] || !tfcIsResource(argument))
    return false;
  TfcTypes subtypes = tfcSubtypes(run, tfcTypeOf(argument));
  if (subtypes.count != 1 || tfcHasElements(subtypes.data[0], kTfcF64 | kTfcI64 | kTfcU64))
    return false;
  TfcValues inputs = tfcReplicaInputs(run, l->replicate, tfcValueIndex(argument));
  for (intptr_t i = 0; i < inputs.count; ++i) {
    inputs.data[i] = soleCapture(l, inputs.data[i]);
    if (!inputs.data[i].ptr) return false;
  }
  TFC_PUSH_ALL(run->arena, *(inputs.count == 1 ? &l->packed : &l->replicated), inputs);
  return true;
}

static void noteUser(MlirOperation op, void *loop) {
  Loop *l = loop;
  TFC_FOR_EACH_OPERAND (value, op) {
    if (!tfcIsResource(value)) continue;
    const TfcMapEntry *known = tfcMapFind(&l->soleUsers, value.ptr);
    tfcMapSet(l->run->arena, &l->soleUsers, value.ptr,
              !known || known->value == op.ptr ? op.ptr : NULL);
  }
}

static bool chooseVariables(Loop *l, Tfc__CompileMetadata *metadata) {
  TfcRun *run = l->run;
  noteUser(l->loop, l);
  tfcVisit(l->loop, noteUser, l);
  intptr_t count = tfcArgumentCount(tfcBody(l->replicate, 0));
  bool *isMirrored = TFC_NEW(run->arena, bool, count);
  TFC_FOR_EACH (index, tfcIntsAttr(run, l->replicate, mark_mirrored_variable_indices))
    if (index >= 0 && index < count) isMirrored[index] = true;
  TfcInts reads = tfcIntsAttr(run, l->execute, attr_device_var_reads_indices);
  TfcInts updates = tfcIntsAttr(run, l->execute, attr_device_var_updates_indices);
  for (intptr_t i = 0; i < reads.count && i < updates.count; ++i) {
    if (reads.data[i] < 0 || (size_t)reads.data[i] >= metadata->n_args ||
        !addIfQualified(l, tfcOperand(l->execute, reads.data[i]), isMirrored))
      continue;
    TFC_PUSH(run->arena, l->positions, reads.data[i]);
    Tfc__CompileMetadata__Arg *argument = metadata->args[reads.data[i]];
    argument->enable_xla_sharding = TFC__COMPILE_METADATA__ARG__ENABLE_XLA_SHARDING__ALLOWED;
    argument->retval_index_for_sharding = (int32_t)updates.data[i];
  }
  return l->positions.count;
}

// Their names follow from the program and the place, which sets them apart from other modules'.
static TfcValues buildStates(const Loop *l, uint64_t program) {
  TfcRun *run = l->run;
  TfcBuilder builder = tfcBefore(run, l->loop);
  MlirType state = tfcTensorType(tfcTypeOfKind(run, kTfcString), TFC_INTS(2));
  MlirType handle =
      tfcWithSubtypes(run, tfcScalarType(tfcTypeOfKind(run, kTfcResource)), TFC_TYPES(state));
  MlirStringRef function = tfcSymbolName(tfcEnclosing(l->loop, func_func));
  TfcValues states = {0};
  for (intptr_t i = 0; i < tfcIntAttr(l->replicate, attr_n); ++i) {
    unsigned long long number =
        program ^
        tfcTextHash(tfcFormat(run->arena, "%td %lld %.*s", i,
                              (long long)run->counts[kVariablesCount], TFC_FMT(function)));
    TfcAttrs attrs =
        TFC_ATTRS({mark_device, tfcReplicaDevice(l->replicate, tfcText(TFC_REPLICATED_CORE), i)},
                  {attr_container, tfcMakeString(run, "")},
                  {attr_shared_name,
                   tfcMakeText(run, tfcFormat(run->arena, "VariablesFormatState_%llu", number))});
    TFC_PUSH(run->arena, states, TFC_BUILD_VALUE(&builder, handle, tf_VarHandleOp, .attrs = attrs));
  }
  return states;
}

static void buildReshard(const Loop *l, TfcBuilder *builder, TfcValues variables, MlirValue key,
                         MlirValue state) {
  TFC_PUSH_ALL(l->run->arena, variables, TFC_VALUES(key, state));
  tfcLaunchOp(l->run, TFC_BUILD(builder, tf_TPUReshardVariables, variables),
              tfcAttr(tfcParent(l->execute), mark_device));
}

static void restoreAfterLoop(const Loop *l, TfcValues states) {
  TfcRun *run = l->run;
  TfcBuilder builder = tfcAfter(run, l->loop);
  MlirValue noKey = tfcBuildConst(&builder, tfcMakeStringTensor(run, TFC_INTS(3), tfcText("")));
  TfcValues inputs = TFC_SLICE(l->replicated, 0, l->replicated.count);
  TFC_PUSH_ALL(run->arena, inputs, states);
  TfcTypes types = {0};
  for (intptr_t i = 0; i < inputs.count; i += states.count)
    TFC_PUSH(run->arena, types, tfcTypeOf(inputs.data[i]));
  intptr_t state = types.count - 1;
  TfcAttrs attrs = TFC_ATTRS(
      {attr_n, tfcAttr(l->replicate, attr_n)}, {attr_devices, tfcAttr(l->replicate, attr_devices)},
      {attr_operandSegmentSizes, tfcMakeSegments(run, TFC_INTS(inputs.count, l->packed.count))});
  TFC_PUSH_ALL(run->arena, inputs, l->packed);
  TFC_PUSH_ALL(run->arena, types, tfcTypesOf(run, l->packed));
  MlirBlock body = tfcAddBlock(
      TFC_BUILD(&builder, tf_device_replicate, inputs, .attrs = attrs, .regions = 1), 0, types);
  TfcValues variables = {0};
  for (intptr_t i = 0; i < types.count; ++i)
    if (i != state) TFC_PUSH(run->arena, variables, tfcArgument(body, i));
  builder = tfcAtEnd(run, body, builder.location);
  buildReshard(l, &builder, variables, noKey, tfcArgument(body, state));
  TFC_BUILD(&builder, tf_device_return);
}

static MlirOperation soleOpWithin(TfcRun *run, MlirOperation root, TfcOpKind kind) {
  TfcOps ops = root.ptr ? tfcCollect(run, root, kind) : (TfcOps){0};
  return ops.count == 1 ? ops.data[0] : TFC_NO_OP;
}

static void reformat(TfcRun *run, MlirOperation loop) {
  Loop l = {run, loop, soleOpWithin(run, loop, tf_device_replicate)};
  l.execute = soleOpWithin(run, l.replicate, tf_TPUExecuteAndUpdateVariables);
  if (!l.execute.ptr || !tfcAncestorIn(tfcBody(loop, 1), l.replicate).ptr ||
      !tfcLaunched(tfcParent(l.execute), tf_TPUExecuteAndUpdateVariables).ptr ||
      !tfcReplicaDevice(l.replicate, tfcText(TFC_REPLICATED_CORE), 0).ptr)
    return;
  MlirOperation taker;
  MlirValue key = tfcOperand(l.execute, tfcOperandCount(l.execute) - 1);
  l.compiled = tfcDefiningOp(beforeIdentities(key, false, &taker));
  MlirOperation compile = tfcLaunched(l.compiled, tf__TPUCompileMlir);
  Tfc__CompileMetadata *metadata = tfcResultCount(compile) > 1 ? tfcMetadataOf(run, compile) : NULL;
  if (!metadata || !chooseVariables(&l, metadata)) return;
  tfcSetMetadata(run, compile, metadata);
  TfcValues states = buildStates(&l, tfcTextHash(tfcStringAttr(compile, attr_metadata)));
  MlirValue state = tfcAddReplicatedInputs(run, l.replicate, states).data[0];
  tfcRemoveAttr(run, l.replicate, mark_mirrored_variable_indices);
  TfcBuilder builder = tfcBefore(run, tfcParent(l.execute));
  TfcValues variables = {0};
  TFC_FOR_EACH (position, l.positions)
    TFC_PUSH(run->arena, variables, tfcOperand(l.execute, position));
  buildReshard(&l, &builder, variables, tfcResult(l.compiled, 1), state);
  restoreAfterLoop(&l, states);
  run->counts[kVariablesCount] += variables.count;
  run->unchanged = false;
}

static bool reformatAll(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (loop, tfcCollect(run, module, tf_WhileRegion)) reformat(run, loop);
  return true;
}

const TfcPassDef tfcVariableReformattingPass = {
    .name = "tf-tpu-variable-runtime-reformatting",
    .anchor = "builtin.module",
    .summary = "Keep variables in the layout that a TPU program prefers during a loop",
    .description = "It concerns a `tf.WhileRegion` around one replicated program, and the mirrored "
                   "variables that nothing else in the loop uses. `tf.TPUReshardVariables` changes "
                   "their layout before the program, and changes it back after the loop.",
    .differences =
        TFC_NAMES("The names of the state variables are a hash of the program and its place, not "
                  "random. So two copies of one module must not run their loops at the same time.",
                  "Without `devices` the metadata stays as it is."),
    .statistics = TFC_STATISTICS([kVariablesCount] = {"variables", "Variables reformatted"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = reformatAll,
};
