// What the handles of syntax.h are.
#pragma once
#include "bridge/shims/syntax.h"

#include "mlir/IR/OpImplementation.h"

struct TfcParser {
  mlir::AsmParser &text;
  mlir::OperationState *state = nullptr; // Only for an op.
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand, 4> operands = {};
  std::vector<mlir::OpAsmParser::Argument> arguments = {};

  mlir::OpAsmParser &op() const { return static_cast<mlir::OpAsmParser &>(text); }
};

struct TfcPrinter {
  mlir::AsmPrinter &text;

  mlir::OpAsmPrinter &op() const { return static_cast<mlir::OpAsmPrinter &>(text); }
};
