// The numbers that begin an attribute or a type in an artifact. Those of enums are in attrs.c.
#pragma once
#include "dialect/hlo/vhlo.h"

enum {
  kTfcVhloArray = 1,
  kTfcVhloBool = 2,
  kTfcVhloApiVersion = 5,
  kTfcVhloDictionary = 6,
  kTfcVhloFloat = 8,
  kTfcVhloInteger = 9,
  kTfcVhloAlias = 10,
  kTfcVhloString = 14,
  kTfcVhloTensor = 15,
  kTfcVhloTypeAttr = 17,
  kTfcVhloBounds = 18,
  kTfcVhloAccuracy = 20,
};

enum {
  kTfcVhloComplex = 1,
  kTfcVhloFunction = 8,
  kTfcVhloRanked = 20,
  kTfcVhloEncoded = 21,
  kTfcVhloToken = 22,
  kTfcVhloTuple = 23,
  kTfcVhloQuantized = 24,
  kTfcVhloUnranked = 25,
  kTfcVhloPerAxis = 30,
  kTfcVhloNone = 33,
};

// The types without fields.
static const TfcElements tfcVhloElements[] = {[0] = kTfcBool,
                                              [2] = kTfcBF16,
                                              kTfcF16,
                                              kTfcF32,
                                              kTfcF64,
                                              kTfcF8E4M3FN,
                                              kTfcF8E5M2,
                                              [9] = kTfcIndex,
                                              kTfcI4,
                                              kTfcI8,
                                              kTfcI16,
                                              kTfcI32,
                                              kTfcI64,
                                              kTfcU4,
                                              kTfcU8,
                                              kTfcU16,
                                              kTfcU32,
                                              kTfcU64,
                                              [27] = kTfcF8E4M3FNUZ,
                                              kTfcF8E5M2FNUZ,
                                              kTfcF8E4M3B11FNUZ,
                                              [31] = kTfcI2,
                                              kTfcU2,
                                              [34] = kTfcTF32,
                                              kTfcF8E4M3,
                                              kTfcF8E3M4,
                                              kTfcF4E2M1FN,
                                              kTfcF6E2M3FN,
                                              kTfcF6E3M2FN,
                                              kTfcF8E8M0FNU};

MlirAttribute tfcDecodeVhloAttr(MlirContext context, TfcDecoder *decoder);
MlirType tfcDecodeVhloType(MlirContext context, TfcDecoder *decoder);
