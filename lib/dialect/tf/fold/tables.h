// Every table of folds.
#pragma once
#include "ops/fold/folder.h"

extern const TfcHookRow tfcElementwiseFolders[], tfcCastFolders[], tfcLayoutFolders[],
    tfcSlicingFolders[], tfcShapeFolders[], tfcReductionFolders[];

#define TFC_FOLD_TABLES                                                                            \
  tfcElementwiseFolders, tfcCastFolders, tfcLayoutFolders, tfcSlicingFolders, tfcShapeFolders,     \
      tfcReductionFolders
