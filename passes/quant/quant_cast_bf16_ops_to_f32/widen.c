// Retypes the values of the wide slots in place, and casts each flow whose two ends then differ.
#include "widen.h"

#include "../bypass.h"
#include "arithmetic.h"
#include "constants.h"
#include "dialect/tf_executor/islands.h"
#include "slots.h"

typedef struct {
  TfcRun *run;
  TfcSlots graph;
  TfcMap twins;   // A value, and the graph or op where it is needed, to its other width.
  TfcMap tensors; // Each bf16 tensor to its f32 form, so that a shared blob stays shared.
  TfcOps casts;   // Those that may have become casts from f32 to f32.
  TfcWidened done;
} Widener;

static MlirType wideType(TfcRun *run, MlirType type) { return tfcWithElement(type, tfcF32(run)); }

static void widenValue(TfcRun *run, MlirValue value) {
  mlirValueSetType(value, wideType(run, tfcTypeOf(value)));
}

// A constant or cast that both widths need stays as it is, and gets a wide copy.
static bool needsCopy(TfcSlot slot) { return slot.isWide && slot.source.ptr && slot.hasNarrowUse; }

static void widenConstant(Widener *widener, MlirOperation op) {
  TfcRun *run = widener->run;
  MlirAttribute tensor = tfcAttr(op, attr_value);
  TfcMapEntry *entry = tfcMapAt(run->arena, &widener->tensors, tensor.ptr);
  if (!entry->value) entry->value = (void *)tfcWidenTensor(run, tensor).ptr;
  tfcSetAttr(run, op, attr_value, (MlirAttribute){entry->value});
  if (!tfcStringAttr(op, mark_device).length) tfcRemoveAttr(run, op, mark_device);
  ++widener->done.constants;
}

// Brings the attributes of an op in line with its new types.
static void finishOp(Widener *widener, MlirOperation op) {
  tfcWidenTypeAttrs(widener->run, op);
  if (tfcIsOp(op, tf_Cast)) TFC_PUSH(widener->run->arena, widener->casts, op);
  else if (tfcIsConstantOp(op) && tfcHasElements(tfcResultType(op, 0), kTfcF32) &&
           tfcCanWidenTensor(tfcAttr(op, attr_value)))
    widenConstant(widener, op);
}

static MlirValue buildWideCopy(Widener *widener, MlirOperation source) {
  TfcRun *run = widener->run;
  MlirOperation holder = tfcHolderOf(source);
  TfcBuilder builder = tfcAfter(run, holder);
  MlirOperation copy = tfcClone(&builder, holder, NULL);
  MlirOperation op = tfcIsIsland(copy) ? tfcWrappedOp(copy) : copy;
  widenValue(run, tfcResult(copy, 0));
  widenValue(run, tfcResult(op, 0));
  finishOp(widener, op);
  return tfcResult(copy, 0);
}

// Where the cast of a value goes if it cannot directly follow the definition: into the outermost
// graph between definition and user, or before the user of a terminator's result.
static MlirOperation insertionPoint(MlirValue value, MlirOperation user) {
  MlirOperation definition = tfcDefiningOp(value), graph = TFC_NO_OP;
  MlirOperation scope = mlirBlockGetParentOperation(tfcDefiningBlock(value));
  for (MlirOperation op = tfcParent(user); op.ptr && op.ptr != scope.ptr; op = tfcParent(op))
    if (tfcIsGraph(op)) graph = op;
  return !graph.ptr && definition.ptr && !tfcNextOp(definition).ptr ? user : graph;
}

static TfcBuilder castBuilder(TfcRun *run, MlirValue value, MlirOperation before) {
  MlirOperation definition = tfcDefiningOp(value);
  if (tfcIsGraph(before)) return tfcAtStart(run, tfcBody(before, 0), tfcLocation(before));
  if (before.ptr) return tfcBefore(run, before);
  if (definition.ptr) return tfcAfter(run, definition);
  return tfcAtStart(run, tfcDefiningBlock(value), mlirValueGetLocation(value));
}

// A cast runs where its operand is made, which also keeps it in that V1 frame. Only the input of a
// TPU computation has to lead straight into it.
static TfcAttrs castPlacement(TfcRun *run, MlirValue value, MlirOperation user) {
  MlirOperation op = tfcDefiningOp(value);
  if (tfcIsIsland(op)) op = tfcDefiningOp(tfcYieldedValue(value));
  if (tfcIsOp(op, tf_TPUReplicatedInput)) op = user;
  return op.ptr ? tfcInPlaceOf(run, op).inherited : (TfcAttrs){0};
}

static MlirValue buildCast(Widener *widener, MlirValue value, MlirOperation user,
                           MlirOperation before) {
  TfcRun *run = widener->run;
  MlirType type = tfcTypeOf(value);
  MlirType element = tfcIsBf16Tensor(type) ? tfcF32(run) : mlirBF16TypeGet(run->context);
  TfcBuilder builder = castBuilder(run, value, before);
  builder.location = tfcLocation(user);
  builder.inherited = castPlacement(run, value, user);
  MlirValue cast = tfcCastTo(&builder, value, tfcWithElement(type, element));
  ++widener->done.castsAdded;
  if (!tfcIsGraph(mlirBlockGetParentOperation(builder.block))) return cast;
  return tfcResult(tfcWrapInIsland(&builder, tfcDefiningOp(cast), (TfcValues){0}), 0);
}

static void matchWidth(Widener *widener, TfcSlotFlow flow) {
  MlirValue value = tfcOperand(flow.user, flow.operand);
  if (tfcIsBf16Tensor(tfcTypeOf(value)) != tfcFlowIsWide(&widener->graph, flow)) return;
  TfcSlot slot = widener->graph.slots.data[flow.from];
  MlirOperation before = needsCopy(slot) ? TFC_NO_OP : insertionPoint(value, flow.user);
  TfcMapEntry *twin = tfcMapAtPair(widener->run->arena, &widener->twins, value.ptr, before.ptr);
  if (!twin->value)
    twin->value = (void *)(needsCopy(slot) ? buildWideCopy(widener, slot.source)
                                           : buildCast(widener, value, flow.user, before))
                      .ptr;
  tfcSetOperand(widener->run, flow.user, flow.operand, (MlirValue){twin->value});
  widener->done.changed = true;
}

static void widenSignature(Widener *widener, MlirOperation function) {
  TfcRun *run = widener->run;
  MlirAttribute before = tfcAttr(function, attr_function_type);
  TfcTypes results = tfcReturnTypes(run, function);
  for (intptr_t i = 0; i < results.count; ++i) {
    const TfcMapEntry *entry =
        tfcMapFindPair(&widener->graph.results, function.ptr, tfcNumberKey(i));
    if (entry && widener->graph.slots.data[entry->number].isWide)
      results.data[i] = wideType(run, results.data[i]);
  }
  tfcSetSignature(run, function, tfcTypesOf(run, tfcArguments(run, tfcBody(function, 0))), results);
  widener->done.signatures += tfcAttr(function, attr_function_type).ptr != before.ptr;
}

TfcWidened tfcWidenBf16(TfcRun *run, MlirOperation module, bool dropRoundTrips) {
  Widener widener = {run, tfcFindSlots(run, module)};
  TfcSlots *graph = &widener.graph;
  tfcChooseWidths(graph, dropRoundTrips);
  widener.done.ops = graph->arithmeticCount;
  TFC_FOR_EACH (slot, graph->slots) widener.done.ops += slot.isRearranged && slot.isWide;

  TFC_FOR_EACH (entry, graph->values.entries) {
    TfcSlot slot = graph->slots.data[entry.number];
    if (!slot.isWide || needsCopy(slot)) continue;
    widenValue(run, (MlirValue){entry.key});
    widener.done.changed = true;
  }
  TFC_FOR_EACH (flow, graph->flows) matchWidth(&widener, flow);
  if (!widener.done.changed) return widener.done;

  TFC_FOR_EACH (function, graph->functions) widenSignature(&widener, function);
  TFC_FOR_EACH (op, graph->ops) finishOp(&widener, op);
  TFC_FOR_EACH (cast, widener.casts)
    if (tfcHasElements(tfcOperandType(cast, 0), kTfcF32) &&
        tfcHasElements(tfcResultType(cast, 0), kTfcF32))
      widener.done.castsRemoved += tfcForwardOperand(run, cast);
  return widener.done;
}
