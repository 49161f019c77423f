// Makes the checks of MLIR's verifier in one walk, for IR whose regions have one block each and
// whose values are defined before their uses. Anything else, and any fault, is left to MLIR.
#include "bridge/bridge.hpp"
#include "bridge/registration.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <thread>

using namespace mlir;

namespace {

// The ops that lead to the one being checked, innermost first, up to an isolated op.
struct Path {
  Operation *op;
  const Path *outer;
};

bool isVisible(Value value, const Path *path) {
  auto result = dyn_cast<OpResult>(value);
  Block *home = result ? result.getOwner()->getBlock() : cast<BlockArgument>(value).getOwner();
  while (path && path->op->getBlock() != home) path = path->outer;
  return path && (!result || result.getOwner()->isBeforeInBlock(path->op));
}

bool mayBeUnregistered(Operation &op) {
  Dialect *dialect = op.getDialect();
  return dialect ? dialect->allowsUnknownOperations()
                 : op.getContext()->allowsUnregisteredDialects();
}

bool isValid(Operation &op, const Path *path, int depth);

bool isValid(Block &block, Operation &owner, const Path *outer, int depth) {
  for (BlockArgument argument : block.getArguments())
    if (argument.getOwner() != &block) return false;
  for (Operation &op : block) {
    Path path{&op, outer};
    for (OpOperand &operand : op.getOpOperands())
      if (!operand.get() || !isVisible(operand.get(), &path)) return false;
    if (op.getNumSuccessors() || !isValid(op, &path, depth)) return false;
  }
  return block.hasNoPredecessors() &&
         ((!block.empty() && block.back().mightHaveTrait<OpTrait::IsTerminator>()) ||
          owner.mightHaveTrait<OpTrait::NoTerminator>());
}

bool isValid(Operation &op, const Path *path, int depth) {
  for (NamedAttribute attr : op.getRawDictionaryAttrs())
    if (Dialect *dialect = attr.getNameDialect();
        dialect && failed(dialect->verifyOperationAttribute(&op, attr)))
      return false;
  OperationName name = op.getName();
  if (name.isRegistered() ? failed(name.verifyInvariants(&op)) : !mayBeUnregistered(op))
    return false;
  if (op.getNumRegions() && op.hasTrait<OpTrait::IsIsolatedFromAbove>()) path = nullptr;
  for (Region &region : op.getRegions())
    if (!region.empty() &&
        !(depth && region.hasOneBlock() && isValid(region.front(), op, path, depth - 1)))
      return false;
  // All that a function checks of its region is that it is isolated, as it has just proved to be.
  return !name.isRegistered() || isa<func::FuncOp>(op) ||
         succeeded(name.verifyRegionInvariants(&op));
}

} // namespace

bool tfcBridgeIsPlainlyValid(MlirOperation root) {
  constexpr int deepest = 64;
  Operation &op = *unwrap(root);
  bool isSilent = true;
  // MLIR's verifier says the same again, in its own order.
  ScopedDiagnosticHandler handler(op.getContext(),
                                  [&isSilent, thread = std::this_thread::get_id()](Diagnostic &) {
                                    if (thread != std::this_thread::get_id()) return failure();
                                    isSilent = false;
                                    return success();
                                  });
  return !llvm::is_contained(op.getOperands(), Value()) && isValid(op, nullptr, deepest) &&
         isSilent;
}
