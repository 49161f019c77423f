#pragma once
#include "ir/ir.h"

// By its name alone.
bool tfcHasTpuKernel(MlirOperation op);
