// Element types as bits, so that a set of them is a mask; and the types that our dialects add.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t TfcElements;

enum {
  kTfcBool = 1 << 0,
  kTfcI4 = 1 << 1, // Also 2 bits, like kTfcU4.
  kTfcI8 = 1 << 2,
  kTfcI16 = 1 << 3,
  kTfcI32 = 1 << 4,
  kTfcI64 = 1 << 5,
  kTfcU4 = 1 << 6,
  kTfcU8 = 1 << 7,
  kTfcU16 = 1 << 8,
  kTfcU32 = 1 << 9,
  kTfcU64 = 1 << 10,
  kTfcF8 = 1 << 11, // Every float of at most 8 bits.
  kTfcF16 = 1 << 12,
  kTfcBF16 = 1 << 13,
  kTfcF32 = 1 << 14,
  kTfcF64 = 1 << 15,
  kTfcC64 = 1 << 16,
  kTfcC128 = 1 << 17,
  kTfcQInt8 = 1 << 18,
  kTfcQInt16 = 1 << 19,
  kTfcQInt32 = 1 << 20,
  kTfcQUInt8 = 1 << 21,
  kTfcQUInt16 = 1 << 22,
  kTfcString = 1 << 23,
  kTfcResource = 1 << 24,
  kTfcVariant = 1 << 25,
  kTfcOther = 1 << 26,
  // A reference type, such as f32ref, is this bit alone: see tfcDereference.
  kTfcReference = 1 << 27,
  kTfcControl = 1 << 28, // !tf_executor.control
  kTfcToken = 1 << 29,   // !tf_executor.token

  kTfcSignedInts = kTfcI4 | kTfcI8 | kTfcI16 | kTfcI32 | kTfcI64,
  kTfcUnsignedInts = kTfcU4 | kTfcU8 | kTfcU16 | kTfcU32 | kTfcU64,
  kTfcInts = kTfcSignedInts | kTfcUnsignedInts,
  kTfcFloats = kTfcF8 | kTfcF16 | kTfcBF16 | kTfcF32 | kTfcF64,
  kTfcComplex = kTfcC64 | kTfcC128,
  kTfcAnyElement = (1 << 30) - 1,
};

typedef struct TfcTypeDef {
  const char *dialect, *keyword;
  TfcElements kind;
  const char *referent; // Of a reference: its value type, as MLIR spells it.
  TfcElements referentKind;
} TfcTypeDef;

#ifdef __cplusplus
extern "C" {
#endif
// Ends in a zeroed row.
extern const TfcTypeDef tfcTypeDefs[];
#ifdef __cplusplus
}
#endif
