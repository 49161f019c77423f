#include "labels.h"

intptr_t tfcLabelIndex(TfcInts labels, int64_t label) {
  for (intptr_t i = 0; i < labels.count; ++i)
    if (labels.data[i] == label) return i;
  return -1;
}

bool tfcLabelsEndWith(TfcInts labels, TfcInts suffix) {
  return suffix.count <= labels.count &&
         tfcIntsEqual(TFC_SLICE(labels, labels.count - suffix.count, labels.count), suffix);
}

static TfcInts filter(TfcArena *arena, TfcInts labels, TfcInts set, bool inSet) {
  TfcInts kept = {0};
  TFC_FOR_EACH (label, labels)
    if (tfcHasLabel(set, label) == inSet) TFC_PUSH(arena, kept, label);
  return kept;
}

TfcInts tfcLabelsIn(TfcArena *arena, TfcInts labels, TfcInts wanted) {
  return filter(arena, labels, wanted, true);
}

TfcInts tfcLabelsNotIn(TfcArena *arena, TfcInts labels, TfcInts unwanted) {
  return filter(arena, labels, unwanted, false);
}

TfcInts tfcLabelUnion(TfcArena *arena, TfcInts first, TfcInts second) {
  TfcInts all = TFC_SLICE(first, 0, first.count);
  TFC_FOR_EACH (label, second)
    if (!tfcHasLabel(all, label)) TFC_PUSH(arena, all, label);
  return all;
}
