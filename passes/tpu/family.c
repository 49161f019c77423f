#include "pass/pass.h"

extern const TfcPassDef tfcTpuClusterFormationPass;

const TfcPassFamily tfcTpuPasses = {"TPU clusters", TFC_PASSES(&tfcTpuClusterFormationPass)};
