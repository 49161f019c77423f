#include "model/nodes.h"

#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/origin.h"

MlirStringRef tfcNodeKind(MlirOperation op) {
  if (tfcIsOp(op, tf_executor_NextIteration_Source)) return tfcText("NextIteration");
  if (tfcIsOp(op, tf__TfcOpaque)) return tfcStringAttr(op, TFC_OPAQUE_KIND);
  if (tfcShimIsTerminator(op) || tfcInDialect(op, dialect_tf_saved_model) ||
      TFC_IS_ANY_OP(op, builtin_module, func_func, tf_executor_graph, tf_executor_island,
                    tf_executor_NextIteration_Sink, tf__TfcName))
    return tfcText("");
  MlirStringRef kind = tfcOpName(op);
  if (!tfcTextConsume(&kind, "tf.")) tfcTextConsume(&kind, "tf_executor.");
  return kind;
}

MlirStringRef tfcNodeName(TfcRun *run, MlirLocation location) {
  TfcOrigin origin = tfcOriginOf(run, location);
  if (origin.node.length || !mlirLocationIsAFileLineColRange(location)) return origin.node;
  return tfcFormat(run->arena, "line %d", mlirLocationFileLineColRangeGetStartLine(location));
}

MlirStringRef tfcPrintable(TfcArena *arena, MlirStringRef text) {
  MlirStringRef copy = tfcTextCopy(arena, text);
  char *shown = (char *)copy.data;
  for (size_t i = 0; i < text.length; ++i)
    if ((unsigned char)shown[i] < ' ' || shown[i] == '\x7F')
      shown[i] = shown[i] == '\n' ? ' ' : '?';
  return copy;
}
