#include "xla_launch.h"

#include "dialect/tf/tensor_types.h"
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ops/flow/calls.h"

enum { kConstants, kArguments, kResources, kSegmentCount };

typedef struct {
  TfcInts order; // New position i holds what stood at order[i].
  int64_t sizes[kSegmentCount];
  bool reorders;
} Layout;

static Layout sortIntoSegments(TfcRun *run, TfcTypes types, TfcInts constants) {
  TfcInts segments[kSegmentCount] = {0};
  for (intptr_t i = 0, next = 0; i < types.count; ++i) {
    bool isConstant = next < constants.count && constants.data[next] == i;
    next += isConstant;
    int segment = isConstant ? kConstants : kArguments;
    if (tfcHasElements(types.data[i], kTfcResource)) segment = kResources;
    TFC_PUSH(run->arena, segments[segment], i);
  }
  Layout layout = {0};
  for (int segment = 0; segment < kSegmentCount; ++segment) {
    layout.sizes[segment] = segments[segment].count;
    TFC_PUSH_ALL(run->arena, layout.order, segments[segment]);
  }
  for (intptr_t i = 0; i < types.count; ++i) layout.reorders |= layout.order.data[i] != i;
  return layout;
}

static Layout layoutOf(TfcRun *run, const TfcConstantParameters *constants, MlirOperation call) {
  return sortIntoSegments(run, tfcOperandTypes(run, call),
                          tfcConstantParametersOf(constants, tfcCalledFunction(run, call)));
}

static TfcInts parameterOrder(TfcRun *run, const TfcConstantParameters *constants,
                              MlirOperation function) {
  return sortIntoSegments(run, tfcParameterTypes(run, function),
                          tfcConstantParametersOf(constants, function))
      .order;
}

static MlirAttribute calleeSymbol(TfcRun *run, MlirOperation call) {
  return tfcCallees(run, call).data[0].symbol;
}

static bool checkReorderable(TfcRun *run, const TfcConstantParameters *constants,
                             MlirOperation call, Layout layout) {
  MlirOperation callee = tfcCalledFunction(run, call);
  const char *problem = NULL;
  if (!callee.ptr || tfcIsDeclaration(callee)) problem = "it has no body";
  else if (tfcParent(callee).ptr != tfcModuleOf(call).ptr) problem = "it is in another module";
  else if (!tfcIntsEqual(layout.order, parameterOrder(run, constants, callee)))
    problem = "its parameters do not match the operands";
  if (!problem) return true;
  const char *name = tfcAttrText(run, calleeSymbol(run, call));
  return layout.sizes[kConstants]
             ? tfcOpError(call, "needs the constant parameters of %s moved first, but %s", name,
                          problem)
             : tfcOpError(call, "needs the resource parameters of %s moved last, but %s", name,
                          problem);
}

bool tfcCheckLaunchable(TfcRun *run, TfcOps calls, const TfcConstantParameters *constants) {
  TFC_FOR_EACH (call, calls) {
    if (!tfcCheckTfSignature(run, call, tfcNameOf(tf_XlaLaunch))) return false;
    Layout layout = layoutOf(run, constants, call);
    if (layout.reorders && !checkReorderable(run, constants, call, layout)) return false;
  }
  return true;
}

typedef struct {
  TfcRun *run;
  MlirOperation root;
  const TfcConstantParameters *constants;
  TfcMap calls;     // The set of all that become launches.
  TfcMap reordered; // From a callee to the function that has its parameters in launch order.
} Launches;

// For each symbol, how many references to it there are besides the calls that reorder it.
static TfcMap countOtherUses(Launches *launches, TfcOps reorderingCallees) {
  TfcRun *run = launches->run;
  TfcMap uses = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, launches->root))
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op)) {
      MlirOperation target = tfcResolve(run, op, symbol);
      if (target.ptr) ++tfcMapAt(run->arena, &uses, target.ptr)->number;
    }
  TFC_FOR_EACH (callee, reorderingCallees) --tfcMapAt(run->arena, &uses, callee.ptr)->number;
  return uses;
}

// The calls in a copy become launches if those in the original do.
static MlirOperation copyCallee(Launches *launches, MlirOperation callee) {
  TfcRun *run = launches->run;
  MlirOperation copy = tfcCloneFunction(run, callee);
  TfcOps originals = tfcCollectAll(run, callee), copies = tfcCollectAll(run, copy);
  for (intptr_t i = 0; i < originals.count; ++i)
    if (tfcMapHas(&launches->calls, originals.data[i].ptr))
      tfcSetAdd(run->arena, &launches->calls, copies.data[i].ptr);
  ++run->counts[kTfcCalleesCopied];
  return copy;
}

static void reorderParameters(TfcRun *run, MlirOperation function, TfcInts order) {
  tfcPermuteParameters(run, function, order);
  ++run->counts[kTfcCalleesReordered];

  TfcAttrValues shapes = tfcAsArray(run, tfcAttr(function, mark_tf_input_shapes)), moved = {0};
  if (shapes.count != order.count) return;
  TFC_FOR_EACH (index, order) TFC_PUSH(run->arena, moved, shapes.data[index]);
  tfcSetAttr(run, function, mark_tf_input_shapes, tfcMakeArray(run, moved));
}

static void reorderCallees(Launches *launches, TfcOps calls) {
  TfcRun *run = launches->run;
  TfcOps callees = {0};
  TFC_FOR_EACH (call, calls)
    if (layoutOf(run, launches->constants, call).reorders)
      TFC_PUSH(run->arena, callees, tfcCalledFunction(run, call));
  if (!callees.count) return;
  TfcMap otherUses = countOtherUses(launches, callees);
  TFC_FOR_EACH (callee, callees) {
    if (tfcMapHas(&launches->reordered, callee.ptr)) continue;
    bool isShared = tfcMapFind(&otherUses, callee.ptr)->number > 0 || tfcHasFixedSignature(callee);
    MlirOperation function = isShared ? copyCallee(launches, callee) : callee;
    reorderParameters(run, function, parameterOrder(run, launches->constants, callee));
    tfcMapSet(run->arena, &launches->reordered, callee.ptr, function.ptr);
  }
}

// `_read_only_resource_inputs` lists operand positions, so it has to follow the operands.
static MlirAttribute readOnlyInputs(TfcRun *run, MlirOperation call, Layout layout) {
  MlirAttribute old = tfcAttr(call, mark_read_only_resource_inputs);
  if (!layout.reorders || !tfcIsArray(old)) return old;
  bool *isListed = TFC_NEW(run->arena, bool, layout.order.count);
  TFC_FOR_EACH (index, tfcAsInts(run, old))
    if (index >= 0 && index < layout.order.count) isListed[index] = true;
  TfcInts positions = {0};
  for (intptr_t i = 0; i < layout.order.count; ++i)
    if (isListed[layout.order.data[i]]) TFC_PUSH(run->arena, positions, i);
  return tfcMakeI64Array(run, positions);
}

static void replaceByLaunch(const Launches *launches, MlirOperation call) {
  TfcRun *run = launches->run;
  Layout layout = layoutOf(run, launches->constants, call);
  MlirAttribute function = calleeSymbol(run, call);
  if (layout.reorders) {
    MlirOperation callee = {tfcMapGet(&launches->reordered, tfcCalledFunction(run, call).ptr)};
    function = tfcSymbolRef(run, callee);
  }
  TfcValues operands = {0};
  TFC_FOR_EACH (index, layout.order) TFC_PUSH(run->arena, operands, tfcOperand(call, index));
  TfcInts segments = {layout.sizes, kSegmentCount};
  TfcAttrs attrs =
      tfcWithAttrs(run, tfcCarriedAttrs(run, call),
                   TFC_ATTRS({attr_function, function},
                             {attr_operandSegmentSizes, tfcMakeSegments(run, segments)},
                             {mark_read_only_resource_inputs, readOnlyInputs(run, call, layout)}));
  TfcBuilder builder = tfcBefore(run, call);
  MlirOperation launch =
      TFC_BUILD(&builder, tf_XlaLaunch, operands, tfcResultTypes(run, call), attrs);
  tfcReplaceOp(run, call, tfcResults(run, launch));
  ++run->counts[kTfcLaunchesMade];
}

void tfcReplaceByLaunches(TfcRun *run, MlirOperation root, TfcOps calls,
                          const TfcConstantParameters *constants) {
  Launches launches = {run, root, constants};
  TFC_FOR_EACH (call, calls) tfcSetAdd(run->arena, &launches.calls, call.ptr);
  reorderCallees(&launches, calls);
  TFC_FOR_EACH (entry, launches.calls.entries)
    replaceByLaunch(&launches, (MlirOperation){(void *)entry.key});
}
