// Recognises the loops that tf.map_fn makes, whose iterations can all start at once.
#include "../effects.h"
#include "futures.h"
#include "ir/signature.h"
#include "pass/pass.h"

enum { kLoopsCount };

// What the two functions of a loop show. Numbers are positions among the loop's values.
typedef struct {
  intptr_t counter, index;
  MlirValue bounds[2]; // In the condition.
  TfcInts lists, invariants;
  TfcOps writes;
} Shape;

static MlirValue source(MlirValue value) {
  while (tfcProducer(value, tf_Identity).ptr) value = tfcOperand(tfcDefiningOp(value), 0);
  return value;
}

// -1 unless it is an argument.
static intptr_t positionOf(MlirValue value) {
  return value.ptr && !tfcDefiningOp(source(value)).ptr ? tfcValueIndex(source(value)) : -1;
}

static TfcUses finalUses(TfcRun *run, MlirValue value) {
  TfcUses uses = tfcUses(run, value), final = {0};
  for (intptr_t i = 0; i < uses.count; ++i)
    if (!tfcIsOp(tfcUser(uses.data[i]), tf_Identity)) TFC_PUSH(run->arena, final, uses.data[i]);
    else
      TFC_FOR_EACH_USE (use, tfcResult(tfcUser(uses.data[i]), 0)) TFC_PUSH(run->arena, uses, use);
  return final;
}

static MlirOperation soleFinalUser(TfcRun *run, MlirValue value) {
  TfcUses uses = finalUses(run, value);
  return uses.count == 1 ? tfcUser(uses.data[0]) : TFC_NO_OP;
}

static bool isConstantInt(TfcRun *run, MlirValue value, int64_t wanted) {
  int64_t number;
  return tfcConstantInt(run, source(value), &number) && number == wanted;
}

static bool readCondition(MlirOperation condition, Shape *shape) {
  MlirValue flag = source(tfcOperand(tfcTerminator(condition, 0), 0));
  if (tfcProducer(flag, tf_ToBool).ptr) flag = source(tfcOperand(tfcDefiningOp(flag), 0));
  MlirOperation both = tfcProducer(flag, tf_LogicalAnd);
  intptr_t positions[2];
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation less = tfcProducer(source(tfcOperand(both, i)), tf_Less);
    MlirType type = tfcTypeOf(source(tfcOperand(less, 0)));
    positions[i] = positionOf(tfcOperand(less, 0));
    shape->bounds[i] = source(tfcOperand(less, 1));
    if (positions[i] < 0 || !tfcHasElements(type, kTfcI32) || tfcRank(type) > 0) return false;
  }
  shape->counter = positions[0];
  shape->index = positions[1];
  return positions[0] != positions[1];
}

// The op that adds 1 to the argument for the next iteration, or null.
static MlirOperation incrementOf(TfcRun *run, MlirOperation body, intptr_t position) {
  MlirOperation add = tfcDefiningOp(source(tfcOperand(tfcTerminator(body, 0), position)));
  return TFC_IS_ANY_OP(add, tf_Add, tf_AddV2) && positionOf(tfcOperand(add, 0)) == position &&
                 isConstantInt(run, tfcOperand(add, 1), 1)
             ? add
             : TFC_NO_OP;
}

static intptr_t listOperand(MlirOperation write) {
  return tfcIsOp(write, tf_TensorListSetItem) ? 0 : 3;
}

static bool addWrite(TfcRun *run, MlirOperation body, MlirOperation write, Shape *shape) {
  intptr_t list = positionOf(tfcOperand(write, listOperand(write)));
  MlirOperation end = tfcTerminator(body, 0);
  if (list < 0 || soleFinalUser(run, tfcArgument(tfcBody(body, 0), list)).ptr != write.ptr ||
      soleFinalUser(run, tfcResult(write, 0)).ptr != end.ptr ||
      tfcDefiningOp(source(tfcOperand(end, list))).ptr != write.ptr)
    return false;
  TFC_PUSH(run->arena, shape->lists, list);
  TFC_PUSH(run->arena, shape->writes, write);
  return true;
}

static bool readBody(TfcRun *run, MlirOperation body, Shape *shape) {
  MlirBlock block = tfcBody(body, 0);
  MlirOperation counts = incrementOf(run, body, shape->counter),
                advances = incrementOf(run, body, shape->index);
  if (!counts.ptr || !advances.ptr ||
      soleFinalUser(run, tfcArgument(block, shape->counter)).ptr != counts.ptr)
    return false;
  TfcMap isWrite = {0};
  TFC_FOR_EACH (use, finalUses(run, tfcArgument(block, shape->index))) {
    MlirOperation user = tfcUser(use);
    if (TFC_IS_ANY_OP(user, tf_TensorListSetItem, tf_TensorArrayWriteV3) && tfcUseIndex(use) == 1)
      tfcSetAdd(run->arena, &isWrite, user.ptr);
    else if (user.ptr != advances.ptr && !TFC_IS_ANY_OP(user, tf_Gather, tf_GatherV2,
                                                        tf_TensorListGetItem, tf_TensorArrayReadV3))
      return false;
  }
  shape->lists = (TfcInts){0};
  shape->writes = (TfcOps){0};
  TFC_FOR_EACH_OP (op, block)
    if (tfcMapHas(&isWrite, op.ptr) && !addWrite(run, body, op, shape)) return false;
  shape->invariants = tfcIntsWithout(
      run->arena, tfcArgumentCount(block),
      tfcIntsJoined(run->arena, shape->lists, TFC_INTS(shape->counter, shape->index)));
  TFC_FOR_EACH (position, shape->invariants)
    if (positionOf(tfcOperand(tfcTerminator(body, 0), position)) != position) return false;
  return shape->lists.count && shape->lists.count == isWrite.entries.count;
}

static bool readFunctions(TfcRun *run, MlirOperation condition, MlirOperation body, Shape *shape) {
  if (!tfcHasOneBlock(condition, 0) || !tfcHasOneBlock(body, 0) || !readCondition(condition, shape))
    return false;
  if (readBody(run, body, shape)) return true;
  *shape = (Shape){shape->index, shape->counter, {shape->bounds[0], shape->bounds[1]}};
  return readBody(run, body, shape);
}

// Null unless the list is new.
static MlirValue sizeOfList(MlirOperation loop, MlirValue list) {
  MlirOperation op = tfcDefiningOp(source(list));
  if (tfcIsOp(op, tf_TensorListReserve)) return tfcOperand(op, 1);
  TFC_FOR_EACH_OPERAND (operand, loop)
    if (tfcIsOp(op, tf_TensorArrayV3) && source(operand).ptr == tfcResult(op, 0).ptr)
      return tfcOperand(op, 0);
  return TFC_NO_VALUE;
}

static bool isBoundedBy(TfcRun *run, MlirOperation loop, const Shape *shape, MlirValue size) {
  for (intptr_t i = 0; i < 2; ++i) {
    intptr_t position = positionOf(shape->bounds[i]);
    MlirValue bound = position < 0 ? shape->bounds[i] : source(tfcOperand(loop, position));
    int64_t number;
    if ((position >= 0 && tfcIntsFind(shape->invariants, position) < 0) ||
        (bound.ptr != source(size).ptr &&
         !(tfcConstantInt(run, bound, &number) && isConstantInt(run, size, number))))
      return false;
  }
  return true;
}

static bool fitsLoop(TfcRun *run, MlirOperation loop, const Shape *shape) {
  if (!isConstantInt(run, tfcOperand(loop, shape->counter), 0) ||
      !isConstantInt(run, tfcOperand(loop, shape->index), 0))
    return false;
  intptr_t used = 0;
  TFC_FOR_EACH_RESULT (result, loop) used += tfcIsUsed(result);
  TFC_FOR_EACH (list, shape->lists) {
    MlirValue size = sizeOfList(loop, tfcOperand(loop, list));
    MlirOperation user = soleFinalUser(run, tfcResult(loop, list));
    if (tfcIsOp(user, tf_StopGradient)) user = soleFinalUser(run, tfcResult(user, 0));
    if (!size.ptr || !isBoundedBy(run, loop, shape, size) ||
        !TFC_IS_ANY_OP(user, tf_TensorListStack, tf_TensorArrayGatherV3))
      return false;
  }
  return used == shape->lists.count;
}

static MlirOperation buildBody(TfcRun *run, MlirOperation body, const Shape *shape) {
  MlirBlock old = tfcBody(body, 0);
  TfcInts plain =
      tfcIntsJoined(run->arena, TFC_INTS(shape->counter, shape->index), shape->invariants);
  TfcTypes parameters = {0};
  TfcAttrValues oldAttrs = tfcAsArray(run, tfcAttr(body, attr_arg_attrs)), attrs = {0};
  while (parameters.count < 2 * shape->lists.count) {
    TFC_PUSH(run->arena, parameters,
             parameters.count % 2 ? tfcPromiseType(run) : tfcFutureType(run));
    TFC_PUSH(run->arena, attrs, tfcMakeDictionary(run, (TfcAttrs){0}));
  }
  TFC_FOR_EACH (position, plain) {
    TFC_PUSH(run->arena, parameters, tfcTypeOf(tfcArgument(old, position)));
    if (oldAttrs.count) TFC_PUSH(run->arena, attrs, oldAttrs.data[position]);
  }
  MlirOperation function =
      tfcCreateFunction(run, tfcTextConcat(run->arena, tfcSymbolName(body), tfcText("/MapFnBody")),
                        tfcLocation(body), parameters, (TfcTypes){0});
  tfcSetSignatureAttrs(run, function, attr_arg_attrs, attrs);
  tfcSetAttr(run, function, mark_tfrt_cost_threshold, tfcMakeI64(run, UINT32_MAX));
  tfcInsertSymbol(run, tfcParent(body), tfcNextOp(body), function);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(body));
  TfcMap mapping = {0}, isWrite = {0};
  for (intptr_t i = 0; i < plain.count; ++i)
    tfcMapSet(run->arena, &mapping, tfcArgument(old, plain.data[i]).ptr,
              tfcArgument(builder.block, 2 * shape->lists.count + i).ptr);
  TFC_FOR_EACH (write, shape->writes) tfcSetAdd(run->arena, &isWrite, write.ptr);
  TFC_FOR_EACH (op, tfcBodyOps(run, old))
    if (tfcIsOp(op, tf_Identity))
      tfcMapSet(run->arena, &mapping, tfcResult(op, 0).ptr,
                tfcMapped(&mapping, tfcOperand(op, 0)).ptr);
    else if (!tfcMapHas(&isWrite, op.ptr)) tfcClone(&builder, op, &mapping);
  for (intptr_t i = 0; i < shape->lists.count; ++i) {
    MlirValue list = tfcOperand(shape->writes.data[i], listOperand(shape->writes.data[i]));
    tfcMapSet(
        run->arena, &mapping, list.ptr,
        tfcBuildAwait(&builder, tfcArgument(builder.block, 2 * i), tfcTypeOf(source(list))).ptr);
  }
  TFC_FOR_EACH (write, shape->writes) tfcClone(&builder, write, &mapping);
  for (intptr_t i = 0; i < shape->lists.count; ++i)
    tfcBuildPromise(&builder, tfcArgument(builder.block, 2 * i + 1),
                    tfcMapped(&mapping, tfcResult(shape->writes.data[i], 0)));
  TFC_BUILD(&builder, func_return);
  return function;
}

static void replaceLoop(TfcRun *run, MlirOperation loop, const Shape *shape, MlirOperation body) {
  TfcValues operands = TFC_VALUES(sizeOfList(loop, tfcOperand(loop, TFC_LAST(shape->lists))));
  TfcTypes types = {0};
  TFC_FOR_EACH (position, tfcIntsJoined(run->arena, shape->lists, shape->invariants))
    TFC_PUSH(run->arena, operands, tfcOperand(loop, position));
  TFC_FOR_EACH (list, shape->lists) TFC_PUSH(run->arena, types, tfcResultType(loop, list));
  TfcBuilder builder = tfcBefore(run, loop);
  MlirOperation map =
      TFC_BUILD(&builder, tf_mlrt_tf_map_fn, operands, types,
                TFC_ATTRS({attr_body_fn, tfcSymbolRef(run, body)},
                          {attr_num_tensor_list_or_flow_in, tfcMakeI32(run, types.count)}));
  for (intptr_t i = 0; i < types.count; ++i)
    tfcReplaceUses(run, tfcResult(loop, shape->lists.data[i]), tfcResult(map, i));
  tfcErase(run, loop);
}

// Null unless the functions are those of a map. Many loops may share them.
static const Shape *shapeOf(TfcRun *run, TfcMap *shapes, MlirOperation condition,
                            MlirOperation body) {
  const TfcMapEntry *known = tfcMapFindPair(shapes, condition.ptr, body.ptr);
  if (known) return known->value;
  Shape *shape = TFC_NEW(run->arena, Shape, 1);
  return tfcMapAtPair(run->arena, shapes, condition.ptr, body.ptr)->value =
             readFunctions(run, condition, body, shape) ? shape : NULL;
}

static bool convertLoops(TfcRun *run, MlirOperation module) {
  TfcServingEffects serving = tfcServingEffects(run, module, tfcUnorderedSideEffects(run, module));
  TfcMap shapes = {0}, bodies = {0};
  TfcOps functions = tfcFunctions(run, module);
  for (intptr_t i = 0; i < functions.count; ++i)
    TFC_FOR_EACH_OP (loop, tfcBody(functions.data[i], 0)) {
      if (!tfcIsOp(loop, tf_While) || !tfcMayOverlap(&serving, loop)) continue;
      MlirOperation condition = tfcCallee(run, loop, attr_cond),
                    body = tfcCallee(run, loop, attr_body);
      const Shape *shape = shapeOf(run, &shapes, condition, body);
      if (!shape || !fitsLoop(run, loop, shape)) continue;
      TfcMapEntry *known = tfcMapAtPair(run->arena, &bodies, body.ptr, condition.ptr);
      if (!known->value) {
        known->value = buildBody(run, body, shape).ptr;
        TFC_PUSH(run->arena, functions, (MlirOperation){known->value});
      }
      replaceLoop(run, loop, shape, (MlirOperation){known->value});
      ++run->counts[kLoopsCount];
    }
  run->unchanged = !bodies.entries.count;
  return true;
}

const TfcPassDef tfcWhileToMapFnPass = {
    .name = "tf-mlrt-while-to-map-fn",
    .anchor = "builtin.module",
    .summary = "Turn the loops that tf.map_fn makes into tf_mlrt.tf_map_fn",
    .description =
        "All iterations then start at once, and only their writes to the lists take turns.",
    .differences =
        TFC_NAMES("A loop stays if its functions have effects that overlapping would disturb.",
                  "Both bounds must be the size of each list, and the body may neither change a "
                  "bound nor read a list that it writes.",
                  "The old body stays as it is."),
    .statistics = TFC_STATISTICS([kLoopsCount] = {"loops", "Loops converted"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_mlrt),
    .run = convertLoops,
};
