// Every table of folders.
#include "dialect/fold/folder.h"

const TfcHookRow *const tfcFolderTables[] = {tfcElementwiseFolders,
                                             tfcCastFolders,
                                             tfcLayoutFolders,
                                             tfcSlicingFolders,
                                             tfcShapeFolders,
                                             tfcReductionFolders,
                                             NULL};
