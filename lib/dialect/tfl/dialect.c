#include "ir/ir.h"
#include "table/rows.h"

extern const TfcOpDef tfcLiteOps[];
extern const TfcHookRow tfcLiteSyntax[];

static TfcOpKind constantOp(MlirAttribute value, MlirType type) {
  if (mlirAttributeIsAUnit(value)) return tfl_no_value;
  return tfcIsDense(value) && mlirAttributeGetType(value).ptr == type.ptr ? arith_constant
                                                                          : tfl_pseudo_const;
}

const TfcDialectDef tfcLiteDialect = {
    .name = dialect_tfl,
    .ops = TFC_TABLES(TfcOpDef, tfcLiteOps),
    .hooks = TFC_TABLES(TfcHookRow, tfcLiteSyntax),
    .dialects = TFC_NAMES(dialect_tf_type, dialect_arith),
    .allowsUnknownOps = true,
    .constantOp = constantOp,
};
