#include "selection.h"

#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/origin.h"

TfcServedList tfcSignaturesOf(TfcRun *run, MlirOperation module) {
  TfcServedList all = {0};
  TFC_FOR_EACH (entry, tfcAsArray(run, tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "signatures")))
    TFC_PUSH(run->arena, all,
             (TfcServed){tfcAsString(tfcEntry(entry, "name")),
                         tfcAsArray(run, tfcEntry(entry, "inputs")),
                         tfcAsArray(run, tfcEntry(entry, "outputs"))});
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcHasAttr(function, mark_tf_saved_model_initializer_type))
      TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names)))
        TFC_PUSH(run->arena, all, (TfcServed){tfcAsString(name), .function = function});
  return all;
}

bool tfcReportNoMatch(TfcRun *run, MlirOperation module, const char *what, MlirStringRef name,
                      const TfcTextMap *present) {
  TfcTexts names = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(present); ++i)
    TFC_PUSH(run->arena, names, tfcTextMapEntry(present, i)->key);
  if (!names.count) return tfcError(module, "no %s '%.*s': there are none", what, TFC_FMT(name));
  tfcSortTexts(names);
  return tfcError(module, "no %s '%.*s'. There are: '%.*s'", what, TFC_FMT(name),
                  TFC_FMT(tfcJoinTexts(run->arena, names, "', '")));
}

bool tfcSelectSignatures(TfcRun *run, MlirOperation module, TfcTexts names, TfcServedList *chosen) {
  TfcServedList all = tfcSignaturesOf(run, module);
  TfcTextMap byName = {0};
  for (intptr_t i = 0; i < all.count; ++i)
    tfcTextMapAt(run->arena, &byName, all.data[i].name)->value = &all.data[i];
  TFC_FOR_EACH (name, names) {
    const TfcServed *signature = tfcTextMapGet(&byName, name);
    if (!signature) return tfcReportNoMatch(run, module, "signature", name, &byName);
    TFC_PUSH(run->arena, *chosen, *signature);
  }
  return true;
}

static void addUnder(TfcRun *run, TfcTextMap *byName, MlirStringRef name, MlirOperation function) {
  TfcTextEntry *entry = tfcTextMapAt(run->arena, byName, name);
  if (!entry->value) entry->value = TFC_NEW(run->arena, TfcOps, 1);
  TFC_PUSH(run->arena, *(TfcOps *)entry->value, function);
}

bool tfcSelectFunctions(TfcRun *run, MlirOperation module, TfcTexts names, TfcOps *chosen) {
  TfcTextMap byName = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsModelGraph(function) || tfcIsDeclaration(function)) continue;
    MlirStringRef alias = tfcStringAttr(function, TFC_ALIAS_ATTR);
    if (alias.length && tfcIsPublic(function)) addUnder(run, &byName, alias, function);
    addUnder(run, &byName, tfcSymbolName(function), function);
  }
  TFC_FOR_EACH (name, names) {
    const TfcOps *functions = tfcTextMapGet(&byName, name);
    if (!functions) return tfcReportNoMatch(run, module, "function or alias", name, &byName);
    TFC_PUSH_ALL(run->arena, *chosen, *functions);
  }
  return true;
}

TfcTextMap tfcPinsOf(TfcRun *run, MlirOperation module) {
  TfcTextMap pins = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcIsModelGraph(function) || !tfcSoleGraph(function).ptr) continue;
    TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(tfcSoleGraph(function), 0))) {
      MlirOperation pin = tfcWrappedOp(op);
      if (tfcIsOp(pin, tf__TfcName))
        tfcTextMapAt(run->arena, &pins, tfcStringAttr(pin, TFC_PIN_NAME_ATTR))->value = pin.ptr;
      else if (!tfcIsIsland(op))
        tfcTextMapAt(run->arena, &pins, tfcOriginOf(run, tfcLocation(op)).node)->value = op.ptr;
    }
  }
  return pins;
}

TfcPinnedTensor tfcPinnedTensor(TfcRun *run, const TfcTextMap *pins, MlirAttribute pair) {
  TfcAttrValues parts = tfcAsArray(run, pair);
  if (parts.count != 2) return (TfcPinnedTensor){0};
  MlirStringRef rest = tfcAsString(parts.data[1]);
  MlirOperation pin = {tfcTextMapGet(pins, tfcTextSplit(&rest, ':'))};
  if (!tfcIsOp(pin, tf__TfcName)) return (TfcPinnedTensor){.controlFlow = pin};
  int64_t index = 0;
  bool exists = (!rest.length || tfcTextToCount(rest, &index)) && index < tfcOperandCount(pin);
  return (TfcPinnedTensor){tfcAsString(parts.data[0]), exists ? pin : TFC_NO_OP, index};
}

static TfcOps producersOf(TfcRun *run, MlirOperation op) {
  TfcOps producers = {0};
  TFC_FOR_EACH (input, tfcInputs(run, op))
    if (tfcDefiningOp(input).ptr) TFC_PUSH(run->arena, producers, tfcDefiningOp(input));
  if (tfcIsOp(op, tf_executor_NextIteration_Source))
    TFC_FOR_EACH_USE (use, tfcResult(op, 1)) TFC_PUSH(run->arena, producers, tfcUser(use));
  return producers;
}

TfcOps tfcOpsOfSignature(TfcRun *run, const TfcTextMap *pins, const TfcServed *signature) {
  typedef struct {
    MlirOperation op;
    bool isExpanded;
  } Visit;
  TFC_VECTOR(Visit) stack = {0};
  TfcMap seen = {0};
  TFC_FOR_EACH (pair, signature->inputs)
    tfcSetAdd(run->arena, &seen, tfcParent(tfcPinnedTensor(run, pins, pair).pin).ptr);
  TFC_FOR_EACH (pair, signature->outputs) {
    TfcPinnedTensor output = tfcPinnedTensor(run, pins, pair);
    if (output.controlFlow.ptr) TFC_PUSH(run->arena, stack, (Visit){output.controlFlow});
    MlirOperation island = tfcParent(output.pin);
    if (!island.ptr || tfcMapHas(&seen, island.ptr)) continue;
    TFC_FOR_EACH (producer, producersOf(run, island))
      TFC_PUSH(run->arena, stack, (Visit){producer});
  }
  TfcOps ops = {0};
  while (stack.count) {
    Visit visit = stack.data[--stack.count];
    if (visit.isExpanded) TFC_PUSH(run->arena, ops, visit.op);
    if (!tfcSetAdd(run->arena, &seen, visit.op.ptr)) continue;
    TFC_PUSH(run->arena, stack, (Visit){visit.op, true});
    TFC_FOR_EACH_REVERSED (producer, producersOf(run, visit.op))
      TFC_PUSH(run->arena, stack, (Visit){producer});
  }
  return ops;
}
