#include "translate.h"
MlirModule tfcTranslateSavedModel(TfcRun *run, MlirStringRef path, TfcTranslateFlag t) {
  (void)run;
  (void)path;
  (void)t;
  return (MlirModule){0};
}
