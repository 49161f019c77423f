// The one op of quantfork that .tflite files need: the range that calibration saw.
#include "ir/ir.h"
#include "table/rows.h"

static bool holdsPairs(MlirAttribute stats, intptr_t rank) {
  MlirType type = mlirAttributeGetType(stats);
  return tfcIsDense(stats) && tfcHasElements(type, kTfcF32) && tfcRank(type) == rank &&
         tfcDim(type, -1) == 2;
}

static bool verifyStats(TfcRun *run, MlirOperation op) {
  (void)run;
  if (tfcOperandType(op, 0).ptr != tfcResultType(op, 0).ptr)
    return tfcOpError(op, "requires the same type for all operands and results");
  if (!holdsPairs(tfcAttr(op, attr_layerStats), 1))
    return tfcOpError(op, "layerStats must be a dense tensor<2xf32>");
  return !tfcHasAttr(op, attr_axisStats) || holdsPairs(tfcAttr(op, attr_axisStats), 2) ||
         tfcOpError(op, "axisStats must be a dense tensor<Nx2xf32>");
}

static const TfcOpDef ops[] = {
    {"quantfork.stats", kTfcOpModelled | kTfcOpPure | kTfcOpWasUnknown,
     TFC_ARGS({"arg", &tfcAnyTensor}), TFC_ARGS({"result"}),
     TFC_ATTR_DEFS({"axis", &tfcI64Rule}, {"axisStats", &tfcElementsRule},
                   {"layerStats", &tfcElementsRule, .required = true}),
     .hooks.verify = verifyStats},
    {0}};

const TfcDialectDef tfcQuantForkDialect = {dialect_quantfork, TFC_TABLES(TfcOpDef, ops),
                                           .allowsUnknownOps = true};
