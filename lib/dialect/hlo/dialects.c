#include "dialect/hlo/vhlo.h"
#include "table/rows.h"

extern const TfcOpDef tfcHloOps[];

static const char *nameConstant(MlirOperation op) {
  return tfcHasElements(tfcResultType(op, 0), kTfcBool | kTfcInts) ? "c" : "cst";
}

static const TfcHookRow names[] = {TFC_HOOKS(.nameResult = nameConstant, stablehlo_constant), {0}};

static TfcOpKind stableConstant(MlirAttribute value, MlirType type) {
  return mlirAttributeGetType(value).ptr == type.ptr ? stablehlo_constant : kTfcUnknownOp;
}

static TfcOpKind mhloConstant(MlirAttribute value, MlirType type) {
  return stableConstant(value, type) ? mhlo_constant : kTfcUnknownOp;
}

#define SHARED .attrs = tfcHloAttrSyntax, .allowsUnknownOps = true, .keepsUnknownSyntax = true

const TfcDialectDef tfcStableHloDialect = {
    dialect_stablehlo, .ops = TFC_TABLES(TfcOpDef, tfcHloOps),
    .hooks = TFC_TABLES(TfcHookRow, names), .constantOp = stableConstant, SHARED};
const TfcDialectDef tfcMhloDialect = {dialect_mhlo, .constantOp = mhloConstant, SHARED};
const TfcDialectDef tfcChloDialect = {dialect_chlo, SHARED};
const TfcDialectDef tfcVhloDialect = {
    dialect_vhlo, .attrs = tfcVhloAttrSyntax,
    .dialects = TFC_NAMES(dialect_stablehlo, "quant", dialect_func), .encoding = &tfcVhloEncoding,
    .completeRow = tfcCompleteVhloRow};
