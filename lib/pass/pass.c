#include "pass/pass.h"

#include "ops/hooks.h"
#include "pass/pass_names.h"
#include "rewrite/tables.h"
#include "support/bounds.h"

static bool hasOurDialects(TfcRun *run) {
  return tfcShimTypeGet(run->context, tfcTypeDefOf(kTfcString), 0, NULL).ptr;
}

static intptr_t statisticCount(const TfcPassDef *def) {
  intptr_t count = 0;
  while (def->statistics && def->statistics[count].name) ++count;
  return count;
}

intptr_t tfcPassCounterCount(const TfcPassDef *def) {
  return statisticCount(def) + tfcPatternCount(def->patterns);
}

static bool runOnFunctions(const TfcPassDef *def, TfcRun *run, MlirOperation module) {
  bool succeeded = true, unchanged = true;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    run->unchanged = false;
    succeeded &= def->run(run, function);
    unchanged &= run->unchanged;
  }
  run->unchanged = unchanged;
  return succeeded;
}

TfcPassOutcome tfcRunPass(const TfcPassDef *def, MlirOperation op, const void *options,
                          int64_t *counts, void *pass) {
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(op), options, .pass = pass};
  run.counts = counts;
  run.patterns = def->patterns;
  if (def->patterns) run.patternCounts = counts + statisticCount(def);
  run.isOnFunction = tfcIsFunction(op);
  int64_t shown = tfcLimitShownOps(kTfcMaxShownOps);
  bool succeeded =
      (hasOurDialects(&run) || tfcVerifyForeignOps(op)) &&
      (def->readsCallees && !run.isOnFunction ? runOnFunctions(def, &run, op) : def->run(&run, op));
  tfcLimitShownOps(shown);
  tfcArenaFree(&arena);
  if (!succeeded) return kTfcPassFailed;
  return run.unchanged ? kTfcPassChangedNothing : kTfcPassSucceeded;
}

bool tfcRunPassNamed(const char *name, MlirOperation op) {
  const TfcPassDef *def = tfcPassDefNamed(tfcText(name));
  TfcArena arena = {0};
  TfcPassOutcome outcome = tfcRunPass(def, op, tfcAllocate(&arena, kTfcMaxOptionsSize, 1),
                                      TFC_NEW(&arena, int64_t, tfcPassCounterCount(def)), NULL);
  tfcArenaFree(&arena);
  return outcome != kTfcPassFailed;
}

bool tfcRunPipelineLast(TfcRun *run, MlirOperation op, const char *pipeline) {
  run->unchanged = true;
  return tfcRunPipeline(run, op, pipeline);
}

bool tfcRunPipeline(TfcRun *run, MlirOperation op, const char *pipeline) {
  run->symbols = NULL;
  run->constants = (TfcMap){0};
  MlirStringRef passes = tfcText(pipeline);
  return tfcShimRunPipeline(run->pass, op,
                            tfcIsFunction(op) ? passes : tfcNestFunctionPasses(run->arena, passes));
}

TfcPassDefs tfcJobs(TfcArena *arena) {
  TfcTexts names = {0};
  for (const TfcPassFamily *const *family = tfcPassFamilies; *family; ++family)
    for (const TfcPassDef *const *def = (*family)->passes; *def; ++def)
      if ((*def)->job.purpose) TFC_PUSH(arena, names, tfcText((*def)->name));
  tfcSortTexts(names);
  TfcPassDefs jobs = {0};
  TFC_FOR_EACH (name, names) TFC_PUSH(arena, jobs, tfcPassDefNamed(name));
  return jobs;
}
