// Every table of canonicalizations.
#include "dialect/tables.h"

extern const TfcHookRow tfcExecutorCanonicalizers[], tfcDeviceCanonicalizers[],
    tfcSavedModelCanonicalizers[];

const TfcHookRow *const tfcCanonicalizerTables[] = {
    tfcExecutorCanonicalizers, tfcDeviceCanonicalizers, tfcSavedModelCanonicalizers, NULL};
