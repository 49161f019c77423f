// A host that runs the job on a model gets what the driver writes.
// RUN: rm -rf %t && mkdir %t && cd %t && cp -r %root/examples/classifier . && test-inference_api
// RUN: tfc-opt classifier -tfc-optimize-for-inference -o by_driver && diff -r by_driver served
// RUN: tfc-opt classifier -tfc-optimize-for-inference -o by_driver.pb --emit=graphdef
// RUN: cmp by_driver.pb frozen.pb
#include "tfpasses/tfpasses.h"

#include "../support/expect.h"
#include "support/text.h"

#include <stdio.h>

static void print(MlirStringRef piece, void *unused) {
  (void)unused;
  printf("%.*s", TFC_FMT(piece));
}

int main(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  TfcModel model = tfcModelRead(context, tfcText("classifier"), NULL);
  EXPECT(mlirLogicalResultIsSuccess(tfcModuleRunPipeline(
      tfcModelGetGraph(model, 0), tfcText("tfc-optimize-for-inference"), print, NULL)));
  EXPECT(mlirLogicalResultIsSuccess(tfcModelWrite(model, kTfcFormatSavedModel, tfcText("served"))));
  EXPECT(
      mlirLogicalResultIsSuccess(tfcModelWrite(model, kTfcFormatGraphDef, tfcText("frozen.pb"))));
  tfcModelDestroy(model);
  mlirContextDestroy(context);
  return expectFailures > 0;
}
