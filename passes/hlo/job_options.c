#include "job_options.h"

bool tfcInferWithInputShapes(TfcRun *run, MlirOperation module, MlirStringRef inputShapes) {
  if (!inputShapes.length) return tfcRunPipeline(run, module, "tf-shape-inference");
  // The text becomes part of a pipeline.
  const char *shapes = tfcTextCopy(run->arena, inputShapes).data;
  if (strspn(shapes, "0123456789,:?*- ") != inputShapes.length)
    return tfcError(module, "option 'input-arg-shapes' expects shapes such as 8,?,3:*:4, not '%s'",
                    shapes);
  return tfcRunPipeline(
      run, module,
      tfcFormat(run->arena, "tf-shape-inference{input-arg-shapes=\"%s\"}", shapes).data);
}
