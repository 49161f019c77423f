#include "ir/compatibility.h"

#include "ir/type.h"

bool tfcShapesCompatible(MlirType a, MlirType b) {
  if (a.ptr == b.ptr) return true;
  if (tfcIsTensor(a) != tfcIsTensor(b)) return false;
  intptr_t rank = tfcRank(a);
  if (rank < 0 || !tfcIsRanked(b)) return true;
  if (rank != tfcRank(b)) return false;
  for (intptr_t i = 0; i < rank; ++i) {
    int64_t x = tfcDim(a, i), y = tfcDim(b, i);
    if (x != y && x != kTfcDynamic && y != kTfcDynamic) return false;
  }
  return true;
}

// Null unless both lists have one length and every pair combines.
static MlirType combineSubtypes(TfcRun *run, MlirType a, MlirType b,
                                MlirType (*combine)(TfcRun *, MlirType, MlirType)) {
  TfcTypes first = tfcSubtypes(run, a), second = tfcSubtypes(run, b);
  if (first.count != second.count) return TFC_NO_TYPE;
  for (intptr_t i = 0; i < first.count; ++i) {
    first.data[i] = combine(run, first.data[i], second.data[i]);
    if (!first.data[i].ptr) return TFC_NO_TYPE;
  }
  return tfcWithSubtypes(run, a, first);
}

static bool areHandlesOfOneKind(MlirType a, MlirType b) {
  return tfcElementKind(a) & tfcElementKind(b) & (kTfcResource | kTfcVariant);
}

static MlirType refineElement(TfcRun *run, MlirType a, MlirType b) {
  if (a.ptr == b.ptr) return a;
  if (!areHandlesOfOneKind(a, b)) return TFC_NO_TYPE;
  if (!tfcSubtypes(run, b).count) return a;
  if (!tfcSubtypes(run, a).count) return b;
  MlirType refined = combineSubtypes(run, a, b, tfcRefine);
  // The subtypes of a variant are only a hint, so they never conflict.
  return !refined.ptr && tfcHasElements(a, kTfcVariant) ? a : refined;
}

MlirType tfcRefine(TfcRun *run, MlirType a, MlirType b) {
  if (a.ptr == b.ptr) return a;
  if (!a.ptr || !b.ptr || !tfcShapesCompatible(a, b)) return TFC_NO_TYPE;
  MlirType element = refineElement(run, tfcElementType(a), tfcElementType(b));
  if (!tfcIsRanked(b) || tfcIsStatic(a)) return tfcWithElement(a, element);
  if (!tfcIsRanked(a) || tfcIsStatic(b)) return tfcWithElement(b, element);
  TfcInts dims = tfcShape(run, a);
  bool learned = false;
  for (intptr_t i = 0; i < dims.count; ++i) {
    if (dims.data[i] != kTfcDynamic) continue;
    dims.data[i] = tfcDim(b, i);
    learned |= dims.data[i] != kTfcDynamic;
  }
  return learned ? tfcTensorType(element, dims) : tfcWithElement(a, element);
}

MlirType tfcJoin(TfcRun *run, MlirType a, MlirType b) {
  if (a.ptr == b.ptr) return a;
  if (!tfcIsTensor(a) || !tfcIsTensor(b)) return TFC_NO_TYPE;
  MlirType element = tfcElementType(a), other = tfcElementType(b);
  if (element.ptr != other.ptr) {
    if (!areHandlesOfOneKind(element, other)) return TFC_NO_TYPE;
    MlirType joined = combineSubtypes(run, element, other, tfcJoin);
    element = joined.ptr ? joined : tfcWithSubtypes(run, element, (TfcTypes){0});
  }
  if (!tfcIsRanked(a) || tfcRank(a) != tfcRank(b)) return tfcUnrankedType(element);
  TfcInts dims = tfcShape(run, a);
  for (intptr_t i = 0; i < dims.count; ++i)
    if (dims.data[i] != tfcDim(b, i)) dims.data[i] = kTfcDynamic;
  return tfcTensorType(element, dims);
}

bool tfcBroadcastShapes(TfcRun *run, TfcInts a, TfcInts b, TfcInts *result) {
  TfcInts shorter = a.count < b.count ? a : b;
  *result = tfcIntsCopy(run->arena, a.count < b.count ? b : a);
  for (intptr_t i = 0; i < shorter.count; ++i) {
    int64_t *size = &result->data[result->count - shorter.count + i], other = shorter.data[i];
    if (*size == 1 || (*size == kTfcDynamic && other != 1)) *size = other;
    else if (other != *size && other != 1 && other != kTfcDynamic) return false;
  }
  return true;
}

MlirType tfcBroadcastType(TfcRun *run, MlirType a, MlirType b, MlirType element) {
  if (a.ptr == b.ptr) return tfcWithElement(a, element);
  if (!tfcIsRanked(a) || !tfcIsRanked(b)) return tfcUnrankedType(element);
  TfcInts dims;
  return tfcBroadcastShapes(run, tfcShape(run, a), tfcShape(run, b), &dims)
             ? tfcTensorType(element, dims)
             : TFC_NO_TYPE;
}

bool tfcBroadcastCompatible(TfcRun *run, MlirType a, MlirType b) {
  a = tfcDereference(a);
  b = tfcDereference(b);
  if (a.ptr == b.ptr) return true;
  if (!tfcIsTensor(a) || !tfcIsTensor(b)) return false;
  if (tfcElementType(a).ptr != tfcElementType(b).ptr) {
    if (!areHandlesOfOneKind(a, b)) return false;
    TfcTypes first = tfcSubtypes(run, a), second = tfcSubtypes(run, b);
    if (first.count && second.count && first.count != second.count) return false;
    for (intptr_t i = 0; i < first.count && i < second.count; ++i)
      if (!tfcBroadcastCompatible(run, first.data[i], second.data[i])) return false;
  }
  return tfcBroadcastType(run, a, b, tfcElementType(a)).ptr;
}
