#include "support/device_name.h"

#include <inttypes.h>

static const TfcDeviceName unspecified = {.replica = -1, .task = -1, .id = -1};

static bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

static bool parseWord(MlirStringRef text, MlirStringRef *word) {
  *word = (MlirStringRef){0};
  if (tfcTextIs(text, "*")) return true;
  if (!text.length || !isLetter(text.data[0])) return false;
  for (size_t i = 1; i < text.length; ++i)
    if (!isLetter(text.data[i]) && (text.data[i] < '0' || text.data[i] > '9') &&
        text.data[i] != '_')
      return false;
  *word = text;
  return true;
}

static bool parseNumber(MlirStringRef text, int64_t *number) {
  *number = -1;
  return tfcTextIs(text, "*") || (tfcTextToCount(text, number) && *number <= INT32_MAX);
}

static bool parseTypeAndId(MlirStringRef text, TfcDeviceName *name) {
  size_t length = text.length;
  MlirStringRef type = tfcTextSplit(&text, ':');
  name->id = -1;
  return parseWord(type, &name->type) && (type.length == length || parseNumber(text, &name->id));
}

static bool parsePart(MlirStringRef part, TfcDeviceName *name) {
  if (tfcTextConsume(&part, "job:")) return parseWord(part, &name->job);
  if (tfcTextConsume(&part, "replica:")) return parseNumber(part, &name->replica);
  if (tfcTextConsume(&part, "task:")) return parseNumber(part, &name->task);
  if (tfcTextConsume(&part, "device:")) return parseTypeAndId(part, name);
  if (tfcTextConsume(&part, "cpu:") || tfcTextConsume(&part, "CPU:")) name->type = tfcText("CPU");
  else if (tfcTextConsume(&part, "gpu:") || tfcTextConsume(&part, "GPU:"))
    name->type = tfcText("GPU");
  else return false;
  return parseNumber(part, &name->id);
}

bool tfcParseDeviceName(MlirStringRef text, TfcDeviceName *name) {
  *name = unspecified;
  if (!text.length || tfcTextIs(text, "/")) return true;
  if (!tfcTextConsume(&text, "/") || tfcTextEndsWith(text, "/")) return false;
  while (text.length)
    if (!parsePart(tfcTextSplit(&text, '/'), name)) return false;
  return true;
}

bool tfcParseFullOrLocalDeviceName(MlirStringRef text, TfcDeviceName *name) {
  if (tfcParseDeviceName(text, name)) return true;
  *name = unspecified;
  return parseTypeAndId(text, name) && name->type.length && name->id >= 0;
}

MlirStringRef tfcDeviceNameText(TfcArena *arena, TfcDeviceName name) {
  TfcTextBuffer text = {arena};
  if (name.job.length) tfcTextAppend(tfcFormat(arena, "/job:%.*s", TFC_FMT(name.job)), &text);
  if (name.replica >= 0) tfcTextAppend(tfcFormat(arena, "/replica:%" PRId64, name.replica), &text);
  if (name.task >= 0) tfcTextAppend(tfcFormat(arena, "/task:%" PRId64, name.task), &text);
  if (name.type.length || name.id >= 0) {
    MlirStringRef type = name.type.length ? name.type : tfcText("*");
    tfcTextAppend(tfcFormat(arena, "/device:%.*s:", TFC_FMT(type)), &text);
    tfcTextAppend(name.id < 0 ? tfcText("*") : tfcFormat(arena, "%" PRId64, name.id), &text);
  }
  return tfcTextFinish(&text);
}

TfcDeviceName tfcCompleteDeviceName(TfcDeviceName name, TfcDeviceName defaults) {
  if (!name.job.length) name.job = defaults.job;
  if (name.replica < 0) name.replica = defaults.replica;
  if (name.task < 0) name.task = defaults.task;
  if (!name.type.length) name.type = defaults.type;
  if (name.id < 0) name.id = defaults.id;
  return name;
}

bool tfcMayBeSameDevice(TfcDeviceName a, TfcDeviceName b) {
  a = tfcCompleteDeviceName(a, b);
  b = tfcCompleteDeviceName(b, a);
  return tfcTextEqual(a.job, b.job) && tfcTextEqual(a.type, b.type) && a.replica == b.replica &&
         a.task == b.task && a.id == b.id;
}

bool tfcIsGpuDevice(MlirStringRef text) {
  TfcDeviceName name;
  return tfcParseFullOrLocalDeviceName(text, &name) && tfcTextIs(name.type, "GPU");
}
