// Finds the ops that belong to each tf.TPUReplicateMetadata, and checks their marks.
#include "formation.h"
#include "pass/tpu/clusters.h"

#include <stdlib.h>

static bool isMetadata(MlirOperation op) { return tfcIsOp(op, tf_TPUReplicateMetadata); }

static bool describeGroups(TfcRun *run, TfcOps metadata, TfcMap *groups) {
  TFC_FOR_EACH (op, metadata) {
    MlirAttribute name = tfcAttr(op, mark_replication_info);
    if (!tfcAsString(name).length)
      return tfcError(op, "requires '%s' string attribute", mark_replication_info);
    if (tfcMapHas(groups, name.ptr))
      return tfcError(op,
                      "multiple TPUReplicateMetadata ops with the same '%s' attribute '%.*s' found",
                      mark_replication_info, TFC_FMT(tfcAsString(name)));
    TfcTpuGroup *group = TFC_NEW(run->arena, TfcTpuGroup, 1);
    group->attrs = tfcWithAttrs(run, tfcAttrs(run, op), TFC_ATTRS({"name"}, {attr_num_replicas}));
    group->replicas = tfcIntAttr(op, attr_num_replicas);
    group->cores = tfcIntAttr(op, attr_num_cores_per_replica);
    tfcMapSet(run->arena, groups, name.ptr, group);
  }
  return true;
}

typedef struct {
  MlirOperation op;
  MlirAttribute group, deviceType;
} Marked;
typedef TFC_VECTOR(Marked) MarkedOps;

// The terminator stays where it is, whatever its marks.
static MarkedOps markedOps(TfcRun *run, MlirBlock block) {
  MarkedOps all = {0};
  TFC_FOR_EACH_OP (op, block) {
    Marked marked = {op, tfcAttr(op, mark_replication_info),
                     tfcAttr(op, mark_xla_compile_device_type)};
    if (opNext.ptr && !isMetadata(op) &&
        (tfcAsString(marked.group).data || tfcAsString(marked.deviceType).data))
      TFC_PUSH(run->arena, all, marked);
  }
  return all;
}

static int compareTexts(const void *left, const void *right) {
  const MlirStringRef *a = left, *b = right;
  int order = memcmp(a->data, b->data, a->length < b->length ? a->length : b->length);
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

static bool checkOneDeviceType(TfcRun *run, MlirOperation parent, MarkedOps all) {
  TfcMap seen = {0};
  TfcTexts types = {0};
  TFC_FOR_EACH (marked, all)
    if (tfcAsString(marked.deviceType).length &&
        tfcSetAdd(run->arena, &seen, marked.deviceType.ptr))
      TFC_PUSH(run->arena, types, tfcAsString(marked.deviceType));
  if (types.count < 2) return true;
  qsort(types.data, (size_t)types.count, sizeof *types.data, compareTexts);
  TfcTextBuffer list = {run->arena};
  TFC_FOR_EACH (type, types) {
    if (list.bytes.count) tfcTextAppend(tfcText(","), &list);
    tfcTextAppend(type, &list);
  }
  return tfcError(parent,
                  "found different '%s' attribute values (%s) in same block which is not supported",
                  mark_xla_compile_device_type, tfcTextFinish(&list).data);
}

static bool fillGroups(TfcRun *run, TfcTpuBlock *found) {
  MlirOperation parent = mlirBlockGetParentOperation(found->block);
  MarkedOps all = markedOps(run, found->block);
  TfcMap groups = {0}, missing = {0};
  if (!describeGroups(run, found->metadata, &groups) || !checkOneDeviceType(run, parent, all))
    return false;
  TFC_FOR_EACH (marked, all)
    if (!tfcCheckClusterMarks(marked.op)) return false;
  TFC_FOR_EACH (marked, all) {
    if (!tfcTextIs(tfcAsString(marked.deviceType), "TPU")) continue;
    TfcTpuGroup *group = tfcMapGet(&groups, marked.group.ptr);
    if (group) TFC_PUSH_OWNED(run->arena, group->ops, marked.op);
    else if (tfcSetAdd(run->arena, &missing, marked.group.ptr))
      tfcWarning(parent, "TPUReplicateMetadata for associated '%s' attribute '%.*s' is missing",
                 mark_replication_info, TFC_FMT(tfcAsString(marked.group)));
  }
  TFC_FOR_EACH (marked, all) {
    TfcTpuGroup *group = tfcMapGet(&groups, marked.group.ptr);
    if (group && group->ops.count && TFC_LAST(group->ops).ptr == marked.op.ptr)
      TFC_PUSH(run->arena, found->groups, group);
  }
  return true;
}

static bool searchBlock(TfcRun *run, MlirBlock block, TfcTpuBlocks *blocks) {
  TfcTpuBlock found = {block};
  TFC_FOR_EACH_OP (op, block)
    if (isMetadata(op)) TFC_PUSH(run->arena, found.metadata, op);
  if (found.metadata.count) {
    if (!fillGroups(run, &found)) return false;
    TFC_PUSH(run->arena, *blocks, found);
    return true;
  }
  TFC_FOR_EACH_OP (op, block)
    for (intptr_t i = 0; i < tfcRegionCount(op) && !tfcShimIsSymbolTable(op); ++i) {
      if (!tfcHasOneBlock(op, i)) return tfcOpError(op, "Expected single block region");
      if (!searchBlock(run, tfcBody(op, i), blocks)) return false;
    }
  return true;
}

bool tfcFindTpuGroups(TfcRun *run, MlirOperation function, TfcTpuBlocks *blocks) {
  if (tfcIsDeclaration(function)) return true;
  if (!tfcHasOneBlock(function, 0))
    return tfcOpError(function, "Expecting a single block function");
  return searchBlock(run, tfcBody(function, 0), blocks);
}
