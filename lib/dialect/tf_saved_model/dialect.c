#include "dialect/tf_saved_model/saved_model.h"
#include "rewrite/pattern.h"
#include "table/rows.h"

extern const TfcOpDef tfcSavedModelOps[];
extern const TfcPattern tfcSavedModelPatterns[];

const TfcDialectDef tfcSavedModelDialect = {
    .name = dialect_tf_saved_model,
    .ops = TFC_TABLES(TfcOpDef, tfcSavedModelOps),
    .patterns = TFC_PATTERN_TABLES(tfcSavedModelPatterns),
    .dialects = TFC_NAMES(dialect_tf_type),
    .verifyOpAttr = tfcVerifySavedModelOpAttr,
    .verifyArgumentAttr = tfcVerifySavedModelArgumentAttr,
    .verifyResultAttr = tfcVerifySavedModelResultAttr,
};
