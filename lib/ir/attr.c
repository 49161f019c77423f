#include "ir/attr.h"

#include "ir/diagnostic.h"
#include "ir/op.h"
#include "ir/rewrite.h"
#include "ir/type.h"

#include <stdlib.h>

MlirStringRef tfcAsString(MlirAttribute attr) {
  if (!attr.ptr || !mlirAttributeIsAString(attr)) return (MlirStringRef){0};
  MlirStringRef text = mlirStringAttrGetValue(attr);
  return text.length ? text : tfcText("");
}

bool tfcIsBool(MlirAttribute attr) { return attr.ptr && mlirAttributeIsABool(attr); }

bool tfcIsInt(MlirAttribute attr) { return tfcShimReadInt(attr, &(int64_t){0}); }

bool tfcAsBool(MlirAttribute attr, bool fallback) {
  return tfcIsBool(attr) ? mlirBoolAttrGetValue(attr) : fallback;
}

int64_t tfcAsInt(MlirAttribute attr, int64_t fallback) {
  int64_t value;
  return tfcShimReadInt(attr, &value) ? value : fallback;
}

double tfcAsFloat(MlirAttribute attr, double fallback) {
  return attr.ptr && mlirAttributeIsAFloat(attr) ? mlirFloatAttrGetValueDouble(attr) : fallback;
}

MlirType tfcAsType(MlirAttribute attr) {
  return attr.ptr && mlirAttributeIsAType(attr) ? mlirTypeAttrGetValue(attr) : TFC_NO_TYPE;
}

bool tfcIsArray(MlirAttribute attr) { return attr.ptr && mlirAttributeIsAArray(attr); }

TfcAttrValues tfcAsArray(TfcRun *run, MlirAttribute attr) {
  intptr_t count = tfcIsArray(attr) ? mlirArrayAttrGetNumElements(attr) : 0;
  TfcAttrValues items = TFC_SIZED(run->arena, TfcAttrValues, count);
  for (intptr_t i = 0; i < count; ++i) items.data[i] = mlirArrayAttrGetElement(attr, i);
  return items;
}

TfcInts tfcAsInts(TfcRun *run, MlirAttribute attr) {
  TfcInts ints = {0};
  if (!attr.ptr) return ints;
  bool narrow = mlirAttributeIsADenseI32Array(attr);
  if (narrow || mlirAttributeIsADenseI64Array(attr))
    for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(attr); ++i)
      TFC_PUSH(run->arena, ints,
               narrow ? mlirDenseI32ArrayGetElement(attr, i)
                      : mlirDenseI64ArrayGetElement(attr, i));
  TFC_FOR_EACH (item, tfcAsArray(run, attr)) {
    if (!tfcIsInt(item)) return (TfcInts){0};
    TFC_PUSH(run->arena, ints, tfcAsInt(item, 0));
  }
  return ints;
}

TfcAttrs tfcAsDictionary(TfcRun *run, MlirAttribute attr) {
  if (!attr.ptr || !mlirAttributeIsADictionary(attr)) return (TfcAttrs){0};
  intptr_t count = mlirDictionaryAttrGetNumElements(attr);
  TfcAttrs entries = TFC_SIZED(run->arena, TfcAttrs, count);
  for (intptr_t i = 0; i < count; ++i) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(attr, i);
    // MLIR stores names with a final NUL, but for the empty one that bytecode can have.
    const char *name = mlirIdentifierStr(entry.name).data;
    entries.data[i] = (TfcAttr){name ? name : "", entry.attribute, entry.name};
  }
  return entries;
}

MlirAttribute tfcEntry(MlirAttribute dictionary, const char *name) {
  if (!dictionary.ptr || !mlirAttributeIsADictionary(dictionary)) return TFC_NO_ATTR;
  return mlirDictionaryAttrGetElementByName(dictionary, tfcText(name));
}

// A host's own shape attribute can only be read as it prints.
static MlirType foreignShapedType(TfcRun *run, MlirAttribute shape, MlirType element) {
  MlirStringRef text = tfcText(tfcAttrText(run, shape));
  if (!tfcTextConsume(&text, "#tf_type.shape<")) return TFC_NO_TYPE;
  text = tfcTextSplit(&text, '>');
  if (tfcTextIs(text, "*")) return tfcUnrankedType(element);
  TfcInts dims = {0};
  while (text.length) {
    int64_t size;
    TFC_PUSH(run->arena, dims,
             tfcTextToCount(tfcTextSplit(&text, 'x'), &size) ? size : kTfcDynamic);
  }
  return tfcTensorType(element, dims);
}

MlirType tfcAsShapedType(TfcRun *run, MlirAttribute shape, MlirType element) {
  if (!shape.ptr || !element.ptr) return TFC_NO_TYPE;
  MlirAttribute dims = tfcShimAttrPayload(shape, dialect_tf_type, "shape");
  if (!dims.ptr) return foreignShapedType(run, shape, element);
  return mlirAttributeIsAUnit(dims) ? tfcUnrankedType(element)
                                    : tfcTensorType(element, tfcAsInts(run, dims));
}

MlirStringRef tfcStringAttr(MlirOperation op, const char *name) {
  MlirStringRef text = tfcAsString(tfcAttr(op, name));
  const char *standard = text.data ? NULL : tfcAttrDefault(op, name);
  return standard ? tfcText(standard) : text;
}

bool tfcBoolAttr(MlirOperation op, const char *name) {
  MlirAttribute attr = tfcAttr(op, name);
  return tfcIsBool(attr) ? mlirBoolAttrGetValue(attr) : tfcAttrDefault(op, name) != NULL;
}

int64_t tfcIntAttr(MlirOperation op, const char *name) {
  int64_t value;
  if (tfcShimReadInt(tfcAttr(op, name), &value)) return value;
  const char *standard = tfcAttrDefault(op, name);
  return standard ? strtoll(standard, NULL, 10) : 0;
}

double tfcFloatAttr(MlirOperation op, const char *name) {
  MlirAttribute attr = tfcAttr(op, name);
  const char *standard = attr.ptr ? NULL : tfcAttrDefault(op, name);
  // Unlike strtod, MLIR ignores the host's locale.
  if (standard) attr = mlirAttributeParseGet(mlirOperationGetContext(op), tfcText(standard));
  return tfcAsFloat(attr, 0);
}

TfcInts tfcIntsAttr(TfcRun *run, MlirOperation op, const char *name) {
  MlirAttribute attr = tfcAttr(op, name);
  TfcInts ints = tfcAsInts(run, attr);
  const char *standard = attr.ptr ? NULL : tfcAttrDefault(op, name);
  TFC_FOR_EACH (item, tfcTextParts(run->arena, tfcText(standard ? standard : ""), ','))
    TFC_PUSH(run->arena, ints, strtoll(item.data, NULL, 10));
  return ints;
}

MlirAttribute tfcMakeText(TfcRun *run, MlirStringRef text) {
  return mlirStringAttrGet(run->context, text);
}

MlirAttribute tfcMakeBool(TfcRun *run, bool value) { return mlirBoolAttrGet(run->context, value); }

MlirAttribute tfcMakeI32(TfcRun *run, int64_t value) {
  return mlirIntegerAttrGet(tfcI32(run), value);
}

MlirAttribute tfcMakeI64(TfcRun *run, int64_t value) {
  return mlirIntegerAttrGet(tfcI64(run), value);
}

MlirAttribute tfcMakeF32(TfcRun *run, double value) {
  return mlirFloatAttrDoubleGet(run->context, tfcF32(run), value);
}

MlirAttribute tfcMakeArray(TfcRun *run, TfcAttrValues items) {
  return mlirArrayAttrGet(run->context, items.count, items.data);
}

MlirAttribute tfcMakeTextArray(TfcRun *run, TfcTexts texts) {
  TfcAttrValues items = {0};
  TFC_FOR_EACH (text, texts) TFC_PUSH(run->arena, items, tfcMakeText(run, text));
  return tfcMakeArray(run, items);
}

static MlirAttribute makeIntArray(TfcRun *run, MlirType type, TfcInts values) {
  TfcAttrValues items = {0};
  TFC_FOR_EACH (value, values) TFC_PUSH(run->arena, items, mlirIntegerAttrGet(type, value));
  return tfcMakeArray(run, items);
}

MlirAttribute tfcMakeI32Array(TfcRun *run, TfcInts values) {
  return makeIntArray(run, tfcI32(run), values);
}

MlirAttribute tfcMakeI64Array(TfcRun *run, TfcInts values) {
  return makeIntArray(run, tfcI64(run), values);
}

MlirAttribute tfcMakeSegments(TfcRun *run, TfcInts sizes) {
  int32_t *narrow = TFC_NEW(run->arena, int32_t, sizes.count);
  for (intptr_t i = 0; i < sizes.count; ++i) narrow[i] = (int32_t)sizes.data[i];
  return mlirDenseI32ArrayGet(run->context, sizes.count, narrow);
}

// By its text, since the attribute may be a host's own.
MlirAttribute tfcMakeShape(TfcRun *run, MlirType tensor) {
  TfcTexts dims = {0};
  TFC_FOR_EACH (dim, tfcShape(run, tensor))
    TFC_PUSH(run->arena, dims,
             dim == kTfcDynamic ? tfcText("?") : tfcFormat(run->arena, "%lld", (long long)dim));
  const char *text = tfcIsRanked(tensor) ? tfcJoinTexts(run->arena, dims, "x").data : "*";
  return mlirAttributeParseGet(run->context, tfcFormat(run->arena, "#tf_type.shape<%s>", text));
}

MlirAttribute tfcMakeDictionary(TfcRun *run, TfcAttrs entries) {
  return tfcShimDictionary(run->context, entries.count, entries.data);
}

TfcAttrs tfcAttrs(TfcRun *run, MlirOperation op) {
  if (!op.ptr) return (TfcAttrs){0};
  TfcAttrs attrs = tfcAsDictionary(run, tfcShimDiscardableAttrs(op));
  TFC_PUSH_ALL(run->arena, attrs, tfcAsDictionary(run, tfcShimInherentAttrs(op)));
  return attrs;
}

TfcAttrs tfcCarriedAttrs(TfcRun *run, MlirOperation op) {
  TfcAttrs carried = {0};
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    if (attr.name[0] == '_' || !strcmp(attr.name, mark_device)) TFC_PUSH(run->arena, carried, attr);
  return carried;
}

TfcAttrs tfcWithAttrs(TfcRun *run, TfcAttrs attrs, TfcAttrs overrides) {
  attrs.capacity = 0;
  TFC_PUSH_ALL(run->arena, attrs, overrides);
  return attrs;
}

// An unregistered op that was written with <{...}> holds that dictionary apart.
static MlirAttribute unregisteredProperties(MlirOperation op) {
  return mlirOperationGetTypeID(op).ptr ? TFC_NO_ATTR : tfcShimInherentAttrs(op);
}

void tfcSetAttr(TfcRun *run, MlirOperation op, const char *name, MlirAttribute value) {
  if (tfcAttr(op, name).ptr == value.ptr) return;
  // MLIR would store a null in the properties of an unregistered op instead of removing the entry.
  MlirAttribute properties = value.ptr ? TFC_NO_ATTR : unregisteredProperties(op);
  if (tfcEntry(properties, name).ptr) {
    TfcAttrs rest = tfcWithAttrs(run, tfcAsDictionary(run, properties), TFC_ATTRS({name}));
    tfcShimSetInherentAttrs(op, tfcMakeDictionary(run, rest));
  } else if (value.ptr) {
    mlirOperationSetAttributeByName(op, tfcText(name), value);
  } else {
    mlirOperationRemoveAttributeByName(op, tfcText(name));
  }
  tfcNotifyChanged(run, op);
}

void tfcEditAttrs(TfcRun *run, TfcOps ops, TfcAttrEdit *edit, const void *data) {
  TfcArena scratch = {0};
  // The latest op with these inherent attributes, or else this name, and these discardable ones.
  TfcMap edited = {0};
  TFC_FOR_EACH (op, ops) {
    MlirAttribute inherent = tfcShimInherentAttrs(op);
    const void *name = mlirOperationGetName(op).ptr;
    TfcMapEntry *entry = tfcMapAtPair(&scratch, &edited, inherent.ptr ? inherent.ptr : name,
                                      tfcShimDiscardableAttrs(op).ptr);
    MlirOperation model = {entry->value};
    if (model.ptr && mlirOperationGetName(model).ptr == name) {
      tfcShimSetDiscardableAttrs(op, tfcShimDiscardableAttrs(model));
      tfcNotifyChanged(run, op);
      continue;
    }
    edit(run, op, data);
    if (tfcShimInherentAttrs(op).ptr == inherent.ptr) entry->value = op.ptr;
  }
  tfcArenaFree(&scratch);
}
