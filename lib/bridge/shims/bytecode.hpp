// Offers a TfcEncoding to MLIR.
#pragma once
#include "bridge/shims/bytecode.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace tfc {

struct Encoding : mlir::BytecodeDialectInterface {
  const TfcEncoding &hooks;
  Encoding(mlir::Dialect *dialect, const TfcEncoding &hooks)
      : BytecodeDialectInterface(dialect), hooks(hooks) {}
  mlir::Attribute readAttribute(mlir::DialectBytecodeReader &reader) const final;
  mlir::Type readType(mlir::DialectBytecodeReader &reader) const final;
  mlir::LogicalResult writeAttribute(mlir::Attribute attr,
                                     mlir::DialectBytecodeWriter &writer) const final;
  mlir::LogicalResult writeType(mlir::Type type, mlir::DialectBytecodeWriter &writer) const final;
};

} // namespace tfc
