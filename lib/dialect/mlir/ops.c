// The ops of MLIR's own dialects that we name. MLIR registers and verifies them.
#include "table/rows.h"

const TfcOpDef tfcMlirOps[] = {
    {"arith.constant", kTfcOpNameOnly},
    {"builtin.module", kTfcOpNameOnly},
    {"cf.br", kTfcOpNameOnly},
    {"cf.cond_br", kTfcOpNameOnly},
    {"func.call", kTfcOpNameOnly | kTfcOpCall, .attrs = TFC_ATTR_DEFS({"callee"}),
     .hooks.flow = TFC_FLOW(kTfcRunsBody, {attr_callee}, .keepsTypes = true)},
    {"func.constant", kTfcOpNameOnly},
    {"func.func", kTfcOpNameOnly,
     .attrs = TFC_ATTR_DEFS({"arg_attrs"}, {"function_type"}, {"res_attrs"}, {"sym_name"},
                            {"sym_visibility"})},
    {"func.return", kTfcOpNameOnly},
    {"scf.condition", kTfcOpNameOnly},
    {"scf.if", kTfcOpNameOnly},
    {"scf.while", kTfcOpNameOnly},
    {"scf.yield", kTfcOpNameOnly},
    {"tensor.cast", kTfcOpNameOnly},
    {"tensor.extract", kTfcOpNameOnly},
    {0}};
