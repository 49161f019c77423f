// How a pass gets the values of variables: from the source that the C API was given, or under its
// flag from a fixed one for tests.
#pragma once
#include "ir/ir.h"
#include "support/text_map.h"
#include "tfpasses/tfpasses.h"

// The options of each such pass. No flag sets `source`.
typedef struct {
  TfcValueSource source;
  bool makesBlobs;
} TfcValueOptions;

// For the descriptions of those passes.
#define TFC_TEST_VALUES_NOTE                                                                       \
  " The flag is for tests, and has fixed values: zeros for `dense/kernel` and `dense/bias`, an "   \
  "empty tensor for `var1` and `var2`, none for `var3` and `invalid_var`, an error for any other " \
  "name that begins with `var`, and 1.0 for the rest. `tfcModuleUseValues` takes real ones."

typedef struct {
  TfcRun *run;
  MlirOperation module; // Errors are reported on it.
  TfcTextMap answers;
} TfcVariableValues;

// False after an error. `*value` is null if the variable is uninitialized.
bool tfcValueNamed(TfcVariableValues *values, MlirStringRef name, MlirAttribute *value);
// The same for the variable of a tf.VarHandleOp.
bool tfcValueOfHandle(TfcVariableValues *values, MlirOperation handle, MlirAttribute *value);
