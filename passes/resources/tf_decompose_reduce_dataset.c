// Turns a tf.ReduceDataset that XLA is to compile into a loop over an iterator, so that only its
// function is left to compile.
#include "pass/pass.h"

typedef struct {
  TfcRun *run;
  MlirOperation op, callee;
  TfcValues state, others;
  TfcTypes parameters, elementTypes;
  TfcAttrs elementAttrs; // output_types and output_shapes.
  MlirValue iterator;
} Reduction;

static bool allCompatible(TfcRun *run, TfcTypes a, TfcTypes b) {
  for (intptr_t i = 0; i < a.count && i < b.count; ++i)
    if (!tfcCastCompatible(run, a.data[i], b.data[i])) return false;
  return a.count == b.count;
}

static bool describeElement(Reduction *reduction) {
  TfcRun *run = reduction->run;
  TfcAttrValues types = {0}, shapes = {0};
  TFC_FOR_EACH (type, reduction->elementTypes) {
    if (!tfcIsTensor(type) || !tfcElementKind(type) || tfcHasElements(type, kTfcReference))
      return tfcOpError(reduction->op, "cannot iterate over elements of type '%s'",
                        tfcTypeText(run, type));
    TFC_PUSH(run->arena, types, mlirTypeAttrGet(tfcElementType(type)));
    TFC_PUSH(run->arena, shapes, tfcMakeShape(run, type));
  }
  TFC_PUSH(run->arena, reduction->elementAttrs,
           (TfcAttr){attr_output_types, tfcMakeArray(run, types)});
  TFC_PUSH(run->arena, reduction->elementAttrs,
           (TfcAttr){attr_output_shapes, tfcMakeArray(run, shapes)});
  return true;
}

static bool analyze(Reduction *reduction) {
  TfcRun *run = reduction->run;
  MlirOperation op = reduction->op;
  // Of the neighbour it reads only the signature.
  reduction->callee = tfcCallee(run, op, attr_f);
  if (!reduction->callee.ptr || tfcParent(reduction->callee).ptr != tfcModuleOf(op).ptr)
    return tfcOpError(op, "expects 'f' to name a function of its module");
  TfcValues operands = tfcOperands(run, op);
  TfcTypes parameters = reduction->parameters = tfcParameterTypes(run, reduction->callee);
  intptr_t states = tfcAsArray(run, tfcAttr(op, attr_Tstate)).count;
  intptr_t others = tfcAsArray(run, tfcAttr(op, attr_Targuments)).count;
  if (operands.count != 1 + states + others || parameters.count <= states + others)
    return tfcOpError(op, "expects its function to take the state, an element and the other "
                          "arguments, as 'Tstate' and 'Targuments' count them");
  reduction->state = TFC_SLICE(operands, 1, 1 + states);
  reduction->others = TFC_SLICE(operands, 1 + states, operands.count);
  reduction->elementTypes = TFC_SLICE(parameters, states, parameters.count - others);
  TfcTypes results = tfcResultTypes(run, op);
  if (!allCompatible(run, results, tfcTypesOf(run, reduction->state)) ||
      !allCompatible(run, results, TFC_SLICE(parameters, 0, states)) ||
      !allCompatible(run, results, tfcReturnTypes(run, reduction->callee)) ||
      !allCompatible(run, tfcTypesOf(run, reduction->others),
                     TFC_SLICE(parameters, parameters.count - others, parameters.count)))
    return tfcOpError(op, "has operands or results whose types do not fit its function");
  return describeElement(reduction);
}

static TfcBuilder inNewBlock(TfcRun *run, MlirOperation op, intptr_t region, TfcTypes arguments) {
  return tfcAtEnd(run, tfcAddBlock(op, region, arguments), tfcLocation(op));
}

static TfcAttrs controlFlowAttrs(TfcRun *run, TfcAttrs attrs) {
  TFC_PUSH(run->arena, attrs, (TfcAttr){attr_is_stateless, tfcMakeBool(run, false)});
  TFC_PUSH(run->arena, attrs, (TfcAttr){mark_lower_using_switch_merge, tfcMakeBool(run, true)});
  return attrs;
}

static TfcValues buildStep(const Reduction *reduction, TfcBuilder *builder, MlirValue optional,
                           TfcValues state, TfcValues others) {
  TfcRun *run = reduction->run;
  MlirOperation element =
      TFC_BUILD(builder, tf_OptionalGetValue, TFC_VALUES(optional), reduction->elementTypes);
  TfcValues arguments = state;
  TFC_PUSH_ALL(run->arena, arguments, tfcResults(run, element));
  TFC_PUSH_ALL(run->arena, arguments, others);
  for (intptr_t i = 0; i < arguments.count; ++i)
    arguments.data[i] = tfcCastTo(builder, arguments.data[i], reduction->parameters.data[i]);
  MlirOperation call = tfcBuildFuncCall(builder, reduction->callee, arguments);
  tfcSetAttr(run, call, mark_xla_compile_device_type,
             tfcAttr(reduction->op, mark_xla_compile_device_type));
  tfcSetAttr(run, call, mark_device, tfcAttr(reduction->op, mark_device));
  return tfcResults(run, call);
}

static void buildLoopBody(const Reduction *reduction, TfcBuilder *builder) {
  TfcRun *run = reduction->run;
  TfcValues carried = tfcArguments(run, builder->block);
  TfcValues state = TFC_SLICE(carried, 1, 1 + reduction->state.count);
  TfcValues others = TFC_SLICE(carried, 1 + state.count, carried.count);
  MlirValue optional = TFC_BUILD_VALUE(
      builder, tfcScalarType(tfcTypeOfKind(run, kTfcVariant)), tf_IteratorGetNextAsOptional,
      TFC_VALUES(reduction->iterator), .attrs = reduction->elementAttrs);
  MlirValue hasValue = TFC_BUILD_VALUE(builder, tfcScalarType(tfcI1(run)), tf_OptionalHasValue,
                                       TFC_VALUES(optional));
  MlirOperation branch = TFC_BUILD(builder, tf_IfRegion, TFC_VALUES(hasValue),
                                   tfcTypesOf(run, state), controlFlowAttrs(run, (TfcAttrs){0}), 2);
  TfcBuilder then = inNewBlock(run, branch, 0, (TfcTypes){0});
  TFC_BUILD(&then, tf_Yield, buildStep(reduction, &then, optional, state, others));
  TfcBuilder otherwise = inNewBlock(run, branch, 1, (TfcTypes){0});
  TFC_BUILD(&otherwise, tf_Yield, state);
  TfcValues next = TFC_VALUES(hasValue);
  TFC_PUSH_ALL(run->arena, next, tfcResults(run, branch));
  TFC_PUSH_ALL(run->arena, next, others);
  TFC_BUILD(builder, tf_Yield, next);
}

// A state whose first value has a more precise shape than the result may leave that shape.
static bool mayChangeShape(const Reduction *reduction) {
  TFC_FOR_EACH_RESULT (result, reduction->op) {
    MlirType first = tfcTypeOf(reduction->state.data[tfcValueIndex(result)]);
    if (tfcRefine(reduction->run, tfcTypeOf(result), first).ptr != tfcTypeOf(result).ptr)
      return true;
  }
  return false;
}

static void decompose(Reduction *reduction) {
  TfcRun *run = reduction->run;
  MlirOperation op = reduction->op;
  TfcBuilder builder = tfcBefore(run, op);
  reduction->iterator = TFC_BUILD_VALUE(&builder, tfcScalarType(tfcTypeOfKind(run, kTfcResource)),
                                        tf_AnonymousIteratorV3, .attrs = reduction->elementAttrs);
  TFC_BUILD(&builder, tf_MakeIterator, TFC_VALUES(tfcOperand(op, 0), reduction->iterator));
  TfcValues operands = tfcOperands(run, op);
  operands.data[0] = tfcBuildConst(&builder, tfcMakeSplat(run, tfcScalarType(tfcI1(run)), 1));
  TfcTypes types = tfcTypesOf(run, operands);
  TFC_FOR_EACH_RESULT (result, op) types.data[1 + tfcValueIndex(result)] = tfcTypeOf(result);
  TfcAttrs attrs =
      TFC_ATTRS({attr_parallel_iterations, tfcMakeI64(run, 10)},
                {attr_shape_invariant,
                 mayChangeShape(reduction) ? mlirUnitAttrGet(run->context) : TFC_NO_ATTR});
  MlirOperation loop =
      TFC_BUILD(&builder, tf_WhileRegion, operands, types, controlFlowAttrs(run, attrs), 2);
  TfcBuilder condition = inNewBlock(run, loop, 0, types), body = inNewBlock(run, loop, 1, types);
  TFC_BUILD(&condition, tf_Yield, TFC_VALUES(tfcArgument(condition.block, 0)));
  buildLoopBody(reduction, &body);
  TfcValues results = tfcResults(run, loop);
  tfcReplaceOp(run, op, TFC_SLICE(results, 1, 1 + reduction->state.count));
}

static bool decomposeReduceDatasets(TfcRun *run, MlirOperation function) {
  if (!tfcIsDeclaration(function) && !tfcHasOneBlock(function, 0))
    return tfcOpError(function, "Expecting a single block function");
  run->unchanged = true;
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_ReduceDataset)) {
    if (!tfcStringAttr(op, mark_xla_compile_device_type).data) continue;
    Reduction reduction = {run, op};
    if (!analyze(&reduction)) return false;
    decompose(&reduction);
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcDecomposeReduceDatasetPass = {
    .name = "tf-decompose-reduce-dataset",
    .anchor = "func.func",
    .readsCallees = true,
    .summary = "Turn a tf.ReduceDataset that is marked for XLA into a loop",
    .description =
        "A `tf.ReduceDataset` with `_xla_compile_device_type` becomes a `tf.WhileRegion` "
        "that takes elements from an iterator and calls the function on each. The call "
        "takes over that mark and the `device`.",
    .differences = TFC_NAMES("Values are cast to the types that the function takes, and a state "
                             "may change its shape as far as the op's result allows."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = decomposeReduceDatasets,
};
