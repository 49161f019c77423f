#include "bridge/nesting.hpp"

using namespace mlir;

namespace tfc {
namespace {

void visitOps(Operation *root, function_ref<void(Operation &, int64_t)> visit) {
  visit(*root, 0);
  SmallVector<std::pair<Operation *, int64_t>> owners{{root, 1}};
  while (!owners.empty()) {
    auto [owner, depth] = owners.pop_back_val();
    for (Region &region : owner->getRegions())
      for (Operation &op : region.getOps()) {
        visit(op, depth);
        if (op.getNumRegions()) owners.emplace_back(&op, depth + 1);
      }
  }
}

using Element = llvm::PointerUnion<Attribute, Type>;

class Heights {
  DenseMap<Element, int64_t> known;

public:
  int64_t highest = 0;

  void add(Element root) {
    SmallVector<Element> pending{root};
    while (!pending.empty()) {
      Element element = pending.back();
      size_t waiting = pending.size();
      int64_t height = 0;
      auto visit = [&](auto part) {
        if (!part) return;
        auto found = known.find(part);
        if (found == known.end()) pending.push_back(part);
        else height = std::max(height, found->second + 1);
      };
      if (known.contains(element)) height = known[element];
      else if (auto attr = dyn_cast<Attribute>(element))
        attr.walkImmediateSubElements(visit, visit);
      else cast<Type>(element).walkImmediateSubElements(visit, visit);
      if (pending.size() > waiting) continue;
      known.try_emplace(pending.pop_back_val(), height);
      highest = std::max(highest, height);
    }
  }
};

} // namespace

int64_t regionNesting(Operation *root) {
  int64_t deepest = 0;
  visitOps(root, [&](Operation &, int64_t depth) { deepest = std::max(deepest, depth); });
  return deepest;
}

int64_t attributeNesting(Operation *root) {
  Heights heights;
  visitOps(root, [&](Operation &op, int64_t) {
    heights.add(Attribute(op.getRawDictionaryAttrs()));
    heights.add(Attribute(LocationAttr(op.getLoc())));
    if (Attribute properties =
            op.getPropertiesStorageSize() ? op.getPropertiesAsAttribute() : nullptr)
      heights.add(properties);
    for (Type type : op.getResultTypes()) heights.add(type);
    for (Region &region : op.getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments()) {
          heights.add(argument.getType());
          heights.add(Attribute(LocationAttr(argument.getLoc())));
        }
  });
  return heights.highest;
}

} // namespace tfc
