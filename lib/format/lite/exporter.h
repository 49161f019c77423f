// What the parts of the exporter share.
#pragma once
#include "format/graphdef/registry.h"
#include "format/lite/elements.h"
#include "format/lite/record.h"

// A tensor of the file. Several values may stand for it.
typedef struct {
  TfcLiteRecord *record;
  intptr_t index;
  MlirValue value; // The first. Null for an intermediate.
  MlirStringRef name;
  bool isVariable, isReturned;
} TfcLiteExportedTensor;

typedef struct {
  MlirStringRef name; // The builtin's, or the custom code.
  int64_t builtin, version;
} TfcLiteCode;

typedef struct {
  TfcRun *run;
  TfcLiteExportOptions options;
  TfcMap subgraphs; // The references to the functions, in order.
  TfcLiteRecords buffers;
  TfcMap bufferOfValue;
  TfcMap codes; // TfcLiteCode, by builtin and custom code.
  TfcTextMap names;
  int64_t strippedNames;
  TfcRegistry registry;
  TfcTextMap flexOps, customOps; // The descriptions of those that are not allowed.
  TfcTextBuffer edges;
  bool hasEdges;
} TfcLiteExporter;

typedef struct {
  TfcLiteExporter *exporter;
  TfcRun *run;
  MlirOperation function;
  MlirStringRef name;
  TfcMap sources;   // A value that only passes another on, to that one.
  TfcMap ordinary;  // The values with a use that is not as a state.
  TfcMap given;     // The names of tf.entry_function, by value.
  TfcMap locations; // The parts of fused ones, by op.
  TfcMap byValue;
  TFC_VECTOR(TfcLiteExportedTensor *) tensors;
  TfcLiteRecords operators;
  TfcInts inputs, outputs;
  TfcMap operatorOfToken;
  TfcInts edges; // From in the high half, and to in the low.
} TfcLiteExportedSubgraph;

// Null after an error.
TfcLiteRecord *tfcExportLiteSubgraph(TfcLiteExportedSubgraph *subgraph);
// The value whose tensor this one shares.
MlirValue tfcLiteSourceOf(const TfcLiteExportedSubgraph *subgraph, MlirValue value);
// Notes and reserves the names of an entry's arguments and results.
void tfcReserveLiteNames(TfcLiteExportedSubgraph *subgraph);
MlirStringRef tfcLiteNameOf(TfcLiteExportedSubgraph *subgraph, MlirValue value);

// These report at `op`, and return null or false.
TfcLiteExportedTensor *tfcAddLiteTensor(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                        MlirValue value);
// `position` is its place in `tfl.quantization`.
TfcLiteExportedTensor *tfcAddLiteIntermediate(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                              MlirType type, const char *name, intptr_t position);
void tfcAddLiteStats(TfcRun *run, TfcLiteExportedTensor *tensor, MlirOperation stats);
bool tfcIsLiteConstantOp(MlirOperation op);
// Adds the tensor's buffer, once all its uses are known.
bool tfcAddLiteBuffer(TfcLiteExporter *exporter, const TfcLiteExportedTensor *tensor);
void tfcAddLiteSparsity(TfcRun *run, TfcLiteRecord *tensor, MlirAttribute parameters);

// Fills in an operator's code and options. `operands` may change.
bool tfcDescribeLiteOperator(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *record,
                             TfcValues *operands);
void tfcSetLiteCode(TfcLiteExporter *exporter, TfcLiteRecord *operator, int64_t builtin,
                    MlirStringRef customCode, int64_t version);
// As a Flex or a custom op. One that is not allowed is reported and noted, and does not fail.
bool tfcDescribeTfOperator(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *record);
// Fails if there were such ops.
bool tfcReportRefusedTfOps(const TfcLiteExporter *exporter, MlirOperation function);
MlirStringRef tfcFlexBufferOf(TfcRun *run, MlirAttribute value);
// Gives a field the value of an attribute of `op`, or of an entry of its `options`.
bool tfcExportLiteField(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *options,
                        TfcLiteFieldId field, MlirAttribute value);
