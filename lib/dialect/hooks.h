// What the bridge asks of a row or a dialect on MLIR's behalf.
#pragma once
#include "bridge/shims.h"
#include "dialect/op_def.h"

#ifdef __cplusplus
extern "C" {
#endif

// Checks everything that the row promises, and then runs its `verify` hook.
bool tfcVerifyOp(const TfcOpDef *def, MlirOperation op);
bool tfcVerifyOpRegions(const TfcOpDef *def, MlirOperation op);
bool tfcVerifyOpSymbols(const TfcOpDef *def, MlirOperation op, TfcSymbolTables *tables);
bool tfcFoldOp(const TfcOpDef *def, MlirOperation op, const MlirAttribute *constants,
               TfcFolded *results);
// Whether MLIR may erase the op for these results. Unlike tfcErase, it adds no control edges.
bool tfcFoldKeepsDependences(MlirOperation op, const TfcFolded *results);
// What a kTfcOpConstant folds to. MLIR insists on an answer that tells different constants apart.
MlirAttribute tfcFoldConstant(MlirOperation op);
bool tfcCanonicalizeOp(const TfcOpDef *def, MlirOperation op, MlirRewriterBase rewriter);

// Verifies the ops under `root` that have a row but that MLIR does not check against it, because
// they are unregistered or a host's. Passes may then rely on the rows in any context.
bool tfcVerifyForeignOps(MlirOperation root);

enum { kTfcReads = 1, kTfcWrites = 2, kTfcAllocates = 4 };
// What cse and dead code removal have to assume of the op.
unsigned tfcMemoryAccess(const TfcOpDef *def, MlirOperation op);

// The one op of an island that yields exactly that op's results, in order.
MlirOperation tfcWrappedOp(MlirOperation island);

// The attribute that names the callee of a kTfcOpCall, and the operands that the callee receives.
const char *tfcCalleeAttrName(const TfcOpDef *def);
TfcSpan tfcCallArguments(const TfcOpDef *def, MlirOperation op);

bool tfcMayInlineCall(MlirOperation call, MlirOperation callee);
// `source` is the callee, or an op with regions in it.
bool tfcMayInlineInto(MlirOperation owner, MlirOperation source, bool oneBlock);
bool tfcMayInlineOp(MlirOperation op, bool copied);
// Whether a tf.Cast can join a call and a callee that disagree on a type.
bool tfcMayCastForInlining(MlirType from, MlirType to);
// The device that a call hands down to the ops that take its place, or null.
MlirAttribute tfcDeviceForCallee(MlirOperation call);
void tfcPlaceInlinedOp(MlirOperation inlined, MlirAttribute device);

typedef struct {
  const char *name;
  bool allowsUnknownOps;
  // The op that holds a constant which one of the dialect's ops folded to, or null.
  const char *(*constantOp)(MlirAttribute value, MlirType type);
  // For attributes named with the dialect's prefix.
  bool (*verifyOpAttr)(MlirOperation op, MlirNamedAttribute attr);
  bool (*verifyArgumentAttr)(MlirOperation op, MlirNamedAttribute attr);
  bool (*verifyResultAttr)(MlirOperation op, MlirNamedAttribute attr);
} TfcDialectDef;

// Ends in a zeroed row.
extern const TfcDialectDef tfcDialects[];

#ifdef __cplusplus
}
#endif
