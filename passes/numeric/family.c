#include "pass/pass.h"

const TfcPassFamily tfcNumericPasses = {"Einsum and matrix products", TFC_PASSES(NULL)};
