// Patterns under MLIR's greedy driver.
#include "rewrite/driver.h"
#include "rewrite/tables.h"

bool tfcApplyGreedyPattern(const TfcPattern *pattern, MlirOperation op, MlirRewriterBase listener) {
  TfcArena arena = {0};
  TfcRun run = {&arena, mlirOperationGetContext(op), .rewriter = listener};
  bool changed = tfcTryPattern(&(TfcRewriter){&run}, pattern, op);
  tfcArenaFree(&arena);
  return changed;
}

typedef struct {
  TfcRewriter *rewriter;
  const TfcPattern *pattern;
} Binding;

static MlirLogicalResult applyBound(MlirRewritePattern handle, MlirOperation op,
                                    MlirPatternRewriter listener, void *data) {
  (void)handle;
  const Binding *binding = data;
  TfcRun *run = binding->rewriter->run;
  run->rewriter = mlirPatternRewriterAsBase(listener);
  bool changed = tfcTryPattern(binding->rewriter, binding->pattern, op);
  run->rewriter.ptr = NULL;
  return changed ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
}

bool tfcApplyPatternsGreedily(TfcRewriter *rewriter, MlirOperation root) {
  TfcRun *run = rewriter->run;
  const TfcPattern *const *tables = rewriter->tables ? rewriter->tables : run->patterns;
  MlirRewritePatternSet set = mlirRewritePatternSetCreate(run->context);
  for (intptr_t i = 0, count = tfcPatternCount(tables); i < count; ++i) {
    Binding *binding = TFC_NEW(run->arena, Binding, 1);
    *binding = (Binding){rewriter, tfcPatternAt(tables, i)};
    if (rewriter->chooses && !rewriter->chooses(rewriter, binding->pattern)) continue;
    MlirRewritePatternCallbacks callbacks = {.matchAndRewrite = applyBound};
    mlirRewritePatternSetAdd(
        set, mlirOpRewritePatternCreate(tfcText(tfcPatternRoot(binding->pattern)), 1, run->context,
                                        callbacks, binding, 0, NULL));
  }
  MlirFrozenRewritePatternSet frozen = mlirFreezeRewritePattern(set);
  MlirGreedyRewriteDriverConfig config = mlirGreedyRewriteDriverConfigCreate();
  run->constants = (TfcMap){0};
  bool converged =
      mlirLogicalResultIsSuccess(mlirApplyPatternsAndFoldGreedilyWithOp(root, frozen, config));
  mlirGreedyRewriteDriverConfigDestroy(config);
  mlirFrozenRewritePatternSetDestroy(frozen);
  mlirRewritePatternSetDestroy(set);
  return converged;
}

bool tfcFoldGreedily(TfcRun *run, MlirOperation root) {
  static const TfcPattern *const none[] = {NULL};
  return tfcApplyPatternsGreedily(&(TfcRewriter){run, none}, root);
}
