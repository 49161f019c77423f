// MLIR's bytecode reader and writer, for a dialect that has an encoding of its own.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcDecoder TfcDecoder;
typedef struct TfcEncoder TfcEncoder;

// A decoder may return an attribute or a type of any dialect, or null after an error. An encoder
// gets only the dialect's own, twice each, and returns false for one that has no encoding.
// The properties of such a dialect's ops are all attributes of the row, in its order.
typedef struct TfcEncoding {
  MlirAttribute (*decodeAttr)(MlirContext context, TfcDecoder *decoder);
  MlirType (*decodeType)(MlirContext context, TfcDecoder *decoder);
  bool (*encodeAttr)(TfcEncoder *encoder, MlirAttribute attr);
  bool (*encodeType)(TfcEncoder *encoder, MlirType type);
} TfcEncoding;

// These report an error and return false or null. Text lives as long as the bytes that are read.
bool tfcDecodingError(TfcDecoder *decoder, MlirStringRef message);
bool tfcDecodeUnsigned(TfcDecoder *decoder, uint64_t *value);
bool tfcDecodeSigned(TfcDecoder *decoder, int64_t *value);
bool tfcDecodeString(TfcDecoder *decoder, MlirStringRef *text);
bool tfcDecodeBlob(TfcDecoder *decoder, MlirStringRef *bytes);
MlirAttribute tfcDecodeAttr(TfcDecoder *decoder);
MlirType tfcDecodeType(TfcDecoder *decoder);
// An integer or a float attribute of this type, which may be any.
MlirAttribute tfcDecodeNumber(TfcDecoder *decoder, MlirType numberType);

void tfcEncodeUnsigned(TfcEncoder *encoder, uint64_t value);
void tfcEncodeSigned(TfcEncoder *encoder, int64_t value);
// The text and the bytes have to outlive the writing, as those of an attribute do.
void tfcEncodeString(TfcEncoder *encoder, MlirStringRef text);
void tfcEncodeBlob(TfcEncoder *encoder, MlirStringRef bytes);
void tfcEncodeAttr(TfcEncoder *encoder, MlirAttribute attr);
void tfcEncodeType(TfcEncoder *encoder, MlirType type);
// Of an integer or a float attribute, without its type.
void tfcEncodeNumber(TfcEncoder *encoder, MlirAttribute number);
// The buffer of a dense attribute of numbers, as mlirDenseElementsAttrRawBufferGet takes it.
MlirStringRef tfcShimDenseBytes(MlirAttribute dense);

// The one top-level op of the bytes, detached and not verified. Null after an error.
MlirOperation tfcShimReadBytecode(MlirContext context, MlirStringRef bytes, MlirStringRef name);
bool tfcShimWriteBytecode(MlirOperation op, MlirStringRef producer, int64_t version,
                          MlirStringCallback write, void *data);

#ifdef __cplusplus
}
#endif
