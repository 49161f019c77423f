// Turns each TfcDialectDef into an MLIR dialect.
#include "bridge/bridge.hpp"
#include "bridge/registration.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;

namespace tfc {
namespace {

struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *call, Operation *callee, bool) const final {
    return tfcMayInlineCall(wrap(call), wrap(callee));
  }
  bool isLegalToInline(Region *destination, Region *source, bool, IRMapping &) const final {
    return tfcMayInlineInto(wrap(destination->getParentOp()), wrap(source->getParentOp()),
                            source->hasOneBlock());
  }
  bool isLegalToInline(Operation *op, Region *, bool copied, IRMapping &) const final {
    return tfcMayInlineOp(wrap(op), copied);
  }
  Operation *materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                       Location location) const final {
    if (!tfcMayCastForInlining(wrap(input.getType()), wrap(type))) return nullptr;
    return builder.create(location, builder.getStringAttr("tf.Cast"), input, type,
                          builder.getNamedAttr("Truncate", builder.getBoolAttr(false)));
  }
  void processInlinedCallBlocks(Operation *call,
                                iterator_range<Region::iterator> blocks) const final {
    for (Block &block : blocks)
      for (Operation &op : block) tfcPlaceInlinedOp(wrap(&op), tfcDeviceForCallee(wrap(call)));
  }
};

struct ConstantPlacement : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *region) const final {
    return tfcHasTrait(wrap(region->getParentOp()), kTfcOpHoldsConstants);
  }
};

class TableDialect : public TypeDialect {
  const TfcDialectDef &def;

  static LogicalResult check(bool (*hook)(MlirOperation, MlirNamedAttribute), Operation *op,
                             NamedAttribute attr) {
    return success(!hook || hook(wrap(op), {wrap(attr.getName()), wrap(attr.getValue())}));
  }

public:
  TableDialect(const TfcDialectDef &def, MLIRContext *context)
      : TypeDialect(def.name, context, TypeID::getFromOpaquePointer(&def)), def(def) {
    allowUnknownOperations(def.allowsUnknownOps);
    addInterfaces<Inliner, ConstantPlacement>();
    registerTableOps(*this);
    // Hooks build these types and constants, possibly on a thread that may not load a dialect.
    if (getNamespace() != "tf_type") context->getOrLoadDialect("tf_type");
    if (def.constantOp) context->getOrLoadDialect("arith");
  }

  Operation *materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                 Location location) final {
    const char *name = def.constantOp ? def.constantOp(wrap(value), wrap(type)) : nullptr;
    if (!name) return nullptr;
    return builder.create(location, builder.getStringAttr(name), {}, type,
                          builder.getNamedAttr("value", value));
  }
  void *getRegisteredInterfaceForOp(TypeID interface, OperationName name) final {
    return interface == TypeID::get<MemoryEffectOpInterface>() ? fallbackEffects(name) : nullptr;
  }
  LogicalResult verifyOperationAttribute(Operation *op, NamedAttribute attr) final {
    return check(def.verifyOpAttr, op, attr);
  }
  LogicalResult verifyRegionArgAttribute(Operation *op, unsigned, unsigned,
                                         NamedAttribute attr) final {
    return check(def.verifyArgumentAttr, op, attr);
  }
  LogicalResult verifyRegionResultAttribute(Operation *op, unsigned, unsigned,
                                            NamedAttribute attr) final {
    return check(def.verifyResultAttr, op, attr);
  }
};

} // namespace
} // namespace tfc

void tfcBridgeRegisterDialects(MlirDialectRegistry handle) {
  DialectRegistry &registry = *unwrap(handle);
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect,
                  quant::QuantDialect>();
  func::registerInlinerExtension(registry);
  for (const TfcDialectDef *def = tfcDialects; def->name; ++def) {
    if (registry.getDialectAllocator(def->name)) continue;
    TypeID id = TypeID::getFromOpaquePointer(def);
    registry.insert(id, def->name, [def, id](MLIRContext *context) {
      return context->getOrLoadDialect(
          def->name, id, [&] { return std::make_unique<tfc::TableDialect>(*def, context); });
    });
  }
}
