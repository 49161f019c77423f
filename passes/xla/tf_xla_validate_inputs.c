// Rejects entry functions that the CPU and GPU bridge cannot work with.
#include "call_edges.h"
#include "pass/pass.h"

enum { kEntriesCount };

static bool isBridgeEdge(const TfcCallEdge *edge) { return tfcIsBridgeCall(edge->user); }

static bool checkNoNestedEntries(TfcRun *run, TfcCallNodes entries) {
  TfcMap reachingAnEntry = tfcNodesReaching(run, entries, isBridgeEdge);
  TFC_FOR_EACH (entry, entries)
    TFC_FOR_EACH (edge, entry->outgoing)
      if (isBridgeEdge(&edge) && tfcMapHas(&reachingAnEntry, edge.to))
        return tfcError(entry->function,
                        "TF2XLA MLIR Non-replicated Phase 1 Bridge expects no nested calls of "
                        "entry functions as they prevent graph traversal in some passes from "
                        "working correctly");
  return true;
}

static bool validateModule(TfcRun *run, MlirOperation module) {
  TfcCallNodes entries = tfcNodesWhere(run, tfcCallGraph(run, module), tfcIsEntryFunction);
  TFC_FOR_EACH (node, tfcReachable(run, entries, isBridgeEdge))
    if (!tfcCheckBridgeCallees(run, node->function)) return false;
  if (!checkNoNestedEntries(run, entries)) return false;
  TFC_FOR_EACH (entry, entries)
    if (tfcHasAttr(entry->function, mark_xla_compile_device_type))
      return tfcError(entry->function, "TF2XLA MLIR Non-replicated Phase 1 Bridge does not support "
                                       "top-level compilation marker.");
  run->counts[kEntriesCount] += entries.count;
  return true;
}

static bool validateInputs(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!validateModule(run, module)) return false;
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcXlaValidateInputsPass = {
    .name = "tf-xla-validate-inputs",
    .anchor = "builtin.module",
    .summary = "Check that no entry function is called by one or is itself marked for compilation",
    .description = "Changes nothing. Fails if an entry function reaches an entry function through "
                   "calls or control flow, or has `_xla_compile_device_type` itself.",
    .differences = TFC_NAMES("Takes linear time, also on recursive and diamond-shaped call graphs.",
                             "The branches of `tf.Case` and nested modules are checked too."),
    .statistics = TFC_STATISTICS([kEntriesCount] = {"entries", "Entry functions checked"}),
    .run = validateInputs,
};
