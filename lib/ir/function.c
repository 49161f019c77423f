#include "ir/function.h"

#include "ir/attr.h"
#include "ir/op.h"
#include "ir/rewrite.h"
#include "ir/signature.h"
#include "ir/symbol.h"

bool tfcIsFunction(MlirOperation op) { return tfcIsOp(op, func_func); }
bool tfcIsDeclaration(MlirOperation function) { return !tfcBody(function, 0).ptr; }

bool tfcIsEntryFunction(MlirOperation function) {
  return tfcHasAttr(function, mark_tf_entry_function) ||
         tfcHasAttr(function, mark_tf_saved_model_initializer_type);
}

TfcOps tfcFunctions(TfcRun *run, MlirOperation module) {
  TfcOps functions = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcIsFunction(op)) TFC_PUSH(run->arena, functions, op);
  return functions;
}

TfcOps tfcReturns(TfcRun *run, MlirOperation function) {
  TfcOps returns = {0};
  for (MlirBlock block = tfcBody(function, 0); block.ptr; block = mlirBlockGetNextInRegion(block))
    if (tfcIsOp(tfcLastOp(block), func_return)) TFC_PUSH(run->arena, returns, tfcLastOp(block));
  return returns;
}

static TfcTypes signatureTypes(TfcRun *run, MlirOperation function, intptr_t (*count)(MlirType),
                               MlirType (*get)(MlirType, intptr_t)) {
  MlirType signature = tfcAsType(tfcAttr(function, attr_function_type));
  intptr_t length = signature.ptr && mlirTypeIsAFunction(signature) ? count(signature) : 0;
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, length);
  for (intptr_t i = 0; i < length; ++i) types.data[i] = get(signature, i);
  return types;
}

TfcTypes tfcParameterTypes(TfcRun *run, MlirOperation function) {
  return signatureTypes(run, function, mlirFunctionTypeGetNumInputs, mlirFunctionTypeGetInput);
}

TfcTypes tfcReturnTypes(TfcRun *run, MlirOperation function) {
  return signatureTypes(run, function, mlirFunctionTypeGetNumResults, mlirFunctionTypeGetResult);
}

static MlirAttribute entryAt(MlirAttribute dictionaries, intptr_t index, const char *name) {
  if (!tfcIsArray(dictionaries) || index < 0 || index >= mlirArrayAttrGetNumElements(dictionaries))
    return TFC_NO_ATTR;
  return tfcEntry(mlirArrayAttrGetElement(dictionaries, index), name);
}

MlirAttribute tfcParameterAttr(MlirOperation function, intptr_t index, const char *name) {
  return entryAt(tfcAttr(function, attr_arg_attrs), index, name);
}

MlirAttribute tfcReturnAttr(MlirOperation function, intptr_t index, const char *name) {
  return entryAt(tfcAttr(function, attr_res_attrs), index, name);
}

static MlirAttribute makeSignature(TfcRun *run, TfcTypes parameters, TfcTypes results) {
  return mlirTypeAttrGet(mlirFunctionTypeGet(run->context, parameters.count, parameters.data,
                                             results.count, results.data));
}

void tfcSetSignature(TfcRun *run, MlirOperation function, TfcTypes parameters, TfcTypes results) {
  tfcSetAttr(run, function, attr_function_type, makeSignature(run, parameters, results));
}

void tfcSyncSignature(TfcRun *run, MlirOperation function) {
  if (tfcIsDeclaration(function)) return;
  TfcOps returns = tfcReturns(run, function);
  tfcSetSignature(run, function, tfcTypesOf(run, tfcArguments(run, tfcBody(function, 0))),
                  returns.count ? tfcOperandTypes(run, returns.data[0])
                                : tfcReturnTypes(run, function));
}

// Erasing arguments from the front is quadratic, so the ops move to a new entry block.
static void permuteArguments(TfcRun *run, MlirBlock old, TfcInts order) {
  MlirBlock entry = mlirBlockCreate(0, NULL, NULL);
  TFC_FOR_EACH (index, order) {
    MlirValue argument = tfcArgument(old, index);
    tfcReplaceUses(
        run, argument,
        mlirBlockAddArgument(entry, tfcTypeOf(argument), mlirValueGetLocation(argument)));
  }
  mlirRegionInsertOwnedBlockBefore(mlirBlockGetParentRegion(old), old, entry);
  TfcBuilder end = tfcAtEnd(run, entry, (MlirLocation){0});
  TFC_FOR_EACH_OP (op, old) tfcMove(&end, op);
  mlirBlockDetach(old);
  mlirBlockDestroy(old);
}

void tfcPermuteParameters(TfcRun *run, MlirOperation function, TfcInts order) {
  TfcTypes oldTypes = tfcParameterTypes(run, function), types = {0};
  TfcAttrValues oldAttrs = tfcAsArray(run, tfcAttr(function, attr_arg_attrs)), attrs = {0};
  TFC_FOR_EACH (index, order) {
    TFC_PUSH(run->arena, types, oldTypes.data[index]);
    if (oldAttrs.count) TFC_PUSH(run->arena, attrs, oldAttrs.data[index]);
  }
  tfcSetSignature(run, function, types, tfcReturnTypes(run, function));
  if (oldAttrs.count) tfcSetAttr(run, function, attr_arg_attrs, tfcMakeArray(run, attrs));
  if (!tfcIsDeclaration(function)) permuteArguments(run, tfcBody(function, 0), order);
}

MlirOperation tfcCreateFunction(TfcRun *run, MlirStringRef name, MlirLocation location,
                                TfcTypes parameters, TfcTypes results) {
  TfcAttrs attrs = TFC_ATTRS({attr_function_type, makeSignature(run, parameters, results)},
                             {attr_sym_name, tfcMakeText(run, name)},
                             {attr_sym_visibility, tfcMakeString(run, "private")});
  MlirOperation function = tfcShimCreateOp(tfcText(tfcNameOf(func_func)), tfcIsRowId, location, 0,
                                           NULL, 0, NULL, attrs.count, attrs.data, 1);
  tfcAddBlock(function, 0, parameters);
  return function;
}

MlirOperation tfcCloneFunction(TfcRun *run, MlirOperation function) {
  return tfcCloneFunctionAs(run, function, tfcSymbolName(function));
}

MlirOperation tfcCloneFunctionAs(TfcRun *run, MlirOperation function, MlirStringRef name) {
  MlirOperation copy = mlirOperationClone(function);
  tfcSetAttr(run, copy, attr_sym_name, tfcMakeText(run, name));
  tfcSetPrivate(run, copy);
  tfcRemoveAttr(run, copy, mark_tf_entry_function);
  tfcRemoveAttr(run, copy, mark_tf_saved_model_exported_names);
  tfcRemoveAttr(run, copy, mark_tf_saved_model_initializer_type);
  tfcStripSavedModelSignature(run, copy);
  tfcInsertSymbol(run, tfcParent(function), TFC_NO_OP, copy);
  return copy;
}

MlirOperation tfcBuildFuncCall(TfcBuilder *builder, MlirOperation callee, TfcValues operands) {
  TfcRun *run = builder->run;
  return TFC_BUILD(builder, func_call, operands, tfcReturnTypes(run, callee),
                   TFC_ATTRS({attr_callee, tfcSymbolRef(run, callee)}));
}
