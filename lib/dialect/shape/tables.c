// Every table of shape functions.
#include "dialect/tables.h"

const TfcHookRow *const tfcShapeTables[] = {NULL};
