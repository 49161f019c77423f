// Turns a copy of a module into vhlo, for MLIR's writer.
#include "format/artifact/versions.h"

typedef struct {
  TfcRun *run;
  int64_t version;
  TfcMap defaults;
  TfcMap converted;    // Attributes, types and locations.
  const char *problem; // Of the op at hand.
} Writing;

static MlirAttribute wrappedAttr(Writing *writing, const char *name, MlirAttribute value) {
  TfcMapEntry *entry = tfcMapAt(writing->run->arena, &writing->converted, value.ptr);
  if (!entry->value) entry->value = (void *)tfcWrapForVhlo(value).ptr;
  if (!entry->value)
    writing->problem =
        tfcFormat(writing->run->arena, "its attribute '%s' has no portable form", name).data;
  return (MlirAttribute){entry->value};
}

static MlirType wrappedType(Writing *writing, MlirType type) {
  TfcMapEntry *entry = tfcMapAt(writing->run->arena, &writing->converted, type.ptr);
  if (!entry->value) entry->value = (void *)tfcWrapTypeForVhlo(type).ptr;
  if (entry->value) return (MlirType){entry->value};
  writing->problem =
      tfcFormat(writing->run->arena, "StableHLO has no type %s", tfcTypeText(writing->run, type))
          .data;
  return type;
}

static void addAttr(Writing *writing, TfcAttrs *attrs, const char *name, MlirAttribute value) {
  TFC_PUSH(writing->run->arena, *attrs, (TfcAttr){name, wrappedAttr(writing, name, value)});
}

static void addStableAttrs(Writing *writing, MlirOperation op, bool isSecond, TfcAttrs *attrs) {
  TfcRun *run = writing->run;
  TfcAttrDefs defs = tfcOpDef(op)->attrs;
  for (const TfcAttrDef *def = defs.data; def != defs.data + defs.count; ++def) {
    const TfcHloForm *form = tfcHloFormOf(def);
    MlirAttribute value = tfcAttr(op, def->name);
    if (form->kind == kTfcHloStruct) {
      for (const TfcHloKey *key = tfcHloStructNamed(form->keyword)->keys; key->name; ++key)
        if (isSecond || !key->isNewer)
          addAttr(writing, attrs, key->name,
                  value.ptr ? tfcEntry(tfcHloPayload(value, form->keyword), key->name)
                            : mlirTypeAttrGet(mlirNoneTypeGet(run->context)));
      continue;
    }
    if (!tfcVhloHasAttr(tfcOpKind(op), isSecond, def->name)) continue;
    if (!value.ptr)
      value = tfcAbsentHloAttr(run, &writing->defaults, tfcOpKind(op), form,
                               tfcRank(tfcOperandType(op, 0)));
    if (form->kind == kTfcHloApiVersion)
      TFC_PUSH(run->arena, *attrs, (TfcAttr){def->name, tfcWrapApiVersion(value)});
    else addAttr(writing, attrs, def->name, value);
  }
}

static void addFunctionAttrs(Writing *writing, MlirOperation op, TfcOpKind kind, TfcAttrs *attrs) {
  TfcRun *run = writing->run;
  TfcAttrDefs defs = tfcRowOf(kind)->attrs;
  for (const TfcAttrDef *def = defs.data; def != defs.data + defs.count; ++def) {
    MlirAttribute value = tfcAttr(op, def->name);
    if (!value.ptr)
      value = strcmp(def->name, attr_sym_visibility) ? tfcMakeArray(run, (TfcAttrValues){0})
                                                     : tfcMakeString(run, "");
    addAttr(writing, attrs, def->name, value);
  }
}

// Older readers do not know a range of columns, so it becomes its start.
static MlirLocation withoutRanges(Writing *writing, MlirLocation location) {
  TfcRun *run = writing->run;
  MlirLocation plain = {tfcMapGet(&writing->converted, location.ptr)};
  if (plain.ptr) return plain;
  if (mlirLocationIsAFileLineColRange(location)) {
    plain = mlirLocationFileLineColGet(
        run->context, mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)),
        (unsigned)mlirLocationFileLineColRangeGetStartLine(location),
        (unsigned)mlirLocationFileLineColRangeGetStartColumn(location));
  } else if (mlirLocationIsAName(location)) {
    plain = mlirLocationNameGet(run->context, mlirIdentifierStr(mlirLocationNameGetName(location)),
                                withoutRanges(writing, mlirLocationNameGetChildLoc(location)));
  } else if (mlirLocationIsACallSite(location)) {
    MlirLocation callee = withoutRanges(writing, mlirLocationCallSiteGetCallee(location));
    plain = mlirLocationCallSiteGet(
        callee, withoutRanges(writing, mlirLocationCallSiteGetCaller(location)));
  } else if (mlirLocationIsAFused(location)) {
    unsigned count = mlirLocationFusedGetNumLocations(location);
    MlirLocation *parts = TFC_NEW(run->arena, MlirLocation, count);
    mlirLocationFusedGetLocations(location, parts);
    for (unsigned i = 0; i < count; ++i) parts[i] = withoutRanges(writing, parts[i]);
    // Its metadata may be of any dialect.
    plain = mlirLocationFusedGet(run->context, count, parts, TFC_NO_ATTR);
  } else {
    plain = location;
  }
  tfcMapSet(run->arena, &writing->converted, location.ptr, plain.ptr);
  return plain;
}

static TfcOpSpec portableSpec(Writing *writing, MlirOperation op) {
  TfcRun *run = writing->run;
  TfcOpSpec spec = {.operands = tfcOperands(run, op), .regions = tfcRegionCount(op)};
  TFC_FOR_EACH (attr, tfcAsDictionary(run, tfcShimDiscardableAttrs(op)))
    addAttr(writing, &spec.attrs, attr.name, attr.value);
  if (TFC_IS_ANY_OP(op, func_func, func_call, func_return)) {
    spec.kind = tfcIsFunction(op)        ? vhlo_func_v1
                : tfcIsOp(op, func_call) ? vhlo_call_v1
                                         : vhlo_return_v1;
    addFunctionAttrs(writing, op, spec.kind, &spec.attrs);
  } else if (tfcInDialect(op, dialect_stablehlo) && tfcOpDef(op)) {
    bool isSecond = writing->version >= tfcSecondVersionSince(tfcOpKind(op));
    spec.kind = tfcHloKindIn(
        dialect_vhlo, tfcFormat(run->arena, "%.*s_v%d", TFC_FMT(tfcOpName(op)), 1 + isSecond));
    addStableAttrs(writing, op, isSecond, &spec.attrs);
    int64_t first = tfcFirstHloVersionFor(run, op);
    if (first > writing->version)
      writing->problem =
          tfcFormat(run->arena, "it needs version %.*s", TFC_FMT(tfcHloVersionText(run, first)))
              .data;
  } else {
    writing->problem = "it is no known op of StableHLO";
  }
  TFC_FOR_EACH_RESULT (result, op)
    TFC_PUSH(run->arena, spec.results, wrappedType(writing, tfcTypeOf(result)));
  return spec;
}

// Users come first, so that an op still sees the plain types of its operands.
static bool convertAll(Writing *writing, MlirOperation module) {
  TfcRun *run = writing->run;
  bool succeeded = true;
  TFC_FOR_EACH_REVERSED (op, tfcCollectAllPreOrder(run, module)) {
    writing->problem = NULL;
    TfcOpSpec spec = portableSpec(writing, op);
    TFC_FOR_EACH_REGION (region, op)
      TFC_FOR_EACH_BLOCK (block, region)
        TFC_FOR_EACH (argument, tfcArguments(run, block)) {
          mlirValueSetType(argument, wrappedType(writing, tfcTypeOf(argument)));
          mlirBlockArgumentSetLocation(argument,
                                       withoutRanges(writing, mlirValueGetLocation(argument)));
        }
    if (writing->problem) {
      succeeded =
          tfcErrorAt(tfcLocation(op), "cannot write %.*s in an artifact of StableHLO %.*s: %s",
                     TFC_FMT(tfcOpName(op)), TFC_FMT(tfcHloVersionText(run, writing->version)),
                     writing->problem);
      continue;
    }
    TfcBuilder builder = tfcBefore(run, op);
    builder.location = withoutRanges(writing, builder.location);
    MlirOperation converted = tfcBuild(&builder, spec);
    for (intptr_t i = 0; i < spec.regions; ++i) tfcTakeRegion(run, converted, i, op, i);
    tfcReplaceOp(run, op, tfcResults(run, converted));
  }
  mlirOperationSetLocation(module, withoutRanges(writing, tfcLocation(module)));
  return succeeded;
}

static int64_t bytecodeVersionOf(int64_t version) {
  static const int sinceMinor[] = {9, 10, 12, 12, 14, 15, 15};
  int64_t bytecode = TFC_COUNT_OF(sinceMinor) - 1;
  while (version < TFC_HLO_VERSION(0, sinceMinor[bytecode], 0)) --bytecode;
  return bytecode;
}

MlirStringRef tfcWriteArtifact(TfcRun *run, MlirOperation module, int64_t version) {
  MlirStringRef text = tfcHloVersionText(run, version);
  if (version < kTfcOldestHlo || version > kTfcNewestHlo) {
    tfcErrorAt(tfcLocation(module), "cannot write StableHLO %.*s: the versions are 0.9.0 to 1.13",
               TFC_FMT(text));
    return (MlirStringRef){0};
  }
  MlirOperation copy = mlirOperationClone(module);
  TfcTextBuffer bytes = {run->arena};
  bool written =
      tfcRespellHlo(run, dialect_stablehlo, copy) && convertAll(&(Writing){run, version}, copy) &&
      tfcShimWriteBytecode(copy, tfcTextConcat(run->arena, tfcText(TFC_HLO_PRODUCER), text),
                           bytecodeVersionOf(version), tfcTextAppend, &bytes);
  mlirOperationDestroy(copy);
  return written ? tfcTextFinish(&bytes) : (MlirStringRef){0};
}
