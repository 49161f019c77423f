// How values pass through regions, calls and V1 control flow, from the TfcFlowDef of an op's row.
//
// A channel is one way through the op: whatever one of its sources has may arrive at any of its
// targets. The inputs come first, and lead to the arguments of the bodies. The outputs follow, and
// lead to the results. In a loop each input is also an output.
#pragma once
#include "ir/ir.h"

// Operand `index` of `op`. If `op` is a function, what its returns give at that position.
typedef struct {
  MlirOperation op;
  intptr_t index;
} TfcSource;

// A result of the op, or an argument of a body.
typedef struct {
  MlirValue value;        // Null for a parameter of a function that is only declared.
  MlirOperation function; // If it is a parameter.
} TfcTarget;

typedef TFC_VECTOR(TfcSource) TfcSources;
typedef TFC_VECTOR(TfcTarget) TfcTargets;

typedef struct {
  TfcSources sources;
  TfcTargets targets;
  bool isBatched; // Dimension 0 changes on the way.
} TfcChannel;

typedef struct {
  // kTfcNoFlow if the op has no description, or names a function that is missing or does not fit
  // it. There are no bodies and no channels then.
  TfcFlowKind kind;
  bool keepsTypes;
  TfcOps callees; // Empty if the bodies are regions.
  intptr_t bodyCount, inputCount, channelCount;

  TfcRun *run;
  MlirOperation op;
  TfcSource fewSources[4];
  TfcTarget fewTargets[4];
} TfcFlow;

// From the row alone, without a look at callees.
const TfcFlowDef *tfcFlowDefOf(MlirOperation op);
static inline TfcFlowKind tfcFlowKindOf(MlirOperation op) { return tfcFlowDefOf(op)->kind; }

TfcFlow tfcFlowOf(TfcRun *run, MlirOperation op);
// The entry block of a body; null for a function that is only declared.
MlirBlock tfcFlowBody(const TfcFlow *flow, intptr_t body);
enum { kTfcLoopConditionBody, kTfcLoopStepBody };

// Its lists last until the next call for this flow.
TfcChannel tfcChannel(TfcFlow *flow, intptr_t index);
// -1 for a result that no channel leads to. Argument i of a body is in channel i.
intptr_t tfcChannelOfResult(const TfcFlow *flow, intptr_t result);
// The value at a source. Null for a function unless it has exactly one block.
MlirValue tfcSourceValue(TfcSource source);

// What the region of an island, graph, launch or cluster hands out as this result.
MlirValue tfcYieldedValue(MlirValue result);
// Follows results of such ops to the value inside.
MlirValue tfcLookInside(MlirValue value);
