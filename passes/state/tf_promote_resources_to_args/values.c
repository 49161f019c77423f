#include "values.h"

#include "ir/signature.h"
#include "ops/flow/ends.h"

// On a parameter: the result that has the variable's last value.

static MlirType heldType(TfcRun *run, MlirValue handle) {
  return tfcSubtypes(run, tfcTypeOf(handle)).data[0];
}

static MlirValue valueIn(const TfcMap *values, MlirValue handle) {
  return (MlirValue){tfcMapGet(values, handle.ptr)};
}

// `values` has the variables to do without, and receives the last value written to each. A read
// before any write takes the handle itself. Returns the handles that had such a read.
static TfcMap forwardValues(TfcRun *run, MlirBlock body, TfcMap *values) {
  TfcMap readFirst = {0};
  TFC_FOR_EACH_OP (op, body) {
    MlirValue handle = tfcOperand(op, 0);
    if (!tfcIsReadOrAssign(op) || !tfcMapHas(values, handle.ptr)) continue;
    if (tfcIsOp(op, tf_AssignVariableOp)) {
      tfcMapSet(run->arena, values, handle.ptr, tfcOperand(op, 1).ptr);
      tfcErase(run, op);
      continue;
    }
    MlirValue value = valueIn(values, handle);
    if (!value.ptr) tfcSetAdd(run->arena, &readFirst, handle.ptr);
    TfcBuilder builder = tfcInPlaceOf(run, op);
    tfcReplaceOp(run, op,
                 TFC_VALUES(tfcCastTo(&builder, value.ptr ? value : handle, tfcResultType(op, 0))));
  }
  return readFirst;
}

static bool isLocalVariable(MlirOperation op) {
  return tfcIsOp(op, tf_MlirLocalVarOp) ||
         (tfcIsOp(op, tf_VarHandleOp) &&
          tfcTextIs(tfcStringAttr(op, attr_shared_name), TFC_ANONYMOUS_NAME));
}

static bool hasOnlyPlainUsers(MlirOperation variable) {
  TFC_FOR_EACH_USE (use, tfcResult(variable, 0))
    if (!tfcIsReadOrAssign(tfcUser(use)) || tfcUseIndex(use) ||
        tfcParent(tfcUser(use)).ptr != tfcParent(variable).ptr)
      return false;
  return true;
}

// The first read of each variable that cannot take the value before it, by its handle. `types` has
// what the variables hold at first: null for none.
static TfcMap findMisfits(TfcRun *run, MlirBlock body, TfcMap *types) {
  TfcMap misfits = {0};
  TFC_FOR_EACH_OP (op, body) {
    TfcMapEntry *entry = tfcIsReadOrAssign(op) ? tfcMapFind(types, tfcOperand(op, 0).ptr) : NULL;
    if (!entry || tfcMapHas(&misfits, entry->key)) continue;
    if (tfcIsOp(op, tf_AssignVariableOp)) entry->value = (void *)tfcOperandType(op, 1).ptr;
    else if (!entry->value ||
             !tfcCastCompatible(run, (MlirType){entry->value}, tfcResultType(op, 0)))
      tfcMapSet(run->arena, &misfits, entry->key, op.ptr);
  }
  return misfits;
}

void tfcDissolveLocalVariables(TfcRun *run, MlirOperation function) {
  MlirBlock body = tfcBody(function, 0);
  TfcMap types = {0}, values = {0};
  TFC_FOR_EACH_OP (op, body)
    if (isLocalVariable(op) && hasOnlyPlainUsers(op))
      tfcSetAdd(run->arena, &types, tfcResult(op, 0).ptr);
  TfcMap misfits = findMisfits(run, body, &types);
  TFC_FOR_EACH (entry, types.entries)
    if (!tfcMapHas(&misfits, entry.key)) tfcSetAdd(run->arena, &values, entry.key);
  forwardValues(run, body, &values);
  TFC_FOR_EACH (entry, values.entries) tfcErase(run, tfcDefiningOp((MlirValue){entry.key}));
}

bool tfcCheckReadTypes(TfcRun *run, MlirOperation function) {
  TfcMap types = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0)))
    if (tfcIsResource(parameter))
      tfcMapSet(run->arena, &types, parameter.ptr, heldType(run, parameter).ptr);
  TfcMap misfits = findMisfits(run, tfcBody(function, 0), &types);
  if (!misfits.entries.count) return true;
  MlirOperation read = {misfits.entries.data[0].value};
  return tfcOpError(read, "cannot give %s from a variable that holds %s",
                    tfcTypeText(run, tfcResultType(read, 0)),
                    tfcTypeText(run, (MlirType){tfcMapGet(&types, tfcOperand(read, 0).ptr)}));
}

// They were the shapes of handles.
static void forgetInputShapes(TfcRun *run, MlirOperation function, const TfcMap *variables) {
  TfcAttrValues shapes = tfcAsArray(run, tfcAttr(function, mark_tf_input_shapes));
  if (!shapes.count) return;
  MlirAttribute unknown = mlirAttributeParseGet(run->context, tfcText("#tf_type.shape<*>"));
  for (intptr_t i = 0; i < shapes.count; ++i)
    if (tfcMapHas(variables, tfcArgument(tfcBody(function, 0), i).ptr)) shapes.data[i] = unknown;
  tfcSetAttr(run, function, mark_tf_input_shapes, tfcMakeArray(run, shapes));
}

void tfcPassVariablesByValue(TfcRun *run, MlirOperation function, intptr_t firstNamed) {
  MlirBlock body = tfcBody(function, 0);
  TfcValues parameters = tfcArguments(run, body);
  TfcMap written = {0};
  TFC_FOR_EACH (parameter, parameters) {
    if (!tfcIsResource(parameter)) continue;
    mlirValueSetType(parameter, heldType(run, parameter));
    tfcSetAdd(run->arena, &written, parameter.ptr);
  }
  forgetInputShapes(run, function, &written);
  TfcMap readFirst = forwardValues(run, body, &written);

  TfcValues returned = tfcOperands(run, tfcLastOp(body));
  TfcAttrs aliases = {0}, names = {0};
  for (intptr_t i = 0; i < returned.count; ++i)
    TFC_PUSH(run->arena, names,
             (TfcAttr){mark_tf_resource_name, tfcReturnAttr(function, i, mark_tf_resource_name)});
  TfcInts kept = {0};
  for (intptr_t i = 0; i < parameters.count; ++i) {
    MlirValue last = valueIn(&written, parameters.data[i]);
    bool stays = i < firstNamed || tfcMapHas(&readFirst, parameters.data[i].ptr);
    if (stays) TFC_PUSH(run->arena, kept, i);
    TFC_PUSH(run->arena, aliases,
             (TfcAttr){mark_tf_aliasing_output,
                       last.ptr ? tfcMakeI64(run, returned.count)
                                : tfcParameterAttr(function, i, mark_tf_aliasing_output)});
    if (!last.ptr) continue;
    TFC_PUSH(run->arena, returned, last);
    TFC_PUSH(run->arena, names,
             (TfcAttr){mark_tf_resource_name,
                       stays ? TFC_NO_ATTR : tfcParameterAttr(function, i, mark_tf_resource_name)});
  }
  tfcSetOperands(run, tfcLastOp(body), returned);
  tfcSyncSignature(run, function);
  tfcAnnotateSignature(run, function, attr_arg_attrs, aliases);
  tfcAnnotateSignature(run, function, attr_res_attrs, names);
  if (kept.count < parameters.count) tfcKeepParameters(run, function, kept);
}
