// The form that TensorFlow can export: each function is one graph whose islands each wrap one op.
#pragma once
#include "ir/ir.h"

// Emits an error at the first thing that is not in this form.
bool tfcCheckExportForm(MlirOperation function);
