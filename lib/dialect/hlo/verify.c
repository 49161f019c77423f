// The verifiers of all ops.
#include "dialect/hlo/hlo.h"

static bool hasForm(TfcRun *run, const TfcHloForm *form, MlirAttribute value) {
  if (form->kind == kTfcHloList || form->kind == kTfcHloFlags) return tfcIsHloList(value);
  if (form->window) return tfcIsHloList(value);
  TfcAttrValues items = form->rule.isArray ? tfcAsArray(run, value) : TFC_ATTR_VALUES(value);
  TFC_FOR_EACH (item, items)
    if (form->kind == kTfcHloSymbols ? !mlirAttributeIsAFlatSymbolRef(item)
                                     : form->keyword && !tfcHloPayload(item, form->keyword).ptr)
      return false;
  return true;
}

bool tfcHasUnrankedHloValue(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (mlirTypeIsAUnrankedTensor(tfcTypeOf(operand))) return true;
  TFC_FOR_EACH_RESULT (result, op)
    if (mlirTypeIsAUnrankedTensor(tfcTypeOf(result))) return true;
  return false;
}

bool tfcVerifyHloOp(TfcRun *run, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  for (const TfcAttrDef *attr = def->attrs.data; attr != def->attrs.data + def->attrs.count;
       ++attr) {
    const TfcHloForm *form = tfcHloFormOf(attr);
    MlirAttribute value = tfcAttr(op, attr->name);
    if (value.ptr && !hasForm(run, form, value))
      return tfcOpError(op, "attribute '%s' failed to satisfy constraint: %s", attr->name,
                        form->keyword ? form->keyword : form->rule.description);
  }
  TfcHloOutline outline = tfcOutlineOfHloOp(run, op);
  if (tfcHasUnrankedHloValue(op))
    return !tfcInDialect(op, dialect_stablehlo) ||
           TFC_IS_ANY_OP(op, stablehlo_custom_call, stablehlo_return) ||
           tfcOpError(op, "requires ranked tensors");
  return tfcRefineHloResults(&outline) || tfcOpError(op, "%s", outline.problem);
}

static bool match(TfcTypes a, TfcTypes b) {
  for (intptr_t i = 0; a.count == b.count && i < a.count; ++i)
    if (!tfcAreCompatibleHloTypes(a.data[i], b.data[i])) return false;
  return a.count == b.count;
}

static bool areScalars(TfcTypes types, intptr_t count) {
  TFC_FOR_EACH (type, types)
    if (tfcRank(type)) return false;
  return types.count == count;
}

static bool isPredicate(TfcTypes types) {
  return areScalars(types, 1) && tfcHasElements(*types.data, kTfcBool);
}

static bool fitsRegion(TfcRun *run, MlirOperation op, intptr_t region) {
  TfcTypes takes = tfcTypesOf(run, tfcArguments(run, tfcBody(op, region)));
  TfcTypes gives = tfcOperandTypes(run, tfcTerminator(op, region)),
           results = tfcResultTypes(run, op);
  switch (tfcHloKind(op)) {
  case stablehlo_case:
  case stablehlo_if: return !takes.count && match(gives, results);
  case stablehlo_while:
    return match(takes, results) && (region ? match(gives, results) : isPredicate(gives));
  case stablehlo_map: return areScalars(takes, tfcOperandCount(op)) && areScalars(gives, 1);
  case stablehlo_sort: return areScalars(takes, 2 * results.count) && isPredicate(gives);
  case stablehlo_select_and_scatter:
    if (!region) return areScalars(takes, 2) && isPredicate(gives);
    break;
  default: break;
  }
  return areScalars(takes, 2 * results.count) && match(TFC_SLICE(takes, 0, results.count), gives) &&
         match(TFC_SLICE(takes, results.count, takes.count), gives);
}

bool tfcVerifyHloRegions(TfcRun *run, MlirOperation op) {
  if (!tfcRegionCount(op)) return tfcOpError(op, "needs a branch");
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    if (tfcHloKind(tfcTerminator(op, i)) != stablehlo_return)
      return tfcOpError(op, "region #%td must end in a return of its dialect", i);
    if (!fitsRegion(run, op, i))
      return tfcOpError(op, "region #%td takes or returns other types than the op needs", i);
  }
  return true;
}
