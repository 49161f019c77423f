// A module as a GraphDef. Each function has to be one graph of islands that wrap one op each.
#pragma once
#include "format/graphdef/registry.h"
#include "ir/ir.h"

typedef struct {
  // The model form, in which the entry takes and gives nothing. Otherwise the
  // conventions are those of TensorFlow's exporter, and the next two are its options.
  bool isModel;
  bool putsMainInLibrary, usesOriginalNames;
  MlirOperation entry;        // The function that has the nodes; null for `@main`.
  const Tfc__OpList *userOps; // Declarations of custom ops, or null.
} TfcExportOptions;

// A normalized message that borrows from the module's context, or null after an error.
Tfc__GraphDef *tfcExportGraphDef(TfcRun *run, MlirOperation module, TfcExportOptions options);
// An op outside any graph, with unnamed inputs and only the attributes that `def` declares.
Tfc__NodeDef *tfcExportLoneNode(TfcRun *run, MlirOperation op, const Tfc__OpDef *def);
