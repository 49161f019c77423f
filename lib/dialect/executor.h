// Reading tf_executor graphs and islands.
#pragma once
#include "dialect/hooks.h"
#include "ir/ir.h"

static inline bool tfcIsGraph(MlirOperation op) { return tfcIsOp(op, "tf_executor.graph"); }
static inline bool tfcIsIsland(MlirOperation op) { return tfcIsOp(op, "tf_executor.island"); }

// The operands before the first control.
intptr_t tfcDataOperandCount(MlirOperation op);
// The last result of a graph-level op.
MlirValue tfcControlOf(MlirOperation op);
// The graph of a function that holds nothing else but its return.
MlirOperation tfcSoleGraph(MlirOperation function);

// What the region of an island, graph, launch or cluster hands out as this result.
MlirValue tfcYieldedValue(MlirValue result);
// Follows results of those four ops to the value inside.
MlirValue tfcLookInside(MlirValue value);
