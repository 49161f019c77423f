// Tells the allocator what is coming. Without mimalloc these do nothing.
#pragma once
#include <stddef.h>

void tfcExpectInput(size_t bytes);
void tfcExpectText(size_t bytes, size_t longestString);
