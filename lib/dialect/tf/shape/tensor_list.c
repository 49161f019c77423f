// Shape functions of tensor lists. The subtype of a list is the element shape that it was made
// with, which its kernels enforce. What was put into it is tracked apart from that, since an item
// that was never set reads as zeros of whatever shape the reader asks for.
#include "ops/shape/terms.h"

// A scalar, which must be -1, stands for any rank.
static TfcShape elementShape(TfcInference *in, intptr_t operand) {
  return tfcInputShape(in, operand).count == 1 ? tfcInputAsShape(in, operand) : TFC_UNRANKED;
}

// Whether every size that is dynamic in the element shape is left open at run time too.
static bool isSpeltOut(TfcInference *in, intptr_t operand) {
  TfcInts sizes;
  return !tfcInputShape(in, operand).count || tfcInputInts(in, operand, &sizes);
}

static bool isOpen(TfcShape shape) {
  TFC_FOR_EACH (size, shape)
    if (size == kTfcDynamic) return true;
  return shape.count < 0;
}

static MlirType itemElement(TfcInference *in, MlirType fallback) {
  TfcTypes declared = tfcSubtypes(in->run, tfcResultType(in->op, 0));
  return declared.count == 1 ? tfcElementType(declared.data[0]) : fallback;
}

static TfcFact listOf(TfcInference *in, TfcShape shape, MlirType element) {
  MlirType subtype = tfcTypeOfShape(shape, itemElement(in, element));
  MlirType variant = tfcElementType(tfcResultType(in->op, 0));
  return (TfcFact){TFC_SCALAR,
                   subtype.ptr ? tfcWithSubtypes(in->run, variant, TFC_TYPES(subtype)) : variant};
}

static TfcFact newList(TfcInference *in, intptr_t shapeOperand, MlirType element) {
  TfcShape shape = elementShape(in, shapeOperand);
  TfcFact list = listOf(in, shape, element);
  if (isOpen(shape) && isSpeltOut(in, shapeOperand)) list.itemsKind = kTfcNoItems;
  return list;
}

static void setWithItem(TfcInference *in, TfcFact list, TfcShape item) {
  list.shape = TFC_SCALAR;
  if (list.itemsKind != kTfcAnyItems) {
    list.items = list.itemsKind == kTfcNoItems ? item : tfcJoinShapes(in->run, list.items, item);
    list.itemsKind = kTfcShapedItems;
  }
  tfcSetFact(in, 0, list);
}

static TfcShape rowOf(TfcInference *in, intptr_t operand) {
  return tfcDropFirst(in, tfcInputShape(in, operand), 1);
}

static void inferEmpty(TfcInference *in) { tfcSetFact(in, 0, newList(in, 0, TFC_NO_TYPE)); }

static void inferFromTensor(TfcInference *in) {
  setWithItem(in, newList(in, 1, tfcInputFact(in, 0)->element), rowOf(in, 0));
}

static void inferScatter(TfcInference *in) {
  setWithItem(in, newList(in, 2, tfcInputFact(in, 0)->element), rowOf(in, 0));
}

static void inferPut(TfcInference *in) {
  setWithItem(in, *tfcInputFact(in, 0), tfcInputShape(in, -1));
}

static void inferScatterInto(TfcInference *in) {
  setWithItem(in, *tfcInputFact(in, 0), rowOf(in, 1));
}

static void inferResize(TfcInference *in) {
  TfcFact list = *tfcInputFact(in, 0);
  list.shape = TFC_SCALAR;
  tfcSetFact(in, 0, list);
}

// The shape of an item that is read with the element shape in the last operand.
static TfcShape readItem(TfcInference *in) {
  const TfcFact *list = tfcInputFact(in, 0);
  TfcShape asked = elementShape(in, -1), shape = tfcSameShape(in, tfcInputSubshape(in, 0), asked);
  if (list->itemsKind == kTfcAnyItems || !isSpeltOut(in, -1)) return shape;
  if (list->itemsKind == kTfcNoItems) {
    in->isWaiting = in->mayWait;
    return shape;
  }
  return tfcSameShape(in, shape, list->items);
}

static void inferGetItem(TfcInference *in) { tfcSetShape(in, 0, readItem(in)); }

static void inferPopBack(TfcInference *in) {
  inferResize(in);
  tfcSetShape(in, 1, readItem(in));
}

static void inferStack(TfcInference *in) {
  int64_t length = tfcIntAttr(in->op, attr_num_elements);
  tfcSetShape(in, 0, tfcConcatShapes(in, TFC_INTS(length), readItem(in)));
}

static void inferGather(TfcInference *in) {
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcInputOfRank(in, 1, 1), readItem(in)));
}

// The items may differ in their first size.
static void inferConcat(TfcInference *in) {
  TfcShape rest = tfcSameShape(in, tfcDropFirst(in, tfcInputSubshape(in, 0), 1),
                               tfcDropFirst(in, elementShape(in, 1), 1));
  tfcSetShape(in, 0, tfcConcatShapes(in, TFC_INTS(kTfcDynamic), rest));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
}

static void inferElementShape(TfcInference *in) {
  TfcShape shape = tfcInputSubshape(in, 0);
  if (shape.count >= 0) tfcDescribeShape(in, 0, shape);
}

const TfcHookRow tfcTensorListShapes[] = {
    TFC_SHAPES(inferEmpty, tf_EmptyTensorList, tf_TensorListReserve),
    TFC_SHAPES(inferFromTensor, tf_TensorListFromTensor),
    TFC_SHAPES(inferScatter, tf_TensorListScatter, tf_TensorListScatterV2),
    TFC_SHAPES(inferPut, tf_TensorListPushBack, tf_TensorListSetItem),
    TFC_SHAPES(inferScatterInto, tf_TensorListScatterIntoExistingList),
    TFC_SHAPES(inferResize, tf_TensorListResize),
    TFC_SHAPES(inferGetItem, tf_TensorListGetItem),
    TFC_SHAPES(inferPopBack, tf_TensorListPopBack),
    TFC_SHAPES(inferStack, tf_TensorListStack),
    TFC_SHAPES(inferGather, tf_TensorListGather),
    TFC_SHAPES(inferConcat, tf_TensorListConcatV2),
    TFC_SHAPES(inferElementShape, tf_TensorListElementShape),
    TFC_SHAPES(tfcInferScalars, tf_TensorListLength),
    {0}};
