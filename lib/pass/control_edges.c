#include "pass/control_edges.h"

#include "dialect/tf_executor/executor.h"

static const void *keyOf(MlirOperation node) {
  return tfcLocation(tfcIsIsland(node) ? tfcFirstOp(tfcBody(node, 0)) : tfcParent(tfcParent(node)))
      .ptr;
}

void tfcNoteControlEdges(TfcRun *run, TfcControlEdges *edges, MlirOperation graph) {
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0))
    TFC_FOR_EACH_OPERAND (operand, node) {
      if (!tfcIsControl(operand) || !tfcIsIsland(tfcDefiningOp(operand))) continue;
      TfcMapEntry *entry = tfcMapAt(run->arena, &edges->awaited, keyOf(node));
      if (!entry->value) entry->value = TFC_NEW(run->arena, TfcMap, 1);
      tfcSetAdd(run->arena, entry->value, keyOf(tfcDefiningOp(operand)));
      tfcSetAdd(run->arena, &edges->sources, keyOf(tfcDefiningOp(operand)));
    }
}

// Islands of one location follow each other, so that the latest stands for all.
void tfcRestoreControlEdges(TfcRun *run, const TfcControlEdges *edges, MlirOperation graph) {
  TfcMap latest = {0};
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    const void *key = keyOf(node);
    const TfcMap *awaited = tfcMapGet(&edges->awaited, key);
    TfcValues operands = tfcOperands(run, node), controls = {0};
    intptr_t data = tfcDataOperandCount(node);
    TFC_PUSH_ALL(run->arena, controls, TFC_SLICE(operands, data, operands.count));
    MlirValue control = {tfcMapGet(&latest, key)};
    if (control.ptr) TFC_PUSH(run->arena, controls, control);
    for (intptr_t i = 0; awaited && i < awaited->entries.count; ++i) {
      control.ptr = tfcMapGet(&latest, awaited->entries.data[i].key);
      if (control.ptr) TFC_PUSH(run->arena, controls, control);
    }
    operands.count = data;
    TFC_PUSH_ALL(run->arena, operands, tfcDistinctValues(run, controls));
    tfcSetOperands(run, node, operands);
    if (tfcIsIsland(node) && tfcMapHas(&edges->sources, key))
      tfcMapSet(run->arena, &latest, key, tfcControlOf(node).ptr);
  }
}
