#include "shared_attrs.h"

const char *const tfcGeneratorAttrs[kTfcGeneratorParts] = {"init_func", "next_func",
                                                           "finalize_func"};

TfcAttrs tfcControlFlowAttrs(TfcRun *run, MlirOperation op) {
  TfcAttrs attrs = tfcCarriedAttrs(run, op);
  const char *const *kept = TFC_NAMES("is_stateless");
  const char *const *keptByLoops =
      TFC_NAMES("is_stateless", "parallel_iterations", "shape_invariant");
  const char *const *keptByGenerators =
      TFC_NAMES("metadata", "operandSegmentSizes", "output_shapes", "output_types");
  if (TFC_IS_ANY_OP(op, "tf.While", "tf.WhileRegion")) {
    kept = keptByLoops;
    TFC_PUSH(run->arena, attrs, (TfcAttr){"parallel_iterations", tfcMakeI64(run, 10)});
  } else if (TFC_IS_ANY_OP(op, "tf.GeneratorDataset", "tf.GeneratorDatasetRegion")) {
    kept = keptByGenerators;
    TFC_PUSH(run->arena, attrs, (TfcAttr){"metadata", tfcMakeString(run, "")});
  }
  for (; *kept; ++kept)
    if (tfcHasAttr(op, *kept)) TFC_PUSH(run->arena, attrs, (TfcAttr){*kept, tfcAttr(op, *kept)});
  return attrs;
}
