// Moves invariant ops into the init function, which stores their results under indices, and lets
// the ops that remain fetch them.
#include "hoisting.h"

typedef struct {
  TfcRun *run;
  MlirBlock init;
  bool fuse;
  int64_t nextIndex;
} Hoisting;

// One tf._TfrtGetResource.
typedef struct {
  MlirBlock block;
  MlirAttribute device;
  TfcValues values;
  TfcInts indices;
} Fetch;

static MlirAttribute deviceOf(TfcRun *run, MlirOperation op) {
  return tfcStringAttr(op, mark_device).length
             ? tfcAttr(op, mark_device)
             : tfcMakeString(run, "/job:localhost/replica:0/task:0/device:CPU:0");
}

// A cluster is compiled, and so cannot fetch anything itself.
static MlirBlock fetchingBlock(MlirOperation op) {
  MlirOperation cluster = tfcEnclosing(op, tf_device_cluster);
  return mlirOperationGetBlock(cluster.ptr ? cluster : op);
}

static bool isUsedByOthers(MlirValue value, const TfcMap *hoisted) {
  TFC_FOR_EACH_USE (use, value)
    if (!tfcMapHas(hoisted, tfcUser(use).ptr)) return true;
  return false;
}

// Numbers the values that the function still needs, and returns a map whose values are Fetch *.
static TfcMap planFetches(Hoisting *hoisting, TfcOps ops, const TfcMap *hoisted) {
  TfcRun *run = hoisting->run;
  TfcMap fetches = {0};
  TFC_FOR_EACH (op, ops)
    TFC_FOR_EACH (value, tfcResults(run, op)) {
      if (!isUsedByOthers(value, hoisted)) continue;
      Fetch wanted = {fetchingBlock(op), deviceOf(run, op)};
      TfcMapEntry *entry = tfcMapAtPair(run->arena, &fetches, wanted.block.ptr,
                                        hoisting->fuse ? wanted.device.ptr : value.ptr);
      if (!entry->value) {
        entry->value = TFC_NEW(run->arena, Fetch, 1);
        *(Fetch *)entry->value = wanted;
      }
      Fetch *fetch = entry->value;
      TFC_PUSH(run->arena, fetch->values, value);
      TFC_PUSH(run->arena, fetch->indices, hoisting->nextIndex++);
    }
  return fetches;
}

static MlirAttribute producerAttrs(TfcRun *run, TfcValues values, const char *name) {
  TfcAttrValues texts = {0};
  TFC_FOR_EACH (value, values)
    TFC_PUSH(run->arena, texts, tfcMakeText(run, tfcStringAttr(tfcDefiningOp(value), name)));
  return tfcMakeArray(run, texts);
}

static void buildFetch(TfcRun *run, const Fetch *fetch, const TfcMap *hoisted) {
  TfcBuilder start =
      tfcAtStart(run, fetch->block, tfcLocation(mlirBlockGetParentOperation(fetch->block)));
  MlirOperation get = TFC_BUILD(
      &start, tf__TfrtGetResource, .results = tfcTypesOf(run, fetch->values),
      .attrs = TFC_ATTRS({attr_container, producerAttrs(run, fetch->values, "container")},
                         {attr_indices, tfcMakeI64Array(run, fetch->indices)},
                         {attr_shared_name, producerAttrs(run, fetch->values, attr_shared_name)},
                         {mark_device, fetch->device}));
  for (intptr_t i = fetch->values.count; i--;) {
    MlirValue value = fetch->values.data[i];
    TFC_FOR_EACH (use, tfcUses(run, value))
      if (!tfcMapHas(hoisted, tfcUser(use).ptr)) tfcSetUse(run, use, tfcResult(get, i));
    TfcBuilder after = tfcAfter(run, tfcDefiningOp(value));
    TFC_BUILD(&after, tf__TfrtSetResource, TFC_VALUES(value),
              .attrs = TFC_ATTRS({attr_index, tfcMakeI64(run, fetch->indices.data[i])},
                                 {mark_device, fetch->device}));
  }
}

static void hoistFromFunction(Hoisting *hoisting, TfcInvariants invariants) {
  TfcRun *run = hoisting->run;
  TfcMap hoisted = {0};
  TFC_FOR_EACH (op, invariants.breadthFirst) tfcSetAdd(run->arena, &hoisted, op.ptr);
  TfcMap fetches = planFetches(hoisting, invariants.inProgramOrder, &hoisted);
  TfcBuilder end = tfcBefore(run, tfcLastOp(hoisting->init));
  TFC_FOR_EACH (op, invariants.breadthFirst) tfcMove(&end, op);
  // Each new op goes first, so building them backwards leaves the indices ascending.
  TFC_FOR_EACH_REVERSED (entry, fetches.entries) buildFetch(run, entry.value, &hoisted);
}

int64_t tfcHoistInvariants(TfcRun *run, MlirOperation module, bool fuse) {
  TfcModuleInvariants functions = tfcFindInvariants(run, module);
  MlirOperation init = tfcCreateFunction(run, tfcText(TFC_RESOURCE_INIT_NAME), tfcLocation(module),
                                         (TfcTypes){0}, (TfcTypes){0});
  tfcRemoveAttr(run, init, attr_sym_visibility);
  tfcInsertSymbol(run, module, tfcFirstOp(tfcBody(module, 0)), init);
  TfcBuilder body = tfcAtEnd(run, tfcBody(init, 0), tfcLocation(module));
  TFC_BUILD(&body, func_return);

  Hoisting hoisting = {run, tfcBody(init, 0), fuse};
  int64_t moved = 0;
  TFC_FOR_EACH (invariants, functions) {
    hoistFromFunction(&hoisting, invariants);
    moved += invariants.breadthFirst.count;
  }
  return moved;
}
