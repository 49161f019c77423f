// Which earlier ops of a block an op has to follow: the second half of the side-effect analysis.
#pragma once
#include "analysis/accesses.h"
#include "analysis/side_effects.h"

typedef struct TfcEffectOrder TfcEffectOrder;

// For one block.
TfcEffectOrder *tfcEffectOrder(TfcArena *arena);

// Takes the block's next op that has accesses. Such ops are numbered from 0; the result holds the
// numbers of its predecessors, ascending.
TfcInts tfcOrderNext(TfcEffectOrder *order, const TfcAccesses *accesses, TfcParallelLabels labels);
