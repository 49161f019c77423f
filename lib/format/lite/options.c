#include "format/lite/options.h"

const char *const tfcLiteIntermediateNames[kTfcLiteIntermediateCount] = {
    attr_input_to_input_intermediate, attr_input_to_forget_intermediate,
    attr_input_to_cell_intermediate, attr_input_to_output_intermediate,
    attr_effective_hidden_scale_intermediate};

bool tfcNamesSubgraphs(TfcLiteFieldId field) {
  MlirStringRef name = tfcText(tfcLiteFields[field].name);
  return tfcTextEndsWith(name, "_subgraph_index") ||
         tfcTextIsAny(name,
                      TFC_NAMES("subgraph", "branch_subgraph_indices", "called_computations"));
}

bool tfcIsDerivedField(TfcLiteFieldId field) {
  return field == lite_ArgMaxOptions_output_type || field == lite_ArgMinOptions_output_type ||
         field == lite_ShapeOptions_out_type || field == lite_UniqueOptions_idx_out_type;
}
