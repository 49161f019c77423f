// Which resource handles of a function may name the same resource. A snapshot of one module.
#pragma once
#include "analysis/call_graph.h"

typedef struct TfcAliases TfcAliases;

// The resources that a handle may name.
typedef struct {
  TfcInts ids;    // Ascending.
  bool isUnknown; // It may name any resource.
} TfcIdentities;

typedef enum {
  // As TensorFlow reports them: the arguments of a region have identities of their own.
  kTfcAliasesAsReported,
  // The arguments of a loop or a replicate alias what flows into them, and parameters alias where
  // a caller's handles do.
  kTfcAliasesThroughRegions,
} TfcAliasMode;

TfcAliases *tfcAliases(TfcRun *run, const TfcCallGraph *graph, TfcAliasMode mode);
TfcIdentities tfcIdentitiesOf(const TfcAliases *aliases, MlirValue handle);
bool tfcMayAlias(const TfcAliases *aliases, MlirValue a, MlirValue b);

// Whether any function can obtain this resource by itself, as it can a named variable.
bool tfcIsGlobalIdentity(const TfcAliases *aliases, int64_t id);

// Follows a handle back through identities, islands, graphs, launches, clusters, and calls whose
// callee returns one of its parameters.
MlirValue tfcOrigin(const TfcAliases *aliases, MlirValue handle);
