// Turns each TfcDialectDef into an MLIR dialect.
#include "bridge/bridge.hpp"
#include "bridge/registration.h"
#include "bridge/shims/bytecode.hpp"
#include "dialect/inlining.h"
#include "rewrite/tables.h"

#include "mlir/CAPI/Rewrite.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

#include <atomic>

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
  void handleTerminator(Operation *terminator, ValueRange results) const final {
    for (auto [result, value] : llvm::zip(results, terminator->getOperands()))
      result.replaceAllUsesWith(value);
  }
  Operation *materializeCallConversion(OpBuilder &builder, Value input, Type type,
                                       Location location) const final {
    if (!tfcMayCastForInlining(wrap(input.getType()), wrap(type))) return nullptr;
    return builder.create(location, builder.getStringAttr(tfcNameOf(tf_Cast)), input, type,
                          builder.getNamedAttr(attr_Truncate, builder.getBoolAttr(false)));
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

struct Canonicalization : RewritePattern {
  const TfcPattern *pattern;
  std::atomic<int64_t> &count;
  Canonicalization(const TfcPattern *pattern, std::atomic<int64_t> &count, MLIRContext *context)
      : RewritePattern(tfcPatternRoot(pattern), 1, context), pattern(pattern), count(count) {}
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    if (!tfcApplyGreedyPattern(pattern, wrap(op), wrap(static_cast<RewriterBase *>(&rewriter))))
      return failure();
    count.fetch_add(1, std::memory_order_relaxed);
    return success();
  }
};

class TableDialect : public TypeDialect {
  static LogicalResult check(bool (*hook)(MlirOperation, MlirNamedAttribute), Operation *op,
                             NamedAttribute attr) {
    return success(!hook || hook(wrap(op), {wrap(attr.getName()), wrap(attr.getValue())}));
  }

public:
  mutable std::vector<std::atomic<int64_t>> patternCounts;
  DenseMap<void *, void *> attachments;

  TableDialect(const TfcDialectDef &def, MLIRContext *context)
      : TypeDialect(def, context), patternCounts(tfcPatternCount(def.patterns)) {
    allowUnknownOperations(def.allowsUnknownOps ||
                           (def.wasUnknown && context->allowsUnregisteredDialects()));
    addInterfaces<Inliner, ConstantPlacement>();
    if (def.encoding) addInterface<Encoding>(*def.encoding);
    registerTableOps(*this);
    // Its hooks may run on a thread that may not load a dialect.
    for (const char *const *name = def.dialects; name && *name; ++name)
      context->getOrLoadDialect(*name);
  }

  void getCanonicalizationPatterns(RewritePatternSet &patterns) const final {
    for (auto [index, count] : llvm::enumerate(patternCounts))
      patterns.add<Canonicalization>(tfcPatternAt(def.patterns, index), count, getContext());
  }
  Operation *materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                 Location location) final {
    TfcOpKind kind = def.constantOp ? def.constantOp(wrap(value), wrap(type)) : kTfcUnknownOp;
    if (!kind) return nullptr;
    return builder.create(location, builder.getStringAttr(tfcNameOf(kind)), {}, type,
                          builder.getNamedAttr(attr_value, value));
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

// Null unless the context has loaded ours of that name.
TableDialect *loadedDialect(MLIRContext *context, const TfcDialectDef *def) {
  Dialect *dialect = context->getLoadedDialect(def->name);
  bool isOurs = dialect && dialect->getTypeID().getAsOpaquePointer() == def;
  return isOurs ? static_cast<TableDialect *>(dialect) : nullptr;
}

TableDialect *holderOfAttachments(MlirOperation op) {
  return static_cast<TableDialect *>(holderOfSharedState(unwrap(op)->getContext()));
}

} // namespace

TypeDialect *holderOfSharedState(MLIRContext *context) {
  const TfcDialectDef *const *def = tfcDialects;
  while (StringRef((*def)->name) != dialect_tf_type) ++def;
  return loadedDialect(context, *def);
}

} // namespace tfc

void tfcShimAttach(MlirOperation op, void *data) {
  tfc::TableDialect *holder = tfc::holderOfAttachments(op);
  if (holder && data) holder->attachments[op.ptr] = data;
  else if (holder) holder->attachments.erase(op.ptr);
}

void *tfcShimAttached(MlirOperation op) {
  tfc::TableDialect *holder = tfc::holderOfAttachments(op);
  return holder ? holder->attachments.lookup(op.ptr) : nullptr;
}

void tfcBridgeRegisterDialects(MlirDialectRegistry handle) {
  DialectRegistry &registry = *unwrap(handle);
  registry
      .insert<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect, quant::QuantDialect,
              scf::SCFDialect, shape::ShapeDialect, tensor::TensorDialect>();
  func::registerInlinerExtension(registry);
  for (const TfcDialectDef *const *entry = tfcDialects; *entry; ++entry) {
    const TfcDialectDef *def = *entry;
    if (registry.getDialectAllocator(def->name)) continue;
    TypeID id = TypeID::getFromOpaquePointer(def);
    registry.insert(id, def->name, [def, id](MLIRContext *context) {
      return context->getOrLoadDialect(
          def->name, id, [&] { return std::make_unique<tfc::TableDialect>(*def, context); });
    });
  }
}

void tfcBridgeTakePatternCounts(MlirContext context, TfcAddPatternCount *add, void *data) {
  for (const TfcDialectDef *const *def = tfcDialects; *def; ++def) {
    tfc::TableDialect *dialect = tfc::loadedDialect(unwrap(context), *def);
    if (!dialect) continue;
    for (auto [index, count] : llvm::enumerate(dialect->patternCounts))
      if (count) add(data, tfcPatternAt((*def)->patterns, index), count.exchange(0));
  }
}
