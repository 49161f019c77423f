// Which ops of an executor graph run together. A Switch leaves one output dead, an op with a dead
// input is dead itself, and a loop runs its ops once an iteration. A snapshot of one graph.
#pragma once
#include "ir/ir.h"

typedef struct TfcDeadness TfcDeadness;

// Values of equal conditions are live at the same times. Different ones may still be equivalent.
typedef const struct TfcConditionNode *TfcCondition;
// Null stands for "exactly once, whenever the graph runs".
#define TFC_ALWAYS ((TfcCondition)0)

TfcDeadness *tfcDeadness(TfcRun *run, MlirOperation graph);
// TFC_ALWAYS for a value that no op of the graph defined when the snapshot was made.
TfcCondition tfcConditionOf(const TfcDeadness *deadness, MlirValue value);
