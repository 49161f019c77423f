// Shows the resource alias analysis as remarks.
#include "analysis/resource_aliases.h"
#include "pass/pass.h"

typedef struct {
  MlirOperation owner;
  MlirValue value;
  const char *place;
} Handle;

typedef TFC_VECTOR(Handle) Handles;

static void addHandlesOf(TfcRun *run, Handles *handles, MlirOperation op) {
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
    TFC_FOR_EACH (value, tfcArguments(run, tfcBody(op, region)))
      if (tfcIsResource(value))
        TFC_PUSH(
            run->arena, *handles,
            (Handle){
                op, value,
                tfcFormat(run->arena, "Region #%td, Arg #%td", region, tfcValueIndex(value)).data});
  TFC_FOR_EACH (value, tfcResults(run, op))
    if (tfcIsResource(value))
      TFC_PUSH(
          run->arena, *handles,
          (Handle){op, value, tfcFormat(run->arena, "Result #%td", tfcValueIndex(value)).data});
}

// The numbers of the handles that have an identity; -1 stands for the unknown ones.
static TfcInts *holdersOf(TfcRun *run, TfcMap *holders, int64_t id) {
  TfcMapEntry *entry = tfcMapAt(run->arena, holders, tfcNumberKey(id));
  if (!entry->value) entry->value = TFC_NEW(run->arena, TfcInts, 1);
  return entry->value;
}

static void reportFunction(TfcRun *run, const TfcAliases *aliases, MlirOperation function) {
  Handles handles = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) addHandlesOf(run, &handles, op);
  addHandlesOf(run, &handles, function);

  TfcMap holders = {0};
  TfcInts *unknown = holdersOf(run, &holders, -1);
  for (intptr_t i = 0; i < handles.count; ++i) {
    TfcIdentities set = tfcIdentitiesOf(aliases, handles.data[i].value);
    if (set.isUnknown) TFC_PUSH(run->arena, *unknown, i);
    TFC_FOR_EACH (id, set.ids) {
      TfcInts *list = holdersOf(run, &holders, id);
      TFC_PUSH(run->arena, *list, i);
    }
  }
  for (intptr_t i = 0; i < handles.count; ++i) {
    TfcIdentities set = tfcIdentitiesOf(aliases, handles.data[i].value);
    TfcArena scratch = {0};
    TfcInts others = set.isUnknown ? (TfcInts){0} : tfcIntsCopy(&scratch, *unknown);
    TFC_FOR_EACH (id, set.ids) TFC_PUSH_ALL(&scratch, others, *holdersOf(run, &holders, id));
    tfcIntsSortUnique(&others);
    tfcRemark(handles.data[i].owner, "%s, ID %td : %s", handles.data[i].place, i,
              set.isUnknown ? "Unknown" : tfcJoinInts(&scratch, others, ", ").data);
    tfcArenaFree(&scratch);
  }
}

static bool reportAliases(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    const TfcAliases *aliases = tfcAliases(run, tfcCallGraph(run, module), kTfcAliasesAsReported);
    TFC_FOR_EACH (function, tfcFunctions(run, module)) reportFunction(run, aliases, function);
  }
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcTestResourceAliasAnalysisPass = {
    .name = "tf-test-resource-alias-analysis",
    .anchor = "builtin.module",
    .summary = "Show which resource handles may name the same resource",
    .description =
        "Numbers the resource values of each function and gives each a remark with the numbers of "
        "those that it may alias, or `Unknown`. Changes nothing. As TensorFlow's test requires, "
        "the "
        "arguments of functions and regions are shown with identities of their own; the "
        "side-effect "
        "analysis also ties them to what flows into them.",
    .differences =
        TFC_NAMES("A loop result also aliases its own operand, since the loop may not run.",
                  "A handle is unknown if any of its sources is, in whatever order they come."),
    .run = reportAliases,
};
