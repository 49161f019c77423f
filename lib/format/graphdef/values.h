// TensorFlow's data types, shapes, tensors and attribute values, to MLIR and back.
#pragma once
#include "format/proto/message.h"
#include "ir/ir.h"

#define TFC_DT(name) TFC__DATA_TYPE__DT_##name
#define TFC_VALUE_IS(value, kind) ((value) && (value)->value_case == TFC__ATTR_VALUE__VALUE_##kind)

enum { kTfcDataTypeLimit = 2 * kTfcRefOffset };
static inline int tfcBaseType(int type) {
  return type > kTfcRefOffset ? type - kTfcRefOffset : type;
}

// Set `run`, and what else applies. A conversion that fails returns null and sets `problem`.
typedef struct {
  TfcRun *run;
  bool isLossless; // The model form, rather than TensorFlow's forms.
  // Gives the symbol for a function's name, or the reverse. Null keeps names.
  MlirStringRef (*renameFunction)(void *data, MlirStringRef name);
  void *data;

  const char *problem;
  bool isInexact; // An import met something that it has no place for.
  int64_t filledBytes;
  MlirType elements[kTfcDataTypeLimit];
  TfcMap exported; // By MLIR attribute or type.
} TfcCodec;

void *tfcCodecFail(TfcCodec *codec, const char *format, ...) TFC_PRINTF(2, 3);

// Null for a reference, and for a number that is no data type.
const TfcTypeDef *tfcDataType(int type);
const char *tfcDataTypeName(int type);
MlirType tfcImportDataType(TfcCodec *codec, int type);
// Of the elements of `type`. DT_INVALID if TensorFlow has none, which is no problem yet.
int tfcExportDataType(MlirType type);

// A tensor type. A null shape is a scalar.
MlirType tfcImportShape(TfcCodec *codec, const Tfc__TensorShapeProto *shape, MlirType element);
Tfc__TensorShapeProto *tfcExportShape(TfcCodec *codec, MlirType type);

MlirAttribute tfcImportTensor(TfcCodec *codec, const Tfc__TensorProto *tensor);
// The message as it is, in a #tf_type<tensor_proto>.
MlirAttribute tfcOpaqueTensor(TfcRun *run, const Tfc__TensorProto *tensor, MlirType type);
// It borrows the attribute's bytes.
Tfc__TensorProto *tfcExportTensor(TfcCodec *codec, MlirAttribute attr);

typedef TFC_VECTOR(Tfc__AttrValueEntry *) TfcAttrEntries;
void tfcAddEntry(TfcArena *arena, TfcAttrEntries *entries, MlirStringRef key,
                 Tfc__AttrValue *value);
TfcAttr tfcNamedAttr(TfcRun *run, MlirStringRef name, MlirAttribute value);

MlirAttribute tfcImportAttr(TfcCodec *codec, const Tfc__AttrValue *value);
// Equal attributes share one result, so it must not be changed.
Tfc__AttrValue *tfcExportAttr(TfcCodec *codec, MlirAttribute attr);

// A string of the message's bytes; null if it is empty.
MlirAttribute tfcMessageAsAttr(TfcRun *run, const void *message);
// The reverse, with an empty message for null. Null if the attribute is no such string.
void *tfcAttrAsMessage(TfcRun *run, MlirAttribute attr, const ProtobufCMessageDescriptor *kind);

Tfc__AttrValue *tfcNewValue(TfcArena *arena, Tfc__AttrValue__ValueCase kind);
#define TFC_NEW_VALUE(arena, kind) tfcNewValue(arena, TFC__ATTR_VALUE__VALUE_##kind)
// The data type or shape of one type, or a list of those of several. Data types lose references.
Tfc__AttrValue *tfcDataTypeValue(TfcCodec *codec, MlirType type);
Tfc__AttrValue *tfcDataTypesValue(TfcCodec *codec, TfcTypes types);
Tfc__AttrValue *tfcShapeValue(TfcCodec *codec, MlirType type);
Tfc__AttrValue *tfcShapesValue(TfcCodec *codec, TfcTypes types);
Tfc__AttrValue *tfcIntValue(TfcArena *arena, int64_t number);
