// Decides which node each op of a graph is.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"

static bool isPin(MlirOperation op) { return tfcIsOp(op, tf__TfcName); }

static bool isSink(MlirOperation op) { return tfcIsOp(op, tf_executor_NextIteration_Sink); }

static void findValues(TfcRun *run, TfcExportedNode *node) {
  MlirOperation op = node->op;
  node->inputs = tfcOperands(run, op);
  node->results = tfcResultTypes(run, op);
  if (isPin(op)) node->results = tfcOperandTypes(run, op);
  if (op.ptr != node->holder.ptr) return;
  node->inputs.count = tfcDataOperandCount(op);
  if (!isSink(op)) {
    --node->results.count;
    return;
  }
  TFC_PUSH(run->arena, node->results, tfcResultType(tfcDefiningOp(*node->inputs.data), 0));
  node->inputs = TFC_SLICE(node->inputs, 1, node->inputs.count);
}

static MlirStringRef executorKind(TfcExporter *exporter, const TfcExportedNode *node) {
  MlirStringRef name = tfcOpName(node->op), original = node->origin.op;
  tfcTextConsume(&name, "tf_executor.");
  name = tfcTextSplit(&name, '.');
  // A NextIteration that takes a reference looks just like a RefNextIteration.
  if (exporter->options.isModel && isSink(node->op) && tfcTextEqual(original, name)) return name;
  bool isReference = node->results.count && tfcHasElements(*node->results.data, kTfcReference);
  return isReference &&
                 tfcTextIsAny(name, TFC_NAMES("Switch", "Merge", "Enter", "Exit", "NextIteration"))
             ? tfcTextConcat(exporter->codec.run->arena, tfcText("Ref"), name)
             : name;
}

// Passes make such a cast to change a shape or a subtype, and no kernel casts a handle.
static bool isIdleCast(TfcExporter *exporter, const TfcExportedNode *node) {
  if (!tfcIsOp(node->op, tf_Cast)) return false;
  if (exporter->options.isModel ? tfcTextIs(node->origin.op, "Cast")
                                : tfcBoolAttr(node->op, attr_Truncate))
    return false;
  return tfcBaseType(tfcExportDataType(tfcTypeOf(*node->inputs.data))) ==
         tfcBaseType(tfcExportDataType(*node->results.data));
}

MlirStringRef tfcKindOfNode(TfcExporter *exporter, const TfcExportedNode *node) {
  MlirOperation op = node->op;
  if (op.ptr == node->holder.ptr) return executorKind(exporter, node);
  if (isPin(op))
    return tfcText(!node->inputs.count       ? "NoOp"
                   : node->inputs.count == 1 ? "Identity"
                                             : "IdentityN");
  if (tfcIsOp(op, tf__TfcOpaque)) return tfcStringAttr(op, TFC_OPAQUE_KIND);
  if (isIdleCast(exporter, node)) return tfcText("Identity");
  MlirStringRef name = tfcOpName(op);
  tfcTextConsume(&name, "tf.");
  return TFC_IS_ANY_OP(op, tf_If, tf_While, tf_Case) && tfcBoolAttr(op, attr_is_stateless)
             ? tfcTextConcat(exporter->codec.run->arena, tfcText("Stateless"), name)
             : name;
}

// The ops that TensorFlow's runtime lacks, and what makes them go away.
static const char *remedyFor(MlirOperation op) {
  static const struct {
    TfcOpKind op;
    const char *remedy;
  } remedies[] = {
      {tf_device_cluster, "--tf-device-cluster-outlining and --tf-xla-rewrite lower it"},
      {tf_device_cluster_func, "--tf-xla-rewrite lowers it"},
      {tf_device_launch,
       "--tf-device-launch-outlining and --tf-device-convert-launch-func-to-tf-call lower it"},
      {tf_device_launch_func, "--tf-device-convert-launch-func-to-tf-call lowers it"},
      {tf_device_replicate, "--tf-replicate-to-island lowers it"},
      {tf_device_parallel_execute, "--tf-parallel-execute-to-islands lowers it"},
  };
  for (intptr_t i = 0; i < TFC_COUNT_OF(remedies); ++i)
    if (tfcIsOp(op, remedies[i].op)) return remedies[i].remedy;
  return tfcOpDef(op) || !tfcInDialect(op, dialect_tf)
             ? "it exists only within a compiler, and no pass here lowers it"
             : "--op-list declares custom ops";
}

static bool declare(TfcExporter *exporter, TfcExportedNode *node) {
  MlirOperation op = node->op;
  bool isTfOp = op.ptr == node->holder.ptr || (tfcInDialect(op, dialect_tf) && !tfcRegionCount(op));
  if (!isTfOp && !exporter->options.isModel)
    return tfcError(op, "op node '%.*s' was not a TF op!", TFC_FMT(tfcOpName(op)));
  if (tfcIsOp(op, tf_LegacyCall)) {
    node->def = tfcTextMapGet(&exporter->signatures, tfcReferencedName(tfcAttr(op, attr_f)));
    if (!node->def) return tfcOpError(op, "calls a function that is not in the library");
    node->kind = tfcTextOf(node->def->name);
  } else if (isTfOp) {
    node->kind = tfcKindOfNode(exporter, node);
    if (tfcIsOp(op, tf__TfcOpaque)) node->def = tfcTextMapGet(&exporter->signatures, node->kind);
    if (!node->def) node->def = tfcFindOp(&exporter->registry, node->kind);
  }
  if (!node->def) return tfcOpError(op, "is no op of TensorFlow's runtime: %s", remedyFor(op));
  return tfcMeasureArguments(exporter, node);
}

const TfcExportedNode *tfcNodeOf(const TfcExportedBody *body, MlirValue value) {
  MlirOperation holder = tfcDefiningOp(value);
  if (tfcIsOp(holder, tf_executor_NextIteration_Source)) holder = tfcSoleUser(tfcResult(holder, 1));
  return holder.ptr ? tfcMapGet(&body->byHolder, holder.ptr) : NULL;
}

// The node that the pin can give its name to, if there is one.
static TfcExportedNode *findNamesake(TfcExportedBody *body, const TfcExportedNode *pin) {
  intptr_t count = pin->inputs.count;
  if (tfcOperandCount(pin->holder) != (count ? 0 : 1)) return NULL;
  MlirOperation holder = tfcDefiningOp(count ? *pin->inputs.data : tfcOperand(pin->holder, 0));
  MlirOperation op = tfcIsIsland(holder) ? tfcWrappedOp(holder) : holder;
  if (!op.ptr || isPin(op) || tfcResultCount(holder) != count + 1) return NULL;
  bool isFed = tfcResultCount(pin->op);
  for (intptr_t i = 0; i < count; ++i)
    if (pin->inputs.data[i].ptr != tfcResult(holder, i).ptr ||
        (isFed && !tfcSoleUser(pin->inputs.data[i]).ptr))
      return NULL;
  TfcExportedNode *node = tfcMapGet(&body->byHolder, holder.ptr);
  return node && !node->name.data ? node : NULL;
}

static bool addPin(TfcExportedBody *body, TfcExportedNode **node) {
  MlirOperation pin = (*node)->op;
  MlirStringRef name = tfcStringAttr(pin, TFC_PIN_NAME_ATTR);
  if (tfcResultCount(pin) && tfcResultCount(pin) != tfcOperandCount(pin))
    return tfcOpError(pin, "needs a result for each operand, or none");
  if (!name.length) return tfcOpError(pin, "needs the name of a node in 'node'");
  if (!tfcTextSetAdd(body->exporter->codec.run->arena, &body->names, name))
    return tfcOpError(pin, "asks for the name '%.*s', which is taken", TFC_FMT(name));
  TfcExportedNode *namesake = findNamesake(body, *node);
  if (namesake) *node = namesake;
  (*node)->name = name;
  return true;
}

bool tfcCollectNodes(TfcExportedBody *body) {
  TfcRun *run = body->exporter->codec.run;
  TFC_FOR_EACH_OP (holder, tfcBody(tfcSoleGraph(body->function), 0)) {
    if (TFC_IS_ANY_OP(holder, tf_executor_fetch, tf_executor_NextIteration_Source)) continue;
    TfcExportedNode *own = TFC_NEW(run->arena, TfcExportedNode, 1), *node = own;
    MlirOperation op = tfcIsIsland(holder) ? tfcWrappedOp(holder) : holder;
    *node = (TfcExportedNode){holder, op, tfcOriginOf(run, tfcLocation(op))};
    findValues(run, node);
    if (isPin(op) && !addPin(body, &node)) return false;
    tfcMapSet(run->arena, &body->byHolder, holder.ptr, node);
    if (node != own) continue;
    if (!declare(body->exporter, node)) return false;
    TFC_PUSH(run->arena, body->nodes, node);
  }
  tfcNameNodes(body);
  return true;
}
