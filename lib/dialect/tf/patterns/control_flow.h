// The canonical forms of control flow.
#pragma once
#include "rewrite/pattern.h"

extern const TfcPattern tfcBranchPatterns[], tfcLoopPatterns[];
