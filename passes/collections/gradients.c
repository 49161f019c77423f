#include "gradients.h"

#include "buffer.h"

typedef struct {
  TfcCollection *collection;
  MlirOperation assign; // The last of the ops that make it. Null for an argument.
} Gradient;

static Gradient *record(TfcDecomposition *decomposition, const TfcCollection *array,
                        MlirAttribute source, TfcCollection *collection) {
  TfcArena *arena = decomposition->run->arena;
  Gradient *gradient = TFC_NEW(arena, Gradient, 1);
  gradient->collection = collection;
  tfcMapAtPair(arena, &decomposition->gradients, array, source.ptr)->value = gradient;
  return gradient;
}

void tfcSetGradient(TfcDecomposition *decomposition, const TfcCollection *array,
                    MlirAttribute source, TfcCollection *gradient) {
  record(decomposition, array, source, gradient);
}

static bool isOnlyWritten(MlirOperation user) {
  if (!tfcIsOp(user, tf_TensorArrayGradV3)) return false;
  TFC_FOR_EACH_USE (use, tfcResult(user, 0))
    if (!tfcIsOp(tfcUser(use), tf_TensorArrayWriteV3)) return false;
  return true;
}

// A gradient has to outlive the branch or the iteration that first asks for it.
static void hoist(TfcRun *run, const Gradient *gradient, MlirBlock block) {
  MlirOperation op = tfcDefiningOp(gradient->collection->value);
  if (!op.ptr || mlirOperationGetBlock(op).ptr == block.ptr) return;
  TfcBuilder builder = tfcBefore(run, tfcAncestorIn(block, op));
  for (MlirOperation end = tfcNextOp(gradient->assign), next; op.ptr != end.ptr; op = next) {
    next = tfcNextOp(op);
    tfcMove(&builder, op);
  }
}

TfcCollection *tfcGradientFor(TfcDecomposition *decomposition, MlirOperation user,
                              const TfcCollection *array, MlirAttribute source) {
  const TfcMapEntry *known = tfcMapFindPair(&decomposition->gradients, array, source.ptr);
  Gradient *gradient = known ? known->value : NULL;
  if (!gradient) {
    if (!tfcDefiningOp(array->value).ptr) {
      tfcOpError(user, "needs a gradient that the caller of its function cannot provide");
      return NULL;
    }
    TfcBuilder builder = tfcBefore(decomposition->run, user);
    MlirValue variable = tfcBuildLocalVariable(&builder, array->type);
    TfcCollection fresh = {variable, array->type, .isGradient = true};
    gradient = record(decomposition, array, source, tfcDefineCollection(decomposition, fresh));
    gradient->assign =
        tfcBuildLocalAssign(&builder, variable, tfcBuildZeroBuffer(&builder, array->type));
    // TensorFlow leaves it in place, which is right as long as nothing can read it.
    if (isOnlyWritten(user)) return gradient->collection;
  }
  hoist(decomposition->run, gradient, tfcDefiningBlock(array->value));
  return gradient->collection;
}
