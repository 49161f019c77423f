// Batches a signature that is a part of the model's graph. The nodes are copied, since other
// signatures may run them too, and those that nothing needs any more are erased.
#include "batching.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "ir/signature.h"
#include "ops/flow/calls.h"

typedef struct {
  TfcRun *run;
  TfcRowProgram program;
  TfcTexts inputNames;
  TfcMap feeds, fetches; // The pins.
  TfcMap dependent;      // The islands that depend on a feed, and those of the feeds.
  TfcOps copied;
  TfcValues captured, controls;
} Cut;

static TfcMap pinsOf(TfcBatcher *batcher, TfcAttrValues tensors) {
  TfcMap pins = {0};
  TFC_FOR_EACH (pair, tensors)
    tfcSetAdd(batcher->run->arena, &pins,
              tfcPinnedTensor(batcher->run, &batcher->pins, pair).pin.ptr);
  return pins;
}

void tfcNoteSharedOutputs(TfcBatcher *batcher) {
  TfcArena *arena = batcher->run->arena;
  TFC_FOR_EACH (signature, tfcSignaturesOf(batcher->run, batcher->module)) {
    TfcMap feeds = pinsOf(batcher, signature.inputs);
    TFC_FOR_EACH (output, pinsOf(batcher, signature.outputs).entries) {
      ++tfcMapAt(arena, &batcher->fetchCounts, output.key)->number;
      TFC_FOR_EACH (input, feeds.entries)
        ++tfcMapAtPair(arena, &batcher->feedCounts, output.key, input.key)->number;
    }
  }
}

MlirOperation tfcFunctionOfSignature(TfcBatcher *batcher, const TfcServed *signature) {
  if (signature->function.ptr) return signature->function;
  MlirOperation call = TFC_NO_OP;
  TFC_FOR_EACH (pair, signature->outputs) {
    TfcPinnedTensor output = tfcPinnedTensor(batcher->run, &batcher->pins, pair);
    MlirOperation source = tfcDefiningOp(tfcLookInside(tfcOperand(output.pin, output.index)));
    if (!tfcIsPartitionedCall(source) || (call.ptr && call.ptr != source.ptr)) return TFC_NO_OP;
    call = source;
  }
  MlirOperation function = call.ptr ? tfcCalledFunction(batcher->run, call) : TFC_NO_OP;
  return tfcHasAttr(function, TFC_CAPTURES_ATTR) && tfcIsPublic(function) ? function : TFC_NO_OP;
}

static MlirStringRef quoted(TfcRun *run, MlirStringRef key) {
  return tfcFormat(run->arena, "'%.*s'", TFC_FMT(key));
}

static bool findDependents(TfcBatcher *batcher, TfcBatchTarget *target, Cut *cut) {
  TfcRun *run = cut->run;
  TFC_FOR_EACH (feed, cut->feeds.entries)
    tfcSetAdd(run->arena, &cut->dependent, tfcParent((MlirOperation){(void *)feed.key}).ptr);
  TFC_FOR_EACH (op, cut->program.ops) {
    if (!tfcIsIsland(op))
      return tfcDeclineBatching(batcher, target, op,
                                "is V1 control flow, which has to be functionalized first");
    if (tfcIsOp(tfcWrappedOp(op), tf__TfcName) && tfcResultCount(op) > 1)
      return tfcDeclineBatching(batcher, target, TFC_NO_OP,
                                "it needs '%.*s', which is fed but is none of its inputs",
                                TFC_FMT(tfcStringAttr(tfcWrappedOp(op), TFC_PIN_NAME_ATTR)));
    bool depends = false;
    TFC_FOR_EACH (input, tfcInputs(run, op))
      depends |= tfcMapHas(&cut->dependent, tfcDefiningOp(input).ptr);
    if (!depends) continue;
    tfcSetAdd(run->arena, &cut->dependent, op.ptr);
    TFC_PUSH(run->arena, cut->copied, op);
  }
  return true;
}

static bool findEnds(TfcBatcher *batcher, TfcBatchTarget *target, const TfcServed *signature,
                     Cut *cut) {
  TfcRun *run = cut->run;
  TfcMap unlisted = {0};
  TFC_FOR_EACH (op, cut->copied)
    TFC_FOR_EACH (input, tfcInputs(run, op)) tfcMapAt(run->arena, &unlisted, input.ptr)->number = 1;
  TFC_FOR_EACH (pair, signature->inputs) {
    TfcPinnedTensor input = tfcPinnedTensor(run, &batcher->pins, pair);
    TfcMapEntry *entry = tfcMapFind(&unlisted, tfcResult(tfcParent(input.pin), input.index).ptr);
    if (!entry || !entry->number || !tfcResultCount(input.pin)) continue;
    entry->number = 0;
    TFC_PUSH(run->arena, cut->program.inputs, (MlirValue){entry->key});
    TFC_PUSH(run->arena, cut->inputNames, quoted(run, input.key));
  }
  TFC_FOR_EACH (pair, signature->outputs) {
    TfcPinnedTensor output = tfcPinnedTensor(run, &batcher->pins, pair);
    if (tfcMapHas(&cut->feeds, output.pin.ptr) ||
        !tfcSetAdd(run->arena, &cut->fetches, output.pin.ptr))
      continue;
    if (tfcResultCount(output.pin) || tfcIsUsed(tfcControlOf(tfcParent(output.pin))))
      return tfcDeclineBatching(batcher, target, TFC_NO_OP,
                                "result '%.*s' is also fed or waited for", TFC_FMT(output.key));
    TFC_FOR_EACH_OPERAND (value, output.pin) {
      TFC_PUSH(run->arena, cut->program.results, value);
      TFC_PUSH(run->arena, cut->program.resultNames, quoted(run, output.key));
    }
    // Each output comes to need every input.
    TFC_FOR_EACH (input, cut->program.inputs) {
      const TfcMapEntry *feeding = tfcMapFindPair(&batcher->feedCounts, output.pin.ptr,
                                                  tfcWrappedOp(tfcDefiningOp(input)).ptr);
      if (feeding->number < tfcMapFind(&batcher->fetchCounts, output.pin.ptr)->number)
        return tfcDeclineBatching(batcher, target, TFC_NO_OP,
                                  "result '%.*s' is also that of a signature with other inputs",
                                  TFC_FMT(output.key));
    }
  }
  return true;
}

// Sizes and axes go along, so that the function's shapes can be inferred.
static bool isSmallConstant(MlirValue value) {
  MlirOperation island = tfcProducer(value, tf_executor_island);
  return tfcIsOp(tfcWrappedOp(island), tf_Const) && !tfcOperandCount(island) &&
         tfcIsStatic(tfcTypeOf(value)) && tfcElementCount(tfcTypeOf(value)) <= kTfcMaxTracked;
}

static void findCaptures(Cut *cut) {
  TfcRun *run = cut->run;
  TfcMap inside = {0};
  TfcValues needed = {0};
  TfcOps constants = {0};
  TFC_FOR_EACH (input, cut->program.inputs) tfcSetAdd(run->arena, &inside, input.ptr);
  TFC_FOR_EACH (op, cut->copied) {
    TFC_PUSH_ALL(run->arena, needed, tfcInputs(run, op));
    TFC_FOR_EACH_RESULT (result, op) tfcSetAdd(run->arena, &inside, result.ptr);
  }
  TFC_PUSH_ALL(run->arena, needed, cut->program.results);
  TFC_FOR_EACH (value, needed) {
    if (!tfcSetAdd(run->arena, &inside, value.ptr)) continue;
    if (tfcIsControl(value)) TFC_PUSH(run->arena, cut->controls, value);
    else if (isSmallConstant(value)) TFC_PUSH(run->arena, constants, tfcDefiningOp(value));
    else TFC_PUSH(run->arena, cut->captured, value);
  }
  TFC_PUSH_ALL(run->arena, constants, cut->copied);
  cut->copied = constants;
}

// The batch op waits for what the copies no longer can.
static void copyIsland(TfcBuilder *builder, MlirOperation island, TfcMap *mapping) {
  TfcRun *run = builder->run;
  TfcValues controls = {0};
  TFC_FOR_EACH_OPERAND (control, island)
    if (tfcMapHas(mapping, control.ptr))
      TFC_PUSH(run->arena, controls, tfcMapped(mapping, control));
  MlirOperation copy = tfcClone(builder, island, mapping);
  tfcSetOperands(run, copy, controls);
  // It names nodes of the graph.
  TFC_FOR_EACH (op, tfcCollectAll(run, copy)) tfcRemoveAttr(run, op, mark_class);
}

// A FunctionDef has no other place for them.
static void recordShapes(TfcRun *run, MlirOperation function, TfcTypes parameters) {
  TfcAttrs shapes = {0};
  TFC_FOR_EACH (type, parameters)
    TFC_PUSH(run->arena, shapes,
             (TfcAttr){mark_tf_output_shapes,
                       tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeShape(run, type)))});
  tfcAnnotateSignature(run, function, attr_arg_attrs, shapes);
}

static MlirOperation buildFunction(TfcBatcher *batcher, const Cut *cut, TfcValues parameters) {
  TfcRun *run = cut->run;
  TfcTypes types = {0}, resultTypes = tfcTypesOf(run, cut->program.results);
  TFC_FOR_EACH (value, parameters) TFC_PUSH(run->arena, types, tfcDereference(tfcTypeOf(value)));
  MlirLocation location = tfcLocation(batcher->module);
  MlirOperation function =
      tfcCreateFunction(run, tfcText("batched_signature"), location, types, resultTypes);
  tfcInsertSymbol(run, batcher->module, TFC_NO_OP, function);
  recordShapes(run, function, types);
  TfcBuilder outer = tfcAtEnd(run, tfcBody(function, 0), location);
  MlirOperation graph = TFC_BUILD(&outer, tf_executor_graph, .results = resultTypes, .regions = 1);
  TFC_BUILD(&outer, func_return, tfcResults(run, graph));
  TfcBuilder inner = tfcAtEnd(run, tfcAddBlock(graph, 0, (TfcTypes){0}), location);
  TfcMap mapping = {0};
  for (intptr_t i = 0; i < parameters.count; ++i)
    tfcMapSet(run->arena, &mapping, parameters.data[i].ptr, tfcArgument(outer.block, i).ptr);
  TFC_FOR_EACH (island, cut->copied) copyIsland(&inner, island, &mapping);
  TfcValues results = {0};
  TFC_FOR_EACH (result, cut->program.results)
    TFC_PUSH(run->arena, results, tfcMapped(&mapping, result));
  TFC_BUILD(&inner, tf_executor_fetch, results);
  return function;
}

static MlirValue readIfReference(TfcBuilder *builder, MlirValue value) {
  MlirType type = tfcDereference(tfcTypeOf(value));
  if (type.ptr == tfcTypeOf(value).ptr) return value;
  MlirOperation read = TFC_BUILD(builder, tf_Identity, TFC_VALUES(value), TFC_TYPES(type));
  return tfcResult(tfcWrapInIsland(builder, read, (TfcValues){0}), 0);
}

static void callBatched(TfcBatcher *batcher, const TfcBatchTarget *target, const Cut *cut) {
  TfcRun *run = cut->run;
  TfcValues operands = cut->program.inputs;
  TFC_PUSH_ALL(run->arena, operands, cut->captured);
  MlirOperation function = buildFunction(batcher, cut, operands);
  MlirOperation graph = tfcParent(tfcDefiningOp(operands.data[0]));
  TfcBuilder builder = tfcBefore(run, tfcTerminator(graph, 0));
  for (intptr_t i = 0; i < operands.count; ++i)
    operands.data[i] = readIfReference(&builder, operands.data[i]);
  MlirOperation op =
      tfcBuildBatchOp(batcher, target, &builder, function, operands, cut->program.inputs.count);
  MlirOperation island = tfcWrapInIsland(&builder, op, cut->controls);
  intptr_t next = 0;
  TFC_FOR_EACH (fetch, cut->fetches.entries) {
    MlirOperation pin = {(void *)fetch.key};
    tfcMove(&builder, tfcParent(pin));
    for (intptr_t i = 0; i < tfcOperandCount(pin); ++i)
      tfcSetOperand(run, pin, i, tfcResult(island, next++));
  }
}

bool tfcBatchNodes(TfcBatcher *batcher, TfcBatchTarget *target, const TfcServed *signature) {
  TfcRun *run = batcher->run;
  Cut cut = {run,
             {tfcOpsOfSignature(run, &batcher->pins, signature)},
             .feeds = pinsOf(batcher, signature->inputs)};
  TfcMap outputs = pinsOf(batcher, signature->outputs);
  if (!findDependents(batcher, target, &cut)) return false;
  if (tfcMapHas(&cut.feeds, NULL) || tfcMapHas(&outputs, NULL))
    return tfcDeclineBatching(batcher, target, TFC_NO_OP, "it names something that is no tensor");
  if (!findEnds(batcher, target, signature, &cut) ||
      !tfcCheckBatchable(batcher, target, &cut.program, cut.inputNames))
    return false;
  findCaptures(&cut);
  callBatched(batcher, target, &cut);
  TFC_FOR_EACH_REVERSED (island, cut.copied)
    if (!tfcAnyResultUsed(island)) tfcErase(run, island);
  return true;
}
