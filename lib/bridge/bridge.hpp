// What the C++ files of the bridge offer each other.
#pragma once
#include "bridge/trait_ids.hpp"
#include "dialect/hooks.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/OpImplementation.h"

#include <mutex>

namespace tfc {

// Registers the modelled rows that belong to the dialect.
void registerTableOps(mlir::Dialect &dialect);
// The effects of an op that has a row but is not registered; null if they are unknown.
void *fallbackEffects(mlir::OperationName name);

// What a dialect has printed and parsed before. A thread that finds it locked does without.
struct Spellings {
  struct Slot {
    const void *key;
    size_t hits;
    std::string text;
  };
  std::mutex mutex;
  std::vector<Slot> slots;
  llvm::StringMap<mlir::Type> types;
};

void printGeneric(mlir::OpAsmPrinter &printer, mlir::Operation *op);

// Holds the types and attributes of a dialect, if it has any.
struct TypeDialect : mlir::Dialect {
  TypeDialect(llvm::StringRef name, mlir::MLIRContext *context, mlir::TypeID id);
  mlir::Type parseType(mlir::DialectAsmParser &parser) const final;
  void printType(mlir::Type type, mlir::DialectAsmPrinter &printer) const final;
  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser, mlir::Type type) const final;
  void printAttribute(mlir::Attribute attr, mlir::DialectAsmPrinter &printer) const final;

  mutable Spellings spellings;

private:
  mlir::Type parseNewType(mlir::DialectAsmParser &parser) const;
  void addTfAttributes();
};

mlir::Type executorType(mlir::MLIRContext *context, TfcElements kind);

// Custom syntax. `fits` says whether it can express an op; null means always.
struct Syntax {
  llvm::StringRef op;
  mlir::ParseResult (*parse)(mlir::OpAsmParser &, mlir::OperationState &);
  void (*print)(mlir::OpAsmPrinter &, mlir::Operation *);
  bool (*fits)(mlir::Operation *) = nullptr;
};
llvm::ArrayRef<Syntax> executorSyntax();
llvm::ArrayRef<Syntax> deviceSyntax();
llvm::ArrayRef<Syntax> liteSyntax();

using Operands = llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand, 4>;

// `[%a, %b : T, T]?`, as terminators have it.
mlir::ParseResult parseTypedOperands(mlir::OpAsmParser &parser, mlir::OperationState &state);
void printTypedOperands(mlir::OpAsmPrinter &printer, mlir::Operation *op);
// Parses the op's one region, and supplies `terminator` if the block lacks one.
mlir::ParseResult parseBody(mlir::OpAsmParser &parser, mlir::OperationState &state,
                            llvm::StringRef terminator,
                            llvm::ArrayRef<mlir::OpAsmParser::Argument> arguments = {});

inline void printDiscardable(mlir::OpAsmPrinter &printer, mlir::Operation *op) {
  printer.printOptionalAttrDict(op->getRawDictionaryAttrs().getValue());
}

} // namespace tfc
