// The rows and verifiers of tfl.
#include "dialect/tables.h"

const TfcOpDef tfcLiteOps[] = {{0}};
