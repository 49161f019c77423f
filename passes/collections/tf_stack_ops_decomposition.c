// A stack becomes two local variables: its buffer and its size.
#include "buffer.h"
#include "pass/pass.h"
#include "rules.h"
#include "usage.h"

static MlirType elementTold(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcIsOp(op, tf_StackPushV2) ? tfcOperandType(op, 1) : TFC_NO_TYPE;
}

static bool createStack(TfcRuleStep *step) {
  TfcBuilder *builder = step->builder;
  MlirType element = tfcElementFromUses(step);
  if (!element.ptr) return tfcOpError(step->op, "cannot infer element shape of stack");
  TfcCollection stack = {.type = tfcNewBufferType(step, tfcOperand(step->op, 0), element)};
  if (!stack.type.ptr) return false;
  MlirValue zeros = tfcBuildZeroBuffer(builder, stack.type);
  stack.value = tfcBuildLocalVariable(builder, stack.type);
  stack.size = tfcBuildLocalVariable(builder, tfcTensorType(tfcI32(step->run), TFC_INTS(1)));
  tfcBuildLocalAssign(builder, stack.size, tfcBuildI32s(builder, TFC_INTS(0)));
  tfcBuildLocalAssign(builder, stack.value, zeros);
  step->results[0] = tfcDefineCollection(step->decomposition, stack)->value;
  return true;
}

static bool push(TfcRuleStep *step) {
  TfcBuilder *builder = step->builder;
  const TfcCollection *stack = step->collection;
  MlirValue element = step->results[0] = tfcOperand(step->op, 1);
  if (!tfcCheckElement(step, element)) return false;
  MlirValue buffer = tfcBuildLocalRead(builder, stack->value);
  MlirValue size = tfcBuildLocalRead(builder, stack->size);
  tfcBuildLocalAssign(builder, stack->value, tfcBuildSetElement(builder, buffer, size, element));
  tfcBuildLocalAssign(builder, stack->size, tfcBuildStep(builder, tf_AddV2, size));
  return true;
}

static bool pop(TfcRuleStep *step) {
  TfcBuilder *builder = step->builder;
  const TfcCollection *stack = step->collection;
  MlirValue buffer = tfcBuildLocalRead(builder, stack->value);
  MlirValue size = tfcBuildStep(builder, tf_Sub, tfcBuildLocalRead(builder, stack->size));
  step->results[0] = tfcBuildGetElement(builder, buffer, size);
  tfcBuildLocalAssign(builder, stack->size, size);
  return true;
}

static const char unknown[] = "unknown stack";

static const TfcCollectionRule rules[] = {{tf_StackV2, createStack},
                                          {tf_StackPushV2, push, unknown},
                                          {tf_StackPopV2, pop, unknown},
                                          {tf_StackCloseV2, tfcCloseCollection, unknown},
                                          {0}};

static const TfcCollectionKind stacks = {"stack", "_stack_decomposed", rules,
                                         .elementTold = elementTold};

static bool decomposeStacks(TfcRun *run, MlirOperation module) {
  return tfcDecompose(run, module, &stacks);
}

const TfcPassDef tfcStackOpsDecompositionPass = {
    .name = "tf-stack-ops-decomposition",
    .anchor = "builtin.module",
    .summary = "Replace stacks by local variables of static shape",
    .description =
        "Starts at `@main`, follows control flow and calls, and erases the identities on "
        "its way. A stack needs a constant maximum size, and a push of a static shape. "
        "The result is for XLA, and no longer fails on a full or an empty stack.",
    .differences = TFC_NAMES("A stack passes through `tf.Case`.",
                             "It is an error if a loop does not keep a stack in its place.",
                             TFC_DECOMPOSITION_DIFFERENCES),
    .dialects = TFC_NAMES(dialect_tf),
    .run = decomposeStacks,
};
