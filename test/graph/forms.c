// Prints a module during and after work in functional form. The work copies its first function.
// RUN: test-forms < %S/Inputs/only_graphs.mlir | FileCheck %S/Inputs/only_graphs.mlir
// RUN: test-forms < %S/Inputs/mixed_forms.mlir | FileCheck %S/Inputs/mixed_forms.mlir
#include "pass/forms.h"

#include <stdio.h>
#include <tfpasses/tfpasses.h>

static void print(TfcRun *run, const char *title, MlirOperation module) {
  TfcTextBuffer text = {run->arena};
  mlirOperationPrint(module, tfcTextAppend, &text);
  printf("%s\n%s", title, tfcTextFinish(&text).data);
}

static bool copyFirstFunction(TfcRun *run, MlirOperation module) {
  print(run, "during", module);
  return tfcCloneFunction(run, tfcFunctions(run, module).data[0]).ptr;
}

static MlirStringRef readInput(TfcArena *arena) {
  TfcTextBuffer text = {arena};
  for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);) tfcTextAppend(tfcText(line), &text);
  return tfcTextFinish(&text);
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirContextCreateWithRegistry(registry, false)};
  mlirContextLoadAllAvailableDialects(run.context);
  MlirModule module = mlirModuleCreateParse(run.context, readInput(&arena));
  MlirOperation root = mlirModuleGetOperation(module);
  TfcMap all = {0};
  TFC_FOR_EACH (function, tfcFunctions(&run, root)) tfcSetAdd(&arena, &all, function.ptr);
  bool succeeded =
      tfcInFunctionalForm(&run, root, &all, copyFirstFunction) && mlirOperationVerify(root);
  print(&run, "after", root);
  tfcArenaFree(&arena);
  mlirModuleDestroy(module);
  mlirContextDestroy(run.context);
  mlirDialectRegistryDestroy(registry);
  return !succeeded;
}
