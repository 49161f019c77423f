#include "rewrite/pattern.h"
#include "table/rows.h"

extern const TfcOpDef tfcExecutorOps[];
extern const TfcHookRow tfcExecutorSyntax[];
extern const TfcPattern tfcExecutorPatterns[];

const TfcDialectDef tfcExecutorDialect = {
    .name = dialect_tf_executor,
    .ops = TFC_TABLES(TfcOpDef, tfcExecutorOps),
    .hooks = TFC_TABLES(TfcHookRow, tfcExecutorSyntax),
    .patterns = TFC_PATTERN_TABLES(tfcExecutorPatterns),
    .dialects = TFC_NAMES(dialect_tf_type),
};
