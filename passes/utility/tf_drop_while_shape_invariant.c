// Lets shape inference take the variables of loops to keep their shapes.
#include "pass/pass.h"

static bool isMarkedLoop(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_While, tf_WhileRegion) && tfcHasAttr(op, attr_shape_invariant);
}

static bool isMarkedLoopInCluster(MlirOperation op) {
  return isMarkedLoop(op) && tfcEnclosing(op, tf_device_cluster).ptr;
}

static bool mayKeepShapes(TfcRun *run, MlirOperation loop) {
  for (intptr_t i = 0; i < tfcResultCount(loop); ++i)
    if (!tfcCastCompatible(run, tfcOperandType(loop, i), tfcResultType(loop, i))) return false;
  return true;
}

static bool dropMarks(TfcRun *run, TfcOps loops) {
  TFC_FOR_EACH (loop, loops) {
    if (mayKeepShapes(run, loop)) tfcRemoveAttr(run, loop, attr_shape_invariant);
    else tfcWarning(loop, "keeps shape_invariant, since its types say that a shape changes");
  }
  run->unchanged = !loops.count;
  return true;
}

static bool dropEverywhere(TfcRun *run, MlirOperation function) {
  return dropMarks(run, tfcCollectIf(run, function, isMarkedLoop));
}

static bool dropInClusters(TfcRun *run, MlirOperation function) {
  return dropMarks(run, tfcCollectIf(run, function, isMarkedLoopInCluster));
}

const TfcPassDef tfcDropWhileShapeInvariantPass = {
    .name = "tf-drop-while-shape-invariant",
    .anchor = "func.func",
    .summary = "Remove shape_invariant from loops",
    .description = "Shape inference then takes each variable of a While or WhileRegion to keep the "
                   "shape that it starts with, as XLA demands. That is wrong for a loop in which "
                   "a shape changes.",
    .differences = TFC_NAMES("A loop whose operands and results have conflicting shapes keeps the "
                             "attribute, with a warning, since it would not be valid without."),
    .run = dropEverywhere,
};

const TfcPassDef tfcDropWhileShapeInvariantInClusterPass = {
    .name = "tf-drop-while-shape-invariant-in-device-cluster",
    .anchor = "func.func",
    .summary = "Remove shape_invariant from the loops in clusters",
    .description = "Does what `tf-drop-while-shape-invariant` does, but only within "
                   "`tf_device.cluster` ops.",
    .run = dropInClusters,
};
