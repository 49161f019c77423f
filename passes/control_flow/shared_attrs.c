#include "shared_attrs.h"

const char *const tfcGeneratorAttrs[kTfcGeneratorParts] = {"init_func", attr_next_func,
                                                           attr_finalize_func};

TfcAttrs tfcControlFlowAttrs(TfcRun *run, MlirOperation op) {
  TfcAttrs attrs = tfcCarriedAttrs(run, op);
  const char *const *kept = TFC_NAMES(attr_is_stateless);
  const char *const *keptByLoops =
      TFC_NAMES(attr_is_stateless, attr_parallel_iterations, attr_shape_invariant);
  const char *const *keptByGenerators =
      TFC_NAMES("metadata", attr_operandSegmentSizes, attr_output_shapes, attr_output_types);
  if (TFC_IS_ANY_OP(op, tf_While, tf_WhileRegion)) {
    kept = keptByLoops;
    TFC_PUSH(run->arena, attrs, (TfcAttr){attr_parallel_iterations, tfcMakeI64(run, 10)});
  } else if (TFC_IS_ANY_OP(op, tf_GeneratorDataset, tf_GeneratorDatasetRegion)) {
    kept = keptByGenerators;
    TFC_PUSH(run->arena, attrs, (TfcAttr){attr_metadata, tfcMakeString(run, "")});
  }
  for (; *kept; ++kept)
    if (tfcHasAttr(op, *kept)) TFC_PUSH(run->arena, attrs, (TfcAttr){*kept, tfcAttr(op, *kept)});
  return attrs;
}
