#include "pass/model_source.h"

// Null after an error.
static TfcVariables *openVariables(TfcModelSource *source) {
  if (source->variables) return source->variables;
  TfcVariables *variables = TFC_NEW(source->run->arena, TfcVariables, 1);
  if (!source->meta ||
      tfcOpenVariables(source->run, source->folder, source->meta, source->userOps, variables))
    source->variables = variables;
  return source->variables;
}

static MlirLogicalResult readIfRestored(MlirStringRef name, MlirAttribute *value, void *data) {
  TfcModelSource *source = data;
  TfcVariables *variables = openVariables(source);
  if (!variables) return mlirLogicalResultFailure();
  if (!tfcIsRestored(variables, name)) return mlirLogicalResultSuccess();
  *value = tfcReadVariable(source->run, variables, name);
  return value->ptr ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
}

TfcValueSource tfcCheckpointValues(TfcModelSource *source) {
  return (TfcValueSource){readIfRestored, source};
}

bool tfcCheckpointBytes(TfcModelSource *source, MlirStringRef name, int64_t *bytes) {
  TfcVariables *variables = openVariables(source);
  if (!variables) return false;
  *bytes = tfcIsRestored(variables, name) ? tfcVariableBytes(source->run, variables, name) : -1;
  return true;
}
