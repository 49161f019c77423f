// Turns tf.TPUAnnotateTensorsWithDynamicShape into bounded types on the TPU program's parameters.
#include "analysis/call_graph.h"
#include "dialect/tf_executor/islands.h"
#include "pass/pass.h"

#include <inttypes.h>

enum { kBounded, kAnnotations };

static TfcInts dynamicOperands(TfcRun *run, MlirOperation call) {
  TfcInts indices = {0};
  for (intptr_t i = 0; i < tfcOperandCount(call); ++i) {
    MlirValue operand = tfcOperand(call, i);
    if (tfcProducer(operand, tf_device_launch).ptr &&
        tfcProducer(tfcYieldedValue(operand), tf_TPUAnnotateTensorsWithDynamicShape).ptr)
      TFC_PUSH(run->arena, indices, i);
  }
  return indices;
}

static bool canBeBounded(MlirValue parameter) {
  return tfcRank(tfcTypeOf(parameter)) == 1 && tfcIsStatic(tfcTypeOf(parameter));
}

static MlirType boundedType(TfcRun *run, MlirType vector) {
  MlirStringRef text =
      tfcFormat(run->arena, "type_extensions<bounds = [%" PRId64 "]>", tfcDim(vector, 0));
  MlirAttribute bounds =
      mlirOpaqueAttrGet(run->context, tfcText(dialect_mhlo), (intptr_t)text.length, text.data,
                        mlirNoneTypeGet(run->context));
  int64_t size = mlirShapedTypeGetDynamicSize();
  return mlirRankedTensorTypeGet(1, &size, tfcElementType(vector), bounds);
}

// Users that insist on the old type get a cast. Several returns have to agree, so they insist.
static void boundParameter(TfcRun *run, MlirOperation function, MlirValue parameter) {
  MlirType old = tfcTypeOf(parameter);
  mlirValueSetType(parameter, boundedType(run, old));
  TfcBuilder top = tfcAtStart(run, tfcBody(function, 0), tfcLocation(function));
  MlirValue cast = {0};
  TFC_FOR_EACH (use, tfcUses(run, parameter)) {
    if (tfcAcceptsOtherShape(use) ||
        (tfcIsOp(tfcUser(use), func_return) && tfcHasOneBlock(function, 0)))
      continue;
    if (!cast.ptr) cast = tfcCastTo(&top, parameter, old);
    tfcSetUse(run, use, cast);
  }
  ++run->counts[kBounded];
}

static bool isClusterFunc(MlirOperation op) { return tfcIsOp(op, tf_device_cluster_func); }

static bool hasOtherUsers(const TfcCallNode *node) {
  TFC_FOR_EACH (edge, node->incoming)
    if (!isClusterFunc(edge.user)) return true;
  return false;
}

// Other kinds of caller rely on the signature, so beside them the TPU gets a copy of its own.
static void boundProgram(TfcRun *run, const TfcCallNode *node) {
  MlirOperation function = node->function;
  TfcOps calls = {0};
  TfcInts indices = {0};
  TFC_FOR_EACH (user, tfcUsersOf(run, node)) {
    if (!isClusterFunc(user) || !tfcStringAttr(user, mark_replication_info).data ||
        tfcCallee(run, user, attr_func).ptr != function.ptr)
      continue;
    TFC_PUSH(run->arena, calls, user);
    TFC_FOR_EACH (index, tfcIntsAttr(run, user, mark_dynamic_arg_index))
      if (canBeBounded(tfcArgument(tfcBody(function, 0), index)))
        TFC_PUSH(run->arena, indices, index);
  }
  if (!indices.count) return;
  if (hasOtherUsers(node)) {
    function = tfcCloneFunction(run, function);
    TFC_FOR_EACH (call, calls) tfcSetAttr(run, call, attr_func, tfcSymbolRef(run, function));
  }
  tfcIntsSortUnique(&indices);
  TFC_FOR_EACH (index, indices)
    boundParameter(run, function, tfcArgument(tfcBody(function, 0), index));
  tfcSyncSignature(run, function);
}

static bool forwardsOperands(TfcRun *run, MlirOperation annotation) {
  for (intptr_t i = 0; i < tfcOperandCount(annotation); ++i)
    if (!tfcCastCompatible(run, tfcOperandType(annotation, i), tfcResultType(annotation, i)))
      return false;
  return tfcOperandCount(annotation) == tfcResultCount(annotation);
}

static void removeAnnotations(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (annotation, tfcCollect(run, root, tf_TPUAnnotateTensorsWithDynamicShape)) {
    if (!forwardsOperands(run, annotation)) continue;
    MlirOperation parent = tfcParent(annotation);
    tfcReplaceOpCasting(run, annotation, tfcOperands(run, annotation));
    if (tfcIsOp(parent, tf_device_launch) && tfcIsEmptyBody(parent)) tfcDissolve(run, parent);
    ++run->counts[kAnnotations];
  }
}

static bool annotateInputs(TfcRun *run, MlirOperation root) {
  bool anyDynamic = false;
  TFC_FOR_EACH (call, tfcCollectIf(run, root, isClusterFunc)) {
    if (!tfcStringAttr(call, mark_replication_info).data) continue;
    TfcInts indices = dynamicOperands(run, call);
    tfcSetAttr(run, call, mark_dynamic_arg_index, tfcMakeI32Array(run, indices));
    anyDynamic |= indices.count > 0;
  }
  if (anyDynamic)
    TFC_FOR_EACH (module, tfcModules(run, root))
      TFC_FOR_EACH (node, tfcCallGraph(run, module)->calleesFirst) boundProgram(run, node);
  removeAnnotations(run, root);
  return true;
}

const TfcPassDef tfcAnnotateDynamicShapeInputsPass = {
    .name = "tf-tpu-annotate-dynamic-shape-inputs",
    .anchor = "builtin.module",
    .summary = "Give the annotated inputs of a TPU program bounded dynamic types",
    .description =
        "Lists in `_dynamic_arg_index` the operands of each replicated tf_device.cluster_func that "
        "a launch returns from tf.TPUAnnotateTensorsWithDynamicShape. Their parameters of rank 1 "
        "become dynamic, with the old size as an mhlo bound. The annotations are then removed, "
        "with the launches that this leaves empty.",
    .differences = TFC_NAMES(
        "An annotation outside any launch, and a launch that returns a block argument, are "
        "accepted. TensorFlow crashes on both.",
        "A function that several tf_device.cluster_func ops run keeps its bounds.",
        "A function that also has other callers is copied first, and a user that needs the static "
        "type gets a tf.Cast, so that the module stays valid."),
    .statistics = TFC_STATISTICS({"parameters", "Parameters given a bound"},
                                 {"annotations", "Annotations removed"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device, dialect_mhlo),
    .run = annotateInputs,
};
