// Ops of TensorFlow in a .tflite file: Flex ops, which its kernels run, and custom ops.
#include "bridge/shims/flat.h"
#include "format/graphdef/export.h"
#include "format/lite/exporter.h"
#include "format/proto/binary.h"

MlirStringRef tfcFlexBufferOf(TfcRun *run, MlirAttribute value) {
  TfcTextBuffer bytes = {run->arena};
  tfcWriteFlexBuffer(value, tfcTextAppend, &bytes);
  return tfcTextFinish(&bytes);
}

typedef enum { kNoItem, kString, kInteger, kFloat } Item;

static Item itemOf(MlirAttribute value) {
  if (mlirAttributeIsAString(value)) return kString;
  if (mlirAttributeIsAFloat(value)) return kFloat;
  return tfcIsInt(value) && !tfcIsBool(value) ? kInteger : kNoItem;
}

// Null if a custom op's map has no place for it.
static MlirAttribute asOption(TfcRun *run, MlirAttribute value) {
  if (itemOf(value) || tfcIsBool(value)) return value;
  if (tfcAsType(value).ptr) {
    int type = tfcLiteTensorType(tfcAsType(value));
    return type < 0 ? TFC_NO_ATTR : tfcMakeI64(run, type);
  }
  TfcAttrValues items = tfcAsArray(run, value);
  TFC_FOR_EACH (item, items)
    if (!itemOf(item) || itemOf(item) != itemOf(items.data[0])) return TFC_NO_ATTR;
  return tfcIsArray(value) ? value : TFC_NO_ATTR;
}

static MlirAttribute customOptions(TfcRun *run, MlirOperation op) {
  TfcAttrs options = {0};
  TFC_FOR_EACH (attr, tfcAttrs(run, op)) {
    MlirStringRef name = mlirIdentifierStr(attr.id);
    if (tfcTextIsAny(name, TFC_NAMES("name", mark_device))) continue;
    attr.value = tfcTextContains(name, '\0') ? TFC_NO_ATTR : asOption(run, attr.value);
    if (attr.value.ptr) TFC_PUSH(run->arena, options, attr);
    else tfcWarning(op, "the options of a custom op cannot hold '%.*s'", TFC_FMT(name));
  }
  return tfcMakeDictionary(run, options);
}

static const char *typesText(TfcRun *run, TfcTypes types) {
  TfcTexts texts = {0};
  TFC_FOR_EACH (type, types) TFC_PUSH(run->arena, texts, tfcText(tfcTypeText(run, type)));
  return tfcJoinTexts(run->arena, texts, ", ").data;
}

static void noteRefusal(TfcRun *run, TfcTextMap *refused, MlirOperation op) {
  tfcOpError(op, "is neither a custom op nor a flex op");
  tfcTextSetAdd(run->arena, refused,
                tfcFormat(run->arena, "%.*s(%s) -> (%s) : %s", TFC_FMT(tfcOpName(op)),
                          typesText(run, tfcOperandTypes(run, op)),
                          typesText(run, tfcResultTypes(run, op)),
                          tfcAttrText(run, tfcMakeDictionary(run, tfcAttrs(run, op)))));
}

bool tfcDescribeTfOperator(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *record) {
  TfcRun *run = exporter->run;
  if (tfcRegionCount(op))
    return tfcOpError(op, "has regions, which no Flex or custom op can: run "
                          "-tf-region-control-flow-to-functional");
  MlirStringRef name = tfcOpName(op);
  tfcTextConsume(&name, "tf.");
  const Tfc__OpDef *def = TFC_IS_ANY_OP(op, tf_PartitionedCall, tf_StatefulPartitionedCall)
                              ? NULL
                              : tfcFindOp(&exporter->registry, name);
  MlirAttribute options;
  if (def && !exporter->options.refusesFlexOps) {
    const Tfc__NodeDef *node = tfcExportLoneNode(run, op, def);
    if (!node) return false;
    options = tfcMakeTextArray(
        run, (TfcTexts)TFC_ITEMS(MlirStringRef, name, tfcSerialize(run->arena, node)));
    name = tfcTextConcat(run->arena, tfcText("Flex"), name);
  } else if (!exporter->options.refusesCustomOps) {
    options = customOptions(run, op);
  } else {
    noteRefusal(run, def ? &exporter->flexOps : &exporter->customOps, op);
    return true;
  }
  tfcSetLiteCode(exporter, record, lite_CUSTOM, name, 1);
  tfcLiteSetText(record, lite_Operator_custom_options, tfcFlexBufferOf(run, options));
  return true;
}

static void listRefused(TfcArena *arena, TfcTexts *lines, const TfcTextMap *refused,
                        const char *advice) {
  if (tfcTextMapCount(refused)) TFC_PUSH(arena, *lines, tfcText(advice));
  for (intptr_t i = 0; i < tfcTextMapCount(refused); ++i)
    TFC_PUSH(arena, *lines, tfcTextMapEntry(refused, i)->key);
}

bool tfcReportRefusedTfOps(const TfcLiteExporter *exporter, MlirOperation function) {
  TfcArena *arena = exporter->run->arena;
  TfcTexts lines = {0};
  listRefused(arena, &lines, &exporter->flexOps,
              "Some ops are not supported by the native TFLite runtime. With -emit-select-tf-ops "
              "they become Flex ops, which need the Flex delegate:");
  listRefused(arena, &lines, &exporter->customOps,
              "Some ops in the model are custom ops, See instructions to implement them in the "
              "runtime's manual. With -emit-custom-ops they are written:");
  if (lines.count)
    tfcReportList(
        kTfcError, tfcLocation(function),
        tfcFormat(arena, "failed while converting: '%.*s': ", TFC_FMT(tfcSymbolName(function))),
        lines);
  return !lines.count;
}
