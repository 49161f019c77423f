#include "bridge/driver.h"
#include "tfpasses/tfpasses.h"

int main(int argc, char **argv) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  tfcRegisterPasses();
  int status = tfcOptMain(argc, argv, registry);
  mlirDialectRegistryDestroy(registry);
  return status;
}
