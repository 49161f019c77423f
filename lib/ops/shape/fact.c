#include "ops/shape/fact.h"

TfcShape tfcShapeOfType(TfcRun *run, MlirType type) {
  return tfcIsRanked(type) ? tfcShape(run, type) : TFC_UNRANKED;
}

MlirType tfcTypeOfShape(TfcShape shape, MlirType element) {
  return shape.count < 0 ? tfcUnrankedType(element) : tfcTensorType(element, shape);
}

TfcFact tfcFactOfType(TfcRun *run, MlirType type) {
  return (TfcFact){tfcShapeOfType(run, type), tfcElementType(type)};
}

TfcFact tfcFactOfConstant(TfcRun *run, MlirAttribute constant) {
  if (!constant.ptr || !mlirAttributeIsAElements(constant)) return (TfcFact){TFC_UNRANKED};
  MlirType type = mlirAttributeGetType(constant);
  TfcFact fact = tfcFactOfType(run, type);
  if (tfcProduct(fact.shape) > kTfcMaxTracked) return fact;
  if (tfcHasElements(type, kTfcTrackedElements)) tfcReadInts(run, constant, &fact.values);
  else if (tfcIsDense(constant)) fact.constant = constant;
  return fact;
}

// `a` itself, unless it knows something that `b` does not agree with.
static TfcInts keepAgreed(TfcRun *run, TfcInts a, TfcInts b, int64_t unknown) {
  TfcInts agreed = a;
  for (intptr_t i = 0; i < a.count; ++i) {
    if (a.data[i] == b.data[i] || a.data[i] == unknown) continue;
    if (agreed.data == a.data) agreed = tfcIntsCopy(run->arena, a);
    agreed.data[i] = unknown;
  }
  return agreed;
}

TfcShape tfcJoinShapes(TfcRun *run, TfcShape a, TfcShape b) {
  return a.count == b.count ? keepAgreed(run, a, b, kTfcDynamic) : TFC_UNRANKED;
}

bool tfcMeetShapes(TfcRun *run, TfcShape a, TfcShape b, TfcShape *both) {
  *both = a.count < 0 ? b : a;
  if (a.count < 0 || b.count < 0) return true;
  if (a.count != b.count) return false;
  for (intptr_t i = 0; i < a.count; ++i) {
    if (a.data[i] == b.data[i] || b.data[i] == kTfcDynamic) continue;
    if (a.data[i] != kTfcDynamic) return false;
    if (both->data == a.data) *both = tfcIntsCopy(run->arena, a);
    both->data[i] = b.data[i];
  }
  return true;
}

static bool isSameList(TfcInts a, TfcInts b) {
  return a.count == b.count && (a.count <= 0 || a.data == b.data || tfcIntsEqual(a, b));
}

static void widenItems(TfcRun *run, TfcFact *fact, const TfcFact *other) {
  if (fact->itemsKind == kTfcAnyItems || other->itemsKind == kTfcNoItems) return;
  fact->items =
      fact->itemsKind == kTfcNoItems ? other->items : tfcJoinShapes(run, fact->items, other->items);
  fact->itemsKind = other->itemsKind;
}

bool tfcIsSameFact(const TfcFact *a, const TfcFact *b) {
  return a->element.ptr == b->element.ptr && a->itemsKind == b->itemsKind &&
         a->constant.ptr == b->constant.ptr && isSameList(a->shape, b->shape) &&
         isSameList(a->values, b->values) && isSameList(a->items, b->items);
}

bool tfcWidenFact(TfcRun *run, TfcFact *fact, const TfcFact *other) {
  TfcFact old = *fact;
  fact->shape = tfcJoinShapes(run, old.shape, other->shape);
  if (old.element.ptr != other->element.ptr)
    fact->element =
        tfcElementType(tfcJoin(run, tfcScalarType(old.element), tfcScalarType(other->element)));
  fact->values = isSameList(old.shape, fact->shape) && old.values.count == other->values.count
                     ? keepAgreed(run, old.values, other->values, TFC_UNKNOWN)
                     : (TfcInts){0};
  if (old.constant.ptr != other->constant.ptr) fact->constant = TFC_NO_ATTR;
  widenItems(run, fact, other);
  return !tfcIsSameFact(&old, fact);
}

// A value that does not fit its type has wrapped around, so all of them are dropped.
static bool areValuesSound(const TfcFact *fact) {
  TfcElements kind = tfcElementKind(fact->element);
  if (!(kind & kTfcTrackedElements) || fact->shape.count < 0 ||
      fact->values.count != tfcProduct(fact->shape) || fact->values.count > kTfcMaxTracked)
    return false;
  TFC_FOR_EACH (value, fact->values) {
    if (value == TFC_UNKNOWN) continue;
    if (kind == kTfcBool ? value != !!value : kind == kTfcI32 && value != (int32_t)value)
      return false;
  }
  return true;
}

static MlirType narrowElement(TfcRun *run, MlirType found, MlirType declared) {
  if (!found.ptr || found.ptr == declared.ptr) return declared;
  bool areHandles = tfcElementKind(found) & tfcElementKind(declared) & (kTfcResource | kTfcVariant);
  return areHandles ? tfcRefine(run, declared, found) : declared;
}

bool tfcNarrowFact(TfcRun *run, TfcFact *fact, const TfcFact *declared) {
  if (fact->shape.count > kTfcMaxRank) fact->shape = TFC_UNRANKED;
  fact->element = narrowElement(run, fact->element, declared->element);
  if (!fact->element.ptr || !tfcMeetShapes(run, fact->shape, declared->shape, &fact->shape)) {
    *fact = *declared;
    return false;
  }
  if (fact->values.count && !areValuesSound(fact)) fact->values = (TfcInts){0};
  if (fact->constant.ptr &&
      mlirAttributeGetType(fact->constant).ptr != tfcTypeOfShape(fact->shape, fact->element).ptr)
    fact->constant = TFC_NO_ATTR;
  return true;
}
