#include "bridge/driver.h"

#include "mlir/CAPI/IR.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

namespace {

// tf-tpu-annotate-dynamic-shape-inputs writes an mhlo attribute, which has to read back.
struct OpaqueMhlo : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpaqueMhlo)
  static StringRef getDialectNamespace() { return "mhlo"; }
  explicit OpaqueMhlo(MLIRContext *context) : Dialect("mhlo", context, TypeID::get<OpaqueMhlo>()) {
    allowUnknownOperations();
    allowUnknownTypes();
  }
  Attribute parseAttribute(DialectAsmParser &parser, Type type) const final {
    return OpaqueAttr::get(StringAttr::get(getContext(), "mhlo"), parser.getFullSymbolSpec(),
                           type ? type : NoneType::get(getContext()));
  }
};

} // namespace

int tfcOptMain(int argc, char **argv, MlirDialectRegistry handle) {
  DialectRegistry &registry = *unwrap(handle);
  registry.insert<OpaqueMhlo>();
  return asMainReturnCode(MlirOptMain(argc, argv, "tfc-opt", registry));
}
