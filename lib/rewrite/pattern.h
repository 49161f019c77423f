// Local rewrites, and the driver that applies them.
#pragma once
#include "ir/ir.h"
#include "table/dialect_def.h"

typedef struct TfcRewriter TfcRewriter;

// A pattern has one of three forms. The first two emit what replaces the op's results, or return
// null or an empty list to decline. The driver then removes what they have emitted.
typedef MlirValue TfcEmitResult(TfcRewriter *rewriter, MlirOperation op);
typedef TfcValues TfcEmitResults(TfcRewriter *rewriter, MlirOperation op);
// The third changes the IR itself through ir/rewrite.h, or changes nothing but by emitting and
// returns false. It erases none of the ops that it has emitted.
typedef bool TfcChangeOp(TfcRewriter *rewriter, MlirOperation op);

struct TfcPattern {
  TfcOpKind op;
  const char *name;
  TfcEmitResult *emitResult;
  TfcEmitResults *emitResults;
  TfcChangeOp *change;
  unsigned sets;        // For a pass that chooses among its patterns.
  TfcElements elements; // Those that the first result may have; 0 for any.
  // A reference may change between two reads, so the first two forms do not get one unless they
  // ask.
  bool takesReferences;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define TFC_IF_FORM(Form, function) _Generic(function, Form *: function, default: NULL)
// NOLINTEND(bugprone-macro-parentheses)
// A row of a table, which ends in a zeroed one. The patterns of one op are tried in their order.
#define TFC_PATTERN(op, function, ...)                                                             \
  {op,                                                                                             \
   #function,                                                                                      \
   TFC_IF_FORM(TfcEmitResult, function),                                                           \
   TFC_IF_FORM(TfcEmitResults, function),                                                          \
   TFC_IF_FORM(TfcChangeOp, function),                                                             \
   __VA_ARGS__}
#define TFC_PATTERN_TABLES(...) ((const TfcPattern *const[]){__VA_ARGS__, NULL})

// A pass sets `run`, and what else it needs.
struct TfcRewriter {
  TfcRun *run;
  const TfcPattern *const *tables; // Null for all in the pass's descriptor.
  bool (*chooses)(const TfcRewriter *rewriter, const TfcPattern *pattern); // Null for all.
  bool (*admits)(TfcRewriter *rewriter,
                 MlirOperation op); // Whether to try any on it. Null for all.
  // If set, new values keep their types, and the users for which it is false get a tf.Cast.
  bool (*acceptsNewType)(MlirOperation user);
  void *data;          // The pass's own.
  bool foldsEveryOp;   // Not only those that patterns emit.
  bool foldsNothing;   // Not even those.
  bool dropsPlacement; // New ops do not get the `device` and the marks of the op that they replace.
  int64_t rewritten, declined; // Of the ops that it found and had patterns for.

  // The rest is the driver's, but a pattern may move the builder and set its location.
  TfcBuilder builder;
  TfcMap byKind;
  TfcOps emitted;    // By the pattern at hand, apart from the shared constants.
  TfcOps worklist;   // In the order in which they are taken.
  TfcOps disposable; // To erase at the end if they are unused, each after its producers.
  int depth;
};

// Applies patterns to the ops within `root` in program order, and at once to the ops that they
// emit. A change brings the users of the new values back. Returns whether anything changed.
bool tfcApplyPatterns(TfcRewriter *rewriter, MlirOperation root);
// For a pattern of the third form: replaces the op as the driver does for the other two.
void tfcReplaceByPattern(TfcRewriter *rewriter, MlirOperation op, TfcValues values);
// Whether any pattern would be tried on the op.
bool tfcHasPatterns(TfcRewriter *rewriter, MlirOperation op);

// The same patterns under MLIR's greedy driver, as `canonicalize` has them. That driver also folds,
// removes dead ops, and hoists and merges constants, and it starts from the last op. It costs
// several walks, so it is for a pass whose namesake's output shows all that. `root` must be
// isolated. False if it did not come to an end.
bool tfcApplyPatternsGreedily(TfcRewriter *rewriter, MlirOperation root);
// That driver without patterns.
bool tfcFoldGreedily(TfcRun *run, MlirOperation root);
