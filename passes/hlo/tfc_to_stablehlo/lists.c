// A tensor list becomes a tensor of all its items and the number of those in use. The new values
// have no shapes until they are inferred.
#include "list_shapes.h"
#include "steps.h"

typedef struct {
  TfcRun *run;
  TfcBuilder builder;
  TfcMap sizes;   // Of each tensor that is not always full.
  TfcMap tensors; // The values that stand for lists.
} Lists;

#define BUILD(element, ...) TFC_BUILD_VALUE(&lists->builder, tfcUnrankedType(element), __VA_ARGS__)
#define BUILD_I32(...) BUILD(tfcI32(lists->run), __VA_ARGS__)

static MlirValue number(Lists *lists, int64_t value) {
  return tfcBuildConst(&lists->builder,
                       tfcMakeSplat(lists->run, tfcScalarType(tfcI32(lists->run)), (double)value));
}
static MlirValue vector(Lists *lists, int64_t value) {
  return tfcBuildConst(&lists->builder,
                       tfcMakeIntVector(lists->run, tfcI32(lists->run), TFC_INTS(value)));
}

static MlirValue withFirstAxis(Lists *lists, MlirValue x) {
  return BUILD(tfcElementOf(x), tf_ExpandDims, TFC_VALUES(x, number(lists, 0)));
}
static MlirValue rowsAt(Lists *lists, MlirValue x, MlirValue indices) {
  return BUILD(tfcElementOf(x), tf_GatherV2, TFC_VALUES(x, indices, number(lists, 0)));
}

static MlirValue withRows(Lists *lists, MlirValue tensor, MlirValue indices, MlirValue rows) {
  indices = BUILD_I32(tf_ExpandDims, TFC_VALUES(indices, number(lists, -1)));
  return BUILD(tfcElementOf(tensor), tf_TensorScatterUpdate, TFC_VALUES(tensor, indices, rows));
}

static MlirValue withItem(Lists *lists, MlirValue tensor, MlirValue index, MlirValue item) {
  index = withFirstAxis(lists, index);
  return withRows(lists, tensor, index, withFirstAxis(lists, item));
}

static MlirValue sizeOf(Lists *lists, MlirValue tensor) {
  MlirValue size = {tfcMapGet(&lists->sizes, tensor.ptr)};
  if (size.ptr) return size;
  MlirValue shape = BUILD_I32(tf_Shape, TFC_VALUES(tensor));
  return rowsAt(lists, shape, number(lists, 0));
}

static MlirValue asList(Lists *lists, MlirValue tensor, MlirValue size) {
  tfcSetAdd(lists->run->arena, &lists->tensors, tensor.ptr);
  if (size.ptr) tfcMapSet(lists->run->arena, &lists->sizes, tensor.ptr, size.ptr);
  return tensor;
}

static MlirValue zerosFor(Lists *lists, MlirOperation op) {
  MlirType element = tfcElementType(*tfcSubtypes(lists->run, tfcResultType(op, 0)).data);
  MlirValue length = withFirstAxis(lists, tfcOperand(op, 1)),
            sizes = BUILD_I32(tf_Cast, TFC_VALUES(tfcOperand(op, 0)));
  MlirValue shape = BUILD_I32(tf_ConcatV2, TFC_VALUES(length, sizes, number(lists, 0)));
  return BUILD(
      element, tf_Fill,
      TFC_VALUES(shape, tfcBuildConst(&lists->builder,
                                      tfcMakeSplat(lists->run, tfcScalarType(element), 0))));
}

static MlirValue elementShape(Lists *lists, MlirOperation op) {
  MlirValue shape = BUILD(tfcElementOf(tfcResult(op, 0)), tf_Shape, TFC_VALUES(tfcOperand(op, 0))),
            one = vector(lists, 1);
  return BUILD(tfcElementOf(shape), tf_Slice, TFC_VALUES(shape, one, vector(lists, -1)));
}

static int64_t stackedCount(MlirOperation op) {
  int64_t count = tfcIntAttr(op, attr_num_elements);
  return count >= 0 ? count : tfcDim(tfcResultType(op, 0), 0);
}

static MlirValue stack(Lists *lists, MlirOperation op, MlirValue size) {
  if (!size.ptr) return tfcOperand(op, 0);
  MlirValue zero = number(lists, 0),
            count = stackedCount(op) >= 0 ? number(lists, stackedCount(op)) : size;
  return rowsAt(lists, tfcOperand(op, 0),
                BUILD_I32(tf_Range, TFC_VALUES(zero, count, number(lists, 1))));
}

static MlirValue concatenate(Lists *lists, MlirValue tensor) {
  MlirValue shape = BUILD_I32(tf_Shape, TFC_VALUES(tensor)), two = vector(lists, 2),
            any = vector(lists, -1);
  MlirValue rest = BUILD_I32(tf_Slice, TFC_VALUES(shape, two, any));
  shape = BUILD_I32(tf_ConcatV2, TFC_VALUES(any, rest, number(lists, 0)));
  return BUILD(tfcElementOf(tensor), tf_Reshape, TFC_VALUES(tensor, shape));
}

// What replaces the first result, and in `item` the second.
static MlirValue lowerListOp(Lists *lists, MlirOperation op, MlirValue *item) {
  MlirValue list = tfcOperand(op, 0), size = {tfcMapGet(&lists->sizes, list.ptr)}, tensor;
  switch (tfcOpKind(op)) {
  case tf_TensorListReserve: return asList(lists, zerosFor(lists, op), TFC_NO_VALUE);
  case tf_EmptyTensorList:
    tensor = zerosFor(lists, op);
    return asList(lists, tensor, number(lists, 0));
  case tf_TensorListFromTensor:
    return asList(lists, BUILD(tfcElementOf(list), tf_Identity, TFC_VALUES(list)), TFC_NO_VALUE);
  case tf_TensorListGetItem:
  case tf_TensorListGather: return rowsAt(lists, list, tfcOperand(op, 1));
  case tf_TensorListSetItem:
    return asList(lists, withItem(lists, list, tfcOperand(op, 1), tfcOperand(op, 2)), size);
  case tf_TensorListScatterIntoExistingList:
    return asList(lists, withRows(lists, list, tfcOperand(op, 2), tfcOperand(op, 1)), size);
  case tf_TensorListPushBack:
    tensor = withItem(lists, list, size, tfcOperand(op, 1));
    return asList(lists, tensor, BUILD_I32(tf_AddV2, TFC_VALUES(size, number(lists, 1))));
  case tf_TensorListPopBack:
    size = sizeOf(lists, list);
    size = BUILD_I32(tf_Sub, TFC_VALUES(size, number(lists, 1)));
    *item = rowsAt(lists, list, size);
    return asList(lists, BUILD(tfcElementOf(list), tf_Identity, TFC_VALUES(list)), size);
  case tf_TensorListConcatV2: return concatenate(lists, list);
  case tf_TensorListLength: return sizeOf(lists, list);
  case tf_TensorListElementShape: return elementShape(lists, op);
  case tf_TensorListStack: return stack(lists, op, size);
  default:
    return asList(lists, BUILD(tfcElementOf(list), tfcOpKind(op), tfcOperands(lists->run, op)),
                  size);
  }
}

static void lowerBlock(Lists *lists, MlirBlock block);

static bool isPopped(TfcRun *run, MlirOperation op) {
  return tfcCollect(run, op, tf_TensorListPopBack).count;
}

// Appends to the values the sizes of those at `sized`.
static TfcValues withSizes(Lists *lists, MlirOperation op, intptr_t first, TfcInts sized) {
  lists->builder = tfcBefore(lists->run, op);
  TfcValues values = tfcOperands(lists->run, op);
  TFC_FOR_EACH (index, sized)
    TFC_PUSH(lists->run->arena, values, sizeOf(lists, values.data[first + index]));
  return values;
}

// `examples` have the types of the old results.
static void widen(Lists *lists, MlirOperation op, TfcValues operands, TfcValues examples,
                  TfcInts sized) {
  TfcRun *run = lists->run;
  TfcTypes types = tfcResultTypes(run, op);
  for (intptr_t i = 0; i < examples.count; ++i)
    if (tfcIsList(tfcResult(op, i)))
      types.data[i] = tfcUnrankedType(tfcElementOf(examples.data[i]));
  for (intptr_t i = 0; i < sized.count; ++i)
    TFC_PUSH(run->arena, types, tfcUnrankedType(tfcI32(run)));
  MlirOperation wide = tfcRebuild(run, op, operands, types);
  for (intptr_t i = 0; i < examples.count; ++i)
    if (tfcIsList(tfcResult(op, i))) asList(lists, tfcResult(wide, i), TFC_NO_VALUE);
  for (intptr_t i = 0; i < sized.count; ++i)
    asList(lists, tfcResult(wide, sized.data[i]), tfcResult(wide, examples.count + i));
  tfcReplaceOp(run, op, TFC_SLICE(tfcResults(run, wide), 0, examples.count));
}

static void lowerLoop(Lists *lists, MlirOperation loop) {
  TfcRun *run = lists->run;
  TfcValues starts = tfcOperands(run, loop);
  TfcInts sized = {0};
  bool pops = isPopped(run, loop);
  for (intptr_t i = 0; i < starts.count; ++i)
    if (tfcIsList(tfcResult(loop, i)) && (pops || tfcMapHas(&lists->sizes, starts.data[i].ptr)))
      TFC_PUSH(run->arena, sized, i);
  for (intptr_t region = 0; region < 2; ++region) {
    MlirBlock block = tfcBody(loop, region);
    for (intptr_t i = 0; i < starts.count; ++i)
      if (tfcIsList(tfcArgument(block, i)))
        mlirValueSetType(asList(lists, tfcArgument(block, i), TFC_NO_VALUE),
                         tfcUnrankedType(tfcElementOf(starts.data[i])));
    TFC_FOR_EACH (index, sized)
      asList(lists, tfcArgument(block, index),
             mlirBlockAddArgument(block, tfcUnrankedType(tfcI32(run)), tfcLocation(loop)));
    lowerBlock(lists, block);
    MlirOperation yield = tfcLastOp(block);
    if (region || tfcOperandCount(yield) > 1)
      tfcSetOperands(run, yield, withSizes(lists, yield, !region, sized));
  }
  widen(lists, loop, withSizes(lists, loop, 0, sized), starts, sized);
}

static void lowerBranches(Lists *lists, MlirOperation op) {
  TfcRun *run = lists->run;
  TfcInts sized = {0};
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region) {
    lowerBlock(lists, tfcBody(op, region));
    for (intptr_t i = 0; i < tfcResultCount(op); ++i)
      if (tfcMapHas(&lists->sizes, tfcOperand(tfcTerminator(op, region), i).ptr))
        TFC_PUSH(run->arena, sized, i);
  }
  tfcIntsSortUnique(&sized);
  TfcValues examples = tfcOperands(run, tfcTerminator(op, 0));
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
    tfcSetOperands(run, tfcTerminator(op, region),
                   withSizes(lists, tfcTerminator(op, region), 0, sized));
  widen(lists, op, tfcOperands(run, op), examples, sized);
}

static void lowerBlock(Lists *lists, MlirBlock block) {
  TFC_FOR_EACH (op, tfcBodyOps(lists->run, block)) {
    if (tfcIsOp(op, tf_WhileRegion)) {
      lowerLoop(lists, op);
    } else if (TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion)) {
      lowerBranches(lists, op);
    } else if (tfcIsList(tfcResult(op, 0)) || tfcMapHas(&lists->tensors, tfcOperand(op, 0).ptr)) {
      lists->builder = tfcBefore(lists->run, op);
      MlirValue values[2] = {0};
      *values = lowerListOp(lists, op, values + 1);
      for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
        MlirValue old = tfcResult(op, i);
        if (!tfcIsList(old) && values[i].ptr)
          values[i] =
              TFC_BUILD_VALUE(&lists->builder, tfcTypeOf(old), tf_Identity, TFC_VALUES(values[i]));
      }
      tfcReplaceOp(lists->run, op, (TfcValues){values, tfcResultCount(op)});
    }
  }
}

static bool touchesList(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsList(operand)) return true;
  return tfcIsList(tfcResult(op, 0));
}

// The list that this one was made from, or null.
static MlirValue earlierList(MlirValue list) {
  MlirOperation op = tfcDefiningOp(list),
                loop = op.ptr ? op : mlirBlockGetParentOperation(tfcDefiningBlock(list));
  if (tfcIsOp(loop, tf_WhileRegion)) return tfcOperand(loop, tfcValueIndex(list));
  if (TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion))
    return tfcOperand(tfcTerminator(op, 0), tfcValueIndex(list));
  return tfcIsList(tfcOperand(op, 0)) ? tfcOperand(op, 0) : TFC_NO_VALUE;
}

// Whether the op's list began empty. `origins` has the first list of those that were asked about.
static bool beganEmpty(TfcRun *run, MlirOperation op, TfcMap *origins) {
  MlirValue list = tfcOperand(op, 0);
  while (!tfcMapHas(origins, list.ptr) && earlierList(list).ptr) list = earlierList(list);
  list = tfcMapped(origins, list);
  tfcMapSet(run->arena, origins, tfcOperand(op, 0).ptr, list.ptr);
  return tfcProducer(list, tf_EmptyTensorList).ptr;
}

static const char *obstacleOf(TfcRun *run, MlirOperation op, TfcMap *copies, TfcMap *origins) {
  static const char unbounded[] = "the list has no fixed length";
  int64_t most;
  switch (tfcOpKind(op)) {
  case tf_EmptyTensorList:
    if (tfcConstantInt(run, tfcOperand(op, 1), &most) && most < 0) return unbounded;
    __attribute__((fallthrough));
  case tf_TensorListReserve:
    return tfcCompleteElementShape(run, op, copies) ? NULL : "the shape of its elements is unknown";
  case tf_TensorListSetItem:
    return tfcBoolAttr(op, attr_resize_if_index_out_of_bounds) ? unbounded : NULL;
  case tf_TensorListPushBack: return beganEmpty(run, op, origins) ? NULL : unbounded;
  case tf_TensorListScatterIntoExistingList: return beganEmpty(run, op, origins) ? unbounded : NULL;
  case tf_TensorListConcatV2:
    if (tfcIsUsed(tfcResult(op, 1))) return "no rule for its lengths";
    return beganEmpty(run, op, origins) ? unbounded : NULL;
  case tf_TensorListFromTensor: return tfcIsList(tfcOperand(op, 0)) ? "no rule for it" : NULL;
  case tf_AddN:
  case tf_CaseRegion:
  case tf_IfRegion:
  case tf_TensorListElementShape:
  case tf_TensorListGather:
  case tf_TensorListGetItem:
  case tf_TensorListLength:
  case tf_TensorListPopBack:
  case tf_TensorListStack:
  case tf_WhileRegion:
  case tf_Yield:
  case tf_ZerosLike: return NULL;
  default: return tfcInDialect(op, dialect_tf) ? "no rule for it" : "StableHLO has no lists";
  }
}

bool tfcListsToTensors(TfcHloJob *job) {
  TfcRun *run = job->run;
  TfcMap copies = {0}, origins = {0};
  bool isPossible = true;
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(job->entry, 0)))
    isPossible &= !tfcIsList(parameter);
  TFC_FOR_EACH_REVERSED (op, tfcCollectIf(run, job->entry, touchesList))
    if (tfcResultCount(op) && !tfcRegionCount(op) && !tfcAnyResultUsed(op) &&
        (tfcMakesList(op) || tfcHasTrait(op, kTfcOpPure)))
      tfcErase(run, op);
  TfcOps ops = tfcCollectIf(run, job->entry, touchesList);
  TFC_FOR_EACH (op, ops) {
    const char *obstacle = obstacleOf(run, op, &copies, &origins);
    if (obstacle) tfcDecline(job, op, obstacle);
    isPossible &= !obstacle;
  }
  if (!ops.count || !isPossible) return false;
  lowerBlock(&(Lists){run}, tfcBody(job->entry, 0));
  return true;
}
