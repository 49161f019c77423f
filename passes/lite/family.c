#include "pass/pass.h"

const TfcPassFamily tfcLitePasses = {"TensorFlow Lite", TFC_PASSES(NULL)};
