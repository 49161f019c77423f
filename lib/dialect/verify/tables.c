// Every table of verifiers.
#include "dialect/tables.h"

const TfcHookRow *const tfcVerifierTables[] = {NULL};
