// TensorFlow's device names: /job:NAME/replica:N/task:N/device:TYPE:N.
#pragma once
#include "support/text.h"

// A part that is missing or `*` is empty, or -1. The texts borrow from what was parsed.
typedef struct {
  MlirStringRef job, type;
  int64_t replica, task, id;
} TfcDeviceName;

// Any part may be missing, so "" parses. /cpu:N and /gpu:N are older forms of the last part.
bool tfcParseDeviceName(MlirStringRef text, TfcDeviceName *name);
// Also accepts TYPE:N.
bool tfcParseFullOrLocalDeviceName(MlirStringRef text, TfcDeviceName *name);

// The canonical spelling.
MlirStringRef tfcDeviceNameText(TfcArena *arena, TfcDeviceName name);
// `name` with its missing parts taken from `defaults`.
TfcDeviceName tfcCompleteDeviceName(TfcDeviceName name, TfcDeviceName defaults);
// Whether no part that both of them give differs.
bool tfcMayBeSameDevice(TfcDeviceName a, TfcDeviceName b);
bool tfcIsGpuDevice(MlirStringRef text);
