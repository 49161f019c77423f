#include "rewrite/tables.h"

#include "rewrite/pattern.h"

#define FOR_EACH_PATTERN(pattern, tables)                                                          \
  for (const TfcPattern *const *table = (tables); table && *table; ++table)                        \
    for (const TfcPattern *(pattern) = *table; (pattern)->op; ++(pattern))

intptr_t tfcPatternCount(const TfcPattern *const *tables) {
  intptr_t count = 0;
  FOR_EACH_PATTERN(pattern, tables) count += 1;
  return count;
}

const TfcPattern *tfcPatternAt(const TfcPattern *const *tables, intptr_t index) {
  FOR_EACH_PATTERN(pattern, tables) {
    if (!index--) return pattern;
  }
  return NULL;
}

intptr_t tfcPatternIndex(const TfcPattern *const *tables, const TfcPattern *pattern) {
  intptr_t index = 0;
  FOR_EACH_PATTERN(other, tables) {
    if (other == pattern) return index;
    ++index;
  }
  return -1;
}

const char *tfcPatternRoot(const TfcPattern *pattern) { return tfcNameOf(pattern->op); }
