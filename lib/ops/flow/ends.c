#include "ops/flow/ends.h"

// For an array that has an item for each position of the span.
static void keepItems(TfcRun *run, MlirOperation op, const char *name, TfcSpan span, TfcInts kept) {
  TfcAttrValues old = tfcAsArray(run, tfcAttr(op, name)), items = {0};
  if (!old.count) return;
  TFC_FOR_EACH (position, kept)
    if (position >= span.begin && position - span.begin < old.count &&
        position - span.begin < span.count)
      TFC_PUSH(run->arena, items, old.data[position - span.begin]);
  tfcSetAttr(run, op, name, tfcMakeArray(run, items));
}

static void keepInLists(TfcRun *run, MlirOperation op, const char *const *names, TfcInts kept) {
  for (; *names; ++names) keepItems(run, op, *names, (TfcSpan){0, INTPTR_MAX}, kept);
}

// For an array of positions.
static void renumber(TfcRun *run, MlirOperation op, const char *name, TfcInts kept) {
  TfcAttrValues old = tfcAsArray(run, tfcAttr(op, name)), items = {0};
  if (!old.count) return;
  TfcMap positions = {0};
  TFC_FOR_EACH (position, kept) tfcSetAdd(run->arena, &positions, tfcNumberKey(position));
  TFC_FOR_EACH (item, old) {
    intptr_t position = tfcMapIndex(&positions, tfcNumberKey(tfcAsInt(item, -1)));
    if (position >= 0)
      TFC_PUSH(run->arena, items, mlirIntegerAttrGet(mlirAttributeGetType(item), position));
  }
  tfcSetAttr(run, op, name, tfcMakeArray(run, items));
}

static void keepDeclaredOperands(TfcRun *run, MlirOperation op, TfcInts kept) {
  const TfcOpDef *def = tfcOpDef(op);
  TfcInts sizes = {0};
  for (intptr_t i = 0; def && i < def->operands.count; ++i) {
    TfcSpan span = tfcOperandSpan(def, op, i);
    const char *types = def->operands.data[i].typeAttr;
    if (types) keepItems(run, op, types, span, kept);
    int64_t size = 0;
    TFC_FOR_EACH (position, kept)
      size += position >= span.begin && position < span.begin + span.count;
    TFC_PUSH(run->arena, sizes, size);
  }
  if (def && tfcDeclaresAttr(def, attr_operandSegmentSizes))
    tfcSetAttr(run, op, attr_operandSegmentSizes, tfcMakeSegments(run, sizes));
}

void tfcKeepOperands(TfcRun *run, MlirOperation op, TfcInts kept) {
  keepDeclaredOperands(run, op, kept);
  keepInLists(run, op, TFC_NAMES(attr_arg_attrs, "input_sharding_configuration"), kept);
  renumber(run, op, mark_read_only_resource_inputs, kept);
  renumber(run, op, mark_dynamic_arg_index, kept);
  if (tfcIsOp(op, tf_XlaLaunchV2)) {
    renumber(run, op, attr_constants, kept);
    renumber(run, op, attr_resources, kept);
  }
  TfcValues operands = {0};
  TFC_FOR_EACH (position, kept) TFC_PUSH(run->arena, operands, tfcOperand(op, position));
  tfcSetOperands(run, op, operands);
}

MlirOperation tfcKeepResults(TfcRun *run, MlirOperation op, TfcInts kept) {
  const TfcOpDef *def = tfcOpDef(op);
  for (intptr_t i = 0; def && i < def->results.count; ++i) {
    const char *types = def->results.data[i].typeAttr;
    // In a loop and in IdentityN the operands share it, and it follows them.
    if (types && tfcAsArray(run, tfcAttr(op, types)).count == tfcResultCount(op))
      keepItems(run, op, types, tfcResultSpan(def, op, i), kept);
  }
  keepInLists(run, op,
              TFC_NAMES(attr_res_attrs, attr_output_shapes, mark_output_shapes,
                        "output_sharding_configuration"),
              kept);
  TfcTypes types = {0};
  TFC_FOR_EACH (position, kept) TFC_PUSH(run->arena, types, tfcResultType(op, position));
  MlirOperation rebuilt = tfcRebuild(run, op, tfcOperands(run, op), types);
  for (intptr_t i = 0; i < kept.count; ++i)
    tfcReplaceUses(run, tfcResult(op, kept.data[i]), tfcResult(rebuilt, i));
  tfcErase(run, op);
  return rebuilt;
}

// The names may end before the parameters do: those made from variables have none.
static void keepInputNames(TfcRun *run, MlirOperation function, TfcInts kept) {
  MlirAttribute entry = tfcAttr(function, mark_tf_entry_function);
  TfcTexts old = tfcTextParts(run->arena, tfcAsString(tfcEntry(entry, "inputs")), ','), names = {0};
  if (!old.count) return;
  TFC_FOR_EACH (position, kept)
    if (position < old.count) TFC_PUSH(run->arena, names, old.data[position]);
  MlirAttribute inputs = tfcMakeText(run, tfcJoinTexts(run->arena, names, ","));
  TfcAttrs entries = tfcWithAttrs(run, tfcAsDictionary(run, entry), TFC_ATTRS({"inputs", inputs}));
  tfcSetAttr(run, function, mark_tf_entry_function, tfcMakeDictionary(run, entries));
}

void tfcKeepParameters(TfcRun *run, MlirOperation function, TfcInts kept) {
  tfcPermuteParameters(run, function, kept);
  keepInLists(run, function, TFC_NAMES(mark_tf_input_shapes), kept);
  keepInputNames(run, function, kept);
}

void tfcKeepReturnTypes(TfcRun *run, MlirOperation function, TfcInts kept) {
  TfcTypes old = tfcReturnTypes(run, function), types = {0};
  TFC_FOR_EACH (position, kept) TFC_PUSH(run->arena, types, old.data[position]);
  tfcSetSignature(run, function, tfcParameterTypes(run, function), types);
  keepInLists(run, function, TFC_NAMES(attr_res_attrs), kept);
}
