// The order that side effects impose on the ops of each block. A snapshot of one module: it knows
// the ops that were there when it was made, wherever they move, and takes any other op to have no
// neighbours.
#pragma once
#include "analysis/accesses.h"
#include "analysis/resource_aliases.h"

typedef struct TfcSideEffects TfcSideEffects;

typedef struct {
  MlirAttribute group, branch; // Any interned attributes.
} TfcParallelLabel;
typedef TFC_VECTOR(TfcParallelLabel) TfcParallelLabels;

TfcSideEffects *tfcSideEffects(TfcRun *run, MlirOperation module);
// Cheaper, for those who ask only which ops and functions have effects: no op has neighbours.
TfcSideEffects *tfcUnorderedSideEffects(TfcRun *run, MlirOperation module);
// `labels` maps ops to a TfcParallelLabels *, outermost group first. The branches of one group are
// not ordered against each other. This one knows only the ops directly in executor graphs.
TfcSideEffects *tfcSideEffectsWithBranches(TfcRun *run, MlirOperation module, const TfcMap *labels);

// The ops of the same block that must come directly before or after `op`, in program order.
// The lists are borrowed. They ignore data dependences and are not minimal.
TfcOps tfcPredecessors(const TfcSideEffects *effects, MlirOperation op);
TfcOps tfcSuccessors(const TfcSideEffects *effects, MlirOperation op);
// The ops of the entry block that have effects and no successor.
TfcOps tfcSinks(TfcRun *run, const TfcSideEffects *effects, MlirOperation function);

// Whether it reads, writes, allocates or must execute, in its regions and callees too.
bool tfcHasEffects(const TfcSideEffects *effects, MlirOperation op);
// Whether it reads or writes anything, and so can have neighbours.
bool tfcIsOrdered(const TfcSideEffects *effects, MlirOperation op);
// Whether it is, holds or calls a tf.CheckNumerics, which the order above takes no notice of.
bool tfcChecksNumerics(const TfcSideEffects *effects, MlirOperation op);
// Whether a call to it may be dropped, merged or moved freely. False for a declaration.
bool tfcIsPureFunction(const TfcSideEffects *effects, MlirOperation function);
// The same for a function of any module. `byModule` starts empty, and keeps the analyses so far.
bool tfcIsPureInItsModule(TfcRun *run, TfcMap *byModule, MlirOperation function);

// What the op reads and writes, with the ops within it. It is worked out anew.
TfcAccesses tfcAccessesWithin(const TfcSideEffects *effects, MlirOperation op);
const TfcCallGraph *tfcCallGraphOf(const TfcSideEffects *effects);
const TfcAliases *tfcAliasesOf(const TfcSideEffects *effects);
