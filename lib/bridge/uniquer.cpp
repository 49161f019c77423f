// The driver's tables of types, attributes and locations, linked in place of MLIR's own.
// Those read every object that a probe passes, and crowd their entries into an eighth of the
// buckets, which costs a fifth of a run. These compare hashes first, and read without a lock.
#include "mlir/Support/StorageUniquer.h"

#include <atomic>
#include <mutex>

using namespace mlir;
using Storage = StorageUniquer::BaseStorage;
using Allocator = StorageUniquer::StorageAllocator;
using Matcher = function_ref<bool(const Storage *)>;

namespace {

// Open addressing. Slots are only ever filled, so a reader may run beside the one writer.
class Slots {
  struct [[gnu::packed]] Slot {
    Storage *storage;
    unsigned hash;
  };
  // A byte of each hash, or zero. These fit the cache, so a new object waits for no slot.
  std::vector<std::atomic<uint8_t>> tags;
  std::vector<Slot> slots;
  size_t used = 0;

  // Some hashes are little more than a pointer or a small number.
  size_t home(unsigned hash) const { return (hash * 0x9E3779B1U * uint64_t{tags.size()}) >> 32; }
  size_t next(size_t index) const { return (index + 1) & (tags.size() - 1); }
  static uint8_t tagOf(unsigned hash) { return hash | 0x80; }

public:
  explicit Slots(size_t powerOfTwo) : tags(powerOfTwo), slots(powerOfTwo) {}
  bool isCrowded() const { return used * 4 >= tags.size() * 3; }

  Storage *find(unsigned hash, Matcher matches) const {
    for (size_t i = home(hash);; i = next(i)) {
      uint8_t tag = tags[i].load(std::memory_order_acquire);
      if (!tag) return nullptr;
      if (tag == tagOf(hash) && slots[i].hash == hash && matches(slots[i].storage))
        return slots[i].storage;
    }
  }

  void add(unsigned hash, Storage *storage) {
    size_t i = home(hash);
    while (tags[i].load(std::memory_order_relaxed)) i = next(i);
    slots[i] = {storage, hash};
    tags[i].store(tagOf(hash), std::memory_order_release);
    ++used;
  }

  void forEach(function_ref<void(unsigned, Storage *)> visit) const {
    for (const Slot &slot : slots)
      if (slot.storage) visit(slot.hash, slot.storage);
  }

  std::unique_ptr<Slots> doubled() const {
    auto larger = std::make_unique<Slots>(slots.size() * 2);
    forEach([&](unsigned hash, Storage *storage) { larger->add(hash, storage); });
    return larger;
  }
};

// The objects of one class.
class Table {
  function_ref<void(Storage *)> destroy; // MLIR passes a lambda without state.
  std::mutex writing;
  Allocator allocator;
  // Another thread may still be reading an outgrown one.
  SmallVector<std::unique_ptr<Slots>, 1> generations;
  std::atomic<Slots *> current;

  Storage *add(unsigned hash, Storage *storage) {
    if (current.load()->isCrowded())
      current = generations.emplace_back(current.load()->doubled()).get();
    current.load()->add(hash, storage);
    return storage;
  }

public:
  explicit Table(function_ref<void(Storage *)> destroy)
      : destroy(destroy), current(generations.emplace_back(std::make_unique<Slots>(8)).get()) {}
  ~Table() {
    if (destroy) current.load()->forEach([&](unsigned, Storage *storage) { destroy(storage); });
  }

  Storage *get(bool threaded, unsigned hash, Matcher matches,
               function_ref<Storage *(Allocator &)> create) {
    if (Storage *found = current.load()->find(hash, matches)) return found;
    if (!threaded) {
      generations.erase(generations.begin(), generations.end() - 1);
      return add(hash, create(allocator));
    }
    std::lock_guard lock(writing);
    Storage *found = current.load()->find(hash, matches);
    return found ? found : add(hash, create(allocator));
  }

  LogicalResult mutate(function_ref<LogicalResult(Allocator &)> change) {
    std::lock_guard lock(writing);
    return change(allocator);
  }
};

} // namespace

// Classes are registered while a dialect loads, which MLIR allows on one thread only.
struct mlir::detail::StorageUniquerImpl {
  DenseMap<TypeID, std::unique_ptr<Table>> tables;
  DenseMap<TypeID, Storage *> singletons;
  Allocator singletonAllocator;
  bool threaded = true;
};

StorageUniquer::StorageUniquer() : impl(std::make_unique<detail::StorageUniquerImpl>()) {}
StorageUniquer::~StorageUniquer() = default;

void StorageUniquer::disableMultithreading(bool disable) { impl->threaded = !disable; }

void StorageUniquer::registerParametricStorageTypeImpl(TypeID id,
                                                       function_ref<void(Storage *)> destructorFn) {
  impl->tables.try_emplace(id, std::make_unique<Table>(destructorFn));
}

bool StorageUniquer::isParametricStorageInitialized(TypeID id) { return impl->tables.contains(id); }

Storage *StorageUniquer::getParametricStorageTypeImpl(TypeID id, unsigned hashValue,
                                                      Matcher isEqual,
                                                      function_ref<Storage *(Allocator &)> ctorFn) {
  return impl->tables.at(id)->get(impl->threaded, hashValue, isEqual, ctorFn);
}

LogicalResult StorageUniquer::mutateImpl(TypeID id, Storage *,
                                         function_ref<LogicalResult(Allocator &)> mutationFn) {
  return impl->tables.at(id)->mutate(mutationFn);
}

void StorageUniquer::registerSingletonImpl(TypeID id, function_ref<Storage *(Allocator &)> ctorFn) {
  impl->singletons.try_emplace(id, ctorFn(impl->singletonAllocator));
}

bool StorageUniquer::isSingletonStorageInitialized(TypeID id) {
  return impl->singletons.contains(id);
}

Storage *StorageUniquer::getSingletonImpl(TypeID id) { return impl->singletons.at(id); }
