// Reading tf_executor graphs and islands.
#pragma once
#include "ops/flow/flow.h"

static inline bool tfcIsGraph(MlirOperation op) { return tfcIsOp(op, tf_executor_graph); }
static inline bool tfcIsIsland(MlirOperation op) { return tfcIsOp(op, tf_executor_island); }

// The operands before the first control.
intptr_t tfcDataOperandCount(MlirOperation op);
// The last result of a graph-level op.
MlirValue tfcControlOf(MlirOperation op);
// The graph of a function that holds nothing else but its return.
MlirOperation tfcSoleGraph(MlirOperation function);

// The one op of an island that yields exactly that op's results, in order.
MlirOperation tfcWrappedOp(MlirOperation island);
