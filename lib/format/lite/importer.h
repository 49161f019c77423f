// What the parts of the importer share.
#pragma once
#include "format/lite/elements.h"
#include "format/lite/lite.h"
#include "support/text_map.h"

typedef struct {
  const void *table;
  bool isInput, isComputed; // A tensor that is neither is a constant.
  bool isNeeded;
  bool hasNarrowUse, hasWideUse;
  MlirValue value, narrowValue;
} TfcLiteTensor;

typedef struct {
  const void *table;
  intptr_t index;
  TFC_VECTOR(TfcLiteTensor) tensors;
  TfcLiteList operators;
  TfcInts inputs, outputs;
  TfcInts *awaited; // For each operator, those that it follows. Null without control edges.
  bool *isOrdered;  // Whether an operator is at either end of one.
  bool *isPruned;   // Null unless the subgraph is.
  MlirOperation function;
  // While its body is built.
  TfcBuilder builder;
  MlirValue noValue;
  TfcValues replaced; // Constants that go if nothing else uses them.
} TfcLiteSubgraph;

typedef struct {
  TfcRun *run;
  TfcLiteImportOptions options;
  MlirStringRef bytes;
  MlirLocation file;
  const void *model;
  size_t end; // Of all that the model refers to.
  TfcLiteList buffers, codes;
  TFC_VECTOR(TfcLiteSubgraph) subgraphs;
  TfcMap constants; // By data and type.
  int64_t bytesLeft, variableCount;
  TfcTextMap storedVersions, neededVersions;
  // What an error names.
  TfcLiteSubgraph *subgraph;
  const char *part; // "tensor", "operator" or null.
  intptr_t partIndex;
} TfcLiteImporter;

// Returns false.
bool tfcLiteImportError(const TfcLiteImporter *importer, const char *format, ...) TFC_PRINTF(2, 3);
void tfcLiteImportWarning(const TfcLiteImporter *importer, const char *message);
static inline void tfcLiteLookAt(TfcLiteImporter *importer, const char *part, intptr_t index) {
  importer->part = part;
  importer->partIndex = index;
}

// Checks every index, range and size, and finds out what each tensor is.
bool tfcCheckLiteModel(TfcLiteImporter *importer);
// These need a checked model.
MlirStringRef tfcLiteBufferData(const TfcLiteImporter *importer, int64_t buffer);
MlirStringRef tfcLiteCustomOptions(const TfcLiteImporter *importer, const void *operator);
const void *tfcLiteCodeTable(const TfcLiteImporter *importer, const void *operator);
int64_t tfcLiteCodeOf(const TfcLiteImporter *importer, const void *operator);
// Accounts for a copy of shared bytes. False after an error.
bool tfcLiteMayCopy(TfcLiteImporter *importer, size_t bytes);

// Replaces the inputs and outputs of the first subgraph as the options say, and prunes it.
bool tfcCutLiteSubgraph(TfcLiteImporter *importer);
bool tfcImportLiteMetadata(TfcLiteImporter *importer, MlirOperation module);
bool tfcDeclareLiteFunctions(TfcLiteImporter *importer, MlirOperation module);
// These work on `importer->subgraph`.
bool tfcImportLiteBody(TfcLiteImporter *importer);
// Null after an error.
MlirOperation tfcImportLiteOperator(TfcLiteImporter *importer, const void *operator);
// What an operator reads for a tensor, or for -1. A constant is made on first use. Null on error.
MlirValue tfcLiteValueOf(TfcLiteImporter *importer, int64_t tensor, bool isNarrow);
bool tfcLiteReadsNarrow(int64_t code, intptr_t operand);
MlirValue tfcImportLiteConstant(TfcLiteImporter *importer, const TfcLiteTensor *tensor,
                                bool isNarrow);

static inline bool tfcIsLiteConstant(const TfcLiteTensor *tensor) {
  return !tensor->isInput && !tensor->isComputed;
}
// Whether it is a constant that can have a type with the narrow range.
bool tfcMayBeNarrow(const TfcLiteImporter *importer, const TfcLiteTensor *tensor);
MlirType tfcImportLiteType(TfcRun *run, const TfcLiteTensor *tensor, bool isNarrow);
MlirType tfcImportLiteIntermediate(TfcRun *run, const TfcLiteTensor *tensor);
// The `tfl.quantization` of these tensors of the subgraph; null if their types say it all.
MlirAttribute tfcImportLooseScales(const TfcLiteImporter *importer, TfcInts tensors);
MlirLocation tfcLiteNamedLocation(const TfcLiteImporter *importer, MlirStringRef name);

// The attributes of an op with this row. False if the options do not fit it.
bool tfcImportRowOptions(TfcRun *run, const TfcOpDef *def, TfcLiteTableId kind, const void *table,
                         TfcAttrs *attrs);
// The `options` of a tfl.builtin. Null after an error.
MlirAttribute tfcImportRawOptions(const TfcLiteImporter *importer, TfcLiteTableId kind,
                                  const void *table);
MlirAttribute tfcLiteDenseArray(TfcRun *run, TfcLiteList list);
