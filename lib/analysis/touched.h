// The resources that a stretch of ops has to do with, for passes that move an access across it.
#pragma once
#include "analysis/resource_aliases.h"

// Set `run`. A function pass, which has no alias analysis, leaves `aliases` null: handles are then
// followed within their function only.
typedef struct {
  TfcRun *run;
  const TfcAliases *aliases;
  TfcMap resources, sources;
  bool hasUnknown;
  bool opensNames; // Through a function, which may open any variable by its name.
} TfcTouched;

void tfcTouchHandle(TfcTouched *touched, MlirValue handle);
// Each handle that the op, or an op within it, takes. With `onlyWritten`, not those that it reads.
void tfcTouchOp(TfcTouched *touched, MlirOperation op, bool onlyWritten);
// Whether it may name any resource.
bool tfcIsUnknownHandle(TfcTouched *touched, MlirValue handle);
bool tfcMayBeTouched(TfcTouched *touched, MlirValue handle);
