// A tensor list becomes two values: its buffer and its size.
#include "buffer.h"
#include "pass/pass.h"
#include "rules.h"
#include "usage.h"

static bool giveList(TfcRuleStep *step, TfcCollection list, MlirValue buffer, MlirValue size) {
  list.value = buffer;
  list.type = tfcTypeOf(buffer);
  list.size = size;
  step->results[0] = tfcDefineCollection(step->decomposition, list)->value;
  return true;
}

static MlirValue buildIdentity(TfcBuilder *builder, MlirValue value) {
  return TFC_BUILD_VALUE(builder, tfcTypeOf(value), tf_Identity, TFC_VALUES(value));
}

static MlirType elementTold(TfcRun *run, MlirOperation op) {
  switch (tfcOpKind(op)) {
  case tf_TensorListPushBack: return tfcOperandType(op, 1);
  case tf_TensorListSetItem: return tfcOperandType(op, 2);
  case tf_TensorListScatterIntoExistingList: return tfcWithoutRows(run, tfcOperandType(op, 1));
  default: return TFC_NO_TYPE;
  }
}

static MlirType staticElement(const TfcRuleStep *step) {
  TfcRun *run = step->run;
  MlirOperation op = step->op;
  TfcTypes subtypes = tfcSubtypes(run, tfcResultType(op, 0));
  if (subtypes.count != 1) return TFC_NO_TYPE;
  MlirType element = subtypes.data[0];
  TfcInts dims;
  if (!tfcIsStatic(element) && tfcRank(tfcOperandType(op, 0)) == 1 &&
      tfcConstantInts(run, tfcOperand(op, 0), &dims))
    element = tfcTensorType(tfcElementType(element), dims);
  return tfcIsStatic(element) ? element : tfcRefine(run, element, tfcElementFromUses(step));
}

static bool createList(TfcRuleStep *step) {
  TfcBuilder *builder = step->builder;
  MlirValue count = tfcOperand(step->op, 1);
  MlirType element = staticElement(step);
  if (!element.ptr) return tfcOpError(step->op, "unknown tensor list element shape");
  MlirType type = tfcNewBufferType(step, count, element);
  if (!type.ptr) return false;
  bool isFixed = tfcIsOp(step->op, tf_TensorListReserve);
  MlirValue zeros = tfcBuildZeroBuffer(builder, type);
  return giveList(step, (TfcCollection){.isFixed = isFixed, .isFull = isFixed}, zeros,
                  isFixed ? tfcBuildIndex(builder, count) : tfcBuildI32s(builder, TFC_INTS(0)));
}

static bool fromTensor(TfcRuleStep *step) {
  MlirType type = tfcOperandType(step->op, 0);
  if (!tfcIsStatic(type) || tfcRank(type) < 1)
    return tfcOpError(step->op, "TensorListFromTensorOp input has unknown shape.");
  if (!tfcCheckBufferType(step, type)) return false;
  MlirValue buffer = buildIdentity(step->builder, tfcOperand(step->op, 0));
  return giveList(step, (TfcCollection){.isFixed = true, .isFull = true}, buffer,
                  tfcBuildI32s(step->builder, TFC_INTS(tfcDim(type, 0))));
}

static bool pushBack(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  MlirValue element = tfcOperand(step->op, 1);
  if (list->isFixed) return tfcError(step->op, "cannot push on a fixed-size tensor list");
  if (!tfcCheckElement(step, element)) return false;
  MlirValue buffer = tfcBuildSetElement(step->builder, list->value, list->size, element);
  return giveList(step, *list, buffer, tfcBuildStep(step->builder, tf_AddV2, list->size));
}

static bool popBack(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  if (list->isFixed) return tfcError(step->op, "cannot pop on a fixed-size tensor list");
  MlirValue buffer = buildIdentity(step->builder, list->value);
  MlirValue size = tfcBuildStep(step->builder, tf_Sub, list->size);
  step->results[1] = tfcBuildGetElement(step->builder, buffer, size);
  return giveList(step, *list, buffer, size);
}

static bool getItem(TfcRuleStep *step) {
  MlirValue index = tfcBuildIndex(step->builder, tfcOperand(step->op, 1));
  step->results[0] = tfcBuildGetElement(step->builder, step->collection->value, index);
  return true;
}

// Whether the ids are constant and the buffer has their rows.
static bool areWithin(const TfcRuleStep *step, MlirValue ids) {
  TfcInts known;
  if (!tfcConstantInts(step->run, ids, &known)) return false;
  TFC_FOR_EACH (id, known)
    if (id < 0 || id >= tfcDim(step->collection->type, 0)) return false;
  return true;
}

// What a list grows by is zeros, but a pop leaves its element in the buffer.
static MlirValue bufferToGrow(const TfcRuleStep *step) {
  TfcRun *run = step->run;
  TfcBuilder *builder = step->builder;
  const TfcCollection *list = step->collection;
  if (list->isFull) return list->value;
  int64_t rows = tfcDim(list->type, 0);
  TfcInts column = TFC_INTS(rows);
  while (column.count < tfcRank(list->type)) TFC_PUSH(run->arena, column, 1);
  MlirValue first = tfcBuildI32(builder, 0);
  MlirValue end = tfcBuildI32(builder, rows);
  MlirValue ids = TFC_BUILD_VALUE(builder, tfcTensorType(tfcI32(run), TFC_INTS(rows)), tf_Range,
                                  TFC_VALUES(first, end, tfcBuildI32(builder, 1)));
  ids = tfcBuildReshapeTo(builder, ids, tfcTensorType(tfcI32(run), column));
  MlirValue isInUse = TFC_BUILD_VALUE(builder, tfcTensorType(tfcI1(run), column), tf_Less,
                                      TFC_VALUES(ids, list->size));
  return TFC_BUILD_VALUE(builder, list->type, tf_SelectV2,
                         TFC_VALUES(isInUse, list->value, tfcBuildZeroBuffer(builder, list->type)));
}

// The size of the list after it has grown to hold the elements at `ids`, a vector.
static MlirValue grownSize(const TfcRuleStep *step, MlirValue ids) {
  TfcBuilder *builder = step->builder;
  MlirValue size = step->collection->size;
  if (step->collection->isFull) return size;
  MlirValue axis = tfcBuildI32(builder, 0);
  MlirValue last =
      TFC_BUILD_VALUE(builder, tfcTypeOf(size), tf_Max, TFC_VALUES(ids, axis),
                      .attrs = TFC_ATTRS({attr_keep_dims, tfcMakeBool(step->run, true)}));
  MlirValue needed = tfcBuildStep(builder, tf_AddV2, last);
  return TFC_BUILD_VALUE(builder, tfcTypeOf(size), tf_Maximum, TFC_VALUES(size, needed));
}

static bool setItem(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  MlirValue id = tfcOperand(step->op, 1), element = tfcOperand(step->op, 2);
  // An empty list has a maximum size, but the others could outgrow their buffers.
  bool resizes = tfcBoolAttr(step->op, attr_resize_if_index_out_of_bounds);
  if (resizes && list->isFixed && !areWithin(step, id))
    return tfcOpError(step->op, "cannot resize a fixed-size tensor list");
  if (!tfcCheckElement(step, element)) return false;
  MlirValue index = tfcBuildIndex(step->builder, id);
  MlirValue buffer =
      tfcBuildSetElement(step->builder, resizes ? bufferToGrow(step) : list->value, index, element);
  return giveList(step, *list, buffer, resizes ? grownSize(step, index) : list->size);
}

static bool scatter(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  MlirValue rows = tfcOperand(step->op, 1), ids = tfcOperand(step->op, 2);
  if (!tfcCheckRows(step, ids, rows)) return false;
  if (list->isFixed && tfcConstantValue(ids).ptr && !areWithin(step, ids))
    return tfcOpError(step->op, "cannot resize a fixed-size tensor list");
  MlirValue buffer =
      tfcBuildScatterRows(step->builder, tf_TensorScatterUpdate, bufferToGrow(step), ids, rows);
  return giveList(step, *list, buffer, grownSize(step, ids));
}

static bool gather(TfcRuleStep *step) {
  MlirValue ids = tfcOperand(step->op, 1);
  if (!tfcCheckRows(step, ids, TFC_NO_VALUE)) return false;
  step->results[0] = tfcBuildGatherRows(step->builder, step->collection->value, ids);
  return true;
}

static bool length(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  step->results[0] =
      list->isFull ? tfcBuildI32(step->builder, tfcDim(list->type, 0))
                   : tfcBuildReshapeTo(step->builder, list->size, tfcScalarType(tfcI32(step->run)));
  return true;
}

static MlirValue buildRowsInUse(TfcBuilder *builder, const TfcCollection *list) {
  TfcRun *run = builder->run;
  MlirValue starts = tfcBuildRowStart(builder, list->type, 0);
  MlirValue sizes =
      tfcBuildLedBy(builder, list->size, tfcShape(run, tfcWithoutRows(run, list->type)));
  return TFC_BUILD_VALUE(builder, tfcWithRows(run, list->type, kTfcDynamic), tf_Slice,
                         TFC_VALUES(list->value, starts, sizes));
}

static bool stack(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  int64_t rows = tfcIntAttr(step->op, attr_num_elements);
  if (rows < 0) rows = tfcDim(tfcResultType(step->op, 0), 0);
  if (list->isFull || rows == tfcDim(list->type, 0)) {
    step->results[0] = buildIdentity(step->builder, list->value);
    TFC_PUSH(step->run->arena, step->decomposition->placeholders, tfcDefiningOp(step->results[0]));
  } else {
    step->results[0] = rows < 0 ? buildRowsInUse(step->builder, list)
                                : tfcBuildRows(step->builder, list->value, 0, rows);
  }
  return true;
}

static bool elementShape(TfcRuleStep *step) {
  TfcRun *run = step->run;
  TfcInts dims = tfcShape(run, tfcWithoutRows(run, step->collection->type));
  step->results[0] = tfcBuildConst(
      step->builder, tfcMakeIntVector(run, tfcElementType(tfcResultType(step->op, 0)), dims));
  return true;
}

static bool applyToBuffers(TfcRuleStep *step) {
  const TfcCollection *list = step->collection;
  TfcValues operands = tfcOperands(step->run, step->op);
  TFC_FOR_EACH (operand, operands) {
    const TfcCollection *other = tfcCollectionOf(step->decomposition, operand);
    if (!other || other->type.ptr != list->type.ptr)
      return tfcOpError(step->op, "needs tensor lists of one shape");
  }
  if (!tfcHasElements(list->type, tfcIsOp(step->op, tf_AddN) ? kTfcNumbers : kTfcAnyElement))
    return tfcRefuseUse(step->decomposition, step->op);
  MlirOperation op = tfcRebuild(step->run, step->op, operands, TFC_TYPES(list->type));
  return giveList(step, *list, tfcResult(op, 0), list->size);
}

static const char unknown[] = "unknown tensor list";

static const TfcCollectionRule rules[] = {
    {tf_EmptyTensorList, createList},
    {tf_TensorListReserve, createList},
    {tf_TensorListFromTensor, fromTensor},
    {tf_TensorListPushBack, pushBack, "found tf.TensorListPushBack on unknown TensorList."},
    {tf_TensorListPopBack, popBack, "found tf.TensorListPopBack on unknown TensorList."},
    {tf_TensorListGetItem, getItem, "found tf.TensorListGetItemOp on unknown TensorList."},
    {tf_TensorListSetItem, setItem, "found tf.TensorListSetItemOp on unknown TensorList."},
    {tf_TensorListLength, length, "found tf.TensorListLength on unknown TensorList."},
    {tf_TensorListScatterIntoExistingList, scatter, unknown},
    {tf_TensorListGather, gather, unknown},
    {tf_TensorListStack, stack, unknown},
    {tf_TensorListElementShape, elementShape, unknown},
    {tf_AddN, applyToBuffers, unknown, .isGeneric = true},
    {tf_ZerosLike, applyToBuffers, unknown, .isGeneric = true},
    {0}};

static const TfcCollectionKind lists = {
    "tensor list",   "_tensorlist_decomposed", rules,
    .isValue = true, .hidesCallees = true,     .elementTold = elementTold};

static bool decomposeLists(TfcRun *run, MlirOperation module) {
  return tfcDecompose(run, module, &lists);
}

const TfcPassDef tfcTensorListOpsDecompositionPass = {
    .name = "tf-tensor-list-ops-decomposition",
    .anchor = "builtin.module",
    .summary = "Replace tensor lists by tensors of static shape",
    .description =
        "Starts at `@main`, follows control flow and calls, and erases the identities and "
        "`tf.StopGradient`s on its way. A list needs a constant maximum size and a "
        "static element shape, so run `tf-shape-inference` first. The result is for "
        "XLA, and no longer fails on an index out of range or on a full or an empty "
        "list. A scatter whose indices are not constant must stay within a fixed-size list.",
    .differences = TFC_NAMES(
        "An element shape that is left open is taken from what is put into the list.",
        "`tf.TensorListStack` gives only the elements that the list has.",
        "A list that is not full grows by a scatter, or by a `tf.TensorListSetItem` that resizes. "
        "On a fixed-size list, the former is an error if its constant indices lie outside, and the "
        "latter if its index could.",
        "It is an error if branches or iterations give lists of different shapes.",
        TFC_DECOMPOSITION_DIFFERENCES),
    .dialects = TFC_NAMES(dialect_tf),
    .run = decomposeLists,
};
