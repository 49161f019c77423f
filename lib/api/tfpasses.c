#include "tfpasses/tfpasses.h"

#include "bridge/registration.h"
#include "pass/pass_names.h"
#include "support/text.h"

#include <pthread.h>

// The pass at `index`, or null; `count` receives the number of passes up to it.
static const TfcPassDef *passAt(intptr_t index, intptr_t *count) {
  *count = 0;
  for (const TfcPassFamily *const *family = tfcPassFamilies; *family; ++family)
    for (const TfcPassDef *const *def = (*family)->passes; *def; ++def, ++*count)
      if (*count == index) return *def;
  return NULL;
}

static const TfcPassDef *passOrBlank(intptr_t index) {
  static const TfcPassDef blank = {"", "", ""};
  intptr_t count;
  const TfcPassDef *def = passAt(index, &count);
  return def ? def : &blank;
}

intptr_t tfcGetNumPasses(void) {
  intptr_t count;
  passAt(-1, &count);
  return count;
}

MlirStringRef tfcGetPassName(intptr_t index) { return tfcText(passOrBlank(index)->name); }
MlirStringRef tfcGetPassSummary(intptr_t index) { return tfcText(passOrBlank(index)->summary); }
MlirStringRef tfcGetPassAnchor(intptr_t index) { return tfcText(passOrBlank(index)->anchor); }

void tfcRegisterDialects(MlirDialectRegistry registry) { tfcBridgeRegisterDialects(registry); }

static void registerPasses(void) {
  tfcBridgeRegisterGenericPasses();
  for (intptr_t i = 0, count = tfcGetNumPasses(); i < count; ++i)
    tfcBridgeRegisterPass(passOrBlank(i));
}

void tfcRegisterPasses(void) {
  static pthread_once_t registered = PTHREAD_ONCE_INIT;
  pthread_once(&registered, registerPasses);
}

static void ignore(MlirStringRef text, void *data) {
  (void)text;
  (void)data;
}

MlirPass tfcCreatePass(MlirStringRef name, MlirStringRef options, MlirStringCallback onError,
                       void *userData) {
  if (!onError) onError = ignore;
  // Some passes run others by name.
  tfcRegisterPasses();
  const TfcPassDef *def = tfcPassDefNamed(name);
  if (!def) {
    tfcReportUnknownPass(name, onError, userData);
    return (MlirPass){0};
  }
  return tfcCheckPassOptions(def, options, onError, userData)
             ? tfcBridgeCreatePass(def, options, onError, userData)
             : (MlirPass){0};
}

MlirLogicalResult tfcModuleRunPipeline(MlirModule module, MlirStringRef pipeline,
                                       MlirStringCallback onError, void *userData) {
  if (!onError) onError = ignore;
  tfcRegisterPasses();
  TfcArena arena = {0};
  bool succeeded =
      tfcCheckPipeline(pipeline, onError, userData) &&
      tfcBridgeRunPipeline(module, tfcNestFunctionPasses(&arena, pipeline), onError, userData);
  tfcArenaFree(&arena);
  return succeeded ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
}
