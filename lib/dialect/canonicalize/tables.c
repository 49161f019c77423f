// Every table of canonicalizations.
#include "dialect/tables.h"

const TfcHookRow *const tfcCanonicalizerTables[] = {NULL};
