// Turns the ops of vhlo that MLIR's reader gives into those of stablehlo and func.
#include "format/artifact/container.h"
#include "format/artifact/versions.h"

typedef struct {
  TfcRun *run;
  MlirLocation place;
  TfcMap defaults;
} Reading;

static MlirAttribute asSymbols(TfcRun *run, MlirAttribute names) {
  if (tfcAsString(names).data) return mlirFlatSymbolRefAttrGet(run->context, tfcAsString(names));
  TfcAttrValues items = tfcAsArray(run, names);
  for (intptr_t i = 0; i < items.count; ++i)
    if (!tfcIsArray(items.data[i])) items.data[i] = asSymbols(run, items.data[i]);
  return items.count ? tfcMakeArray(run, items) : names;
}

static bool isOfKind(MlirAttribute value, TfcHloKeyKind kind) {
  return kind == kTfcHloListKey   ? tfcIsHloList(value)
         : kind == kTfcHloIntKey  ? tfcIsInt(value)
         : kind == kTfcHloTypeKey ? tfcAsType(value).ptr != NULL
                                  : tfcIsBool(value);
}

// Null if a key has another kind of value. That is how an op says that it has no `algorithm`.
static MlirAttribute joinedStruct(TfcRun *run, MlirOperation op, const char *keyword,
                                  bool isSecond) {
  TfcAttrs keys = {0};
  for (const TfcHloKey *key = tfcHloStructNamed(keyword)->keys; key->name; ++key) {
    if (key->isNewer && !isSecond) continue;
    MlirAttribute value = tfcAttr(op, key->name);
    if (!isOfKind(value, key->kind)) return TFC_NO_ATTR;
    if (key->kind == kTfcHloListKey) value = tfcMakeHloList(run, tfcHloInts(run, value));
    if (key->kind == kTfcHloIntKey) value = tfcMakeI64(run, tfcAsInt(value, 0));
    TFC_PUSH(run->arena, keys, (TfcAttr){key->name, value});
  }
  return keys.count ? tfcMakeHloStruct(run, keyword, keys) : TFC_NO_ATTR;
}

static bool hasLayouts(TfcRun *run, MlirOperation op) {
  return tfcAsArray(run, tfcAttr(op, attr_operand_layouts)).count ||
         tfcAsArray(run, tfcAttr(op, attr_result_layouts)).count;
}

static MlirAttribute stableAttr(Reading *reading, MlirOperation op, TfcOpKind kind, bool isSecond,
                                const TfcAttrDef *attr) {
  TfcRun *run = reading->run;
  const TfcHloForm *form = tfcHloFormOf(attr);
  if (form->kind == kTfcHloStruct) return joinedStruct(run, op, form->keyword, isSecond);
  MlirAttribute value = tfcAttr(op, attr->name);
  if ((form->kind == kTfcHloList || form->kind == kTfcHloFlags) && tfcIsHloList(value))
    value = tfcSpellHloList(run, dialect_stablehlo, form->kind, tfcHloInts(run, value));
  if (value.ptr && form->kind == kTfcHloSymbols) value = asSymbols(run, value);
  bool isKept =
      attr->required || (tfcTextEndsWith(tfcText(attr->name), "_layouts") && hasLayouts(run, op));
  if (!isKept &&
      value.ptr ==
          tfcAbsentHloAttr(run, &reading->defaults, kind, form, tfcRank(tfcOperandType(op, 0))).ptr)
    return TFC_NO_ATTR;
  return form->rule.kind == kTfcAttrI32 && tfcIsInt(value)
             ? tfcMakeI32(run, (int32_t)tfcAsInt(value, 0))
             : value;
}

static void addFunctionAttrs(TfcRun *run, MlirOperation op, TfcAttrs *attrs) {
  TFC_FOR_EACH (attr, tfcAsDictionary(run, tfcShimInherentAttrs(op))) {
    bool isEmpty = tfcIsArray(attr.value)
                       ? !tfcAsArray(run, attr.value).count
                       : tfcAsString(attr.value).data && !tfcAsString(attr.value).length;
    if (!strcmp(attr.name, attr_callee)) attr.value = asSymbols(run, attr.value);
    if (!isEmpty) TFC_PUSH(run->arena, *attrs, attr);
  }
}

static bool convertWithin(Reading *reading, MlirOperation parent, int depth);

static bool convert(Reading *reading, MlirOperation op, int depth) {
  TfcRun *run = reading->run;
  bool isSecond = false;
  TfcOpSpec spec = {.operands = tfcOperands(run, op),
                    tfcResultTypes(run, op),
                    tfcAsDictionary(run, tfcShimDiscardableAttrs(op)),
                    tfcRegionCount(op)};
  TFC_FOR_EACH (attr, spec.attrs)
    if (!*attr.name || strlen(attr.name) != mlirIdentifierStr(attr.id).length)
      return tfcErrorAt(reading->place, "the name of an attribute is empty or has a NUL");
  if (TFC_IS_ANY_OP(op, vhlo_func_v1, vhlo_call_v1)) {
    spec.kind = tfcIsOp(op, vhlo_func_v1) ? func_func : func_call;
    addFunctionAttrs(run, op, &spec.attrs);
  } else if (tfcIsOp(op, vhlo_return_v1) && tfcIsFunction(tfcParent(op))) {
    spec.kind = func_return;
  } else if (tfcInDialect(op, dialect_vhlo) && tfcOpKind(op)) {
    spec.kind = tfcKindOfVhloOp(tfcOpName(op), &isSecond);
    TfcAttrDefs attrs = tfcRowOf(spec.kind)->attrs;
    for (intptr_t i = 0; i < attrs.count; ++i)
      TFC_PUSH(run->arena, spec.attrs,
               (TfcAttr){attrs.data[i].name,
                         stableAttr(reading, op, spec.kind, isSecond, &attrs.data[i])});
  } else {
    return tfcErrorAt(reading->place, "the op %.*s is not supported", TFC_FMT(tfcOpName(op)));
  }
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation converted = tfcBuild(&builder, spec);
  for (intptr_t i = 0; i < spec.regions; ++i) tfcTakeRegion(run, converted, i, op, i);
  for (intptr_t i = 0; i < spec.results.count; ++i)
    tfcReplaceUses(run, tfcResult(op, i), tfcResult(converted, i));
  mlirOperationDestroy(op);
  return convertWithin(reading, converted, depth + 1);
}

static bool convertWithin(Reading *reading, MlirOperation parent, int depth) {
  if (depth > kTfcMaxInlinedNesting)
    return tfcErrorAt(reading->place, "its regions nest more than %d deep", kTfcMaxInlinedNesting);
  TFC_FOR_EACH_REGION (region, parent)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (op, block)
        if (!convert(reading, op, depth)) return false;
  return true;
}

bool tfcOpenArtifactOps(TfcRun *run, MlirOperation module) {
  if (!tfcInDialect(tfcFirstOp(tfcBody(module, 0)), dialect_vhlo)) return true;
  run->symbols = NULL;
  return convertWithin(&(Reading){run, tfcLocation(module)}, module, 0) &&
         mlirOperationVerify(module);
}

typedef struct {
  MlirContext context;
  MlirStringRef bytes, name;
  MlirOperation module;
} Container;

static void readContainer(void *data) {
  Container *container = data;
  container->module = tfcShimReadBytecode(container->context, container->bytes, container->name);
}

MlirOperation tfcReadArtifact(TfcRun *run, MlirStringRef bytes, MlirStringRef name) {
  Reading reading = {run, tfcFileLocation(run, name)};
  MlirStringRef version = tfcArtifactVersion(bytes);
  if (tfcParseHloVersion(version) < kTfcOldestHlo) {
    tfcErrorAt(reading.place, "it is no portable artifact of StableHLO 0.9.0 or later");
    return TFC_NO_OP;
  }
  const char *obstacle = tfcCheckContainer(run->arena, bytes);
  if (obstacle) {
    tfcErrorAt(reading.place, "cannot read the artifact: %s", obstacle);
    return TFC_NO_OP;
  }
  Container container = {run->context, bytes, name};
  MlirStringRef problem = tfcCatchError(run, readContainer, &container);
  MlirOperation module = container.module;
  // MLIR's reader gives no reason for some faults.
  if (!module.ptr) {
    tfcErrorAt(reading.place, "cannot read the artifact: %s",
               problem.data ? tfcTextCopy(run->arena, problem).data : "it is damaged");
    return module;
  }
  if ((tfcIsOp(module, builtin_module) || tfcErrorAt(reading.place, "it holds no module")) &&
      convertWithin(&reading, module, 0) && mlirOperationVerify(module))
    return module;
  mlirOperationDestroy(module);
  return TFC_NO_OP;
}
