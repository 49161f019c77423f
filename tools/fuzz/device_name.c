// A device name that parses has a canonical spelling, which parses to the same name.
#include "support/device_name.h"

#include "fuzz.h"

static bool areEqual(TfcDeviceName a, TfcDeviceName b) {
  return tfcTextEqual(a.job, b.job) && tfcTextEqual(a.type, b.type) && a.replica == b.replica &&
         a.task == b.task && a.id == b.id;
}

static void checkSpelling(TfcDeviceName name) {
  TfcArena arena = {0};
  TfcDeviceName again;
  REQUIRE(tfcParseDeviceName(tfcDeviceNameText(&arena, name), &again));
  REQUIRE(areEqual(name, again));
  tfcArenaFree(&arena);
}

// The input is a name and, on a second line, the defaults to complete it with.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef rest = {(const char *)data, size}, text = tfcTextSplit(&rest, '\n');
  TfcDeviceName full, name, defaults;
  bool parses = tfcParseFullOrLocalDeviceName(text, &name);
  if (tfcParseDeviceName(text, &full)) REQUIRE(parses && areEqual(full, name));
  if (!parses) return 0;
  checkSpelling(name);
  if (tfcParseDeviceName(rest, &defaults)) checkSpelling(tfcCompleteDeviceName(name, defaults));
  return 0;
}
