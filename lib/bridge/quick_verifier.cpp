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

struct Walk {
  int depthLeft;
  bool entersIsolated;
  DictionaryAttr *plain; // The latest dictionary in which no dialect has a say.
};

bool isVisible(Value value, const Path *path) {
  auto result = dyn_cast<OpResult>(value);
  Operation *source = result ? result.getOwner() : nullptr;
  Block *home = source ? source->getBlock() : cast<BlockArgument>(value).getOwner();
  while (path && path->op->getBlock() != home) path = path->outer;
  return path && (!source || source->isBeforeInBlock(path->op));
}

bool mayBeUnregistered(Operation &op) {
  Dialect *dialect = op.getDialect();
  return dialect ? dialect->allowsUnknownOperations()
                 : op.getContext()->allowsUnregisteredDialects();
}

// `plain` is the latest dictionary that was found to have no say in symbols.
bool usesAreValid(Operation &owner, SymbolTableCollection &tables, DictionaryAttr &plain) {
  for (Region &region : owner.getRegions())
    for (Block &block : region)
      for (Operation &op : block) {
        MlirTypeID id = wrap(op.getName().getTypeID());
        if (!tfcIsRowId(id) || static_cast<const TfcOpDef *>(id.ptr)->hooks.verifySymbols)
          if (auto user = dyn_cast<SymbolUserOpInterface>(op);
              user && failed(user.verifySymbolUses(tables)))
            return false;
        if (DictionaryAttr attrs = op.getRawDictionaryAttrs(); attrs != plain && !attrs.empty()) {
          for (NamedAttribute attr : attrs)
            if (isa<SymbolUserAttrInterface>(attr.getValue())) return false;
          plain = attrs;
        }
        if (op.getNumRegions() && !op.hasTrait<OpTrait::SymbolTable>() &&
            !usesAreValid(op, tables, plain))
          return false;
      }
  return true;
}

bool symbolsAreValid(ModuleOp module) {
  DenseSet<Attribute> names;
  for (Operation &op : *module.getBody())
    if (Attribute name = op.getAttr(SymbolTable::getSymbolAttrName());
        name && !names.insert(name).second)
      return false;
  SymbolTableCollection tables;
  DictionaryAttr plain;
  return usesAreValid(*module, tables, plain);
}

bool isValid(Operation &op, const Path *path, Walk walk);

bool isValid(Block &block, Operation &owner, const Path *outer, Walk walk) {
  for (BlockArgument argument : block.getArguments())
    if (argument.getOwner() != &block) return false;
  for (Operation &op : block) {
    Path path{&op, outer};
    for (OpOperand &operand : op.getOpOperands())
      if (!operand.get() || !isVisible(operand.get(), &path)) return false;
    bool isLeftOut = !walk.entersIsolated && op.hasTrait<OpTrait::IsIsolatedFromAbove>();
    if (op.getNumSuccessors() || !(isLeftOut || isValid(op, &path, walk))) return false;
  }
  return block.hasNoPredecessors() &&
         ((!block.empty() && block.back().mightHaveTrait<OpTrait::IsTerminator>()) ||
          owner.mightHaveTrait<OpTrait::NoTerminator>());
}

bool attrsAreValid(Operation &op, DictionaryAttr &plain) {
  plain = op.getRawDictionaryAttrs();
  for (NamedAttribute attr : op.getRawDictionaryAttrs())
    if (Dialect *dialect = attr.getNameDialect()) {
      plain = nullptr;
      if (failed(dialect->verifyOperationAttribute(&op, attr))) return false;
    }
  return true;
}

bool isValid(Operation &op, const Path *path, Walk walk) {
  if (op.getRawDictionaryAttrs() != *walk.plain && !attrsAreValid(op, *walk.plain)) return false;
  OperationName name = op.getName();
  if (name.isRegistered() ? failed(name.verifyInvariants(&op)) : !mayBeUnregistered(op))
    return false;
  if (MlirTypeID id = wrap(name.getTypeID()); tfcIsRowId(id) && !op.getNumRegions())
    return tfcVerifyOpRegions(static_cast<const TfcOpDef *>(id.ptr), wrap(&op));
  if (op.getNumRegions() && op.hasTrait<OpTrait::IsIsolatedFromAbove>()) path = nullptr;
  for (Region &region : op.getRegions())
    if (!region.empty() &&
        !(walk.depthLeft && region.hasOneBlock() &&
          isValid(region.front(), op, path, {walk.depthLeft - 1, walk.entersIsolated, walk.plain})))
      return false;
  // These two check that their region is isolated, as it has just proved to be, and a module its
  // symbols.
  if (auto module = dyn_cast<ModuleOp>(op))
    return !module.getBodyRegion().empty() && symbolsAreValid(module);
  return !name.isRegistered() || isa<func::FuncOp>(op) ||
         succeeded(name.verifyRegionInvariants(&op));
}

} // namespace

bool tfcBridgeIsPlainlyValid(MlirOperation root, bool recursively) {
  constexpr int deepest = 64;
  Operation &op = *unwrap(root);
  bool isSilent = true;
  DictionaryAttr plain;
  // MLIR's verifier says the same again, in its own order.
  ScopedDiagnosticHandler handler(op.getContext(),
                                  [&isSilent, thread = std::this_thread::get_id()](Diagnostic &) {
                                    if (thread != std::this_thread::get_id()) return failure();
                                    isSilent = false;
                                    return success();
                                  });
  return !llvm::is_contained(op.getOperands(), Value()) &&
         isValid(op, nullptr, {deepest, recursively, &plain}) && isSilent;
}
