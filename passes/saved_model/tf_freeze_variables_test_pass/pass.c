// Replaces the variables that only the first session initializer writes by their values.
#include "pass/pass.h"
#include "../freezing_notes.h"
#include "analysis/variables.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "initializer.h"
#include "pass/freeze.h"
#include "pass/value_source.h"

enum { kFrozenCount };

typedef struct {
  TfcRun *run;
  MlirOperation module, initializer;
  const TfcCallGraph *graph;
  const TfcHandleFlow *flow;
  // By shared name and container. The second has those that are written without a device.
  TfcMap written, writtenUnplaced;
  TFC_VECTOR(TfcCandidate *) candidates;
  TfcMap byHandle;
} Freezer;

static bool checkInputShapes(TfcRun *run, MlirOperation function) {
  MlirAttribute shapes = tfcAttr(function, mark_tf_input_shapes);
  intptr_t expected = tfcParameterTypes(run, function).count, count = tfcAsArray(run, shapes).count;
  return !tfcIsArray(shapes) || count == expected ||
         tfcError(function,
                  "Number of arguments and '" mark_tf_input_shapes "' attribute size do not match. "
                  "Num args: %td, " mark_tf_input_shapes " size: %td",
                  expected, count);
}

static bool isInitializing(const Freezer *freezer, MlirOperation handle) {
  return freezer->initializer.ptr && tfcParent(handle).ptr == freezer->initializer.ptr;
}

static bool isPlaced(MlirOperation handle) { return tfcStringAttr(handle, mark_device).length; }

static const void *containerOf(MlirOperation handle) {
  return tfcStringAttr(handle, attr_container).length ? tfcAttr(handle, attr_container).ptr : NULL;
}

// `handle` is null for a parameter.
static void noteWrite(Freezer *freezer, MlirAttribute name, MlirOperation handle) {
  TfcArena *arena = freezer->run->arena;
  tfcMapAtPair(arena, &freezer->written, name.ptr, containerOf(handle));
  if (!isPlaced(handle))
    tfcMapAtPair(arena, &freezer->writtenUnplaced, name.ptr, containerOf(handle));
}

// The placer may put a handle without a device anywhere.
static bool mayBeWrittenByName(const Freezer *freezer, MlirOperation handle) {
  return tfcHasSharedName(handle) &&
         tfcMapFindPair(isPlaced(handle) ? &freezer->writtenUnplaced : &freezer->written,
                        tfcAttr(handle, attr_shared_name).ptr, containerOf(handle));
}

static void noteWrittenParameters(Freezer *freezer, MlirOperation function) {
  TFC_FOR_EACH (parameter, tfcArguments(freezer->run, tfcBody(function, 0))) {
    MlirAttribute name =
        tfcParameterAttr(function, tfcValueIndex(parameter), mark_tf_resource_name);
    if (name.ptr && tfcFateOfHandle(freezer->flow, parameter).writer.ptr)
      noteWrite(freezer, name, TFC_NO_OP);
  }
}

static void addCandidate(Freezer *freezer, TfcOps handles) {
  TfcArena *arena = freezer->run->arena;
  TfcCandidate *candidate = TFC_NEW(arena, TfcCandidate, 1);
  candidate->handles = handles;
  TFC_PUSH(arena, freezer->candidates, candidate);
  TFC_FOR_EACH (handle, handles) {
    tfcMapSet(arena, &freezer->byHandle, tfcResult(handle, 0).ptr, candidate);
    if (isInitializing(freezer, handle)) continue;
    TfcHandleFate fate = tfcFateOfHandle(freezer->flow, tfcResult(handle, 0));
    candidate->stays |= fate.obstacle.ptr != NULL;
    if (fate.writer.ptr) noteWrite(freezer, tfcAttr(handle, attr_shared_name), handle);
  }
}

static bool findValues(Freezer *freezer) {
  TfcVariableValues values = {freezer->run, freezer->module};
  TFC_FOR_EACH (candidate, freezer->candidates) {
    MlirOperation handle = tfcFirstTopLevelHandle(candidate->handles);
    candidate->stays |= !handle.ptr || mayBeWrittenByName(freezer, handle) ||
                        tfcTextIs(tfcStringAttr(handle, attr_shared_name), TFC_ANONYMOUS_NAME);
    if (!candidate->stays && !tfcValueOfHandle(&values, handle, &candidate->value)) return false;
    candidate->stays |= !candidate->value.ptr;
  }
  return true;
}

static void analyze(Freezer *freezer) {
  freezer->graph = tfcCallGraph(freezer->run, freezer->module);
  freezer->flow = tfcHandleFlow(freezer->run, freezer->graph);
}

static bool freezeVariables(TfcRun *run, MlirOperation module) {
  TfcOps functions = tfcFunctions(run, module), initializers = tfcSessionInitializers(run, module);
  TFC_FOR_EACH (function, functions)
    if (!checkInputShapes(run, function)) return false;
  Freezer freezer = {run, module};
  if (initializers.count && tfcHasOneBlock(initializers.data[0], 0))
    freezer.initializer = initializers.data[0];
  analyze(&freezer);
  TFC_FOR_EACH (function, functions) noteWrittenParameters(&freezer, function);
  TFC_FOR_EACH (handles, tfcVariablesOf(run, functions)) addCandidate(&freezer, handles);
  if (!findValues(&freezer)) return false;
  TfcOps writes =
      tfcPlanInitializer(run, freezer.graph, freezer.flow, freezer.initializer, &freezer.byHandle);
  TFC_FOR_EACH (op, writes) tfcErase(run, op);
  if (writes.count) analyze(&freezer);
  TfcFrozenHandles frozen = {0};
  TFC_FOR_EACH (candidate, freezer.candidates) {
    if (candidate->stays) continue;
    ++run->counts[kFrozenCount];
    TFC_FOR_EACH (handle, candidate->handles)
      TFC_PUSH(run->arena, frozen, (TfcFrozenHandle){tfcResult(handle, 0), candidate->value});
  }
  return tfcFreezeHandles(run, freezer.graph, freezer.flow, frozen);
}

const TfcPassDef tfcFreezeVariablesPass = {
    .name = "tf-freeze-variables-test-pass",
    .anchor = "builtin.module",
    .summary = "For tests: replace unwritten variables by their values",
    .description =
        "Freezes each variable that a top-level `tf.VarHandleOp` names, that has a value, and that "
        "only the first session initializer writes. Its reads become constants, and its handles go "
        "with all that they flow through. The initializer loses its writes, and the ops that "
        "depend "
        "on them." TFC_TEST_VALUES_NOTE,
    .differences = TFC_NAMES(
        TFC_FREEZING_DIFFERENCES,
        "An uninitialized variable stays, and so does one that a branch or loop chooses.",
        "An initializer that reads the variable gets the constant. A variable stays if the op that "
        "initializes it also sees to a resource that stays.",
        "A variable stays if one of its name is written and either of them has no device."),
    .statistics = TFC_STATISTICS([kFrozenCount] = {"frozen", "Variables frozen"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = freezeVariables,
};
