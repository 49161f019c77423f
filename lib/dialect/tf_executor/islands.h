// Building and dissolving tf_executor graphs and islands.
#pragma once
#include "dialect/tf_executor/executor.h"

// An island with an empty block, which the caller fills and ends with a tf_executor.yield.
MlirOperation tfcBuildIsland(TfcBuilder *builder, TfcValues controls, TfcTypes outputs);
// Moves `op` into a new island at the builder's place, which takes over its location and its uses.
MlirOperation tfcWrapInIsland(TfcBuilder *builder, MlirOperation op, TfcValues controls);

// Holds only its terminator.
bool tfcIsEmptyBody(MlirOperation op);
// Gives an empty island an op to wrap: tf.Identity or tf.IdentityN of what it yields. If that is
// nothing, or not a TensorFlow tensor, it gets a tf.NoOp.
void tfcFillIsland(TfcRun *run, MlirOperation island);

// Fills an empty island, leaves one that wraps an op, and gives each op of any other an island of
// its own, without control operands. The fetch then stops waiting for it, and other ops wait for
// all the new islands. Returns the islands that stand for it.
TfcOps tfcSplitIsland(TfcRun *run, MlirOperation island);
// Moves the body of a function into one island of one graph. False, with nothing changed, unless
// the function has one block that ends in func.return and is not a graph already.
bool tfcWrapInGraph(TfcRun *run, MlirOperation function);

// What keeps a graph from being dissolved: an op of its own that is not an island, or else an op
// within an island that uses a control. Null if there is none.
MlirOperation tfcDissolveObstacle(MlirOperation graph);
// Replaces the graph by the contents of its islands, whose order satisfies every control edge.
void tfcDissolveGraph(TfcRun *run, MlirOperation graph);

// Whether the graph has an op that is neither an island nor its fetch.
bool tfcHasV1ControlFlow(MlirOperation graph);
// An op within an island that takes the control of `island` as an operand, or null.
MlirOperation tfcNestedControlUser(MlirOperation island);
