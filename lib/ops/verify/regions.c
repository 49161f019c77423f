#include "ops/verify/regions.h"

bool tfcVerifyTerminators(MlirOperation op, TfcOpKind kind) {
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
    if (!tfcIsOp(tfcTerminator(op, i), kind))
      return tfcOpError(op, "expects regions to end with '%s', found '%.*s'", tfcNameOf(kind),
                        TFC_FMT(tfcOpName(tfcTerminator(op, i))));
  return true;
}

bool tfcVerifyTypesMatch(TfcRun *run, MlirOperation op, TfcTypes first, const char *firstName,
                         TfcTypes second, const char *secondName) {
  if (first.count != second.count)
    return tfcOpError(op,
                      "%ss (size = %td) should have the same number of values as %ss (size = %td)",
                      firstName, first.count, secondName, second.count);
  for (intptr_t i = 0; i < first.count; ++i)
    if (!tfcCastCompatible(run, first.data[i], second.data[i]))
      return tfcOpError(op, "%s type %s is incompatible with %s type %s at index %td", firstName,
                        tfcTypeText(run, first.data[i]), secondName,
                        tfcTypeText(run, second.data[i]), i);
  return true;
}

bool tfcVerifyLoopTypes(TfcRun *run, MlirOperation op, TfcTypes conditionInputs,
                        TfcTypes bodyInputs, TfcTypes bodyResults) {
  TfcTypes inputs = tfcOperandTypes(run, op), results = tfcResultTypes(run, op);
  // The shapes of a shape-invariant loop may change on the way, but not their number.
  bool compareEnds = !tfcHasAttr(op, attr_shape_invariant) || inputs.count != results.count;
  return (!compareEnds || tfcVerifyTypesMatch(run, op, inputs, "input", results, "result")) &&
         tfcVerifyTypesMatch(run, op, results, "result", bodyResults, "body result") &&
         tfcVerifyTypesMatch(run, op, inputs, "input", conditionInputs, "condition input") &&
         tfcVerifyTypesMatch(run, op, inputs, "input", bodyInputs, "body input") &&
         tfcVerifyTypesMatch(run, op, bodyResults, "body result", conditionInputs,
                             "condition input") &&
         tfcVerifyTypesMatch(run, op, bodyResults, "body result", bodyInputs, "body input") &&
         tfcVerifyTypesMatch(run, op, conditionInputs, "condition input", bodyInputs, "body input");
}
