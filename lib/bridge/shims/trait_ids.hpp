// Across shared libraries MLIR identifies a trait by the name that the compiler gives its type, and
// GCC and Clang give different ones. This makes GCC use those of an MLIR that Clang built.
#pragma once
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"

#if defined(TFPASSES_CLANG_BUILT_MLIR) && !defined(__clang__)
#define TFC_CLANG_TRAIT_ID(Trait)                                                                  \
  template <typename Empty>                                                                        \
  struct mlir::detail::TypeIDResolver<mlir::OpTrait::Trait<Empty>> : FallbackTypeIDResolver {      \
    static TypeID resolveTypeID() {                                                                \
      static TypeID id = registerImplicitTypeID("mlir::OpTrait::" #Trait "<Empty>");               \
      return id;                                                                                   \
    }                                                                                              \
  };
TFC_CLANG_TRAIT_ID(ConstantLike)
TFC_CLANG_TRAIT_ID(IsCommutative)
TFC_CLANG_TRAIT_ID(IsIsolatedFromAbove)
TFC_CLANG_TRAIT_ID(IsTerminator)
TFC_CLANG_TRAIT_ID(NoTerminator)
TFC_CLANG_TRAIT_ID(SymbolTable)
#endif
