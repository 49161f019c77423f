// How deeply IR nests, measured without recursion. Linked into the driver only.
#pragma once
#include "mlir/IR/Operation.h"

namespace tfc {

int64_t regionNesting(mlir::Operation *root);
// Of the attributes, types and locations of all ops.
int64_t attributeNesting(mlir::Operation *root);

} // namespace tfc
