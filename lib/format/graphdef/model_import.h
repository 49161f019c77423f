// A GraphDef in the model form, which loses nothing.
#pragma once
#include "format/graphdef/registry.h"
#include "ir/ir.h"

// What refers to the graph from outside. Names are those of nodes or of their tensors.
typedef struct {
  TfcTexts fetched, fed;        // Those that name no node are passed over.
  TfcTextMap fetchedInFunction; // By a function's name, a TfcTexts *.
  TfcTexts publicFunctions;
  TfcTextMap aliases, captures; // By a function's name, the values of those attributes.
  bool isFrozen; // Nothing says what callers use, so every source and every end is pinned.
  const Tfc__OpList *ownOps, *userOps; // Declarations of custom ops. Each may be null.
  MlirAttribute description;           // The value of `tfc.model`.
} TfcGraphUses;

// A verified module, or null after an error at `file`.
MlirModule tfcImportModelGraph(TfcRun *outer, MlirLocation file, const Tfc__GraphDef *graph,
                               const TfcGraphUses *uses);
