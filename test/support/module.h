// For tests that change a module through the library, and print it for FileCheck.
#pragma once
#include "ir/ir.h"
#include "tfpasses/tfpasses.h"

#include <stdio.h>

// Whether the module parses, and verifies after the change.
static bool changeAndPrint(const char *text, void (*change)(TfcRun *run, MlirOperation module)) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirContextLoadAllAvailableDialects(context);
  MlirModule module = mlirModuleCreateParse(context, tfcText(text));
  bool isValid = module.ptr;
  if (isValid) {
    TfcArena arena = {0};
    TfcTextBuffer printed = {&arena};
    change(&(TfcRun){&arena, context}, mlirModuleGetOperation(module));
    isValid = mlirOperationVerify(mlirModuleGetOperation(module));
    mlirOperationPrint(mlirModuleGetOperation(module), tfcTextAppend, &printed);
    puts(tfcTextFinish(&printed).data);
    tfcArenaFree(&arena);
    mlirModuleDestroy(module);
  }
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
  return isValid;
}
