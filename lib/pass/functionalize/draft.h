// The copy of a function that is being functionalized, and what all steps do to its graphs.
// The ops of a graph may stand in any order until tfcSortGraph. A *node* is an op of a graph.
#pragma once
#include "dialect/tf_executor/islands.h"
#include "pass/functionalize/functionalize.h"

typedef struct {
  TfcRun *run;
  MlirOperation module; // Detached. It owns the copy and the new functions, which have no names.
  TfcMap parts;         // Each new If, Case or While to a TfcOps *: its functions, by side.
  TfcOps loopGraphs;    // Those of the new conditions and bodies.
  // The boolean invariants of loops that run under just one side of them, to that side.
  TfcMap knownSides;
  TfcV1Obstacle *obstacle;

  // For the nodes of a model.
  bool isModel;
  intptr_t signatureCount, lostPins;
  TfcMap inputNames, outputNames; // String attributes to a TfcInts *: signatures, from 1.
} TfcDraft;

// Notes the obstacle, and returns false.
bool tfcDecline(TfcDraft *draft, MlirOperation node, const char *format, ...) TFC_PRINTF(3, 4);
// Declines unless a function could take or return the value.
bool tfcCheckCrossing(TfcDraft *draft, MlirOperation node, MlirValue value);
// The same, and unless it could have the type.
bool tfcCheckCrossingAs(TfcDraft *draft, MlirOperation node, MlirValue value, MlirType type);

// The node of `block` that defines the value, or null.
MlirOperation tfcDefiningNode(MlirBlock block, MlirValue value);
// Puts each node after its inputs, and moves no more than that takes. Declines a cycle.
bool tfcSortGraph(TfcDraft *draft, MlirOperation graph);
// Erases nodes, given in program order, that only each other use.
void tfcEraseNodes(TfcDraft *draft, TfcOps nodes);
// Whether it is a pin that only keeps a name, which nothing waits for.
bool tfcIsPlainPin(MlirOperation node);
// For a pin of what will be inside a function. Declines if a signature fetches it.
bool tfcDropPin(TfcDraft *draft, MlirOperation node);
// By its own ops alone: a call is taken to have effects.
bool tfcNodeHasEffects(TfcRun *run, MlirOperation node);

// An island that wraps a new op.
MlirOperation tfcBuildNode(TfcBuilder *builder, TfcOpSpec spec, TfcValues controls);
// The value itself if it has this type, and otherwise a tf.Identity.
MlirValue tfcRetyped(TfcBuilder *builder, MlirValue value, MlirType type);
// Gives the island of an If, Case or While its functions. It is stateless if they are.
void tfcSetParts(TfcDraft *draft, MlirOperation island, TfcOps functions);

// A new function. Its nodes gather in its entry block, where the builder puts them.
TfcBuilder tfcStartPart(TfcDraft *draft, MlirLocation location);
static inline MlirOperation tfcFunctionOfPart(const TfcBuilder *part) {
  return mlirBlockGetParentOperation(part->block);
}
// Takes from the nodes their controls from other blocks, and adds those to `controls`.
void tfcTakeOuterControls(TfcRun *run, MlirBlock block, TfcValues *controls);
// Moves the nodes into a graph that fetches `results`, `controls` and the nodes with effects.
MlirOperation tfcFinishPart(TfcBuilder *part, TfcValues results, TfcValues controls);
