// Element types as bits, so that a set of them is a mask; and the one table of data types.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t TfcElements;

enum {
  kTfcBool = 1ULL << 0,
  kTfcI2 = 1ULL << 1,
  kTfcI4 = 1ULL << 2,
  kTfcI8 = 1ULL << 3,
  kTfcI16 = 1ULL << 4,
  kTfcI32 = 1ULL << 5,
  kTfcI64 = 1ULL << 6,
  kTfcU2 = 1ULL << 7,
  kTfcU4 = 1ULL << 8,
  kTfcU8 = 1ULL << 9,
  kTfcU16 = 1ULL << 10,
  kTfcU32 = 1ULL << 11,
  kTfcU64 = 1ULL << 12,
  kTfcF4E2M1FN = 1ULL << 13,
  kTfcF6E2M3FN = 1ULL << 14,
  kTfcF6E3M2FN = 1ULL << 15,
  kTfcF8E3M4 = 1ULL << 16,
  kTfcF8E4M3 = 1ULL << 17,
  kTfcF8E4M3FN = 1ULL << 18,
  kTfcF8E4M3FNUZ = 1ULL << 19,
  kTfcF8E4M3B11FNUZ = 1ULL << 20,
  kTfcF8E5M2 = 1ULL << 21,
  kTfcF8E5M2FNUZ = 1ULL << 22,
  kTfcF8E8M0FNU = 1ULL << 23,
  kTfcF16 = 1ULL << 24,
  kTfcBF16 = 1ULL << 25,
  kTfcF32 = 1ULL << 26,
  kTfcF64 = 1ULL << 27,
  kTfcC64 = 1ULL << 28,
  kTfcC128 = 1ULL << 29,
  kTfcTF32 = 1ULL << 30,
  kTfcIndex = 1ULL << 31,
  kTfcQInt8 = 1ULL << 32,
  kTfcQInt16 = 1ULL << 33,
  kTfcQInt32 = 1ULL << 34,
  kTfcQUInt8 = 1ULL << 35,
  kTfcQUInt16 = 1ULL << 36,
  kTfcString = 1ULL << 37,
  kTfcResource = 1ULL << 38,
  kTfcVariant = 1ULL << 39,
  kTfcQuantized = 1ULL << 40, // Any type of the quant dialect.
  kTfcUnlisted = 1ULL << 41,
  kTfcReference = 1ULL << 42, // Such as f32ref, which is this bit alone: see tfcDereference.
  kTfcControl = 1ULL << 43,   // !tf_executor.control
  kTfcToken = 1ULL << 44,     // !tf_executor.token
  kTfcAnyElement = (1ULL << 45) - 1,

  kTfcSubByteSigned = kTfcI2 | kTfcI4,
  kTfcSubByteUnsigned = kTfcU2 | kTfcU4,
  kTfcSubByteInts = kTfcSubByteSigned | kTfcSubByteUnsigned,
  kTfcSignedInts = kTfcSubByteSigned | kTfcI8 | kTfcI16 | kTfcI32 | kTfcI64,
  kTfcUnsignedInts = kTfcSubByteUnsigned | kTfcU8 | kTfcU16 | kTfcU32 | kTfcU64,
  kTfcInts = kTfcSignedInts | kTfcUnsignedInts,
  kTfcSmallFloats = kTfcF4E2M1FN | kTfcF6E2M3FN | kTfcF6E3M2FN | kTfcF8E3M4 | kTfcF8E4M3 |
                    kTfcF8E4M3FN | kTfcF8E4M3FNUZ | kTfcF8E4M3B11FNUZ | kTfcF8E5M2 |
                    kTfcF8E5M2FNUZ | kTfcF8E8M0FNU,
  kTfcFloats = kTfcSmallFloats | kTfcF16 | kTfcBF16 | kTfcF32 | kTfcF64,
  kTfcComplex = kTfcC64 | kTfcC128,
  kTfcNumbers = kTfcInts | kTfcFloats | kTfcComplex,
  // What no tensor of TensorFlow's holds.
  kTfcOther = kTfcTF32 | kTfcIndex | kTfcQuantized | kTfcUnlisted,
};

// TensorFlow numbers a reference type this much after its value type.
enum { kTfcRefOffset = 100 };

typedef struct TfcTypeDef {
  TfcElements kind;
  const char *dialect; // Null for a builtin type.
  const char *keyword; // All of a builtin type, as MLIR spells it.
  int number;          // Among TensorFlow's data types, or 0.
  size_t size;         // Of an element in TensorFlow's files. 0 where we do not read those.
  const char *field;   // The list of a TensorProto that holds its elements.
  TfcElements referent;
} TfcTypeDef;

#ifdef __cplusplus
extern "C" {
#endif
// Ends in a zeroed row.
extern const TfcTypeDef tfcTypeDefs[];
// The first row of this one bit, or of this data type. Null if there is none.
const TfcTypeDef *tfcTypeDefOf(TfcElements kind);
const TfcTypeDef *tfcTypeDefNumbered(int number);
#ifdef __cplusplus
}
#endif
