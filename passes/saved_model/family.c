#include "pass/pass.h"

const TfcPassFamily tfcSavedModelPasses = {"SavedModels and freezing", TFC_PASSES(NULL)};
