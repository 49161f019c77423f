// MLIR's `canonicalize` for long pipelines: it gathers the patterns once for a context, knows what
// it has already brought to a fixed point, and says when it has changed nothing.
#include "bridge/bridge.hpp"
#include "bridge/registration.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/Passes.h"

namespace mlir {
#define GEN_PASS_DEF_CANONICALIZER
#include "mlir/Transforms/Passes.h.inc"
} // namespace mlir

using namespace mlir;

namespace tfc {
namespace {

// MLIR's OperationFingerPrint is a SHA-1, which costs more than the pass.
void mixOp(uint64_t &hash, Operation &op) {
  mixPointer(hash, &op);
  mixPointer(hash, op.getName().getAsOpaquePointer());
  mixPointer(hash, op.getRawDictionaryAttrs().getAsOpaquePointer());
  if (op.getPropertiesStorageSize()) hash ^= op.hashProperties();
  for (Value value : op.getOperands()) mixPointer(hash, value.getAsOpaquePointer());
  for (Value value : op.getResults()) mixPointer(hash, value.getType().getAsOpaquePointer());
  for (Block *successor : op.getSuccessors()) mixPointer(hash, successor);
  for (Region &region : op.getRegions())
    for (Block &block : region) {
      mixPointer(hash, &block);
      for (Value value : block.getArguments()) {
        mixPointer(hash, value.getAsOpaquePointer());
        mixPointer(hash, value.getType().getAsOpaquePointer());
      }
      for (Operation &inner : block) mixOp(hash, inner);
      mixPointer(hash, &region);
    }
}

uint64_t fingerprint(Operation *op) {
  uint64_t hash = 0;
  if (Operation *parent = op->getParentOp())
    mixPointer(hash, parent->getRawDictionaryAttrs().getAsOpaquePointer());
  mixOp(hash, *op);
  return hash;
}

// The greedy driver sorts its patterns anew for each function. These are sorted once.
struct SortedPatterns : RewritePattern {
  FrozenRewritePatternSet patterns;
  mutable PatternApplicator applicator; // Only PDL patterns keep state in it.

  SortedPatterns(MLIRContext *context, FrozenRewritePatternSet all)
      : RewritePattern(MatchAnyOpTypeTag(), 1, context), patterns(std::move(all)),
        applicator(patterns) {
    applicator.applyDefaultCostModel();
  }
  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const final {
    return applicator.matchAndRewrite(op, rewriter);
  }
};

class Canonicalize : public impl::CanonicalizerBase<Canonicalize> {
  std::shared_ptr<Canonical> canonical;

public:
  // That of MLIR's pass, so that a host may register that one too.
  static TypeID resolveTypeID() {
    static TypeID id = createCanonicalizerPass()->getTypeID();
    return id;
  }

  LogicalResult initialize(MLIRContext *context) final {
    TypeDialect *holder = holderOfSharedState(context);
    bool shares =
        holder && llvm::none_of(
                      std::initializer_list<bool>{
                          topDownProcessingEnabled.hasValue(), regionSimplifyLevel.hasValue(),
                          maxIterations.hasValue(), maxNumRewrites.hasValue(),
                          !disabledPatterns.empty(), !enabledPatterns.empty()},
                      [](bool isGiven) { return isGiven; });
    canonical = shares ? std::atomic_load(&holder->canonical) : nullptr;
    if (canonical && canonical->registry == context->getRegistryHash()) return success();
    RewritePatternSet patterns(context);
    for (Dialect *dialect : context->getLoadedDialects())
      dialect->getCanonicalizationPatterns(patterns);
    for (RegisteredOperationName name : context->getRegisteredOperations())
      name.getCanonicalizationPatterns(patterns, context);
    canonical = std::make_shared<Canonical>();
    canonical->registry = context->getRegistryHash();
    canonical->patterns = {std::move(patterns), disabledPatterns, enabledPatterns};
    if (!canonical->patterns.getPDLByteCode())
      canonical->patterns = RewritePatternSet(
          context, std::make_unique<SortedPatterns>(context, canonical->patterns));
    if (shares) std::atomic_store(&holder->canonical, canonical);
    return success();
  }

  void runOnOperation() final {
    Operation *op = getOperation();
    uint64_t before = fingerprint(op);
    if (std::scoped_lock lock(canonical->mutex); canonical->settled.lookup(op) == before)
      return markAllAnalysesPreserved();
    GreedyRewriteConfig config;
    config.setUseTopDownTraversal(topDownProcessingEnabled)
        .setRegionSimplificationLevel(regionSimplifyLevel)
        .setMaxIterations(maxIterations)
        .setMaxNumRewrites(maxNumRewrites);
    bool converged = succeeded(applyPatternsGreedily(op, canonical->patterns, config));
    if (!converged && testConvergence) return signalPassFailure();
    uint64_t after = fingerprint(op);
    if (after == before) markAllAnalysesPreserved();
    std::scoped_lock lock(canonical->mutex);
    if (converged) canonical->settled[op] = after;
  }
};

} // namespace

void registerCanonicalize() {
  registerPass([] { return std::make_unique<Canonicalize>(); });
}

} // namespace tfc
