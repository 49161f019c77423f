// The model form: a module that holds a whole meta graph or frozen graph. docs/model-form.md
// describes it. What is named here is stored in users' files, so it keeps its meaning.
#pragma once
#include "ir/ir.h"

// On the module: what the model is, the serialized declarations of its custom ops, and the symbol
// of a function that is called `main`.
#define TFC_MODEL_ATTR mark_tfc_model
#define TFC_CUSTOM_OPS_ATTR "tfc.custom_ops"
#define TFC_RENAMED_MAIN_ATTR "tfc.renamed_main"
// On the module: [signature, node, new node] for each output that a signature now takes elsewhere.
#define TFC_REDIRECTS_ATTR "tfc.redirects"
// On the module: its signatures have been frozen, so a GraphDef needs nothing but them.
#define TFC_FROZEN_ATTR "tfc.frozen"
// On the function whose graph has the model's own nodes.
#define TFC_GRAPH_ATTR "tfc.graph"
// On the module, a function, a parameter or a result: its message, less what the IR says.
#define TFC_REST_ATTR "tfc.rest"
// On a function: the name of each control that it fetches, where they are not the nodes' names.
#define TFC_CONTROL_NAMES_ATTR "tfc.control_names"
// On a public function: its alias, and if the object graph has it, how many of its last parameters
// the loader binds.
#define TFC_ALIAS_ATTR "tfc.alias"
#define TFC_CAPTURES_ATTR "tfc.captures"
// On a parameter or a result.
#define TFC_NAME_ATTR "tfc.name"
// On a parameter: the rest of its `arg_attr`, and the one place that has its unique id.
#define TFC_REST_ATTRS_ATTR "tfc.rest_attrs"
#define TFC_UNIQUE_ID_PLACE_ATTR "tfc.unique_id_in"

// On a tf._TfcName: the name that it stands for.
#define TFC_PIN_NAME_ATTR "node"
// On a tf._TfcOpaque: the op of its node.
#define TFC_OPAQUE_KIND "tfc.op"

bool tfcIsModel(MlirOperation module);
// Such a graph is many programs, of which a session runs only what its fetches need. No pass may
// dissolve it, merge its islands, prune it or order its effects.
bool tfcIsModelGraph(MlirOperation function);
// A function that a model's users call by its name, with the parameters and results that it has.
bool tfcHasFixedSignature(MlirOperation function);

// The node in `node`, `node:1` or `^node`.
MlirStringRef tfcNodeOfTensor(MlirStringRef tensor);

typedef struct {
  MlirStringRef name;
  TfcTexts inputs, outputs; // Nodes. One may come several times.
} TfcModelSignature;
typedef TFC_VECTOR(TfcModelSignature) TfcModelSignatures;
// With their redirected outputs.
TfcModelSignatures tfcModelSignatures(TfcRun *run, MlirOperation module);

// The pin that an island wraps, or null.
MlirOperation tfcPinIn(MlirOperation island);
// The island of a pin of `values`, or of `control` if there are none. A fed pin passes them on.
MlirOperation tfcBuildPin(TfcBuilder *builder, MlirStringRef name, TfcValues values,
                          MlirValue control, bool isFed);

// Whether an array of shapes, such as `tf._input_shapes`, is empty or has one that fits each type.
// A handle may have any shape.
bool tfcShapesDescribe(TfcRun *run, MlirAttribute shapes, TfcTypes types);
