// Reading, making and setting attributes. Inherent and discardable ones are treated alike.
#pragma once
#include "ir/run.h"

static inline MlirAttribute tfcAttr(MlirOperation op, const char *name) {
  return op.ptr ? mlirOperationGetAttributeByName(op, tfcText(name)) : TFC_NO_ATTR;
}
static inline bool tfcHasAttr(MlirOperation op, const char *name) { return tfcAttr(op, name).ptr; }

// An attribute that is null or of another kind reads as null text, no items or the fallback.
MlirStringRef tfcAsString(MlirAttribute attr);
bool tfcIsBool(MlirAttribute attr);
bool tfcIsInt(MlirAttribute attr);
bool tfcAsBool(MlirAttribute attr, bool fallback);
int64_t tfcAsInt(MlirAttribute attr, int64_t fallback);
double tfcAsFloat(MlirAttribute attr, double fallback);
MlirType tfcAsType(MlirAttribute attr);
bool tfcIsArray(MlirAttribute attr);
TfcAttrValues tfcAsArray(TfcRun *run, MlirAttribute attr);
// `[1, 2]`, `array<i32: 1, 2>` or `array<i64: 1, 2>`.
TfcInts tfcAsInts(TfcRun *run, MlirAttribute attr);
TfcAttrs tfcAsDictionary(TfcRun *run, MlirAttribute attr);
MlirAttribute tfcEntry(MlirAttribute dictionary, const char *name);
// The tensor of `element` that a #tf_type.shape describes.
MlirType tfcAsShapedType(TfcRun *run, MlirAttribute shape, MlirType element);

// Such an attribute reads as the default in the op's row, or else as null, false, 0 or no items.
MlirStringRef tfcStringAttr(MlirOperation op, const char *name);
bool tfcBoolAttr(MlirOperation op, const char *name);
int64_t tfcIntAttr(MlirOperation op, const char *name);
double tfcFloatAttr(MlirOperation op, const char *name);
TfcInts tfcIntsAttr(TfcRun *run, MlirOperation op, const char *name);

MlirAttribute tfcMakeText(TfcRun *run, MlirStringRef text);
static inline MlirAttribute tfcMakeString(TfcRun *run, const char *string) {
  return tfcMakeText(run, tfcText(string));
}
MlirAttribute tfcMakeBool(TfcRun *run, bool value);
MlirAttribute tfcMakeI32(TfcRun *run, int64_t value);
MlirAttribute tfcMakeI64(TfcRun *run, int64_t value);
MlirAttribute tfcMakeF32(TfcRun *run, double value);
MlirAttribute tfcMakeArray(TfcRun *run, TfcAttrValues items);
MlirAttribute tfcMakeTextArray(TfcRun *run, TfcTexts texts);
MlirAttribute tfcMakeI32Array(TfcRun *run, TfcInts values);
MlirAttribute tfcMakeI64Array(TfcRun *run, TfcInts values);
// `array<i32: ...>`, as segment sizes are written.
MlirAttribute tfcMakeSegments(TfcRun *run, TfcInts sizes);
// The #tf_type.shape of a tensor.
MlirAttribute tfcMakeShape(TfcRun *run, MlirType tensor);
// A later entry replaces an earlier one of its name, and a null one removes it.
MlirAttribute tfcMakeDictionary(TfcRun *run, TfcAttrs entries);

TfcAttrs tfcAttrs(TfcRun *run, MlirOperation op);
// `device` and every name that begins with `_`: what an op hands on to the op that replaces it.
TfcAttrs tfcCarriedAttrs(TfcRun *run, MlirOperation op);
// Both lists, for an op or a dictionary in which `overrides` win.
TfcAttrs tfcWithAttrs(TfcRun *run, TfcAttrs attrs, TfcAttrs overrides);

// A null value removes the attribute.
void tfcSetAttr(TfcRun *run, MlirOperation op, const char *name, MlirAttribute value);
static inline void tfcRemoveAttr(TfcRun *run, MlirOperation op, const char *name) {
  tfcSetAttr(run, op, name, TFC_NO_ATTR);
}

// Changes the attributes of an op, going by nothing but them and its name.
typedef void TfcAttrEdit(TfcRun *run, MlirOperation op, const void *data);
// Edits each op. Those that start out alike share one call, since every change interns a
// dictionary.
void tfcEditAttrs(TfcRun *run, TfcOps ops, TfcAttrEdit *edit, const void *data);
