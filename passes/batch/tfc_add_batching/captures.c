// A batch runs with the captured inputs of one of its requests, so all have to pass the same.
#include "batching.h"
#include "dialect/tf_executor/model_form.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

typedef struct {
  const void *key;       // Null for a value that may differ between calls.
  MlirOperation boundIn; // The function, if it is a parameter that the loader binds.
} Source;

static Source sourceOf(const TfcMap *fixed, MlirValue value) {
  value = tfcLookInside(value);
  while (tfcProducer(value, tf_Identity).ptr)
    value = tfcLookInside(tfcOperand(tfcDefiningOp(value), 0));
  MlirOperation op = tfcDefiningOp(value);
  if (tfcIsConstantOp(op)) return (Source){tfcValueOfConstant(op).ptr};
  if (tfcIsResource(value) && tfcStringAttr(op, attr_shared_name).length &&
      !tfcTextIs(tfcStringAttr(op, attr_shared_name), TFC_ANONYMOUS_NAME))
    return (Source){tfcAttr(op, attr_shared_name).ptr};
  const Source *known = tfcMapGet(fixed, value.ptr);
  return known ? *known : (Source){0};
}

// Nothing in the graph relates what the loader binds in one function to the values of another.
static bool mayAgree(Source a, Source b) {
  return b.key && (a.key == b.key || a.boundIn.ptr != b.boundIn.ptr);
}

static Source passedBy(TfcRun *run, const TfcMap *fixed, TfcCallEdge edge, MlirValue parameter) {
  TFC_FOR_EACH (callee, tfcCallees(run, edge.user)) {
    intptr_t index = tfcValueIndex(parameter);
    bool mayChange = callee.role == kTfcLoopBody || callee.role == kTfcLoopCondition;
    if (callee.symbol.ptr == edge.symbol.ptr && index < callee.arguments.count &&
        (!mayChange || tfcIsResource(parameter)))
      return sourceOf(fixed, tfcOperand(edge.user, callee.arguments.begin + index));
  }
  return (Source){0};
}

static Source findSource(TfcRun *run, const TfcMap *fixed, const TfcCallNode *node,
                         MlirValue parameter) {
  MlirOperation function = node->function;
  intptr_t index = tfcValueIndex(parameter);
  MlirAttribute captures =
      tfcIsPublic(function) ? tfcAttr(function, TFC_CAPTURES_ATTR) : TFC_NO_ATTR;
  if (tfcParameterAttr(function, index, mark_tf_saved_model_bound_input).ptr ||
      tfcArgumentCount(tfcBody(function, 0)) - index <= tfcAsInt(captures, 0))
    return (Source){parameter.ptr, function};
  // An alias makes a function public, but gives nobody a way to call it.
  bool isOpen = !node->incoming.count || captures.ptr ||
                (tfcIsPublic(function) && !tfcHasAttr(function, TFC_ALIAS_ATTR));
  if (isOpen && (captures.ptr || !tfcIsResource(parameter))) return (Source){0};
  Source first = {parameter.ptr, function};
  for (intptr_t i = 0; i < node->incoming.count; ++i) {
    Source passed = passedBy(run, fixed, node->incoming.data[i], parameter);
    if (!i) first = passed;
    if (!mayAgree(first, passed)) return (Source){0};
  }
  return first;
}

TfcMap tfcFixedParameters(TfcRun *run, const TfcCallGraph *graph) {
  TfcMap fixed = {0};
  TFC_FOR_EACH_REVERSED (node, graph->calleesFirst)
    TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(node->function, 0))) {
      Source source = findSource(run, &fixed, node, parameter);
      if (!source.key) continue;
      Source *kept = TFC_NEW(run->arena, Source, 1);
      *kept = source;
      tfcMapSet(run->arena, &fixed, parameter.ptr, kept);
    }
  return fixed;
}
