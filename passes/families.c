// Every pass, by family.
#include "pass/pass.h"

extern const TfcPassFamily tfcInferencePasses, tfcSavedModelPasses, tfcResourcePasses,
    tfcCollectionPasses, tfcFusionPasses, tfcLayoutPasses, tfcPlacementPasses, tfcUtilityPasses,
    tfcInteropPasses, tfcNumericPasses, tfcQuantPasses, tfcXlaPasses, tfcBatchPasses,
    tfcServingPasses, tfcEmbeddingPasses, tfcTpuPasses, tfcGraphPasses, tfcControlFlowPasses,
    tfcShapePasses, tfcStatePasses, tfcHloPasses, tfcLoweringPasses, tfcLitePasses,
    tfcAnalysisPasses, tfcBridgePasses, tfcClusteringPasses, tfcTpuRuntimePasses, tfcExportPasses;

const TfcPassFamily *const tfcPassFamilies[] = {&tfcInferencePasses,
                                                &tfcNumericPasses,
                                                &tfcQuantPasses,
                                                &tfcXlaPasses,
                                                &tfcBatchPasses,
                                                &tfcServingPasses,
                                                &tfcBridgePasses,
                                                &tfcEmbeddingPasses,
                                                &tfcTpuPasses,
                                                &tfcClusteringPasses,
                                                &tfcTpuRuntimePasses,
                                                &tfcExportPasses,
                                                &tfcGraphPasses,
                                                &tfcControlFlowPasses,
                                                &tfcShapePasses,
                                                &tfcStatePasses,
                                                &tfcSavedModelPasses,
                                                &tfcResourcePasses,
                                                &tfcCollectionPasses,
                                                &tfcFusionPasses,
                                                &tfcLayoutPasses,
                                                &tfcPlacementPasses,
                                                &tfcUtilityPasses,
                                                &tfcInteropPasses,
                                                &tfcLoweringPasses,
                                                &tfcHloPasses,
                                                &tfcLitePasses,
                                                &tfcAnalysisPasses,
                                                NULL};

const TfcPassDef *tfcPassDefNamed(MlirStringRef name) {
  for (const TfcPassFamily *const *family = tfcPassFamilies; *family; ++family)
    for (const TfcPassDef *const *def = (*family)->passes; *def; ++def)
      if (tfcTextIs(name, (*def)->name)) return *def;
  return NULL;
}
