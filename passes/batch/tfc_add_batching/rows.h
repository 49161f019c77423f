// Whether each row of the results depends only on the same row of the inputs.
//
// The program is run on shapes alone, with a large prime for the number of rows. So the shape
// functions tell where the rows are, even behind a computed reshape: in the one dimension whose
// size is a multiple of that prime. rows.c follows calls and control flow, row_steps.c takes one
// op, and row_rules.c has the table of what the shapes do not tell.
#pragma once
#include "ops/shape/infer.h"

typedef struct {
  TfcOps ops; // In order.
  TfcValues inputs, results;
  TfcTexts resultNames;
} TfcRowProgram;

typedef struct {
  const char *reason; // Null if rows stay apart.
  MlirOperation op;   // Null if the reason is about no op.
  bool isBatched;     // The op is a tf.BatchFunction.
} TfcRowVerdict;

// Each input has a dynamic leading dimension. It gives up after evaluating `budget` ops.
TfcRowVerdict tfcTraceRows(TfcRun *run, const TfcRowProgram *program, int64_t budget);

enum { kTfcSampleRows = 10007 };

typedef enum {
  kTfcShared,   // The same whatever the batch is.
  kTfcRowCount, // Sizes, of which some are multiples of the number of rows.
  kTfcRows,
  kTfcMixed, // No fault until it reaches a result.
} TfcRowKind;

typedef struct {
  TfcRowKind kind;
  TfcFact fact;
  // The dimension `axis`, of a list's items if it is one, has `size` entries. They are `outer`
  // blocks, and each block has an equal run of entries for every row.
  int64_t axis, size, outer;
  MlirOperation culprit; // What mixed the rows, or last moved them.
  const char *reason;    // How it mixed them.
} TfcRowState;

typedef TFC_VECTOR(TfcRowState) TfcRowStates;

// The reason for an op that cannot run on the sizes that were tried.
extern const char tfcRowsDoNotFit[];

// The results of an op that has no body.
TfcRowStates tfcStepRows(TfcRun *run, MlirOperation op, TfcRowStates operands);

typedef struct {
  TfcRun *run;
  MlirOperation op;
  TfcRowStates operands;
} TfcRowStep;

typedef enum {
  kTfcFoundBySize, // Only the shape function can tell.
  kTfcSameAxis,
  kTfcBroadcast,
  kTfcReshaped,
  kTfcRepeated, // The number of blocks may change.
  kTfcListMade, // Its first dimension becomes the items of a list.
  kTfcListStacked,
  kTfcListItem, // An item goes in or comes out.
} TfcRowPlacement;

typedef struct {
  const TfcOpKind *kinds;
  TfcRowPlacement placement;
  // Masks of the operands that may have rows, and of those that may count them. All operands from
  // the last bit on share it.
  uint8_t data, sizes;
  // Whether entries of that operand that differ in `axis` meet or change places. Null for never.
  bool (*worksAlong)(const TfcRowStep *step, intptr_t operand, int64_t axis);
  bool spreads; // Given a number of rows, it makes that many that are alike.
} TfcRowRule;

// Null for an op that is not known to keep rows apart.
const TfcRowRule *tfcRowRuleOf(MlirOperation op);
