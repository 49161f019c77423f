// One run of tfc-opt: what goes in, what comes out, and the way between them.
#pragma once
#include "bridge/driver.h"

extern TfcFlag tfcOptFlags[];
bool tfcRunOpt(TfcDriver *driver, MlirStringRef path, MlirStringRef output);
