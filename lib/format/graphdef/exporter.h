// What the parts of the exporter share.
#pragma once
#include "format/graphdef/export.h"
#include "format/graphdef/origin.h"
#include "format/graphdef/values.h"

typedef struct {
  TfcCodec codec;
  TfcExportOptions options;
  MlirOperation module;
  TfcRegistry registry;
  TfcTextMap signatures; // By a function's symbol, its OpDef.
} TfcExporter;

typedef struct {
  MlirOperation holder, op; // What stands in the graph, and the op that it wraps, or itself.
  TfcOrigin origin;
  MlirStringRef kind, name;
  const Tfc__OpDef *def;
  TfcValues inputs;
  TfcTypes results;
  TfcInts inputLengths, outputLengths; // How many values each declared argument has.
} TfcExportedNode;

// The nodes of one function. The caller sets the first group of fields.
typedef struct {
  TfcExporter *exporter;
  MlirOperation function;
  bool isFunctionDef;
  TfcTexts argumentNames;
  TfcTextMap arguments; // The same as a set, in a FunctionDef.
  TfcTextMap names;     // All that are taken, which at first are those of arguments and results.

  TFC_VECTOR(TfcExportedNode *) nodes;
  TfcMap byHolder;
} TfcExportedBody;

// The name of its op in TensorFlow.
MlirStringRef tfcKindOfNode(TfcExporter *exporter, const TfcExportedNode *node);
// An op outside any graph. `def` is null if nothing declares it.
bool tfcDescribeKernel(TfcExporter *exporter, MlirOperation op, TfcExportedNode *node);
// The same as a node without a name, whose inputs have none either. Null after an error.
Tfc__NodeDef *tfcExportKernel(TfcExporter *exporter, const TfcExportedNode *node);
// Finds the nodes, their declarations and their names.
bool tfcCollectNodes(TfcExportedBody *body);
void tfcNameNodes(TfcExportedBody *body);
// Whether the op is still of the kind that it was imported as.
static inline bool tfcIsOriginalKind(const TfcExportedNode *node) {
  return tfcTextEqual(node->origin.op, node->kind);
}
MlirStringRef tfcLegalNodeName(TfcArena *arena, MlirStringRef name, bool isModel);

// The node that gives a value of the graph; null for an argument.
const TfcExportedNode *tfcNodeOf(const TfcExportedBody *body, MlirValue value);
// A value as an input spells it.
TfcBytes tfcInputName(const TfcExportedBody *body, MlirValue value);
// Null after an error.
Tfc__NodeDef *tfcExportNode(TfcExportedBody *body, const TfcExportedNode *node);
typedef TFC_VECTOR(Tfc__NodeDef *) TfcNodeDefs;
// Collects the nodes, and adds them all.
bool tfcExportNodes(TfcExportedBody *body, TfcNodeDefs *defs);
// The value within the graph that the function returns.
MlirValue tfcReturnedValue(MlirOperation function, intptr_t index);

// Adds the attributes that follow from the types of the node's inputs and results.
bool tfcAddDerivedAttrs(TfcExporter *exporter, const TfcExportedNode *node,
                        TfcAttrEntries *entries);
// Finds the lengths of the node's lists.
bool tfcMeasureArguments(TfcExporter *exporter, TfcExportedNode *node);
// Adds one attribute of `op`, or reports that TensorFlow has no place for it.
bool tfcAddExportedAttr(TfcExporter *exporter, MlirOperation op, MlirStringRef name,
                        MlirAttribute attr, TfcAttrEntries *entries);
// The message in a `tfc.` attribute; empty if that is absent, and null after an error.
void *tfcCarriedMessage(TfcRun *run, MlirOperation op, MlirAttribute attr,
                        const ProtobufCMessageDescriptor *kind);

// The names of the parameters and results, as nodes or as the arguments of a FunctionDef.
void tfcNameSignature(TfcExporter *exporter, MlirOperation function, bool isFunctionDef,
                      TfcTexts *parameters, TfcTexts *results);
Tfc__OpDef *tfcExportSignature(TfcExporter *exporter, MlirOperation function);
// The attributes of a parameter or a result.
bool tfcAddParameterAttrs(TfcExporter *exporter, MlirOperation function, intptr_t index,
                          TfcAttrEntries *entries);
bool tfcAddPrefixedAttrs(TfcExporter *exporter, MlirOperation op, TfcAttrs attrs,
                         const char *const *skipped, TfcAttrEntries *entries);
Tfc__FunctionDef *tfcExportFunction(TfcExporter *exporter, MlirOperation function);
