#include "heap.h"

#ifdef TFPASSES_HAS_MIMALLOC
#include <mimalloc.h>
#include <sys/mman.h>

// Huge pages spare most page faults, but are cleared whole and take more memory. They pay for the
// start of the heap, and only if the input will fill it.
enum { kStartOfHeap = 96 << 20, kLargeInput = 512 << 10, kLargeConstant = 8 << 20 };
static mi_arena_id_t startOfHeap;

// Before the first allocation, which C++'s runtime makes.
__attribute__((constructor(101))) static void reserveStartOfHeap(void) {
  (void)mi_reserve_os_memory_ex(kStartOfHeap, true, false, false, &startOfHeap);
}

void tfcExpectInput(size_t bytes) {
  size_t size;
  void *area = mi_arena_area(startOfHeap, &size);
  if (area && bytes >= kLargeInput) (void)madvise(area, size, MADV_HUGEPAGE);
}

// MLIR parses and prints a large constant through several buffers of its size. mimalloc reuses
// such blocks only within reserved address space, which costs other modules a tenth more memory.
void tfcExpectText(size_t bytes, size_t longestString) {
  if (longestString > kLargeConstant) (void)mi_reserve_os_memory(4 * bytes, true, false);
}
#else
void tfcExpectInput(size_t bytes) { (void)bytes; }
void tfcExpectText(size_t bytes, size_t longestString) { (void)bytes, (void)longestString; }
#endif
