// Every table of folders.
#include "dialect/tables.h"

const TfcHookRow *const tfcFolderTables[] = {NULL};
