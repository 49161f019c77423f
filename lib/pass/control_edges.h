// Carries control edges across a time in which a function is no graph. Ops are known by their
// locations, which whatever replaces or copies them keeps.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcMap awaited; // The location of an op -> TfcMap * of the locations that it waits for.
  TfcMap sources; // Every location that something waits for.
} TfcControlEdges;

void tfcNoteControlEdges(TfcRun *run, TfcControlEdges *edges, MlirOperation graph);
// Adds each edge whose ends are both in the graph, which has one op an island.
void tfcRestoreControlEdges(TfcRun *run, const TfcControlEdges *edges, MlirOperation graph);
