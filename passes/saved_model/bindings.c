#include "bindings.h"

#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "ops/flow/ends.h"

TfcBindings tfcBindingsTo(TfcRun *run, MlirOperation function, TfcOpKind kind) {
  TfcBindings bindings = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    MlirOperation target = tfcResolve(
        run, function,
        tfcParameterAttr(function, tfcValueIndex(parameter), mark_tf_saved_model_bound_input));
    if (tfcIsOp(target, kind)) TFC_PUSH(run->arena, bindings, (TfcBinding){parameter, target});
  }
  return bindings;
}

TfcOps tfcRebindableFunctions(TfcRun *run, MlirOperation module) {
  TfcOps functions = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (tfcIsExported(function) && !tfcHasFixedSignature(function))
      TFC_PUSH(run->arena, functions, function);
  return functions;
}

TfcOps tfcGlobalsOf(TfcRun *run, MlirOperation module, TfcOpKind kind) {
  TfcOps globals = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcIsOp(op, kind)) TFC_PUSH(run->arena, globals, op);
  return globals;
}

TfcMap tfcCountReferences(TfcRun *run, MlirOperation module) {
  TfcMap counts = {0};
  TFC_FOR_EACH (user, tfcCollectAll(run, module))
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, user))
      ++tfcMapAt(run->arena, &counts, tfcResolve(run, user, reference).ptr)->number;
  return counts;
}

intptr_t tfcDropUnusedBindings(TfcRun *run, MlirOperation function, TfcBindings bindings) {
  TfcMap dropped = {0};
  TFC_FOR_EACH (binding, bindings)
    if (!tfcIsUsed(binding.parameter)) tfcSetAdd(run->arena, &dropped, binding.parameter.ptr);
  TfcInts kept = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0)))
    if (!tfcMapHas(&dropped, parameter.ptr)) TFC_PUSH(run->arena, kept, tfcValueIndex(parameter));
  if (dropped.entries.count) tfcKeepParameters(run, function, kept);
  return dropped.entries.count;
}

MlirType tfcHandleTypeFor(TfcRun *run, MlirType held) {
  return tfcWithSubtypes(run, tfcScalarType(tfcTypeOfKind(run, kTfcResource)), TFC_TYPES(held));
}

void tfcRetypeParameter(TfcRun *run, MlirValue parameter, MlirType type) {
  MlirType old = tfcTypeOf(parameter);
  TfcUses insisting = {0};
  TFC_FOR_EACH (use, tfcUses(run, parameter))
    if (!tfcAcceptsType(run, use, type)) TFC_PUSH(run->arena, insisting, use);
  mlirValueSetType(parameter, type);
  if (!insisting.count) return;
  TfcBuilder builder =
      tfcAtStart(run, tfcDefiningBlock(parameter), mlirValueGetLocation(parameter));
  MlirValue cast = tfcCastTo(&builder, parameter, old);
  TFC_FOR_EACH (use, insisting) tfcSetUse(run, use, cast);
}

static MlirStringRef pathOf(TfcRun *run, MlirOperation asset, MlirStringRef folder) {
  MlirStringRef name = tfcStringAttr(asset, attr_filename);
  if (!folder.length) return name;
  while (tfcTextEndsWith(folder, "/")) --folder.length;
  while (tfcTextStartsWith(name, "/")) tfcTextDropFront(&name, 1);
  return tfcTextConcat(run->arena, tfcTextConcat(run->arena, folder, tfcText("/")), name);
}

MlirValue tfcBuildAssetPath(TfcRun *run, MlirOperation function, MlirOperation asset,
                            MlirStringRef folder, TfcInts dims) {
  MlirOperation graph = tfcSoleGraph(function);
  TfcBuilder builder =
      tfcAtStart(run, tfcBody(graph.ptr ? graph : function, 0), tfcLocation(asset));
  MlirValue path =
      tfcBuildConst(&builder, tfcMakeStringTensor(run, dims, pathOf(run, asset, folder)));
  if (!graph.ptr) return path;
  return tfcResult(tfcWrapInIsland(&builder, tfcDefiningOp(path), (TfcValues){0}), 0);
}
