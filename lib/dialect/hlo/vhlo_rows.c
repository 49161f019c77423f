#include "dialect/hlo/vhlo.h"

#include <stdlib.h>

TfcOpKind tfcKindOfVhloOp(MlirStringRef name, bool *isSecond) {
  *isSecond = tfcTextEndsWith(name, "_v2");
  if (!*isSecond && !tfcTextEndsWith(name, "_v1")) return kTfcUnknownOp;
  name.length -= strlen("_v1");
  return tfcHloKindIn(dialect_stablehlo, name);
}

bool tfcVhloHasAttr(TfcOpKind kind, bool isSecond, const char *name) {
  return isSecond ? kind != stablehlo_dynamic_conv || strcmp(name, attr_padding) != 0
                  : strcmp(name, attr_result_accuracy) != 0;
}

static int byName(const void *a, const void *b) {
  return strcmp(((const TfcAttrDef *)a)->name, ((const TfcAttrDef *)b)->name);
}

// The table is still being joined, so the row of stablehlo is found without asking it.
static TfcOpKind stableKindOf(const char *name) {
  size_t prefix = strlen("vhlo."), length = strlen(name) - prefix - strlen("_v1");
  for (TfcOpKind kind = stablehlo_abs; kind <= stablehlo_xor; ++kind) {
    const char *own = tfcRows[kind].name + strlen("stablehlo.");
    if (*own == name[prefix] && !strncmp(own, name + prefix, length) && !own[length]) return kind;
  }
  return kTfcUnknownOp;
}

void tfcCompleteVhloRow(TfcOpDef *row) {
  enum { kAttrsOfAllRows = 256 };
  static TfcAttrDef pool[kAttrsOfAllRows], *next = pool;
  TfcOpKind kind = stableKindOf(row->name);
  if (!kind) return;
  bool isSecond = tfcTextEndsWith(tfcText(row->name), "_v2");
  TfcAttrDef *first = next;
  for (intptr_t i = 0; i < tfcRows[kind].attrs.count; ++i) {
    const TfcAttrDef *attr = &tfcRows[kind].attrs.data[i];
    if (tfcHloFormOf(attr)->kind != kTfcHloStruct) {
      if (tfcVhloHasAttr(kind, isSecond, attr->name))
        *next++ = (TfcAttrDef){attr->name, .required = true};
      continue;
    }
    for (const TfcHloKey *key = tfcHloStructNamed(tfcHloFormOf(attr)->keyword)->keys; key->name;
         ++key)
      if (isSecond || !key->isNewer) *next++ = (TfcAttrDef){key->name, .required = true};
  }
  qsort(first, (size_t)(next - first), sizeof *first, byName);
  row->attrs = (TfcAttrDefs){first, next - first};
}
