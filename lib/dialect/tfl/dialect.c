#include "dialect/tfl/lite.h"
#include "ir/ir.h"
#include "table/rows.h"

extern const TfcOpDef tfcLiteOps[], tfcOwnLiteOps[];
extern const TfcAttrSyntax tfcLiteAttrs[];
extern const TfcHookRow tfcLiteSyntax[], tfcLiteHooks[];

static TfcOpKind constantOp(MlirAttribute value, MlirType type) {
  if (mlirAttributeIsAUnit(value)) return tfl_no_value;
  return tfcFitsArithConstant(value, type) ? arith_constant : tfl_pseudo_const;
}

const TfcDialectDef tfcLiteDialect = {
    .name = dialect_tfl,
    .ops = TFC_TABLES(TfcOpDef, tfcLiteOps, tfcOwnLiteOps),
    .hooks = TFC_TABLES(TfcHookRow, tfcLiteSyntax, tfcLiteHooks),
    .attrs = tfcLiteAttrs,
    .dialects = TFC_NAMES(dialect_tf_type, dialect_arith, "quant"),
    .allowsUnknownOps = true,
    .constantOp = constantOp,
};
