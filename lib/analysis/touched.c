#include "analysis/touched.h"

#include "analysis/variables.h"
#include "dialect/tf_device/device.h"
#include "ir/effects.h"
#include "ops/flow/flow.h"
#include "support/bounds.h"

typedef struct {
  TfcInts ids; // Of the alias analysis, or else addresses.
  bool isUnknown, isNamed;
} Sources;

// Empty where the handle starts.
static TfcValues earlierHandles(TfcRun *run, MlirValue handle) {
  MlirOperation op = tfcDefiningOp(handle), replicate = tfcReplicateOfArgument(handle);
  if (replicate.ptr) return tfcReplicaInputs(run, replicate, tfcValueIndex(handle));
  if (TFC_IS_ANY_OP(op, tf_Identity, tf_Cast, tf_TPUPartitionedInput, tf_TPUPartitionedInputV2,
                    tf_TPUReplicatedInput))
    return tfcOperands(run, op);
  MlirValue earlier =
      tfcIsOp(op, tf_IdentityN) ? tfcOperand(op, tfcValueIndex(handle)) : tfcYieldedValue(handle);
  TfcValues one = {0};
  if (earlier.ptr) TFC_PUSH(run->arena, one, earlier);
  return one;
}

static void addStart(TfcRun *run, Sources *sources, MlirValue handle) {
  MlirOperation op = tfcDefiningOp(handle);
  MlirOperation owner = mlirBlockGetParentOperation(tfcDefiningBlock(handle));
  const void *id = handle.ptr;
  if (!op.ptr && tfcIsFunction(owner) && tfcBody(owner, 0).ptr == tfcDefiningBlock(handle).ptr) {
    MlirAttribute unique =
        tfcParameterAttr(owner, tfcValueIndex(handle), mark_tf_resource_arg_unique_id);
    if (unique.ptr) id = unique.ptr;
  } else if (tfcIsOp(op, tf_VarHandleOp) && tfcHasSharedName(op)) {
    id = tfcAttr(op, attr_shared_name).ptr;
    sources->isNamed = true;
  } else {
    const TfcEffect *effect = tfcOpDef(op) ? tfcOpDef(op)->hooks.effect : NULL;
    sources->isUnknown |= !effect || !(effect->onResults & kTfcAllocates);
  }
  TFC_PUSH(run->arena, sources->ids, (intptr_t)id);
}

static Sources traceLocally(TfcRun *run, MlirValue handle) {
  Sources sources = {0};
  TfcMap seen = {0};
  tfcSetAdd(run->arena, &seen, handle.ptr);
  for (intptr_t i = 0, steps = 0; i < seen.entries.count && !sources.isUnknown; ++i) {
    MlirValue value = {seen.entries.data[i].key};
    TfcValues earlier = earlierHandles(run, value);
    if (!earlier.count) addStart(run, &sources, value);
    TFC_FOR_EACH (each, earlier) tfcSetAdd(run->arena, &seen, each.ptr);
    // Only chains are cut short: a replicate may have any number of inputs.
    steps += earlier.count > 0;
    sources.isUnknown |= steps > kTfcMaxTrackedResources + sources.ids.count;
  }
  return sources;
}

static const Sources *sourcesOf(TfcTouched *touched, MlirValue handle) {
  TfcRun *run = touched->run;
  TfcMapEntry *known = tfcMapAt(run->arena, &touched->sources, handle.ptr);
  if (known->value) return known->value;
  Sources *sources = known->value = TFC_NEW(run->arena, Sources, 1);
  if (!touched->aliases) {
    *sources = traceLocally(run, handle);
    return sources;
  }
  TfcIdentities identities = tfcIdentitiesOf(touched->aliases, handle);
  *sources = (Sources){identities.ids, identities.isUnknown};
  TFC_FOR_EACH (id, identities.ids) sources->isNamed |= tfcIsGlobalIdentity(touched->aliases, id);
  return sources;
}

void tfcTouchHandle(TfcTouched *touched, MlirValue handle) {
  const Sources *sources = sourcesOf(touched, handle);
  touched->hasUnknown |= sources->isUnknown;
  TFC_FOR_EACH (id, sources->ids)
    tfcSetAdd(touched->run->arena, &touched->resources, tfcNumberKey(id + 1));
}

void tfcTouchOp(TfcTouched *touched, MlirOperation op, bool onlyWritten) {
  touched->opensNames |= tfcHasTrait(op, kTfcOpNamesFunctions) || tfcIsOp(op, func_call);
  bool accessesNothing =
      onlyWritten && (tfcShimIsTerminator(op) || tfcIsOp(op, tf_device_replicate) ||
                      (tfcHasTrait(op, kTfcOpPure) && !tfcHasTrait(op, kTfcOpNamesFunctions)));
  intptr_t handles = 0;
  TFC_FOR_EACH_OPERAND (value, op)
    if (!accessesNothing && tfcIsResource(value) &&
        !(onlyWritten && tfcHandleAccess(op, handles++) == kTfcReads))
      tfcTouchHandle(touched, value);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (inner, block) tfcTouchOp(touched, inner, onlyWritten);
}

bool tfcIsUnknownHandle(TfcTouched *touched, MlirValue handle) {
  return sourcesOf(touched, handle)->isUnknown;
}

bool tfcMayBeTouched(TfcTouched *touched, MlirValue handle) {
  const Sources *sources = sourcesOf(touched, handle);
  if (touched->hasUnknown || (touched->opensNames && (sources->isNamed || sources->isUnknown)) ||
      (sources->isUnknown && touched->resources.entries.count))
    return true;
  TFC_FOR_EACH (id, sources->ids)
    if (tfcMapHas(&touched->resources, tfcNumberKey(id + 1))) return true;
  return false;
}
