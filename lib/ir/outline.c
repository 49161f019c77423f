#include "ir/outline.h"

#include "ir/attr.h"
#include "ir/function.h"
#include "ir/op.h"
#include "ir/rewrite.h"
#include "ir/walk.h"

static void mapToParameters(TfcArena *arena, TfcMap *mapping, TfcValues values,
                            MlirOperation function) {
  tfcMapReserve(arena, mapping, values.count);
  for (intptr_t i = 0; i < values.count; ++i)
    tfcMapSet(arena, mapping, values.data[i].ptr, tfcArgument(tfcBody(function, 0), i).ptr);
}

MlirOperation tfcOutlineRegion(TfcRun *run, MlirOperation op, intptr_t region, MlirStringRef name,
                               TfcValues captures, TfcTypes results) {
  MlirBlock block = tfcBody(op, region);
  MlirOperation terminator = tfcLastOp(block);
  TfcValues inputs = tfcArguments(run, block);
  TFC_PUSH_ALL(run->arena, inputs, captures);
  MlirOperation function =
      tfcCreateFunction(run, name, tfcLocation(op), tfcTypesOf(run, inputs), results);

  TfcBuilder body = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(terminator));
  TfcValues returned = tfcMoveBody(&body, block);
  if (returned.count > results.count) returned.count = results.count;
  for (intptr_t i = 0; i < returned.count; ++i)
    returned.data[i] = tfcCastTo(&body, returned.data[i], results.data[i]);
  TFC_BUILD(&body, func_return, returned);
  tfcErase(run, terminator);

  TfcMap mapping = {0};
  mapToParameters(run->arena, &mapping, inputs, function);
  tfcRemapInside(run, function, &mapping);
  return function;
}

static TfcMap setOf(TfcArena *arena, TfcOps ops) {
  TfcMap set = {0};
  tfcMapReserve(arena, &set, ops.count);
  TFC_FOR_EACH (op, ops) tfcSetAdd(arena, &set, op.ptr);
  return set;
}

static bool isUsedOutside(MlirValue value, const TfcMap *members) {
  MlirBlock block = tfcDefiningBlock(value);
  TFC_FOR_EACH_USE (use, value)
    if (!tfcMapHas(members, tfcAncestorIn(block, tfcUser(use)).ptr)) return true;
  return false;
}

TfcValues tfcGroupOutputs(TfcRun *run, TfcOps ops) {
  TfcArena scratch = {0};
  TfcMap members = setOf(&scratch, ops);
  TfcValues outputs = {0};
  TFC_FOR_EACH (op, ops)
    for (intptr_t i = 0; i < tfcResultCount(op); ++i)
      if (isUsedOutside(tfcResult(op, i), &members))
        TFC_PUSH(run->arena, outputs, tfcResult(op, i));
  tfcArenaFree(&scratch);
  return outputs;
}

MlirOperation tfcWrapOps(TfcBuilder *builder, TfcOpKind kind, TfcAttrs attrs, TfcOps ops,
                         TfcValues outputs) {
  TfcRun *run = builder->run;
  MlirOperation wrapper =
      TFC_BUILD(builder, kind, .results = tfcTypesOf(run, outputs), .attrs = attrs, .regions = 1);
  TfcBuilder body = tfcAtEnd(run, tfcAddBlock(wrapper, 0, (TfcTypes){0}), builder->location);
  TFC_FOR_EACH (op, ops) tfcMove(&body, op);
  builder->before = tfcNextOp(wrapper);
  for (intptr_t i = 0; i < outputs.count; ++i) {
    if (tfcDefiningBlock(outputs.data[i]).ptr != body.block.ptr) continue;
    TFC_FOR_EACH (use, tfcUses(run, outputs.data[i]))
      if (!tfcIsWithin(tfcUser(use), wrapper)) tfcSetUse(run, use, tfcResult(wrapper, i));
  }
  TFC_BUILD(&body, tf_device_return, outputs);
  return wrapper;
}

MlirOperation tfcOutlineOps(TfcRun *run, MlirStringRef name, MlirLocation location, TfcOps copied,
                            TfcOps moved, TfcValues inputs, TfcValues outputs) {
  MlirOperation function =
      tfcCreateFunction(run, name, location, tfcTypesOf(run, inputs), tfcTypesOf(run, outputs));
  TfcArena scratch = {0};
  TfcMap mapping = {0};
  tfcMapReserve(&scratch, &mapping, inputs.count + copied.count);
  mapToParameters(&scratch, &mapping, inputs, function);
  TfcBuilder body = tfcAtEnd(run, tfcBody(function, 0), location);
  TfcBuilder copier = tfcAtEnd(&(TfcRun){&scratch}, body.block, location);
  TFC_FOR_EACH (op, copied) tfcClone(&copier, op, &mapping);
  TFC_FOR_EACH (op, moved) tfcMove(&body, op);
  if (moved.count) tfcRemapInside(run, function, &mapping);
  TfcValues returned = {0};
  TFC_FOR_EACH (output, outputs) TFC_PUSH(run->arena, returned, tfcMapped(&mapping, output));
  TFC_BUILD(&body, func_return, returned);
  tfcArenaFree(&scratch);
  return function;
}

TfcOps tfcSinkCaptures(TfcRun *run, MlirOperation op, intptr_t region,
                       bool (*wanted)(MlirOperation producer)) {
  MlirBlock block = tfcBody(op, region);
  TfcMap copies = {0};
  TfcOps originals = {0};
  TFC_FOR_EACH (child, tfcBlockOps(run, block)) {
    TfcOps users = tfcCollectAll(run, child);
    TFC_PUSH(run->arena, users, child);
    TFC_FOR_EACH (user, users)
      for (intptr_t i = 0; i < tfcOperandCount(user); ++i) {
        MlirValue value = tfcOperand(user, i);
        MlirOperation producer = tfcDefiningOp(value);
        if (!producer.ptr || !wanted(producer) || tfcIsDefinedInside(value, op)) continue;
        if (!tfcMapHas(&copies, value.ptr)) {
          TfcBuilder top = tfcAtStart(run, block, tfcLocation(producer));
          tfcClone(&top, producer, &copies);
          TFC_PUSH(run->arena, originals, producer);
        }
        tfcSetOperand(run, user, i, tfcMapped(&copies, value));
      }
  }
  return originals;
}

// Returns whether any part of the location has a name.
static bool appendNames(TfcTextBuffer *text, MlirLocation location) {
  while (mlirLocationIsACallSite(location)) location = mlirLocationCallSiteGetCallee(location);
  if (mlirLocationIsAName(location)) {
    MlirStringRef rest = mlirIdentifierStr(mlirLocationNameGetName(location));
    MlirStringRef name = tfcTextSplit(&rest, '@');
    if (tfcTextEndsWith(name, ":")) return false;
    tfcTextAppend(name, text);
    return name.length > 0;
  }
  if (!mlirLocationIsAFused(location)) return false;
  unsigned count = mlirLocationFusedGetNumLocations(location);
  MlirLocation *parts = TFC_NEW(text->arena, MlirLocation, count);
  mlirLocationFusedGetLocations(location, parts);
  bool named = false;
  for (unsigned i = 0; i < count; ++i) {
    if (i) tfcTextAppend(tfcText(";"), text);
    named |= appendNames(text, parts[i]);
  }
  return named;
}

MlirStringRef tfcNameInLocation(TfcRun *run, MlirLocation location) {
  TfcTextBuffer text = {run->arena};
  return appendNames(&text, location) ? tfcTextFinish(&text) : (MlirStringRef){0};
}

MlirStringRef tfcOutlinedName(TfcRun *run, TfcMap *used, MlirOperation op) {
  MlirStringRef name = tfcNameInLocation(run, tfcLocation(op));
  return tfcNumberedName(run, used, name.data ? name : tfcOpName(op));
}

MlirStringRef tfcNumberedName(TfcRun *run, TfcMap *used, MlirStringRef name) {
  const void *base = tfcMakeText(run, name).ptr;
  if (tfcSetAdd(run->arena, used, base)) return name;
  for (;;) {
    intptr_t number = ++tfcMapFind(used, base)->number;
    MlirStringRef numbered = tfcTextConcat(run->arena, name, tfcFormat(run->arena, "%td", number));
    if (tfcSetAdd(run->arena, used, tfcMakeText(run, numbered).ptr)) return numbered;
  }
}
