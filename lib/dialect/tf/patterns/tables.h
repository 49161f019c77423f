// The tables of patterns for `canonicalize`, apart from those of control flow.
#pragma once
#include "rewrite/pattern.h"

extern const TfcPattern tfcLayoutPatterns[], tfcNewerOpPatterns[], tfcArithmeticPatterns[],
    tfcConstantOperandPatterns[], tfcLogicPatterns[], tfcReshapingPatterns[], tfcHoistingPatterns[],
    tfcHandlePatterns[];

#define TFC_CANONICAL_TABLES                                                                       \
  tfcLayoutPatterns, tfcNewerOpPatterns, tfcArithmeticPatterns, tfcConstantOperandPatterns,        \
      tfcLogicPatterns, tfcReshapingPatterns, tfcHoistingPatterns, tfcHandlePatterns
