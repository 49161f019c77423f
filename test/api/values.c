// tfcModuleUseValues with a host's source of values.
// RUN: test-values | FileCheck %s
#include "tfpasses/tfpasses.h"

#include "../support/expect.h"
#include "support/text.h"

#include <mlir-c/Diagnostics.h>

typedef struct {
  MlirContext context;
  const char *answer; // For `gain`. Null makes the source fail.
  int questions;
} Host;

static MlirLogicalResult getValue(MlirStringRef name, MlirAttribute *value, void *data) {
  Host *host = data;
  ++host->questions;
  if (!host->answer) return mlirLogicalResultFailure();
  if (tfcTextIs(name, "gain")) *value = mlirAttributeParseGet(host->context, tfcText(host->answer));
  return mlirLogicalResultSuccess();
}

static void print(MlirStringRef piece, void *unused) {
  (void)unused;
  printf("%.*s", TFC_FMT(piece));
}

static MlirLogicalResult report(MlirDiagnostic diagnostic, void *unused) {
  printf("error: ");
  mlirDiagnosticPrint(diagnostic, print, unused);
  printf("\n");
  return mlirLogicalResultSuccess();
}

static const char model[] =
    "!var = tensor<!tf_type.resource<tensor<f32>>>\n"
    "module attributes {tf_saved_model.semantics, tf_saved_model.under_construction} {\n"
    "  func.func @by_name(%v: !var {tf.resource_name = \"gain\"})\n"
    "      attributes {tf_saved_model.exported_names = [\"by_name\"]} { return }\n"
    "  func.func @by_handle() attributes {tf_saved_model.exported_names = [\"by_handle\"]} {\n"
    "    %0 = \"tf.VarHandleOp\"() {container = \"\", shared_name = \"gain\"} : () -> !var\n"
    "    %1 = \"tf.VarHandleOp\"() {container = \"\", shared_name = \"gain\"} : () -> !var\n"
    "    %2 = \"tf.VarHandleOp\"() {container = \"\", shared_name = \"late\"} : () -> !var\n"
    "    %3 = \"tf.ReadVariableOp\"(%1) : (!var) -> tensor<f32>\n"
    "    return\n"
    "  }\n"
    "}\n";

// Prints the module if that succeeds.
static bool uses(MlirContext context, TfcValueUse use, TfcValueSource source) {
  MlirModule module = mlirModuleCreateParse(context, tfcText(model));
  bool succeeded = mlirLogicalResultIsSuccess(tfcModuleUseValues(module, use, source));
  if (succeeded) mlirOperationPrint(mlirModuleGetOperation(module), print, NULL);
  mlirModuleDestroy(module);
  return succeeded;
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  mlirContextAttachDiagnosticHandler(context, report, NULL, NULL);
  Host host = {context, "dense<2.5> : tensor<f32>"};
  TfcValueSource source = {getValue, &host};

  // CHECK: "gain"}> {_is_initialized = true}
  // CHECK: "late"}> {_is_initialized = false}
  EXPECT(uses(context, kTfcMarkInitializedVariables, source));
  EXPECT(host.questions == 2);
  // CHECK: sym_name = "gain", type = tensor<f32>, value = dense<2.500000e+00>
  // CHECK-NEXT: bound_input = @gain
  EXPECT(uses(context, kTfcLiftVariables, source));
  // CHECK: arith.constant dense<2.500000e+00>
  // CHECK-NEXT: tf.AssignVariableOp
  // CHECK-NEXT: return
  EXPECT(uses(context, kTfcInitializeVariables, source));
  // CHECK: func @by_handle
  // CHECK: func @by_handle
  // CHECK-NEXT: shared_name = "late"
  // CHECK-NEXT: "tf.Const"() <{value = dense<2.500000e+00>
  EXPECT(uses(context, kTfcFreezeVariables, source));

  // CHECK: error: 9 is no use of values
  EXPECT(!uses(context, (TfcValueUse)9, source));
  // CHECK-NEXT: error: 'builtin.module' op no session provided
  EXPECT(!uses(context, kTfcFreezeVariables, (TfcValueSource){0}));
  // CHECK-NEXT: error: the value of variable 'gain' is no constant tensor
  host.answer = "2.5 : f32";
  EXPECT(!uses(context, kTfcFreezeVariables, source));
  // CHECK-NEXT: error: Can't find variable gain in session
  host.answer = NULL;
  EXPECT(!uses(context, kTfcFreezeVariables, source));
  mlirContextDestroy(context);
  return expectFailures > 0;
}
