// For C tests: main returns `expectFailures > 0`.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

static atomic_int expectFailures;

static inline void expect(bool holds, int line, const char *condition) {
  if (holds) return;
  ++expectFailures;
  printf("line %d: expected %s\n", line, condition);
}

#define EXPECT(condition) expect(condition, __LINE__, #condition)
