// The importer that the model form and TensorFlow's forms share. A graph goes through it in steps:
// add the nodes, link those that are wanted, sort them, and build them.
#pragma once
#include "format/graphdef/registry.h"
#include "format/graphdef/values.h"

typedef struct TfcNode TfcNode;
typedef TFC_VECTOR(TfcNode *) TfcNodes;

typedef struct {
  TfcNode *node;
  intptr_t index; // Of a result, or kTfcControlPort.
} TfcPort;
enum { kTfcControlPort = -1 };
typedef TFC_VECTOR(TfcPort) TfcPorts;

typedef enum { kTfcUnpinned, kTfcPinned, kTfcPinnedAndFed } TfcPin;

struct TfcNode {
  MlirStringRef name;
  Tfc__NodeDef *def; // Null for an argument, which has one value and no control.
  intptr_t position; // Among the graph's nodes.
  TfcPin pin;

  // Once it is resolved.
  const Tfc__OpDef *op;
  bool callsFunction;
  TfcInts inputLengths, outputLengths; // How many values each declared argument has.
  TfcInts dataTypes;                   // Of the results.

  // Once it is linked.
  bool isLinked;
  TfcPorts inputs;
  TfcNodes controls;
  TfcBytesList controlsFromArguments;
  intptr_t mark; // For whoever orders the nodes.

  // Once it is built. A result that is fed has its value before.
  TfcValues values;
  MlirValue control;
};

// Empty for an argument, and until the node is resolved. It spares a walk over the nodes their
// NodeDefs, which do not fit the cache.
static inline MlirStringRef tfcOpOfNode(const TfcNode *node) {
  return node->op ? tfcTextOf(node->op->name) : tfcText("");
}

// Set `codec.run`, `codec.isLossless` and `file`, and call tfcStartImport.
typedef struct {
  TfcCodec codec;
  MlirLocation file;
  TfcRegistry registry;
  TfcTextMap functions, gradients; // By a function's name: its FunctionDef, and its GradientDef.
  int producer;
  int64_t impliedValues;
  TfcMap opaque;      // The locations of the nodes that our dialect would refuse.
  TfcMap opLocations; // By OpDef.

  // Only in TensorFlow's forms.
  bool takesOutputShapes, fillsSharedNames;
  const Tfc__GraphDebugInfo *debugInfo;
} TfcImporter;

typedef struct {
  TfcImporter *importer;
  MlirStringRef function; // Null data for the nodes of the GraphDef itself.
  TfcTextMap byName;
  TfcNodes nodes;    // In the file's order, after the arguments.
  TfcMap precedents; // By OpDef, the last node whose op was built from its attributes alone.
} TfcNodeGraph;

bool tfcStartImport(TfcImporter *importer, const Tfc__GraphDef *graph);
// Returns false. Names the node, which may be null, and the function.
bool tfcNodeError(const TfcNodeGraph *graph, const TfcNode *node, const char *format, ...)
    TFC_PRINTF(3, 4);

// A node of a FunctionDef or GraphDef, or for a null `def` an argument. Null if the name is taken.
TfcNode *tfcAddNode(TfcNodeGraph *graph, MlirStringRef name, Tfc__NodeDef *def);
bool tfcAddNodes(TfcNodeGraph *graph, Tfc__NodeDef **defs, size_t count);
// Makes a node stand for a value that is given from outside. Its inputs no longer count.
void tfcMakeArgument(TfcNodeGraph *graph, TfcNode *node, MlirValue value);
// The node's own value, or else the default of its op.
const Tfc__AttrValue *tfcNodeAttr(const TfcNode *node, MlirStringRef name);
bool tfcResolveNode(TfcNodeGraph *graph, TfcNode *node);
// `node`, `node:k` or `^node`. The port's node is null if there is none; the index is unchecked.
TfcPort tfcFindPort(const TfcNodeGraph *graph, MlirStringRef name);
// Adds what an input or a `ret` entry refers to. `user` may be null.
bool tfcResolveInput(TfcNodeGraph *graph, const TfcNode *user, MlirStringRef input,
                     TfcPorts *ports);
bool tfcLinkNode(TfcNodeGraph *graph, TfcNode *node);
bool tfcLinkAllNodes(TfcNodeGraph *graph);
// Only those that the ports depend on, up to the results that are fed.
bool tfcLinkNeededNodes(TfcNodeGraph *graph, TfcPorts ends);
bool tfcIsBackEdge(const TfcNode *from, const TfcNode *to);
// The linked nodes, each after its inputs, and otherwise in the file's order.
bool tfcSortNodes(TfcNodeGraph *graph, TfcNodes *order);
// The same nodes in the order in which TensorFlow's importer would have them.
TfcNodes tfcOrderLikeTensorFlow(TfcNodeGraph *graph, TfcNodes sorted);

// The tf_executor op that stands for an op of this name, if any.
TfcOpKind tfcExecutorOpFor(MlirStringRef op);
bool tfcResultTypesOf(TfcNodeGraph *graph, const TfcNode *node, TfcTypes *types);
// The attributes of the op `name`. Those that it has no place for go to `rest`.
bool tfcAttrsOf(TfcNodeGraph *graph, const TfcNode *node, const char *name, TfcAttrs *attrs,
                TfcAttrEntries *rest);
// Whether two nodes of one op plainly get the same attributes and result types. It may say no.
bool tfcHaveSameAttrs(const TfcImporter *importer, const TfcNode *a, const TfcNode *b);
// The device as TensorFlow's forms complete it.
MlirStringRef tfcCompletedDevice(TfcRun *run, MlirStringRef device);

// Fills the empty entry block of `function` with a graph of the linked nodes, which fetches
// `fetches`, and gives the function its result types.
bool tfcBuildGraph(TfcNodeGraph *graph, MlirOperation function, TfcPorts fetches);

// The type of a parameter, from the attributes of an `_Arg` node or an `arg_attr`.
MlirType tfcArgumentType(TfcImporter *importer, int dataType, Tfc__AttrValueEntry **attrs,
                         size_t count);
// Adds each as `tf.<name>`. In the model form, those that do not fit go to `rest`.
bool tfcImportPrefixedAttrs(TfcNodeGraph *graph, Tfc__AttrValueEntry **entries, size_t count,
                            TfcAttrs *attrs, TfcAttrEntries *rest);
// Appends a private function to the module. `pinned` are names of its nodes. Null on failure.
MlirOperation tfcImportFunction(TfcImporter *importer, MlirOperation module,
                                const Tfc__FunctionDef *def, TfcTexts pinned);
// Adds the names of the functions that a node runs or mentions.
void tfcAddMentionedFunctions(TfcImporter *importer, const Tfc__NodeDef *node, TfcTexts *names);
// An empty module with `tf.versions`.
MlirModule tfcCreateVersionedModule(TfcImporter *importer, const Tfc__GraphDef *graph);
