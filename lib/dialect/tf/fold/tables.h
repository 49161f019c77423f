// Every table of folds.
#pragma once
#include "ops/fold/folder.h"

extern const TfcHookRow tfcElementwiseFolders[], tfcCastFolders[], tfcLayoutFolders[],
    tfcSlicingFolders[], tfcShapeFolders[], tfcReductionFolders[], tfcProductFolders[],
    tfcCreationFolders[], tfcRearrangingFolders[], tfcIndexingFolders[], tfcDiagonalFolders[];

#define TFC_FOLD_TABLES                                                                            \
  tfcElementwiseFolders, tfcCastFolders, tfcLayoutFolders, tfcSlicingFolders, tfcShapeFolders,     \
      tfcReductionFolders, tfcProductFolders, tfcCreationFolders, tfcRearrangingFolders,           \
      tfcIndexingFolders, tfcDiagonalFolders
