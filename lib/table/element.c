#include "table/element.h"

#define REFERENCE(kind, keyword, number)                                                           \
  {kTfcReference, "tf_type", keyword, (number) + kTfcRefOffset, .referent = (kind)}
// A data type of TensorFlow's, and the reference to it.
#define BUILTIN(kind, spelling, reference, number, size, field)                                    \
  {kind, NULL, spelling, number, size, field}, REFERENCE(kind, reference, number)
#define OWN(kind, keyword, number)                                                                 \
  {kind, "tf_type", keyword, number}, REFERENCE(kind, keyword "ref", number)

const TfcTypeDef tfcTypeDefs[] = {
    {kTfcControl, "tf_executor", "control"},
    {kTfcToken, "tf_executor", "token"},
    BUILTIN(kTfcF32, "f32", "f32ref", 1, 4, "float_val"),
    BUILTIN(kTfcI32, "i32", "int32ref", 3, 4, "int_val"),
    BUILTIN(kTfcI64, "i64", "int64ref", 9, 8, "int64_val"),
    BUILTIN(kTfcBool, "i1", "boolref", 10, 1, "bool_val"),
    BUILTIN(kTfcI4, "si4", "int4ref", 29, 0, NULL),
    BUILTIN(kTfcI8, "i8", "int8ref", 6, 1, "int_val"),
    BUILTIN(kTfcI16, "i16", "int16ref", 5, 2, "int_val"),
    BUILTIN(kTfcU4, "ui4", "uint4ref", 30, 0, NULL),
    BUILTIN(kTfcU8, "ui8", "uint8ref", 4, 1, "int_val"),
    BUILTIN(kTfcU16, "ui16", "uint16ref", 17, 2, "int_val"),
    BUILTIN(kTfcU32, "ui32", "uint32ref", 22, 4, "uint32_val"),
    BUILTIN(kTfcU64, "ui64", "uint64ref", 23, 8, "uint64_val"),
    BUILTIN(kTfcF8E4M3FN, "f8E4M3FN", "float8e4m3fnref", 25, 1, "float8_val"),
    BUILTIN(kTfcF8E4M3FNUZ, "f8E4M3FNUZ", "float8e4m3fnuzref", 26, 1, "float8_val"),
    BUILTIN(kTfcF8E4M3B11FNUZ, "f8E4M3B11FNUZ", "float8e4m3b11fnuzref", 27, 1, "float8_val"),
    BUILTIN(kTfcF8E5M2, "f8E5M2", "float8e5m2ref", 24, 1, "float8_val"),
    BUILTIN(kTfcF8E5M2FNUZ, "f8E5M2FNUZ", "float8e5m2fnuzref", 28, 1, "float8_val"),
    BUILTIN(kTfcF16, "f16", "halfref", 19, 2, "half_val"),
    BUILTIN(kTfcBF16, "bf16", "bfloat16ref", 14, 2, "half_val"),
    BUILTIN(kTfcF64, "f64", "f64ref", 2, 8, "double_val"),
    BUILTIN(kTfcC64, "complex<f32>", "complex64ref", 8, 8, "scomplex_val"),
    BUILTIN(kTfcC128, "complex<f64>", "complex128ref", 18, 16, "dcomplex_val"),
    {kTfcI2, NULL, "si2"},
    {kTfcU2, NULL, "ui2"},
    {kTfcF4E2M1FN, NULL, "f4E2M1FN"},
    {kTfcF6E2M3FN, NULL, "f6E2M3FN"},
    {kTfcF6E3M2FN, NULL, "f6E3M2FN"},
    {kTfcF8E3M4, NULL, "f8E3M4"},
    {kTfcF8E4M3, NULL, "f8E4M3"},
    {kTfcF8E8M0FNU, NULL, "f8E8M0FNU"},
    {kTfcTF32, NULL, "tf32"},
    {kTfcIndex, NULL, "index"},
    {kTfcUnlisted, "stablehlo", "token"},
    {kTfcUnlisted, "mhlo", "token"},
    {kTfcUnlisted, "tfl", "control"},
    {kTfcUnlisted, "vhlo", "type"}, // Its one subtype, as an artifact has it.
    {kTfcUnlisted, "tfrt", "chain"},
    {kTfcUnlisted, "tfrt", "string"},
    {kTfcUnlisted, "tfrt", "device"},
    {kTfcUnlisted, "tfrt", "tensor_type"},
    {kTfcUnlisted, "tfrt_fallback", "tf_tensor"},
    {kTfcUnlisted, "tfrt_fallback", "tf_allocator"},
    {kTfcUnlisted, "corert", "tensorhandle"},
    {kTfcUnlisted, "corert", "ophandler"},
    {kTfcUnlisted, "corert", "string"},
    {kTfcUnlisted, "corert", "resource"},
    {kTfcUnlisted, "corert", "variant"},
    {kTfcUnlisted, "corert", "qint8"},
    {kTfcUnlisted, "corert", "qint16"},
    {kTfcUnlisted, "corert", "qint32"},
    {kTfcUnlisted, "corert", "quint8"},
    {kTfcUnlisted, "corert", "quint16"},
    {kTfcUnlisted, "mlrt", "future"},
    {kTfcUnlisted, "mlrt", "promise"},
    {kTfcUnlisted, "mlrt", "async_handle"},
    {kTfcUnlisted, "tf_mlrt", "tensor"},
    {kTfcUnlisted, "tf_mlrt", "device"},
    OWN(kTfcQInt8, "qint8", 11),
    OWN(kTfcQInt16, "qint16", 15),
    OWN(kTfcQInt32, "qint32", 13),
    OWN(kTfcQUInt8, "quint8", 12),
    OWN(kTfcQUInt16, "quint16", 16),
    OWN(kTfcString, "string", 7),
    OWN(kTfcResource, "resource", 20),
    OWN(kTfcVariant, "variant", 21),
    {kTfcUnlisted, "tf_type", "control"},
    {kTfcUnlisted, "tf_type", "tensor"},
    {0}};

const TfcTypeDef *tfcTypeDefOf(TfcElements kind) {
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind; ++def)
    if (def->kind == kind) return def;
  return NULL;
}

const TfcTypeDef *tfcTypeDefNumbered(int number) {
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind && number; ++def)
    if (def->number == number) return def;
  return NULL;
}
