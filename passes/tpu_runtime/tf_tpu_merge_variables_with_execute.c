// Lets a TPU program read and update its variables in place.
#include "analysis/touched.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "support/bounds.h"

enum { kVariablesCount };

typedef struct {
  MlirOperation read, assign;
  intptr_t operand, result;
  bool isMerged;
} Variable;

typedef struct {
  TfcRun *run;
  const TfcAliases *aliases;
  MlirOperation execute, launch, outer;
  TfcMap variables; // Handle -> Variable *, in the order of the operands.
} Merge;

static bool isCandidate(const Merge *m, MlirOperation read) {
  if (!read.ptr || mlirOperationGetBlock(read).ptr != mlirOperationGetBlock(m->outer).ptr)
    return false;
  if (tfcIsOp(tfcParent(m->outer), tf_device_replicate)) return true;
  MlirStringRef device = tfcDeviceOfValue(tfcOperand(read, 0));
  return device.data && (tfcTextEqual(device, tfcStringAttr(m->launch, mark_device)) ||
                         tfcIsCompositeDevice(device));
}

static bool findReads(Merge *m) {
  TfcArena *arena = m->run->arena;
  for (intptr_t i = 0; i < tfcOperandCount(m->execute); ++i) {
    MlirOperation read = tfcProducer(tfcOperand(m->execute, i), tf_ReadVariableOp);
    if (!isCandidate(m, read)) continue;
    TfcMapEntry *entry = tfcMapAt(arena, &m->variables, tfcOperand(read, 0).ptr);
    if (entry->value) return false;
    entry->value = TFC_NEW(arena, Variable, 1);
    *(Variable *)entry->value = (Variable){read, .operand = i, .result = -1};
  }
  return true;
}

// The other regions of a parallel_execute run at the same time as the program.
static TfcTouched touchedBeside(const Merge *m, bool onlyWritten) {
  TfcTouched touched = {m->run, m->aliases};
  for (intptr_t i = 0; m->outer.ptr != m->launch.ptr && i < tfcRegionCount(m->outer); ++i)
    TFC_FOR_EACH_OP (op, tfcBody(m->outer, i))
      if (op.ptr != m->launch.ptr) tfcTouchOp(&touched, op, onlyWritten);
  return touched;
}

static intptr_t mergeUndisturbedReads(Merge *m) {
  TfcTouched touched = touchedBeside(m, true);
  intptr_t merged = 0, left = m->variables.entries.count;
  for (MlirOperation op = tfcPreviousOp(m->outer); left; op = tfcPreviousOp(op)) {
    MlirValue handle = tfcOperand(op, 0);
    Variable *variable = tfcMapGet(&m->variables, handle.ptr);
    if (variable && variable->read.ptr == op.ptr) {
      variable->isMerged =
          !tfcIsUnknownHandle(&touched, handle) && !tfcMayBeTouched(&touched, handle);
      merged += variable->isMerged;
      --left;
    }
    tfcTouchOp(&touched, op, false);
  }
  return merged;
}

static bool findUpdates(Merge *m) {
  TfcValues results = tfcOuterResults(m->run, m->launch);
  intptr_t left = 0;
  for (intptr_t i = 0; i < results.count; ++i) {
    MlirOperation assign = results.data[i].ptr ? tfcSoleAssignOf(results.data[i]) : TFC_NO_OP;
    Variable *variable = tfcMapGet(&m->variables, tfcOperand(assign, 0).ptr);
    if (!variable || !variable->isMerged ||
        mlirOperationGetBlock(assign).ptr != mlirOperationGetBlock(m->outer).ptr)
      continue;
    if (variable->assign.ptr) return false;
    variable->assign = assign;
    variable->result = i;
    ++left;
  }
  TfcTouched touched = touchedBeside(m, false);
  for (MlirOperation op = tfcNextOp(m->outer); left; op = tfcNextOp(op)) {
    Variable *variable = tfcMapGet(&m->variables, tfcOperand(op, 0).ptr);
    if (variable && variable->assign.ptr == op.ptr) {
      if (tfcMayBeTouched(&touched, tfcOperand(op, 0))) variable->result = -1;
      --left;
    }
    tfcTouchOp(&touched, op, false);
  }
  return true;
}

static bool rebuild(Merge *m) {
  TfcRun *run = m->run;
  TfcValues operands = tfcOperands(run, m->execute), results = tfcResults(run, m->execute);
  for (intptr_t i = 0; i < operands.count; ++i)
    if (tfcIsResource(operands.data[i]))
      return tfcError(m->execute,
                      "operand #%td is a resource that was neither read nor written to; this "
                      "resource potentially failed to be hoisted",
                      i);
  bool *isUpdate = TFC_NEW(run->arena, bool, results.count);
  bool *isOuterUpdate = TFC_NEW(run->arena, bool, tfcResultCount(m->outer));
  TfcInts reads = {0}, updates = {0};
  TFC_FOR_EACH (entry, m->variables.entries) {
    const Variable *variable = entry.value;
    if (!variable->isMerged) continue;
    operands.data[variable->operand] = tfcOperand(variable->read, 0);
    TFC_PUSH(run->arena, reads, variable->operand);
    TFC_PUSH(run->arena, updates, variable->result);
    if (variable->result < 0) continue;
    isUpdate[variable->result] = isOuterUpdate[tfcValueIndex(tfcOperand(variable->assign, 1))] =
        true;
    tfcErase(run, variable->assign);
  }
  if (m->outer.ptr != m->launch.ptr) tfcDropResults(run, m->outer, isOuterUpdate);
  tfcDropResults(run, m->launch, isUpdate);
  TfcTypes types = {0};
  for (intptr_t i = 0; i < results.count; ++i)
    if (!isUpdate[i]) TFC_PUSH(run->arena, types, tfcTypeOf(results.data[i]));
  TfcBuilder builder = tfcBefore(run, m->execute);
  MlirOperation merged =
      TFC_BUILD(&builder, tf_TPUExecuteAndUpdateVariables, operands, types,
                TFC_ATTRS({attr_device_var_reads_indices, tfcMakeI64Array(run, reads)},
                          {attr_device_var_updates_indices, tfcMakeI64Array(run, updates)}));
  for (intptr_t i = 0, next = 0; i < results.count; ++i)
    results.data[i] = isUpdate[i] ? TFC_NO_VALUE : tfcResult(merged, next++);
  tfcReplaceOp(run, m->execute, results);
  TFC_FOR_EACH (entry, m->variables.entries) {
    const Variable *variable = entry.value;
    if (variable->isMerged && !tfcAnyResultUsed(variable->read)) tfcErase(run, variable->read);
  }
  run->counts[kVariablesCount] += reads.count;
  return true;
}

static bool mergeAll(TfcRun *run, MlirOperation module) {
  TfcOps executes = tfcCollect(run, module, tf_TPUExecute);
  run->unchanged = !executes.count;
  if (!executes.count) return true;
  const TfcAliases *aliases = tfcAliases(run, tfcCallGraph(run, module), kTfcAliasesThroughRegions);
  TFC_FOR_EACH (execute, executes) {
    MlirOperation launch = tfcParent(execute);
    Merge m = {run, aliases, execute, launch, tfcOuterOp(launch)};
    // The analysis gives up on an argument with so many inputs.
    if (tfcAsInt(tfcAttr(tfcParent(m.outer), attr_n), 0) > kTfcMaxTrackedResources)
      m.aliases = NULL;
    if (!tfcLaunched(launch, tf_TPUExecute).ptr ||
        (m.outer.ptr != launch.ptr && !tfcSoleOpOfBlock(mlirOperationGetBlock(launch)).ptr))
      continue;
    if (findReads(&m) && mergeUndisturbedReads(&m) && findUpdates(&m) && !rebuild(&m)) return false;
  }
  return true;
}

const TfcPassDef tfcMergeVariablesWithExecutePass = {
    .name = "tf-tpu-merge-variables-with-execute",
    .anchor = "builtin.module",
    .summary = "Let TPU programs read and update variables in place",
    .description = "A `tf.TPUExecute` takes in the reads before it and the assignments after it, "
                   "and becomes a `tf.TPUExecuteAndUpdateVariables`. It leaves a variable that is "
                   "on another device, or that an op in between may use.",
    .differences = TFC_NAMES("Accesses within regions count, those of the other regions of a "
                             "`parallel_execute` too.",
                             "A read or an assignment in another block stays."),
    .statistics = TFC_STATISTICS([kVariablesCount] = {"variables", "Variables merged"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = mergeAll,
};
