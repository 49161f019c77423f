// Records on the module whether TensorFlow Lite can take over all of its variables.
#include "pass/pass.h"

enum { kUnsupportedCount };

static bool supportsResources(MlirOperation op) {
  return tfcInDialect(op, dialect_tfl) ||
         TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp, tf_VarHandleOp,
                       tf_LookupTableFindV2, tf_LookupTableImportV2, tf_LookupTableSizeV2, tf_If,
                       tf_While, tf_MapDataset, tf_ReduceDataset, tf_CacheDatasetV2,
                       tf_TakeWhileDataset, tf_SentencepieceTokenizeOp);
}

static bool needsTensorFlowResource(MlirOperation op) {
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i)
    if (tfcIsResource(tfcOperand(op, i))) return !supportsResources(op);
  return false;
}

static bool analyzeVariables(TfcRun *run, MlirOperation module) {
  intptr_t obstacles = tfcCollectIf(run, module, needsTensorFlowResource).count;
  tfcSetAttr(run, module, mark_tfl_legalize_tfl_variables, tfcMakeBool(run, !obstacles));
  run->counts[kUnsupportedCount] += obstacles;
  return true;
}

const TfcPassDef tfcLiteAnalyzeVariablesPass = {
    .name = "tfl-analyze-variables-pass",
    .anchor = "builtin.module",
    .summary = "Record whether the variables can become TensorFlow Lite variables",
    .description =
        "Sets `tfl._legalize_tfl_variables` on the module. It is true if resources are passed only "
        "to `tfl` ops, to plain reads and assignments, to table lookups, to `tf.If` and "
        "`tf.While`, "
        "and to the few dataset and tokenizer ops that TensorFlow Lite supports.",
    .differences = TFC_NAMES("An op of an unknown dialect is no crash: it counts as unsupported."),
    .statistics = TFC_STATISTICS([kUnsupportedCount] = {"unsupported",
                                                        "Ops that need a TensorFlow resource"}),
    .run = analyzeVariables,
};
