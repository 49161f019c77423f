// Recognising and emitting the tfl ops that multiply and transpose matrices.
#pragma once
#include "pass/pass.h"
#include "rewrite/emit.h"

// If `value` is a tfl.transpose of just the last two dimensions, by an arith.constant: its input.
MlirValue tfcLiteUnswapped(TfcRun *run, MlirValue value);
// The type with its last two dimensions exchanged, and with them the axis of its quantization.
// Null for a rank below 2, and for elements that are quantized in blocks.
MlirType tfcLiteSwappedType(TfcRun *run, MlirType type);
// A tfl.transpose of the last two dimensions, of a value that has a swapped type.
MlirValue tfcLiteSwap(TfcRewriter *rewriter, MlirValue value, MlirType result);

// Whether the scales depend on the position of an element.
bool tfcLiteIsQuantizedByPosition(MlirType type);

// A tfl.fully_connected without bias or activation, that keeps the leading dimensions of `input`.
MlirValue tfcLiteEmitFullyConnected(TfcRewriter *rewriter, MlirType type, MlirValue input,
                                    MlirValue filter);
// `asymmetric` may be null.
MlirValue tfcLiteEmitMatmul(TfcRewriter *rewriter, MlirType type, MlirValue x, MlirValue y,
                            bool adjointX, bool adjointY, MlirAttribute asymmetric);
