#include "dialect/tf/fold/tables.h"
#include "dialect/tf/patterns/control_flow.h"
#include "dialect/tf/patterns/tables.h"
#include "dialect/tf/shape/tables.h"
#include "dialect/tf/verify/checks.h"

extern const TfcOpDef tfcGeneratedTfOps[], tfcTfRegionOps[], tfcTfOwnOps[];
extern const TfcHookRow tfcEffectsOnHandles[], tfcEffectsOnKinds[], tfcTfTraits[], tfcTfFlows[];

static TfcOpKind constantOp(MlirAttribute value, MlirType type) {
  MlirType held = mlirAttributeGetType(value);
  return tfcIsTensor(held) && tfcShapesCompatible(held, type) ? tf_Const : kTfcUnknownOp;
}

const TfcDialectDef tfcTfDialect = {
    .name = dialect_tf,
    .ops = TFC_TABLES(TfcOpDef, tfcGeneratedTfOps, tfcTfRegionOps, tfcTfOwnOps),
    .hooks = TFC_TABLES(TfcHookRow, TFC_VERIFIER_TABLES, TFC_FOLD_TABLES, TFC_SHAPE_TABLES,
                        tfcEffectsOnHandles, tfcEffectsOnKinds, tfcTfTraits, tfcTfFlows),
    .patterns = TFC_PATTERN_TABLES(tfcBranchPatterns, tfcLoopPatterns, TFC_CANONICAL_TABLES),
    .dialects = TFC_NAMES(dialect_tf_type, dialect_arith),
    .allowsUnknownOps = true,
    .constantOp = constantOp,
    .unknownType = "tf dialect has no types, potentially meant !tf_type.",
    .unknownAttr = "tf dialect has no attributes, potentially meant #tf_type.",
};
