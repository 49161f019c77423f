// Makes one op of a TPU program's compilation and its executions.
#include "analysis/touched.h"
#include "pass/pass.h"

typedef struct {
  TfcRun *run;
  MlirOperation compile, model;
  TfcOps executes;
  TfcValues arguments, bounds;
  TfcInts bounded;
} Fusion;

static bool chooseModel(Fusion *f) {
  TFC_FOR_EACH (execute, f->executes) {
    if (!tfcAnyResultUsed(execute)) continue;
    if (f->model.ptr)
      return tfcOpError(execute,
                        "More than 1 TPUExecuteOp has dependencies for the same _TPUCompileMlirOp");
    f->model = execute;
  }
  if (!f->model.ptr) f->model = f->executes.data[0];
  return true;
}

static void findArguments(Fusion *f) {
  TfcArena *arena = f->run->arena;
  for (intptr_t i = 0; i + 1 < tfcOperandCount(f->model); ++i) {
    MlirValue value = tfcOperand(f->model, i);
    MlirOperation bounding = tfcProducer(value, tf_SetStaticDimensionBounds);
    if (bounding.ptr) {
      value = tfcOperand(bounding, 0);
      TFC_PUSH(arena, f->bounded, i);
      TFC_PUSH(arena, f->bounds, tfcOperand(bounding, 1));
    }
    // With one core, a split is the program's own.
    while (f->executes.count > 1 && tfcProducer(value, tf_Split).ptr)
      value = tfcOperand(tfcDefiningOp(value), 1);
    TFC_PUSH(arena, f->arguments, value);
  }
}

// The ops between the compilation and the model that the operands need. False if they, or the
// execution, would pass a write of their variables.
static bool findRisingOps(Fusion *f, TfcValues operands, TfcOps *rising) {
  TfcRun *run = f->run;
  TfcMap needed = {0};
  TFC_FOR_EACH (value, operands) tfcSetAdd(run->arena, &needed, tfcDefiningOp(value).ptr);
  for (MlirOperation op = f->model; op.ptr != f->compile.ptr; op = tfcPreviousOp(op))
    if (tfcMapHas(&needed, op.ptr))
      TFC_FOR_EACH (value, tfcInputs(run, op))
        tfcSetAdd(run->arena, &needed, tfcDefiningOp(value).ptr);
  TfcTouched written = {run};
  for (MlirOperation op = tfcNextOp(f->compile); op.ptr != tfcNextOp(f->model).ptr;
       op = tfcNextOp(op)) {
    bool isNeeded = tfcMapHas(&needed, op.ptr);
    if (!isNeeded && op.ptr != f->model.ptr) tfcTouchOp(&written, op, true);
    else
      TFC_FOR_EACH (value, tfcInputs(run, op))
        if (tfcIsResource(value) && tfcMayBeTouched(&written, value)) return false;
    if (isNeeded) TFC_PUSH(run->arena, *rising, op);
  }
  return !tfcMapHas(&needed, f->compile.ptr);
}

static bool isStatusNeeded(MlirOperation compile) {
  TFC_FOR_EACH_USE (use, tfcResult(compile, 0))
    if (!tfcIsOp(tfcUser(use), tf_Identity) || tfcAnyResultUsed(tfcUser(use))) return true;
  return false;
}

static void fuse(Fusion *f) {
  TfcRun *run = f->run;
  TfcValues operands = TFC_SLICE(f->arguments, 0, f->arguments.count);
  TFC_PUSH_ALL(run->arena, operands, f->bounds);
  TfcOps rising = {0};
  if (mlirOperationGetBlock(f->model).ptr != mlirOperationGetBlock(f->compile).ptr ||
      isStatusNeeded(f->compile) || !findRisingOps(f, operands, &rising)) {
    tfcWarningAt(tfcLocation(f->compile), "this program is not fused: its status is used, or its "
                                          "execution cannot move up to its compilation");
    return;
  }
  TfcBuilder builder = tfcBefore(run, f->compile);
  TFC_FOR_EACH (op, rising) tfcMove(&builder, op);
  TfcTypes types = TFC_TYPES(tfcTensorType(tfcTypeOfKind(run, kTfcString), TFC_INTS(3)));
  TFC_PUSH_ALL(run->arena, types, tfcResultTypes(run, f->model));
  MlirAttribute producer = tfcAttr(f->model, mark_producer_name);
  TfcValues results = tfcResults(
      run, TFC_BUILD(
               &builder, tf_TPUCompileMlirAndExecute, operands, types,
               TFC_ATTRS({attr_metadata, tfcAttr(f->compile, attr_metadata)},
                         {attr_mlir_module, tfcAttr(f->compile, attr_mlir_module)},
                         {attr_operandSegmentSizes,
                          tfcMakeSegments(run, TFC_INTS(f->arguments.count, f->bounds.count))},
                         {attr_operands_with_static_shape, tfcMakeI32Array(run, f->bounded)},
                         {attr_producer_name,
                          tfcAsString(producer).data ? producer : tfcMakeString(run, "default")})));
  TfcMap bounding = {0};
  TFC_FOR_EACH (index, f->bounded)
    tfcSetAdd(run->arena, &bounding, tfcDefiningOp(tfcOperand(f->model, index)).ptr);
  TFC_FOR_EACH (execute, f->executes)
    if (execute.ptr != f->model.ptr) tfcErase(run, execute);
  tfcReplaceOp(run, f->model, TFC_SLICE(results, 1, results.count));
  TFC_FOR_EACH (entry, bounding.entries) {
    MlirOperation op = {(void *)entry.key};
    tfcReplaceOpCasting(run, op, TFC_VALUES(tfcOperand(op, 0)));
  }
  TFC_FOR_EACH (use, tfcUses(run, tfcResult(f->compile, 0))) tfcErase(run, tfcUser(use));
  for (intptr_t i = 1; i < tfcResultCount(f->compile); ++i)
    tfcReplaceUses(run, tfcResult(f->compile, i), results.data[0]);
  tfcErase(run, f->compile);
}

static bool fuseAll(TfcRun *run, MlirOperation function) {
  TfcMap fusions = {0};
  TFC_FOR_EACH (execute, tfcCollect(run, function, tf_TPUExecute)) {
    MlirOperation compile =
        tfcProducer(tfcOperand(execute, tfcOperandCount(execute) - 1), tf__TPUCompileMlir);
    if (!compile.ptr) return tfcOpError(execute, "could not get the _TPUCompileMlirOp");
    TfcMapEntry *entry = tfcMapAt(run->arena, &fusions, compile.ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, TfcOps, 1);
    TFC_PUSH(run->arena, *(TfcOps *)entry->value, execute);
  }
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_TPUCompileSucceededAssert)) tfcErase(run, op);
  TFC_FOR_EACH (entry, fusions.entries) {
    Fusion fusion = {run, {(void *)entry.key}, .executes = *(TfcOps *)entry.value};
    if (!chooseModel(&fusion)) return false;
    findArguments(&fusion);
    fuse(&fusion);
  }
  return true;
}

const TfcPassDef tfcFuseTpuOpsPass = {
    .name = "tfrt-fuse-tpu-compile-and-execute-ops",
    .anchor = "func.func",
    .summary = "Fuse the compilation and the executions of a TPU program",
    .description =
        "They become one `tf.TPUCompileMlirAndExecute` in the place of the compilation, which "
        "takes whole tensors and the bounds of their shapes.",
    .differences = TFC_NAMES(
        "The splits before a program of one core stay.",
        "A program stays, with a warning, if its status is used or a read would pass a write."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = fuseAll,
};
