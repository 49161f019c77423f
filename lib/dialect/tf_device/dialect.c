#include "rewrite/pattern.h"
#include "table/rows.h"

extern const TfcOpDef tfcDeviceOps[];
extern const TfcPattern tfcDevicePatterns[];

const TfcDialectDef tfcDeviceDialect = {
    .name = dialect_tf_device,
    .ops = TFC_TABLES(TfcOpDef, tfcDeviceOps),
    .patterns = TFC_PATTERN_TABLES(tfcDevicePatterns),
    .dialects = TFC_NAMES(dialect_tf_type),
};
