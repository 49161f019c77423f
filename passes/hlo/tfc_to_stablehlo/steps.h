// The steps of tfc-to-stablehlo before the rules. Once there is an entry, they work on it alone.
#pragma once
#include "../conversion.h"
#include "analysis/call_graph.h"
#include "ir/signature.h"
#include "pass/model_source.h"
#include "pass/pass.h"
#include "support/text_map.h"

typedef struct {
  TfcRun *run;
  MlirOperation module, entry;
  TfcTextMap globalTensors;  // Their values, by symbol.
  bool hasFailed;            // It goes on, to find every op that cannot be lowered.
  const TfcCallGraph *calls; // Once the reasons need it.
} TfcHloJob;

static inline bool tfcDecline(TfcHloJob *job, MlirOperation op, const char *reason) {
  job->hasFailed = true;
  return tfcError(op, "cannot lower %.*s to StableHLO: %s", TFC_FMT(tfcOpName(op)), reason);
}

// Sets `entry` to the one public function, and erases what that does not reach. Its bound inputs
// become tf.VarHandleOps. `name` may be empty.
bool tfcChooseEntry(TfcHloJob *job, MlirStringRef name);
// A new function that computes a signature of a model, or the ends of a GraphDef. Null after an
// error.
MlirOperation tfcFunctionOfModel(TfcRun *run, MlirOperation module, MlirStringRef signature);
// The error for a name that is none of the candidates, or for no name.
bool tfcReportCandidates(TfcRun *run, MlirOperation module, MlirStringRef name,
                         TfcTexts candidates);

// Inlines all calls, gives control flow regions, and opens the clusters of tf_device.
bool tfcFlattenEntry(TfcHloJob *job);
// Bypasses what passes a value on, and the values that a loop leaves as they are.
void tfcBypassInEntry(TfcHloJob *job);
// Makes each variable a constant, or a parameter and perhaps a result. Sets `changed`.
bool tfcVariablesToValues(TfcHloJob *job, bool *changed);
// Makes the optionals that branches give plain values, where their shapes are static. Returns
// whether there were any.
bool tfcOptionalsToValues(TfcHloJob *job);
// Makes each list a tensor, or declines and leaves them all. Returns whether it made any.
bool tfcListsToTensors(TfcHloJob *job);
