// Opens a resource by name right where it is used, if only one source can reach the use.
#include "analysis/handle_flow.h"
#include "analysis/variables.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/dependence.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"
#include "pass/pass.h"

enum { kHandlesCount };

// A value that analysis/handle_flow.h takes for an origin. Parameters link the functions.
typedef struct Origin Origin;

struct Origin {
  MlirOperation source; // A handle op or a global tensor. Null while none has arrived.
  bool isUnknown;
  TFC_VECTOR(Origin *) receivers;
};

typedef struct {
  TfcRun *run;
  const TfcHandleFlow *flow;
  TfcMap origins;
} Sources;

static MlirOperation boundTensor(TfcRun *run, MlirOperation function, intptr_t index) {
  MlirOperation target =
      tfcResolve(run, function, tfcParameterAttr(function, index, mark_tf_saved_model_bound_input));
  return tfcIsOp(target, tf_saved_model_global_tensor) ? target : TFC_NO_OP;
}

static Origin describe(const Sources *sources, MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  if (TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_Iterator) && tfcHasSharedName(op)) return (Origin){op};
  if (!value.ptr || op.ptr) return (Origin){.isUnknown = true};
  MlirOperation owner = mlirBlockGetParentOperation(tfcDefiningBlock(value));
  if (!tfcIsFunction(owner) || tfcBody(owner, 0).ptr != tfcDefiningBlock(value).ptr)
    return (Origin){.isUnknown = true};
  MlirOperation tensor = boundTensor(sources->run, owner, tfcValueIndex(value));
  return (Origin){tensor, !tensor.ptr && tfcHasUnknownCallers(sources->flow, owner)};
}

static Origin *originOf(Sources *sources, MlirValue handle) {
  MlirValue value = tfcHandleOrigin(sources->flow, handle);
  TfcMapEntry *entry = tfcMapAt(sources->run->arena, &sources->origins, value.ptr);
  if (entry->value) return entry->value;
  Origin *origin = entry->value = TFC_NEW(sources->run->arena, Origin, 1);
  *origin = describe(sources, value);
  return origin;
}

static void linkParameters(Sources *sources, MlirOperation op) {
  TfcRun *run = sources->run;
  bool isLoop = tfcFlowKindOf(op) == kTfcRunsLoop;
  TFC_FOR_EACH (callee, tfcCallees(run, op))
    TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(tfcResolve(run, op, callee.symbol), 0))) {
      if (!tfcIsResource(parameter)) continue;
      intptr_t index = tfcValueIndex(parameter);
      // The result of a loop stands for what any round receives.
      Origin *passed = originOf(sources, isLoop ? tfcResult(op, index)
                                                : tfcOperand(op, callee.arguments.begin + index));
      TFC_PUSH(run->arena, passed->receivers, originOf(sources, parameter));
    }
}

static void spreadSources(Sources *sources) {
  TFC_VECTOR(Origin *) changed = {0};
  TFC_FOR_EACH (entry, sources->origins.entries)
    TFC_PUSH(sources->run->arena, changed, entry.value);
  while (changed.count) {
    const Origin *from = changed.data[--changed.count];
    if (!from->source.ptr && !from->isUnknown) continue;
    TFC_FOR_EACH (to, from->receivers) {
      if (to->isUnknown || (!from->isUnknown && to->source.ptr == from->source.ptr)) continue;
      to->isUnknown = from->isUnknown || to->source.ptr;
      to->source = from->source;
      TFC_PUSH(sources->run->arena, changed, to);
    }
  }
}

// As in TensorFlow, whose analysis sees nothing come out of such a loop.
static bool leavesPlainLoop(MlirValue handle) {
  MlirOperation loop = tfcProducer(handle, tf_WhileRegion);
  return loop.ptr && tfcOperandCount(tfcTerminator(loop, kTfcLoopConditionBody)) == 1;
}

static bool wantsOwnHandle(MlirOperation op) {
  if (!TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp, tf_IteratorGetNext)) return false;
  MlirValue handle = tfcOperand(op, 0);
  return !tfcProducer(handle, tf_VarHandleOp).ptr && !leavesPlainLoop(handle) &&
         !tfcIslandDependsOn(op, handle);
}

static MlirValue buildHandle(TfcRun *run, MlirOperation user, MlirOperation source) {
  TfcBuilder builder = tfcBefore(run, user);
  MlirType type = tfcOperandType(user, 0);
  bool isGlobal = tfcIsOp(source, tf_saved_model_global_tensor);
  builder.inherited = TFC_ATTRS(
      {attr_container, isGlobal ? tfcMakeString(run, "") : tfcAttr(source, attr_container)},
      {attr_shared_name, tfcAttr(source, isGlobal ? attr_sym_name : attr_shared_name)},
      {mark_device, tfcAttr(source, mark_device)});
  if (tfcIsOp(source, tf_Iterator))
    return TFC_BUILD_VALUE(&builder, type, tf_Iterator,
                           .attrs =
                               TFC_ATTRS({attr_output_shapes, tfcAttr(source, attr_output_shapes)},
                                         {attr_output_types, tfcAttr(source, attr_output_types)}));
  // A tf.VarHandleOp has to say what its variable holds.
  if (tfcSubtypes(run, type).count != 1)
    type = isGlobal ? tfcWithSubtypes(run, type, TFC_TYPES(tfcAsType(tfcAttr(source, attr_type))))
                    : tfcResultType(source, 0);
  return TFC_BUILD_VALUE(&builder, type, tf_VarHandleOp);
}

static bool localizeHandles(TfcRun *run, MlirOperation module) {
  Sources sources = {run, tfcHandleFlow(run, tfcCallGraph(run, module))};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcMayHaveCallees))
    if (tfcFollowsHandlesInto(sources.flow, op)) linkParameters(&sources, op);
  spreadSources(&sources);
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsModelGraph(function)) continue;
    TFC_FOR_EACH (user, tfcCollectIf(run, function, wantsOwnHandle)) {
      const Origin *origin = originOf(&sources, tfcOperand(user, 0));
      if (origin->isUnknown || !origin->source.ptr) continue;
      tfcSetOperand(run, user, 0, buildHandle(run, user, origin->source));
      ++run->counts[kHandlesCount];
    }
  }
  return true;
}

const TfcPassDef tfcLocalizeVarHandlesPass = {
    .name = "tf-localize-var-handles",
    .anchor = "builtin.module",
    .summary = "Open each resource by name right before it is used",
    .description =
        "Each `tf.ReadVariableOp`, `tf.AssignVariableOp` and `tf.IteratorGetNext` whose handle can "
        "come from only one `tf.VarHandleOp`, `tf.Iterator` or global tensor gets a handle op of "
        "its own. That of a global tensor is named after its symbol, which only suits a runtime "
        "that takes the two for one variable. Parameters and the old handles stay, as does the "
        "use of a result of a `tf.WhileRegion` whose condition does not forward its arguments.",
    .differences = TFC_NAMES(
        "A handle that may also come from an unknown source is left alone, and so is one without "
        "a shared name. TensorFlow replaces both.",
        "The new op keeps the `device` of the old.",
        "Handles are also followed through `tf.If`, `tf.Case`, `tf.While`, casts and clusters."),
    .statistics = TFC_STATISTICS([kHandlesCount] = {"handles", "Handle ops added"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = localizeHandles,
};
