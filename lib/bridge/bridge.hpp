// What the C++ files of the bridge offer each other.
#pragma once
#include "bridge/shims/syntax.hpp"
#include "bridge/shims/trait_ids.hpp"
#include "ops/hooks.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

#include <atomic>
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

inline void mixPointer(uint64_t &hash, const void *part) {
  hash = (hash ^ (hash >> 32) ^ reinterpret_cast<uintptr_t>(part)) * 0x9E3779B97F4A7C15;
}

// What the runs of `canonicalize` without options share, until another dialect is loaded.
struct Canonical {
  llvm::hash_code registry;
  mlir::FrozenRewritePatternSet patterns;
  std::mutex mutex;
  llvm::DenseMap<mlir::Operation *, uint64_t> settled; // The fingerprint of its last fixed point.
};
void registerCanonicalize();

// Holds the types and attributes of a dialect, if it has any.
struct TypeDialect : mlir::Dialect {
  TypeDialect(const TfcDialectDef &def, mlir::MLIRContext *context);
  mlir::Type parseType(mlir::DialectAsmParser &parser) const final;
  void printType(mlir::Type type, mlir::DialectAsmPrinter &printer) const final;
  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser, mlir::Type type) const final;
  void printAttribute(mlir::Attribute attr, mlir::DialectAsmPrinter &printer) const final;

  const TfcDialectDef &def;
  // Hashes of ops that were found to fit their rows.
  std::atomic<uint64_t> fittingForms[512] = {};
  mutable Spellings spellings;
  std::shared_ptr<Canonical> canonical;
};

// Our tf_type dialect, if the context has loaded it.
TypeDialect *holderOfSharedState(mlir::MLIRContext *context);

} // namespace tfc
