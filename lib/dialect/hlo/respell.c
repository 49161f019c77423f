// Gives an op, with its attributes and types, the spelling of stablehlo or of mhlo.
#include "dialect/hlo/hlo.h"

static MlirType respelledType(TfcRun *run, const char *dialect, MlirType type) {
  if (tfcIsOwnType(type, dialect_stablehlo, "token") || tfcIsOwnType(type, dialect_mhlo, "token"))
    return tfcOwnType(run, dialect, "token");
  if (!mlirTypeIsATuple(type)) return type;
  TfcTypes parts = {0};
  for (intptr_t i = 0; i < mlirTupleTypeGetNumTypes(type); ++i)
    TFC_PUSH(run->arena, parts, respelledType(run, dialect, mlirTupleTypeGetType(type, i)));
  return mlirTupleTypeGet(run->context, parts.count, parts.data);
}

static TfcAttrs respelledAttrs(TfcRun *run, const char *dialect, MlirOperation op) {
  TfcAttrs attrs = tfcAttrs(run, op);
  for (TfcAttr *attr = attrs.data; attr != attrs.data + attrs.count; ++attr) {
    const TfcHloForm *form = tfcHloFormIn(tfcOpDef(op), attr->name);
    bool isList = form && (form->kind == kTfcHloList || form->kind == kTfcHloFlags);
    attr->value = isList ? tfcSpellHloList(run, dialect, form->kind, tfcHloInts(run, attr->value))
                         : tfcRespellHloAttr(run, dialect, attr->value);
  }
  return attrs;
}

// StableHLO has these two of mhlo's ops as custom calls.
static void spellAsCall(TfcRun *run, MlirOperation op, TfcOpSpec *spec) {
  spec->kind = stablehlo_custom_call;
  spec->attrs = tfcWithAttrs(
      run, tfcAsDictionary(run, tfcShimDiscardableAttrs(op)),
      TFC_ATTRS({attr_call_target_name, tfcMakeText(run, tfcOpName(op))},
                {mark_mhlo_attributes,
                 tfcMakeDictionary(run, tfcAsDictionary(run, tfcShimInherentAttrs(op)))},
                {mark_mhlo_version, tfcMakeI64(run, 1)}));
}

static void spellAsOp(TfcRun *run, MlirOperation op, TfcOpSpec *spec) {
  bool isErf = tfcIsCustomCall(op, "mhlo.erf");
  MlirAttribute attrs = tfcAttr(op, mark_mhlo_attributes);
  if (tfcOperandCount(op) != 1 || tfcResultCount(op) != 2 - isErf ||
      !(isErf || (tfcIsCustomCall(op, "mhlo.topk") && tfcIsInt(tfcEntry(attrs, attr_k)))))
    return;
  TfcHloOutline outline = tfcOutlineOfHloOp(run, op);
  outline.kind = isErf ? mhlo_erf : mhlo_topk;
  MlirAttribute largest = tfcEntry(attrs, attr_largest);
  outline.attrs =
      isErf
          ? (TfcAttrs){0}
          : tfcWithAttrs(run,
                         TFC_ATTRS({attr_k, tfcMakeI64(run, tfcAsInt(tfcEntry(attrs, attr_k), 0))}),
                         TFC_ATTRS({attr_largest, tfcIsBool(largest) ? largest : TFC_NO_ATTR}));
  if (!tfcIsTensor(tfcOperandType(op, 0)) || !tfcIsTensor(tfcResultType(op, 0)) ||
      !tfcIsTensor(TFC_LAST(outline.results)) || !tfcRefineHloResults(&outline))
    return;
  spec->kind = outline.kind;
  spec->attrs = outline.attrs;
}

static void respell(TfcRun *run, const char *dialect, MlirOperation op) {
  TfcOpSpec spec = {tfcHloKindIn(dialect, tfcOpName(op)), tfcOperands(run, op),
                    .attrs = respelledAttrs(run, dialect, op), .regions = tfcRegionCount(op)};
  if (TFC_IS_ANY_OP(op, mhlo_erf, mhlo_topk)) spellAsCall(run, op, &spec);
  else if (tfcIsOp(op, stablehlo_custom_call)) spellAsOp(run, op, &spec);
  TFC_FOR_EACH_RESULT (result, op)
    TFC_PUSH(run->arena, spec.results, respelledType(run, dialect, tfcTypeOf(result)));
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation respelled = tfcBuild(&builder, spec);
  for (intptr_t i = 0; i < spec.regions; ++i) tfcTakeRegion(run, respelled, i, op, i);
  tfcReplaceOp(run, op, tfcResults(run, respelled));
}

static void respellArguments(TfcRun *run, const char *dialect, MlirOperation op) {
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH (argument, tfcArguments(run, block))
        mlirValueSetType(argument, respelledType(run, dialect, tfcTypeOf(argument)));
  if (!tfcIsFunction(op)) return;
  TfcTypes sides[] = {tfcParameterTypes(run, op), tfcReturnTypes(run, op)};
  for (int side = 0; side < 2; ++side)
    for (intptr_t i = 0; i < sides[side].count; ++i)
      sides[side].data[i] = respelledType(run, dialect, sides[side].data[i]);
  tfcSetSignature(run, op, sides[0], sides[1]);
}

bool tfcRespellHlo(TfcRun *run, const char *dialect, MlirOperation root) {
  bool succeeded = true;
  const char *other = strcmp(dialect, dialect_stablehlo) ? dialect_stablehlo : dialect_mhlo;
  TfcOps ops = tfcCollectAll(run, root);
  TFC_FOR_EACH (op, ops)
    if (tfcInDialect(op, other) &&
        (!tfcOpDef(op) || (tfcInDialect(op, dialect_mhlo) && tfcHasUnrankedHloValue(op) &&
                           !TFC_IS_ANY_OP(op, mhlo_custom_call, mhlo_return))))
      succeeded = tfcOpError(op, "cannot be spelled in %s: %s", dialect,
                             tfcOpDef(op) ? "it has an unranked tensor" : "it is an unknown op");
  if (!succeeded) return false;
  TFC_FOR_EACH (op, ops) {
    respellArguments(run, dialect, op);
    if (tfcInDialect(op, other)) respell(run, dialect, op);
    else
      TFC_FOR_EACH_RESULT (result, op)
        mlirValueSetType(result, respelledType(run, dialect, tfcTypeOf(result)));
  }
  return true;
}
