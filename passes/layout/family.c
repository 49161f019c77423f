#include "pass/pass.h"

const TfcPassFamily tfcLayoutPasses = {"Layout", TFC_PASSES(NULL)};
