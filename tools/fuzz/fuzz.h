// What every libFuzzer target includes.
#pragma once
#include "support/text.h"
#include "tfpasses/tfpasses.h"

#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, int line, const char *property) {
  if (holds) return;
  printf("line %d: expected %s\n", line, property);
  (void)fflush(stdout);
  abort();
}

#define REQUIRE(property) require(property, __LINE__, #property)

// A context takes longer to make than an input to check, but keeps every type and attribute that
// it has seen. So it serves a number of inputs and is then replaced.
static inline MlirContext sharedContext(void) {
  static MlirContext context;
  static unsigned uses;
  if (uses++ % 5000) return context;
  if (context.ptr) mlirContextDestroy(context);
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextLoadAllAvailableDialects(context);
  return context;
}
