// Making ops.
#pragma once
#include "ir/run.h"

// Where new ops go, in the order in which they are built, and what they inherit.
typedef struct {
  TfcRun *run;
  MlirBlock block;
  MlirOperation before; // Null for the end of the block.
  MlirLocation location;
  TfcAttrs inherited; // Given to every op built, except shared constants.
} TfcBuilder;

// These two take the location of `op`.
TfcBuilder tfcBefore(TfcRun *run, MlirOperation op);
TfcBuilder tfcAfter(TfcRun *run, MlirOperation op);
TfcBuilder tfcAtStart(TfcRun *run, MlirBlock block, MlirLocation location);
TfcBuilder tfcAtEnd(TfcRun *run, MlirBlock block, MlirLocation location);
// For ops that together do the work of `op`: before it, at its location, and with its placement,
// which is a `device` that is not empty and its marks of compilation and replication.
TfcBuilder tfcInPlaceOf(TfcRun *run, MlirOperation op);

typedef struct {
  TfcOpKind kind;
  TfcValues operands;
  TfcTypes results;
  TfcAttrs attrs;   // A later one replaces an earlier one of its name, and a null one removes it.
  intptr_t regions; // Created without blocks: see tfcAddBlock and tfcTakeRegion.
  const char *name; // In place of `kind`, for a name that comes from the input.
} TfcOpSpec;

MlirOperation tfcBuild(TfcBuilder *builder, TfcOpSpec spec);
// TFC_BUILD(&b, tf_NoOp), TFC_BUILD(&b, tf_Yield, .operands = values)
#define TFC_BUILD(builder, ...) tfcBuild(builder, (TfcOpSpec){.kind = __VA_ARGS__})
// An op with one result: TFC_BUILD_VALUE(&b, type, tf_Neg, TFC_VALUES(x))
#define TFC_BUILD_VALUE(builder, type, ...)                                                        \
  mlirOperationGetResult(                                                                          \
      tfcBuild(builder, (TfcOpSpec){.results = TFC_TYPES(type), .kind = __VA_ARGS__}), 0)

// Takes a detached op.
MlirOperation tfcInsert(TfcBuilder *builder, MlirOperation op);
// A deep copy. Each operand, at any depth, is looked up in `mapping` (value to value), which
// then receives the results. `mapping` may be null.
MlirOperation tfcClone(TfcBuilder *builder, MlirOperation op, TfcMap *mapping);
// The value that `mapping` has for this one, or else itself.
MlirValue tfcMapped(const TfcMap *mapping, MlirValue value);

// Appends a block to a region of `op`. Its arguments get the op's location.
MlirBlock tfcAddBlock(MlirOperation op, intptr_t region, TfcTypes arguments);

// A tf.Const at the builder's place.
MlirValue tfcBuildConst(TfcBuilder *builder, MlirAttribute value);
// A constant op that this run makes once in each function or island, at its start,
// where MLIR's greedy driver would leave it: later ones stand before earlier ones.
MlirValue tfcSharedConstantOp(TfcBuilder *builder, TfcOpKind kind, MlirAttribute value);
static inline MlirValue tfcSharedConst(TfcBuilder *builder, MlirAttribute value) {
  return tfcSharedConstantOp(builder, tf_Const, value);
}

// The value itself if it has this type, and otherwise a tf.Cast that does not truncate. Shapes that
// contradict each other get two, and types that are not TensorFlow's an unrealized cast.
MlirValue tfcCastTo(TfcBuilder *builder, MlirValue value, MlirType type);
// A tf.PartitionedCall or tf.StatefulPartitionedCall with empty configuration.
MlirOperation tfcBuildPartitionedCall(TfcBuilder *builder, bool stateful, MlirAttribute callee,
                                      TfcValues operands, TfcTypes results);
