// The entry points by which mlir-opt loads our dialects and passes.
#include "tfpasses/tfpasses.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" TFC_CAPI_EXPORTED mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "tfpasses", TFPASSES_VERSION,
          [](mlir::DialectRegistry *registry) {
            tfcRegisterDialects(wrap(registry));
            tfcRegisterPasses();
          }};
}

extern "C" TFC_CAPI_EXPORTED mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "tfpasses", TFPASSES_VERSION, tfcRegisterPasses};
}
