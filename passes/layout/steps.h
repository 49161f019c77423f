// The steps of tf-layout-optimization, which are also passes of their own.
#pragma once
#include "data_formats.h"
#include "pass/pass.h"

#define TFC_FORMAT_OPTION(Options, field)                                                          \
  TFC_OPTION(Options, field, "force-data-format", "",                                              \
             "NHWC or NCHW. Empty chooses for each op what the module's GPUs run best")

// `format` is the value of that option.
bool tfcAssignLayouts(TfcRun *run, MlirOperation function, MlirStringRef format);

typedef struct {
  bool toEnd, foldsIntoOps;
  // No op leaves this format. Transposes then also pass constants, joins and all reductions, since
  // each one that stays is a cost that the change of format has brought.
  TfcDataFormat forced;
} TfcMotion;

void tfcMoveTransposes(TfcRun *run, MlirOperation function, TfcMotion motion);
