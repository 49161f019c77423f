// MLIR's `inline`, with lib/pass/inline_calls.c in front of it.
#include "bridge/bridge.hpp"
#include "bridge/registration.h"
#include "bridge/shims/ir.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace {

// It has the TypeID of MLIR's pass, so that a host may register that one too.
class InlinePass : public Pass {
  std::string given;
  Option<std::string> defaultPipeline{*this, "default-pipeline",
                                      llvm::cl::desc("What simplifies each function"),
                                      llvm::cl::init("canonicalize")};
  ListOption<std::string> opPipelines{*this, "op-pipelines",
                                      llvm::cl::desc("The same for each kind of function")};
  Option<unsigned> maxIterations{*this, "max-iterations",
                                 llvm::cl::desc("Rounds of inlining among recursive functions"),
                                 llvm::cl::init(4)};
  Option<unsigned> threshold{*this, "inlining-threshold",
                             llvm::cl::desc("The largest callee, in percent of its caller"),
                             llvm::cl::init(-1U)};

public:
  explicit InlinePass(TypeID id) : Pass(id) {}
  StringRef getName() const final { return "Inliner"; }
  StringRef getArgument() const final { return "inline"; }
  StringRef getDescription() const final { return "Inline function calls"; }
  bool canScheduleOn(RegisteredOperationName) const final { return true; }

  std::unique_ptr<Pass> clonePass() const final {
    auto copy = std::make_unique<InlinePass>(getTypeID());
    copy->given = given;
    return copy;
  }

  LogicalResult initializeOptions(StringRef options,
                                  function_ref<LogicalResult(const Twine &)> onError) final {
    given = options;
    return success(succeeded(createInlinerPass()->initializeOptions(options, onError)) &&
                   succeeded(Pass::initializeOptions(options, onError)));
  }

  void runOnOperation() final {
    OpPassManager passes(getOperation()->getName());
    bool mayErase = false;
    bool hasCalls =
        getOperation()
            ->walk([&](Operation *op) {
              if (op->getNumRegions() && isa<CallableOpInterface>(op))
                mayErase |= SymbolTable::getSymbolVisibility(op) != SymbolTable::Visibility::Public;
              return isa<CallOpInterface>(op) ? WalkResult::interrupt() : WalkResult::advance();
            })
            .wasInterrupted();
    if (!hasCalls && !mayErase && defaultPipeline.empty() && opPipelines.empty() &&
        isa<ModuleOp>(getOperation()))
      return markAllAnalysesPreserved();
    if (hasCalls && isa<ModuleOp>(getOperation()) && threshold == -1U && maxIterations) {
      if (defaultPipeline == "canonicalize" && opPipelines.empty())
        (void)parsePassPipeline(defaultPipeline, passes.nest("func.func"));
      passes.addPass(std::unique_ptr<Pass>(
          unwrap(tfcBridgeCreatePass(&tfcInlineCallsPass, {}, nullptr, nullptr))));
    }
    std::unique_ptr<Pass> rest = createInlinerPass();
    (void)rest->initializeOptions(given, [](const Twine &) { return failure(); });
    passes.addPass(std::move(rest));
    if (failed(runPipeline(passes, getOperation()))) signalPassFailure();
    // Those passes have dropped the stale analyses, and their output has been verified.
    markAllAnalysesPreserved();
  }
};

} // namespace

void tfcBridgeRegisterGenericPasses() {
  registerPass(
      [id = createInlinerPass()->getTypeID()] { return std::make_unique<InlinePass>(id); });
  tfc::registerCanonicalize();
  registerTransformsPasses();
}

bool tfcShimInlineCall(MlirOperation call, MlirOperation callee, bool copies) {
  auto caller = dyn_cast<CallOpInterface>(unwrap(call));
  auto callable = cast<CallableOpInterface>(unwrap(callee));
  Region *body = callable.getCallableRegion();
  if (!caller || !body) return false;
  // MLIR splits the block behind the call, at the cost of all that follows. So nothing follows.
  Block *block = caller->getBlock();
  Operation *next = body->hasOneBlock() ? caller->getNextNode() : nullptr;
  Operation *terminator = &block->back();
  if (next) caller->moveBefore(block, block->end());
  InlinerInterface interface(caller->getContext());
  bool inlined = succeeded(
      inlineCall(interface, InlinerConfig().getCloneCallback(), caller, callable, body, copies));
  while (next && terminator->getNextNode()) terminator->getNextNode()->moveBefore(next);
  return inlined;
}
