#include "loop_body.h"

static bool isLandmark(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_TPUCompilationResult, tf_GlobalIterId,
                       tf_WriteSummary, tf_StatefulPartitionedCall) ||
         tfcHasStageTag(op);
}

TfcLoopBody tfcSurveyModule(TfcRun *run, MlirOperation module) {
  return (TfcLoopBody){tfcCollectIf(run, module, isLandmark)};
}

TfcOps tfcLandmarks(TfcRun *run, const TfcLoopBody *body, MlirOperation root, TfcOpKind kind) {
  TfcOps found = {0};
  TFC_FOR_EACH (op, body->landmarks)
    if (tfcIsOp(op, kind) && tfcIsWithin(op, root)) TFC_PUSH(run->arena, found, op);
  return found;
}

static bool addTaggedOp(TfcRun *run, TfcLoopBody *body, MlirOperation op) {
  MlirStringRef tag = tfcStringAttr(op, mark_embedding_pipelining);
  if (!tag.data) return tfcOpError(op, "attribute " mark_embedding_pipelining " must be a string");
  if (tfcTextIsAny(tag, TFC_NAMES("forward", "forward_sequential")))
    TFC_PUSH(run->arena, body->forward, op);
  else if (tfcTextIsAny(tag, TFC_NAMES("backward", "backward_sequential")))
    TFC_PUSH(run->arena, body->backward, op);
  else
    return tfcOpError(
        op, "embedding op has unknown " mark_embedding_pipelining " attribute value %.*s.",
        TFC_FMT(tag));
  body->wantsSequencing |= tfcTextEndsWith(tag, "_sequential");
  return true;
}

bool tfcFindTaggedOps(TfcRun *run, TfcLoopBody *body) {
  TFC_FOR_EACH (op, body->landmarks)
    if (tfcHasStageTag(op) && !addTaggedOp(run, body, op)) return false;
  if (body->forward.count || !body->backward.count) return true;
  return tfcOpError(body->backward.data[0],
                    "embedding backwards pass op with no forwards pass ops.");
}

static bool checkGroup(MlirOperation op, const char *attr, MlirOperation first,
                       const char *complaint) {
  MlirStringRef wanted = tfcStringAttr(first, mark_replication_info),
                found = tfcStringAttr(op, attr);
  return tfcTextEqual(wanted, found) ||
         tfcOpError(op, "%s \"%.*s\" vs \"%.*s\"", complaint, TFC_FMT(wanted), TFC_FMT(found));
}

static bool checkTaggedOps(TfcOps ops, MlirOperation first) {
  TFC_FOR_EACH (op, ops) {
    if (mlirBlockGetParentRegion(mlirOperationGetBlock(op)).ptr !=
        mlirBlockGetParentRegion(mlirOperationGetBlock(first)).ptr)
      return tfcOpError(op, "embedding ops in two different regions");
    if (!checkGroup(op, mark_replication_info, first,
                    "embedding ops with different replication info"))
      return false;
    if (!tfcNextOp(op).ptr || TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_TPUCompilationResult))
      return tfcOpError(op, "cannot belong to an embedding stage");
  }
  return true;
}

static bool findOnly(TfcRun *run, const TfcLoopBody *body, TfcOpKind kind, const char *groupAttr,
                     MlirOperation *found) {
  TFC_FOR_EACH (op, tfcLandmarks(run, body, body->function, kind)) {
    if (tfcParent(op).ptr != body->function.ptr) continue;
    if (found->ptr)
      return tfcOpError(body->function, "number of %s in loop body is not 1", tfcNameOf(kind));
    if (!checkGroup(op, groupAttr, body->forward.data[0], "is not part of the replication region"))
      return false;
    *found = op;
  }
  return true;
}

bool tfcFindLoopBody(TfcRun *run, TfcLoopBody *body) {
  MlirOperation first = body->forward.data[0], function = body->function = tfcParent(first);
  if (!checkTaggedOps(body->forward, first) || !checkTaggedOps(body->backward, first)) return false;
  if (!tfcIsFunction(function) || !tfcIsOp(tfcParent(function), builtin_module) ||
      !tfcHasOneBlock(function, 0) || !tfcIsOp(tfcTerminator(function, 0), func_return))
    return tfcOpError(first, "must stand directly in a function of one block to be in a stage");
  if (!findOnly(run, body, tf_TPUReplicateMetadata, mark_replication_info, &body->metadata) ||
      !findOnly(run, body, tf_TPUCompilationResult, mark_tpu_compilation_status, &body->status))
    return false;
  if (!body->metadata.ptr)
    return tfcOpError(function, "@%.*s has no tf.TPUReplicateMetadata",
                      TFC_FMT(tfcSymbolName(function)));
  body->replicas = tfcIntAttr(body->metadata, attr_num_replicas);
  return (body->replicas >= 1 && body->replicas <= kTfcMaxReplicas) ||
         tfcOpError(body->metadata, "requires 'num_replicas' to be between 1 and %d",
                    kTfcMaxReplicas);
}

bool tfcFindLoop(TfcRun *run, const TfcCallGraph *graph, const TfcLoopBody *body,
                 MlirOperation *loop) {
  TFC_FOR_EACH (user, tfcUsersOf(run, tfcCallNode(graph, body->function))) {
    if (!tfcIsOp(user, tf_While) || tfcCallee(run, user, attr_body).ptr != body->function.ptr ||
        tfcCallee(run, user, attr_cond).ptr == body->function.ptr)
      return tfcOpError(user, "non while use of function.");
    if (loop->ptr) return tfcOpError(user, "multiple users of function.");
    *loop = user;
  }
  return true;
}
