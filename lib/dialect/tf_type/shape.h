// The syntax of #tf_type.shape, which #corert.shape has too.
#pragma once
#include "ops/syntax/terms.h"

MlirAttribute tfcParseShapeAttr(TfcRun *run, TfcParser *parser);
void tfcPrintShapeAttr(TfcRun *run, TfcPrinter *printer, MlirAttribute payload);
