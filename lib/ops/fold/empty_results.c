#include "ops/fold/empty_results.h"

#include "ir/ir.h"

// These mark a place in the program, or mean something only on the device that runs them.
static bool isNeverEvaluated(const TfcOpDef *def, MlirOperation op) {
  for (const char *const *part = TFC_NAMES("Stateless", "Xla", "TPU", "Collective", "Dataset");
       *part; ++part)
    if (strstr(def->name, *part)) return true;
  return def->traits & (kTfcOpConstant | kTfcOpNamesFunctions) || tfcRegionCount(op) ||
         TFC_IS_ANY_OP(op, tf_AllToAll, tf_CheckNumerics, tf_CrossReplicaSum, tf_FakeParam,
                       tf_Identity, tf_PlaceholderWithDefault);
}

bool tfcFoldEmptyResults(const TfcOpDef *def, MlirOperation op, TfcFolded *results) {
  if (!(def->traits & kTfcOpPure) || !tfcResultCount(op)) return false;
  TFC_FOR_EACH_RESULT (result, op) {
    MlirType type = tfcTypeOf(result);
    if (tfcElementCount(type) || !tfcIsStatic(type) ||
        !tfcHasElements(type, kTfcBool | kTfcInts | kTfcFloats))
      return false;
  }
  if (!(def->traits & kTfcOpModelled) || !tfcInDialect(op, dialect_tf) || tfcReadsReference(op) ||
      isNeverEvaluated(def, op))
    return false;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    results[i] = (TfcFolded){.constant = mlirDenseElementsAttrGet(tfcResultType(op, i), 0, NULL)};
  return true;
}
