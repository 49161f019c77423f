// Writes a SavedModel that is another one with new graphs.
#pragma once
#include "format/saved_model/meta_graph.h"

// A copy of `meta` with `graph`, which has to offer all that the rest of it refers to. Null after
// an error at `file`. `customOps` declares the graph's custom ops, and may be null.
Tfc__MetaGraphDef *tfcWithNewGraph(TfcRun *run, MlirLocation file, const Tfc__MetaGraphDef *meta,
                                   Tfc__GraphDef *graph, const Tfc__OpList *customOps);

// Whether a SavedModel may be written at the path.
bool tfcCheckModelPlace(TfcRun *run, MlirStringRef path, bool overwrites);
// The other files come from the resolved folder `source`, with its fingerprint if the model
// `isUnchanged`.
bool tfcWriteSavedModel(TfcRun *run, const Tfc__SavedModel *model, MlirStringRef source,
                        bool isUnchanged, MlirStringRef path, bool overwrites);
