#include "list_shapes.h"

typedef struct {
  MlirType type;     // The most that is known of an item.
  TfcValues written; // Items that are put in.
} Items;

static void learn(TfcRun *run, Items *items, MlirType type) {
  if (!tfcIsTensor(type)) return;
  if (!items->type.ptr) items->type = type;
  else if (tfcCastCompatible(run, items->type, type))
    items->type = tfcRefine(run, items->type, type);
}

static MlirType withoutRows(TfcRun *run, MlirType type) {
  TfcInts shape = tfcShape(run, type);
  return shape.count ? tfcTensorType(tfcElementType(type), TFC_SLICE(shape, 1, shape.count))
                     : tfcUnrankedType(tfcElementType(type));
}

// Adds the lists that come of this use.
static void follow(TfcRun *run, MlirOpOperand use, Items *items, TfcMap *lists) {
  MlirOperation user = tfcUser(use), parent = tfcParent(user);
  MlirValue next = tfcResult(user, 0);
  switch (tfcOpKind(user)) {
  case tf_WhileRegion: next = tfcArgument(tfcBody(user, 1), tfcUseIndex(use)); break;
  case tf_Yield:
    next = tfcIsOp(parent, tf_WhileRegion) && user.ptr == tfcTerminator(parent, 0).ptr
               ? TFC_NO_VALUE
               : tfcResult(parent, tfcUseIndex(use));
    break;
  case tf_TensorListPushBack:
  case tf_TensorListSetItem:
    TFC_PUSH(run->arena, items->written, tfcOperand(user, tfcOperandCount(user) - 1));
    learn(run, items, tfcTypeOf(TFC_LAST(items->written)));
    break;
  case tf_TensorListGetItem: learn(run, items, tfcResultType(user, 0)); break;
  case tf_TensorListPopBack: learn(run, items, tfcResultType(user, 1)); break;
  case tf_TensorListStack:
  case tf_TensorListGather: learn(run, items, withoutRows(run, tfcResultType(user, 0))); break;
  case tf_TensorListScatterIntoExistingList:
    learn(run, items, withoutRows(run, tfcOperandType(user, 1)));
    break;
  default: break;
  }
  if (tfcIsList(next)) tfcSetAdd(run->arena, lists, next.ptr);
}

static Items itemsOf(TfcRun *run, MlirOperation op) {
  Items items = {0};
  TFC_FOR_EACH (subtype, tfcSubtypes(run, tfcResultType(op, 0))) learn(run, &items, subtype);
  TfcMap lists = {0};
  tfcSetAdd(run->arena, &lists, tfcResult(op, 0).ptr);
  for (intptr_t i = 0; i < lists.entries.count; ++i)
    TFC_FOR_EACH_USE (use, (MlirValue){lists.entries.data[i].key}) follow(run, use, &items, &lists);
  TfcInts sizes;
  if (items.type.ptr && tfcRankOf(tfcOperand(op, 0)) == 1 &&
      tfcConstantInts(run, tfcOperand(op, 0), &sizes))
    learn(run, &items, tfcTensorType(tfcElementType(items.type), sizes));
  return items;
}

// In the first iteration.
static MlirValue firstValueOf(MlirValue value, MlirOperation place) {
  while (!tfcDefiningOp(value).ptr && tfcIsDefinedInside(value, place))
    value = tfcOperand(mlirBlockGetParentOperation(tfcDefiningBlock(value)), tfcValueIndex(value));
  return value;
}

static bool isKnownBefore(MlirValue value, MlirOperation place) {
  MlirOperation source = tfcDefiningOp(value);
  if (source.ptr && mlirOperationGetBlock(source).ptr == mlirOperationGetBlock(place).ptr &&
      !mlirOperationIsBeforeInBlock(source, place))
    return false;
  return !source.ptr || tfcAncestorIn(mlirOperationGetBlock(source), place).ptr;
}

// Computes before `place` a value that is computed within it. Null if that needs a list whose
// shape is still open.
static MlirValue hoistCopy(TfcRun *run, MlirValue wanted, MlirOperation place, TfcMap *copies) {
  TfcMapEntry *own = tfcMapAt(run->arena, copies, place.ptr);
  if (!own->value) own->value = TFC_NEW(run->arena, TfcMap, 1);
  TfcMap *mapping = own->value;
  TfcBuilder builder = tfcBefore(run, place);
  TfcValues pending = TFC_VALUES(wanted);
  while (pending.count) {
    MlirValue value = TFC_LAST(pending), first = firstValueOf(value, place);
    MlirOperation source = tfcDefiningOp(first);
    intptr_t waiting = pending.count;
    if (tfcMakesList(source) && !tfcMapHas(copies, first.ptr)) return TFC_NO_VALUE;
    if (!tfcIsDefinedInside(first, place) && !isKnownBefore(first, place)) return TFC_NO_VALUE;
    if (tfcIsDefinedInside(first, place) && !tfcMapHas(mapping, first.ptr)) {
      TFC_FOR_EACH (input, tfcInputs(run, source))
        if (!tfcMapHas(mapping, input.ptr)) TFC_PUSH(run->arena, pending, input);
      if (pending.count > waiting) continue;
      tfcClone(&builder, source, mapping);
    }
    tfcMapSet(run->arena, mapping, value.ptr, tfcMapped(mapping, first).ptr);
    --pending.count;
  }
  return tfcMapped(mapping, wanted);
}

static MlirOperation firstUserInBlock(MlirOperation op) {
  MlirOperation first = TFC_NO_OP;
  TFC_FOR_EACH_USE (use, tfcResult(op, 0)) {
    MlirOperation user = tfcAncestorIn(mlirOperationGetBlock(op), tfcUser(use));
    if (!first.ptr || (user.ptr != first.ptr && mlirOperationIsBeforeInBlock(user, first)))
      first = user;
  }
  return first;
}

static MlirValue shapeOfFirstItem(TfcRun *run, MlirOperation op, Items items, TfcMap *copies) {
  MlirOperation place = firstUserInBlock(op);
  TFC_FOR_EACH (item, items.written) {
    MlirValue copy = hoistCopy(run, item, place, copies);
    if (!copy.ptr) continue;
    TfcBuilder builder = tfcBefore(run, place);
    MlirValue shape = TFC_BUILD_VALUE(&builder, tfcTensorType(tfcI32(run), TFC_INTS(kTfcDynamic)),
                                      tf_Shape, TFC_VALUES(copy));
    tfcMove(&builder, op);
    return shape;
  }
  return TFC_NO_VALUE;
}

bool tfcCompleteElementShape(TfcRun *run, MlirOperation op, TfcMap *copies) {
  Items items = itemsOf(run, op);
  if (!tfcHasElements(items.type, kTfcBool | kTfcNumbers)) return false;
  TfcBuilder builder = tfcBefore(run, op);
  MlirValue shape =
      tfcIsStatic(items.type)
          ? tfcBuildConst(&builder, tfcMakeIntVector(run, tfcI32(run), tfcShape(run, items.type)))
          : shapeOfFirstItem(run, op, items, copies);
  // Gradients make lists that are shaped like others.
  if (!shape.ptr &&
      TFC_IS_ANY_OP(tfcDefiningOp(tfcOperand(op, 0)), tf_TensorListElementShape, tf_Shape))
    shape = tfcOperand(op, 0);
  if (!shape.ptr) return false;
  tfcSetOperand(run, op, 0, shape);
  mlirValueSetType(tfcResult(op, 0),
                   tfcWithSubtypes(run, tfcResultType(op, 0), TFC_TYPES(items.type)));
  tfcSetAdd(run->arena, copies, tfcResult(op, 0).ptr);
  return true;
}
