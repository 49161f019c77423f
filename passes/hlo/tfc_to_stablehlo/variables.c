// Variables become constants, or parameters and results.
#include "analysis/variables.h"
#include "format/graphdef/origin.h"
#include "pass/lift_resources.h"
#include "steps.h"

static bool isHandle(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_Variable, tf_VariableV2);
}

static MlirType heldBy(TfcRun *run, MlirValue handle) {
  TfcTypes subtypes = tfcSubtypes(run, tfcTypeOf(handle));
  if (subtypes.count == 1) return *subtypes.data;
  TFC_FOR_EACH_USE (use, handle)
    if (tfcIsOp(tfcUser(use), tf_ReadVariableOp)) return tfcResultType(tfcUser(use), 0);
    else if (tfcIsOp(tfcUser(use), tf_AssignVariableOp)) return tfcOperandType(tfcUser(use), 1);
  return TFC_NO_TYPE;
}

// The updates of rows and elements, as the op that does the same to a tensor.
static const struct {
  TfcOpKind update, onTensor;
  bool takesRows;
} scatters[] = {{tf_ResourceScatterUpdate, tf_TensorScatterUpdate, true},
                {tf_ResourceScatterAdd, tf_TensorScatterAdd, true},
                {tf_ResourceScatterSub, tf_TensorScatterSub, true},
                {tf_ResourceScatterMax, tf_TensorScatterMax, true},
                {tf_ResourceScatterMin, tf_TensorScatterMin, true},
                {tf_ResourceScatterMul, tf_Mul, true},
                {tf_ResourceScatterDiv, tf_Div, true},
                {tf_ResourceScatterNdUpdate, tf_TensorScatterUpdate},
                {tf_ResourceScatterNdAdd, tf_TensorScatterAdd},
                {tf_ResourceScatterNdSub, tf_TensorScatterSub},
                {tf_ResourceScatterNdMax, tf_TensorScatterMax},
                {tf_ResourceScatterNdMin, tf_TensorScatterMin}};

static MlirValue buildScatter(TfcBuilder *builder, TfcOpKind kind, bool takesRows, MlirValue old,
                              MlirValue indices, MlirValue updates) {
  TfcRun *run = builder->run;
  MlirType any = tfcUnrankedType(tfcElementOf(old)),
           shape = tfcTensorType(tfcI32(run), TFC_INTS(kTfcDynamic));
  if (!takesRows)
    return TFC_BUILD_VALUE(builder, tfcTypeOf(old), kind, TFC_VALUES(old, indices, updates));
  MlirValue zero = tfcBuildConst(builder, tfcMakeSplat(run, tfcScalarType(tfcI32(run)), 0));
  if (!tfcRankOf(updates)) {
    MlirValue rows = TFC_BUILD_VALUE(builder, any, tf_GatherV2, TFC_VALUES(old, indices, zero));
    updates = TFC_BUILD_VALUE(
        builder, any, tf_BroadcastTo,
        TFC_VALUES(updates, TFC_BUILD_VALUE(builder, shape, tf_Shape, TFC_VALUES(rows))));
  }
  if (kind == tf_Mul || kind == tf_Div) {
    MlirValue sizes = TFC_BUILD_VALUE(builder, shape, tf_Shape, TFC_VALUES(old));
    MlirValue count =
        TFC_BUILD_VALUE(builder, tfcTypeOf(zero), tf_GatherV2, TFC_VALUES(sizes, zero, zero));
    MlirValue factors = TFC_BUILD_VALUE(builder, tfcTypeOf(old), tf_UnsortedSegmentProd,
                                        TFC_VALUES(updates, indices, count));
    return TFC_BUILD_VALUE(builder, tfcTypeOf(old), kind, TFC_VALUES(old, factors));
  }
  MlirValue last = tfcBuildConst(builder, tfcMakeSplat(run, tfcTypeOf(zero), -1));
  indices = TFC_BUILD_VALUE(builder, tfcUnrankedType(tfcElementOf(indices)), tf_ExpandDims,
                            TFC_VALUES(indices, last));
  return TFC_BUILD_VALUE(builder, tfcTypeOf(old), kind, TFC_VALUES(old, indices, updates));
}

// Those that tf-device-decompose-resource-ops does not have, or not for all operands.
static void decompose(TfcRun *run, MlirOperation op) {
  TfcValues operands = tfcOperands(run, op);
  MlirType held = heldBy(run, *operands.data);
  TfcBuilder builder = tfcBefore(run, op);
  if (tfcIsOp(op, tf_VarIsInitializedOp)) {
    tfcReplaceOpCasting(
        run, op,
        TFC_VALUES(tfcBuildConst(&builder, tfcMakeSplat(run, tfcScalarType(tfcI1(run)), 1))));
    return;
  }
  if (!tfcHasElements(held, kTfcBool | kTfcNumbers)) return;
  intptr_t row = 0;
  while (row < TFC_COUNT_OF(scatters) && !tfcIsOp(op, scatters[row].update)) ++row;
  bool isScatter = row < TFC_COUNT_OF(scatters) && operands.count == 3,
       isGather = tfcIsOp(op, tf_ResourceGatherNd) && tfcResultCount(op) == 1;
  if (!isScatter && !isGather && !tfcIsOp(op, tf_ResourceStridedSliceAssign)) return;
  *operands.data = TFC_BUILD_VALUE(&builder, held, tf_ReadVariableOp, TFC_VALUES(*operands.data));
  if (isGather) {
    tfcReplaceOp(
        run, op,
        TFC_VALUES(TFC_BUILD_VALUE(&builder, tfcResultType(op, 0), tf_GatherNd, operands)));
    return;
  }
  MlirValue value = isScatter
                        ? buildScatter(&builder, scatters[row].onTensor, scatters[row].takesRows,
                                       operands.data[0], operands.data[1], operands.data[2])
                        : TFC_BUILD_VALUE(&builder, held, tf_TensorStridedSliceUpdate, operands,
                                          .attrs = tfcAttrs(run, op));
  TFC_BUILD(&builder, tf_AssignVariableOp, TFC_VALUES(tfcOperand(op, 0), value));
  tfcErase(run, op);
}

static bool takesHandle(MlirOperation op) {
  return tfcIsResource(tfcOperand(op, 0)) &&
         !TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp);
}

static MlirStringRef nameOf(TfcRun *run, MlirOperation handle) {
  MlirStringRef name = tfcStringAttr(handle, attr_shared_name);
  return name.length ? name : tfcOriginOf(run, tfcLocation(handle)).node;
}

// Leaves one handle for each variable, at the start.
static void gatherHandles(TfcHloJob *job) {
  TfcRun *run = job->run;
  TfcOps firsts = {0};
  TfcHandleGroups groups = tfcVariablesOf(run, TFC_OPS(job->entry));
  TFC_FOR_EACH (handles, groups) {
    TFC_PUSH(run->arena, firsts, *handles.data);
    TFC_FOR_EACH (other, TFC_SLICE(handles, 1, handles.count))
      tfcReplaceOpCasting(run, other, TFC_VALUES(tfcResult(*handles.data, 0)));
  }
  TFC_FOR_EACH_REVERSED (handle, firsts) {
    TfcBuilder start = tfcAtStart(run, tfcBody(job->entry, 0), tfcLocation(handle));
    if (start.before.ptr != handle.ptr) tfcMove(&start, handle);
  }
}

static bool onlyReads(MlirOperation user) {
  if (tfcIsResource(tfcOperand(user, 0))) return tfcIsOp(user, tf_ReadVariableOp);
  return tfcHasTrait(user, kTfcOpPure) && tfcInDialect(user, dialect_tf) &&
         !tfcHasElements(tfcResultType(user, 0), kTfcReference);
}

// False after an error.
static bool freezeIfUnwritten(TfcHloJob *job, MlirOperation op) {
  TfcRun *run = job->run;
  MlirValue handle = tfcResult(op, 0);
  TFC_FOR_EACH_USE (use, handle)
    if (!onlyReads(tfcUser(use))) return true;
  const TfcTextEntry *global = tfcTextMapFind(&job->globalTensors, nameOf(run, op));
  MlirAttribute value = {global ? global->value : NULL};
  TfcModelSource *source = tfcModelSource(job->module);
  if (source && source->saved && tfcIsUsed(handle)) {
    TfcValueSource values = tfcCheckpointValues(source);
    if (mlirLogicalResultIsFailure(values.get(nameOf(run, op), &value, values.userData)))
      return false;
  }
  if (!value.ptr && tfcIsUsed(handle)) return true;
  TfcBuilder builder = tfcBefore(run, op);
  MlirValue constant = value.ptr ? tfcBuildConst(&builder, value) : TFC_NO_VALUE;
  TFC_FOR_EACH (use, tfcUses(run, handle)) {
    MlirType wanted =
        tfcIsResource(handle) ? tfcResultType(tfcUser(use), 0) : tfcDereference(tfcTypeOf(handle));
    if (!tfcCastCompatible(run, tfcTypeOf(constant), wanted))
      return tfcOpError(tfcUser(use), "reads a %s from a variable that holds a %s",
                        tfcTypeText(run, wanted), tfcTypeText(run, tfcTypeOf(constant)));
    if (tfcIsResource(handle)) tfcReplaceOpCasting(run, tfcUser(use), TFC_VALUES(constant));
    else tfcSetUse(run, use, constant);
  }
  tfcErase(run, op);
  return true;
}

static bool canBecomeValue(TfcHloJob *job, MlirValue handle) {
  if (!tfcIsResource(handle) || !heldBy(job->run, handle).ptr) return false;
  TFC_FOR_EACH_USE (use, handle) {
    MlirOperation user = tfcUser(use);
    if (!TFC_IS_ANY_OP(user, tf_ReadVariableOp, tf_AssignVariableOp) || tfcUseIndex(use) ||
        tfcParent(user).ptr != job->entry.ptr)
      return false;
    MlirType type = tfcResultCount(user) ? tfcResultType(user, 0) : tfcOperandType(user, 1);
    if (tfcCastCompatible(job->run, type, heldBy(job->run, handle))) continue;
    return tfcDecline(job, user, "the variable has another type or shape");
  }
  return true;
}

static TfcAttrValues signatureAttrs(TfcRun *run, MlirOperation function, const char *list,
                                    intptr_t count) {
  TfcAttrValues dictionaries = tfcAsArray(run, tfcAttr(function, list));
  while (dictionaries.count < count)
    TFC_PUSH(run->arena, dictionaries, tfcMakeDictionary(run, (TfcAttrs){0}));
  return dictionaries;
}

static void addAttr(TfcRun *run, MlirAttribute *dictionary, TfcAttr attr) {
  *dictionary = tfcMakeDictionary(
      run, tfcWithAttrs(run, tfcAsDictionary(run, *dictionary), (TfcAttrs){&attr, 1}));
}

static void passAsValues(TfcHloJob *job) {
  TfcRun *run = job->run;
  MlirBlock body = tfcBody(job->entry, 0);
  TfcAttrValues attrs = signatureAttrs(run, job->entry, attr_arg_attrs, tfcArgumentCount(body));
  TFC_FOR_EACH (op, tfcCollect(run, job->entry, tf_VarHandleOp)) {
    if (!tfcIsUsed(tfcResult(op, 0)) || !canBecomeValue(job, tfcResult(op, 0))) continue;
    TFC_PUSH(run->arena, attrs,
             tfcMakeDictionary(
                 run, TFC_ATTRS({mark_tf_resource_name, tfcMakeText(run, nameOf(run, op))})));
    tfcReplaceOp(run, op,
                 TFC_VALUES(mlirBlockAddArgument(body, tfcResultType(op, 0), tfcLocation(op))));
  }
  TfcMap current = {0}, written = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, body)) {
    if (!canBecomeValue(job, parameter)) continue;
    mlirValueSetType(parameter, heldBy(run, parameter));
    tfcMapSet(run->arena, &current, parameter.ptr, parameter.ptr);
  }
  TfcOps accesses = {0};
  TFC_FOR_EACH_OP (op, body)
    if (TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp) &&
        tfcMapHas(&current, tfcOperand(op, 0).ptr))
      TFC_PUSH(run->arena, accesses, op);
  TFC_FOR_EACH (op, accesses) {
    TfcMapEntry *entry = tfcMapFind(&current, tfcOperand(op, 0).ptr);
    if (!tfcResultCount(op)) {
      entry->value = (void *)tfcOperand(op, 1).ptr;
      tfcSetAdd(run->arena, &written, entry->key);
    }
    tfcReplaceOpCasting(run, op, (TfcValues){&(MlirValue){entry->value}, tfcResultCount(op)});
  }
  TfcValues returned = tfcOperands(run, tfcLastOp(body));
  TFC_FOR_EACH (entry, current.entries) {
    if (!tfcMapHas(&written, entry.key)) continue;
    addAttr(run, &attrs.data[tfcValueIndex((MlirValue){entry.key})],
            (TfcAttr){mark_tf_aliasing_output, tfcMakeI64(run, returned.count)});
    TFC_PUSH(run->arena, returned, (MlirValue){entry.value});
  }
  tfcSetOperands(run, tfcLastOp(body), returned);
  tfcSyncSignature(run, job->entry);
  tfcSetSignatureAttrs(run, job->entry, attr_arg_attrs, attrs);
  tfcSetSignatureAttrs(run, job->entry, attr_res_attrs,
                       signatureAttrs(run, job->entry, attr_res_attrs, returned.count));
}

static bool accessesVariable(MlirOperation op) { return tfcIsResource(tfcOperand(op, 0)); }

bool tfcVariablesToValues(TfcHloJob *job, bool *changed) {
  TfcRun *run = job->run;
  bool hasAny = tfcFind(job->entry, isHandle).ptr;
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(job->entry, 0)))
    hasAny |= tfcIsResource(parameter);
  if (!hasAny) return true;
  *changed = true;
  gatherHandles(job);
  TFC_FOR_EACH (op, tfcCollectIf(run, job->entry, takesHandle)) decompose(run, op);
  if (tfcFind(job->entry, takesHandle).ptr &&
      !tfcRunPipeline(run, job->module, "tf-device-decompose-resource-ops"))
    return false;
  TFC_FOR_EACH (handle, tfcCollectIf(run, job->entry, isHandle))
    if (!freezeIfUnwritten(job, handle)) return false;
  if (tfcFind(job->entry, accessesVariable).ptr && !tfcLiftInFunction(run, job->entry))
    return false;
  passAsValues(job);
  return true;
}
