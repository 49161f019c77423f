// Builds the executor graph of linked nodes.
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/import.h"
#include "format/graphdef/origin.h"
#include "format/proto/binary.h"
#include "ops/shape/infer.h"
#include "ops/verify/structure.h"

#include <stdlib.h>

typedef TFC_VECTOR(MlirLocation) Locations;

TfcOpKind tfcExecutorOpFor(MlirStringRef op) {
  static const TfcOpKind ops[] = {
      tf_executor_Switch, tf_executor__SwitchN, tf_executor_Merge,         tf_executor_Enter,
      tf_executor_Exit,   tf_executor_LoopCond, tf_executor_ControlTrigger};
  tfcTextConsume(&op, "Ref");
  for (intptr_t i = 0; i < TFC_COUNT_OF(ops); ++i)
    if (tfcTextIs(op, tfcNameOf(ops[i]) + strlen("tf_executor."))) return ops[i];
  return tfcTextIs(op, "NextIteration") ? tf_executor_NextIteration_Sink : kTfcUnknownOp;
}

static bool isNextIteration(const TfcNode *node) {
  return tfcTextIsAny(tfcOpOfNode(node), TFC_NAMES("NextIteration", "RefNextIteration"));
}

static const char *opNameOf(TfcRun *run, const TfcNode *node) {
  MlirStringRef op = tfcTextOf(node->def->op);
  if (node->callsFunction) return tfcNameOf(node->op->n_attr ? tf__TfcOpaque : tf_LegacyCall);
  // A custom op must not pass for one that only our dialect has.
  if (!tfcIsBuiltinOp(op))
    return tfcOpDefNamed(tfcTextConcat(run->arena, tfcText("tf."), op)) ||
                   tfcTextContains(op, '\0') || tfcTextStartsWith(op, "_Tfc")
               ? tfcNameOf(tf__TfcOpaque)
               : tfcTextConcat(run->arena, tfcText("tf."), op).data;
  if (tfcExecutorOpFor(op)) return tfcNameOf(tfcExecutorOpFor(op));
  if (tfcTextIsAny(op, TFC_NAMES("StatelessIf", "StatelessWhile", "StatelessCase")))
    tfcTextConsume(&op, "Stateless");
  return tfcTextConcat(run->arena, tfcText("tf."), op).data;
}

static int compareId(const void *id, const void *entry) {
  // The key follows the base in every entry.
  uint64_t left = *(const uint64_t *)id, right;
  memcpy(&right, *(const char *const *)entry + sizeof(ProtobufCMessage), sizeof right);
  return (left > right) - (left < right);
}

static void *findById(const void *entries, size_t count, uint64_t id) {
  void *const *found =
      count ? (void *const *)bsearch(&id, entries, count, sizeof(void *), compareId) : NULL;
  return found ? *found : NULL;
}

// The first frame of the trace, called from the others. Null if there is none.
static MlirLocation traceOf(TfcRun *run, const Tfc__GraphDebugInfo *info, MlirStringRef key) {
  const Tfc__StackTraceEntry *named = TFC_FIND_ENTRY(info, traces, key);
  const Tfc__Fixed64Entry *id = TFC_FIND_ENTRY(info, name_to_trace_id, key);
  const Tfc__Fixed64StackTraceEntry *numbered =
      id ? findById((const void *)info->traces_by_id, info->n_traces_by_id, id->value) : NULL;
  const Tfc__GraphDebugInfo__StackTrace *trace = named      ? named->value
                                                 : numbered ? numbered->value
                                                            : NULL;
  TFC_VECTOR(const Tfc__GraphDebugInfo__FileLineCol *) frames = {0};
  TFC_FOR_EACH_IN (frame, trace, file_line_cols) TFC_PUSH(run->arena, frames, frame);
  TFC_FOR_EACH_IN (frameId, trace, frame_id) {
    const Tfc__Fixed64FileLineColEntry *frame =
        findById((const void *)info->frames_by_id, info->n_frames_by_id, frameId);
    if (frame) TFC_PUSH(run->arena, frames, frame->value);
  }
  enum { kMostFrames = 100 }; // MLIR recurses into call sites.
  if (frames.count > kMostFrames) frames.count = kMostFrames;
  MlirLocation callers = {0};
  TFC_FOR_EACH_REVERSED (frame, frames) {
    if (frame->file_index < 0 || (size_t)frame->file_index >= info->n_files) continue;
    MlirLocation place = mlirLocationFileLineColGet(
        run->context, tfcTextOf(info->files[frame->file_index]), frame->line, 1);
    if (frame == *frames.data) place = mlirLocationNameGet(run->context, key, place);
    callers = callers.ptr ? mlirLocationCallSiteGet(place, callers) : place;
  }
  return callers;
}

static MlirLocation nameLocation(const TfcImporter *importer, MlirStringRef name,
                                 MlirStringRef function) {
  TfcRun *run = importer->codec.run;
  MlirStringRef key = name;
  if (function.length || importer->debugInfo)
    key = tfcTextConcat(run->arena, tfcTextConcat(run->arena, name, tfcText("@")), function);
  MlirLocation trace =
      importer->debugInfo ? traceOf(run, importer->debugInfo, key) : (MlirLocation){0};
  return trace.ptr
             ? trace
             : mlirLocationNameGet(run->context, function.length ? key : name, (MlirLocation){0});
}

// What the model form keeps of a node beside its op, or null.
static MlirAttribute restOf(TfcRun *run, const TfcNode *node, TfcAttrEntries attrs) {
  Tfc__NodeDef rest = *node->def;
  rest.name = rest.op = rest.device = (TfcBytes){0};
  TFC_SET_REPEATED(&rest, attr, attrs);
  TFC_SET_REPEATED(&rest, input, node->controlsFromArguments);
  if (!tfcBinarySize(&rest)) return TFC_NO_ATTR;
  return tfcMakeDictionary(run,
                           TFC_ATTRS({"node", tfcMakeText(run, tfcSerialize(run->arena, &rest))},
                                     {"results", tfcMakeI64(run, node->dataTypes.count)}));
}

static MlirLocation locationOf(const TfcNodeGraph *graph, const TfcNode *node,
                               TfcAttrEntries rest) {
  TfcImporter *importer = graph->importer;
  TfcRun *run = importer->codec.run;
  bool isLossless = importer->codec.isLossless;
  const Tfc__NodeDef__ExperimentalDebugInfo *fused =
      isLossless ? NULL : node->def->experimental_debug_info;
  Locations names = {0};
  TFC_FOR_EACH_IN (name, fused, original_node_names)
    TFC_PUSH(run->arena, names,
             nameLocation(importer, tfcTextOf(name),
                          nameIndex < fused->n_original_func_names
                              ? tfcTextOf(fused->original_func_names[nameIndex])
                              : tfcText("")));
  TFC_PUSH(run->arena, names, nameLocation(importer, node->name, graph->function));
  TfcMapEntry *op = tfcMapAt(run->arena, &importer->opLocations, node->op);
  if (!op->value) op->value = (void *)tfcOpLocation(run, tfcTextOf(node->def->op)).ptr;
  return tfcNodeLocation(run, (MlirLocation){op->value}, names.data, names.count,
                         isLossless ? restOf(run, node, rest) : TFC_NO_ATTR);
}

// The op that a node becomes, without its operands.
typedef struct {
  TfcOpSpec spec;
  MlirLocation location;
  bool isWhole; // The op holds all of the node's attributes.
} Plan;

static bool planOp(TfcNodeGraph *graph, const TfcNode *node, const char *name, Plan *plan) {
  TfcRun *run = graph->importer->codec.run;
  TfcAttrEntries rest = {0};
  *plan = (Plan){{.name = name}};
  if (!tfcResultTypesOf(graph, node, &plan->spec.results) ||
      !tfcAttrsOf(graph, node, name, &plan->spec.attrs, &rest))
    return false;
  plan->location = locationOf(graph, node, rest);
  plan->isWhole = !rest.count;
  if (!strcmp(name, tfcNameOf(tf__TfcOpaque)))
    TFC_PUSH(run->arena, plan->spec.attrs,
             (TfcAttr){TFC_OPAQUE_KIND, tfcMakeText(run, tfcTextOf(node->def->op))});
  return true;
}

static bool planNode(TfcNodeGraph *graph, const TfcNode *node, Plan *plan) {
  if (!planOp(graph, node, opNameOf(graph->importer->codec.run, node), plan)) return false;
  if (!tfcMapHas(&graph->importer->opaque, plan->location.ptr)) return true;
  // A later attempt has to find the node by the same location.
  MlirLocation location = plan->location;
  bool planned = planOp(graph, node, tfcNameOf(tf__TfcOpaque), plan);
  plan->location = location;
  return planned;
}

// Results that are fed keep the values that they have.
static void takeResults(TfcRun *run, TfcNode *node, MlirOperation op) {
  if (!node->values.count) node->values = TFC_SIZED(run->arena, TfcValues, node->dataTypes.count);
  for (intptr_t i = 0; i < node->values.count; ++i)
    if (!node->values.data[i].ptr) node->values.data[i] = tfcResult(op, i);
  node->control = tfcControlOf(op);
}

static bool buildSource(TfcNodeGraph *graph, TfcBuilder *builder, TfcNode *node) {
  TfcRun *run = builder->run;
  Plan plan;
  if (!planNode(graph, node, &plan)) return false;
  plan.spec.name = tfcNameOf(tf_executor_NextIteration_Source);
  TFC_PUSH(run->arena, plan.spec.results, tfcTypeOfKind(run, kTfcToken));
  TFC_PUSH(run->arena, plan.spec.results, tfcTypeOfKind(run, kTfcControl));
  builder->location = plan.location;
  takeResults(run, node, tfcBuild(builder, plan.spec));
  return true;
}

static void buildPin(TfcBuilder *builder, TfcNode *node) {
  bool isFed = node->pin == kTfcPinnedAndFed && node->values.count;
  MlirOperation pin = tfcBuildPin(builder, node->name, node->values, node->control, isFed);
  if (!isFed) return;
  node->values.count = 0;
  takeResults(builder->run, node, pin);
}

static void buildExecutorOp(TfcBuilder *builder, TfcNode *node, TfcOpSpec spec,
                            TfcValues controls) {
  TfcRun *run = builder->run;
  if (!isNextIteration(node)) {
    TFC_PUSH_ALL(run->arena, spec.operands, controls);
    TFC_PUSH(run->arena, spec.results, tfcTypeOfKind(run, kTfcControl));
    MlirOperation op = tfcBuild(builder, spec);
    takeResults(run, node, op);
    // Only their values outlast the conversion to If and While.
    if (node->pin && TFC_IS_ANY_OP(op, tf_executor_Merge, tf_executor_Exit))
      buildPin(builder, node);
    return;
  }
  MlirOperation source = tfcDefiningOp(node->control);
  mlirValueSetType(tfcResult(source, 0), tfcTypeOf(spec.operands.data[0]));
  TfcValues operands = TFC_VALUES(tfcResult(source, 1), spec.operands.data[0]);
  TFC_PUSH_ALL(run->arena, operands, controls);
  TFC_BUILD(builder, tf_executor_NextIteration_Sink, operands, .attrs = spec.attrs);
}

// Most nodes differ from the last one of their op only in name and inputs. Null if this one does
// not.
static MlirOperation copyPrecedent(TfcNodeGraph *graph, TfcBuilder *builder, const TfcNode *node,
                                   TfcValues operands) {
  const TfcNode *precedent = tfcMapGet(&graph->precedents, node->op);
  if (!precedent || !tfcHaveSameAttrs(graph->importer, node, precedent)) return TFC_NO_OP;
  builder->location = locationOf(graph, node, (TfcAttrEntries){0});
  if (tfcMapHas(&graph->importer->opaque, builder->location.ptr)) return TFC_NO_OP;
  MlirOperation op =
      tfcShimCloneWithOperands(tfcWrappedOp(tfcDefiningOp(precedent->control)), operands.data);
  mlirOperationSetLocation(op, builder->location);
  return tfcInsert(builder, op);
}

static MlirOperation buildAsPlanned(TfcNodeGraph *graph, TfcBuilder *builder, TfcNode *node,
                                    Plan plan) {
  TfcRun *run = builder->run;
  MlirOperation op = tfcBuild(builder, plan.spec);
  // A shape function may rely on what the verifier checks.
  if (!node->inputs.count && !tfcIsRanked(tfcResultType(op, 0)) && tfcShapeFunctionOf(op) &&
      !tfcVerifierComplaint(run, op).data)
    tfcRefineResults(run, op);
  if (plan.isWhole && node->pin != kTfcPinnedAndFed && !tfcIsOp(op, tf__TfcOpaque))
    tfcMapSet(run->arena, &graph->precedents, node->op, node);
  return op;
}

static bool buildNode(TfcNodeGraph *graph, TfcBuilder *builder, TfcNode *node) {
  TfcRun *run = builder->run;
  TfcValues operands = TFC_SIZED(run->arena, TfcValues, node->inputs.count), controls = {0};
  for (intptr_t i = 0; i < operands.count; ++i)
    operands.data[i] = node->inputs.data[i].node->values.data[node->inputs.data[i].index];
  TFC_FOR_EACH (awaited, node->controls) TFC_PUSH(run->arena, controls, awaited->control);
  MlirOperation op = copyPrecedent(graph, builder, node, operands);
  if (!op.ptr) {
    Plan plan;
    if (!planNode(graph, node, &plan)) return false;
    builder->location = plan.location;
    plan.spec.operands = operands;
    if (tfcTextStartsWith(tfcText(plan.spec.name), "tf_executor.")) {
      buildExecutorOp(builder, node, plan.spec, controls);
      return true;
    }
    op = buildAsPlanned(graph, builder, node, plan);
  }
  takeResults(run, node, tfcWrapInIsland(builder, op, controls));
  if (node->pin) buildPin(builder, node);
  return true;
}

static bool buildNodes(TfcNodeGraph *graph, TfcBuilder *builder) {
  TfcNodes order = {0};
  if (!tfcSortNodes(graph, &order)) return false;
  bool isLossless = graph->importer->codec.isLossless;
  if (!isLossless) order = tfcOrderLikeTensorFlow(graph, order);
  TFC_FOR_EACH (node, order) {
    if (!isNextIteration(node)) continue;
    TfcBuilder front =
        isLossless ? *builder : tfcAtStart(builder->run, builder->block, builder->location);
    if (!buildSource(graph, &front, node)) return false;
  }
  TFC_FOR_EACH (node, order)
    if (node->def && !buildNode(graph, builder, node)) return false;
  return true;
}

bool tfcBuildGraph(TfcNodeGraph *graph, MlirOperation function, TfcPorts fetches) {
  TfcRun *run = graph->importer->codec.run;
  MlirLocation location = tfcLocation(function);
  MlirBlock body = mlirBlockCreate(0, NULL, NULL);
  TfcBuilder inside = tfcAtEnd(run, body, location);
  graph->precedents = (TfcMap){0};
  if (!buildNodes(graph, &inside)) {
    mlirBlockDestroy(body);
    return false;
  }
  TfcValues fetched = {0};
  TfcTypes types = {0};
  TFC_FOR_EACH (port, fetches) {
    MlirValue value =
        port.index == kTfcControlPort ? port.node->control : port.node->values.data[port.index];
    if (value.ptr) TFC_PUSH(run->arena, fetched, value);
    if (port.index != kTfcControlPort) TFC_PUSH(run->arena, types, tfcTypeOf(value));
  }
  inside.location = location;
  TFC_BUILD(&inside, tf_executor_fetch, fetched);
  TfcBuilder outside = tfcAtEnd(run, tfcBody(function, 0), location);
  MlirOperation op = TFC_BUILD(&outside, tf_executor_graph, .results = types, .regions = 1);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, 0), body);
  TFC_BUILD(&outside, func_return, tfcResults(run, op));
  tfcSyncSignature(run, function);
  return true;
}

MlirModule tfcCreateVersionedModule(TfcImporter *importer, const Tfc__GraphDef *graph) {
  TfcRun *run = importer->codec.run;
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(run->context));
  TfcInts bad = {0};
  TFC_FOR_EACH_IN (consumer, graph->versions, bad_consumers) TFC_PUSH(run->arena, bad, consumer);
  int least = graph->versions ? graph->versions->min_consumer : 0;
  tfcSetAttr(run, mlirModuleGetOperation(module), mark_tf_versions,
             tfcMakeDictionary(run, TFC_ATTRS({"bad_consumers", tfcMakeI32Array(run, bad)},
                                              {"min_consumer", tfcMakeI32(run, least)},
                                              {"producer", tfcMakeI32(run, importer->producer)})));
  return module;
}
