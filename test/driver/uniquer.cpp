// Threads that ask the drivers' uniquer for the same objects, while its tables grow, get the same
// ones and do not race. ThreadSanitizer needs addresses that some kernels randomize too far.
// REQUIRES: uniquer
// RUN: setarch -R test-uniquer || test-uniquer
#include "mlir/Support/StorageUniquer.h"

#include <thread>

using mlir::StorageUniquer;

namespace {

struct Number : StorageUniquer::BaseStorage {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Number)
  using KeyTy = unsigned;
  unsigned value;
  explicit Number(unsigned value) : value(value) {}
  bool operator==(unsigned other) const { return value == other; }
  // Collisions make readers look into objects that another thread has just made.
  static llvm::hash_code hashKey(unsigned key) { return key / 4; }
  static Number *construct(StorageUniquer::StorageAllocator &allocator, unsigned key) {
    return new (allocator.allocate<Number>()) Number(key);
  }
};

} // namespace

int main() {
  constexpr unsigned count = 20000, threadCount = 4;
  StorageUniquer uniquer;
  uniquer.registerParametricStorageType<Number>();
  std::vector<std::vector<Number *>> found(threadCount, std::vector<Number *>(count));
  std::vector<std::thread> threads;
  threads.reserve(threadCount);
  for (unsigned thread = 0; thread < threadCount; ++thread)
    threads.emplace_back([&, thread] {
      for (unsigned i = 0; i < count; ++i) {
        unsigned key = thread % 2 ? i : count - 1 - i;
        found[thread][key] = uniquer.get<Number>({}, key);
      }
    });
  for (std::thread &thread : threads) thread.join();
  for (unsigned key = 0; key < count; ++key)
    if (found[0][key]->value != key) return 1;
  return !llvm::all_equal(found);
}
