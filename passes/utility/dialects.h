// The dialect of an op, whether or not it is registered.
#pragma once
#include "ir/ir.h"

static inline MlirStringRef tfcDialectNameOf(MlirOperation op) {
  MlirStringRef name = tfcOpName(op);
  return tfcTextSplit(&name, '.');
}
