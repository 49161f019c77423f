#include "launches.h"

// A result may be declared with another shape than its value has. That value may be defined after
// the wrapper, so each cast stands at its user.
static void castForUsers(TfcRun *run, MlirValue result, MlirValue value) {
  if (tfcTypeOf(value).ptr == tfcTypeOf(result).ptr) return;
  TFC_FOR_EACH (use, tfcUses(run, result)) {
    if (tfcAcceptsType(run, use, tfcTypeOf(value))) continue;
    TfcBuilder builder = tfcBefore(run, tfcUser(use));
    tfcSetUse(run, use, tfcCastTo(&builder, value, tfcTypeOf(result)));
  }
}

TfcMap tfcReturnInstead(TfcRun *run, MlirOperation wrapper, TfcAttrs attrs, TfcValues values) {
  TfcBuilder builder = tfcBefore(run, wrapper);
  MlirOperation terminator = tfcTerminator(wrapper, 0);
  MlirOperation rebuilt =
      TFC_BUILD(&builder, tfcOpKind(wrapper), .results = tfcTypesOf(run, values), .attrs = attrs,
                .regions = 1);
  TfcMap results = {0};
  for (intptr_t i = values.count - 1; i >= 0; --i)
    tfcMapSet(run->arena, &results, values.data[i].ptr, tfcResult(rebuilt, i).ptr);
  // A value that is still returned twice keeps a result for each time.
  TfcValues replacements = {0};
  intptr_t next = 0;
  TFC_FOR_EACH (old, tfcOperands(run, terminator)) {
    bool isNext = next < values.count && values.data[next].ptr == old.ptr;
    TFC_PUSH(run->arena, replacements,
             isNext ? tfcResult(rebuilt, next++) : tfcMapped(&results, old));
  }
  tfcSetOperands(run, terminator, values);
  tfcTakeRegion(run, rebuilt, 0, wrapper, 0);
  for (intptr_t i = 0; i < replacements.count; ++i)
    castForUsers(run, tfcResult(wrapper, i), replacements.data[i]);
  tfcReplaceOp(run, wrapper, replacements);
  return results;
}
