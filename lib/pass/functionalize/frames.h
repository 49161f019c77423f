// The frames of a graph: a node is in that of its inputs, an Enter opens one and an Exit leaves it.
#pragma once
#include "pass/functionalize/draft.h"

typedef struct TfcFrame {
  struct TfcFrame *parent; // Null for the graph itself.
  TfcOps enters, exits, sinks;
  MlirOperation loopCond;
  TfcOps nodes; // The others, and the LoopCond. The island of an inner loop joins them.
} TfcFrame;
typedef TFC_VECTOR(TfcFrame *) TfcFrames;

// Outer ones first, beginning with the graph's own. Drops the pins within loops.
bool tfcFindFrames(TfcDraft *draft, MlirOperation graph, TfcFrames *frames);
// Replaces the frame, whose inner ones are gone, by a While.
bool tfcConvertLoop(TfcDraft *draft, TfcFrame *frame);
