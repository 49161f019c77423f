// Cutting down and filling in the graph of a model, for the few who know what will be asked of it.
// A node is an op directly in the graph.
#pragma once
#include "ir/ir.h"

// The graph of the function with `tfc.graph`; null if there is no such thing.
MlirOperation tfcModelGraphOf(MlirOperation module);
// The name that a pin stands for, or that an executor op keeps. Empty for other nodes.
MlirStringRef tfcNameOfNode(TfcRun *run, MlirOperation node);

// How the names of the functions that tfc-optimize-for-inference makes begin. An attribute would
// make Python's loader refuse them.
#define TFC_OPTIMIZED_PREFIX "tfc_optimized"
static inline bool tfcIsOptimizedFunction(MlirOperation function) {
  return tfcTextStartsWith(tfcStringAttr(function, attr_sym_name), TFC_OPTIMIZED_PREFIX);
}

// What the node waits for. For the head of a loop's back edge, that includes the tail.
TfcOps tfcProducersOfNode(TfcRun *run, MlirOperation node);
// Adds to a set of nodes all that they depend on.
void tfcAddNeededNodes(TfcRun *run, TfcMap *nodes);
// Erases the nodes on which none of the roots depends.
void tfcPruneNodes(TfcRun *run, MlirOperation graph, TfcMap *roots);

// A copy for another graph. It loses its control edges from the nodes that were not copied.
void tfcCopyNode(TfcBuilder *builder, MlirOperation node, TfcMap *mapping);
// Makes the pins within `root` plain ops, and drops `_class`: for a copy, which nothing refers to.
void tfcForgetNames(TfcRun *run, MlirOperation root);

// Replaces each of a set of nodes by copies of the nodes of the function that it calls. They wait
// for no control, and their functions are graphs. A constant that is there already is not copied.
void tfcSpliceCalls(TfcRun *run, MlirOperation graph, const TfcMap *calls);

// Erases the private functions that the roots, which are all other ops of the module, do not reach.
void tfcEraseUnreachedFunctions(TfcRun *run, MlirOperation module);
