// Reports for each variable handle whether anything in the module may write its variable.
#include "analysis/written_resources.h"
#include "pass/pass.h"

enum { kWrittenCount };

static const void *variableOf(TfcRun *run, MlirOperation handle) {
  TfcAttrValues name = TFC_ATTR_VALUES(tfcMakeText(run, tfcStringAttr(handle, mark_device)),
                                       tfcMakeText(run, tfcStringAttr(handle, attr_container)),
                                       tfcMakeText(run, tfcStringAttr(handle, attr_shared_name)));
  return tfcMakeArray(run, name).ptr;
}

static bool reportVariables(TfcRun *run, MlirOperation root) {
  TfcMap written = {0};
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    const TfcCallGraph *graph = tfcCallGraph(run, module);
    const TfcWrittenHandles *handles = tfcWrittenHandles(run, graph, kTfcWritesAsReported);
    TFC_FOR_EACH (node, graph->nodes)
      TFC_FOR_EACH (op, tfcCollect(run, node->function, tf_VarHandleOp))
        if (tfcIsWrittenThrough(handles, tfcResult(op, 0)))
          tfcSetAdd(run->arena, &written, variableOf(run, op));
  }
  TFC_FOR_EACH (op, tfcCollect(run, root, tf_VarHandleOp))
    tfcRemark(op,
              "device: \"%.*s\", container: \"%.*s\", shared_name: \"%.*s\", "
              "is_potentially_written: %s",
              TFC_FMT(tfcStringAttr(op, mark_device)), TFC_FMT(tfcStringAttr(op, attr_container)),
              TFC_FMT(tfcStringAttr(op, attr_shared_name)),
              tfcMapHas(&written, variableOf(run, op)) ? "true" : "false");
  run->counts[kWrittenCount] += written.entries.count;
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcResourceAnalyzerTestPass = {
    .name = "tf-resource-analyzer-test",
    .anchor = "builtin.module",
    .summary = "Report in remarks which variables may be written",
    .description =
        "Emits a remark on each `tf.VarHandleOp` and changes nothing. Handles with the same "
        "`device`, `container` and `shared_name` share one answer. A handle is followed into "
        "calls, "
        "`tf.BatchFunction`, and the functional and region forms of If and While. Any other use "
        "than `tf.ReadVariableOp` counts as a write.",
    .differences =
        TFC_NAMES("A write through a handle that a call, a branch or a loop hands back is found.",
                  "The answer under recursion does not depend on the order of the functions."),
    .statistics = TFC_STATISTICS([kWrittenCount] = {"written", "Variables that may be written"}),
    .run = reportVariables,
};
