// Reads -tf-input-arrays, -tf-input-data-types and -tf-input-shapes.
#include "support/bounds.h"
#include "translate.h"

// `1,?,3`, `*`, or nothing for a scalar. Null if it is none of these.
static MlirType parseShape(TfcRun *run, MlirStringRef text) {
  if (tfcTextIs(text, "*")) return tfcUnrankedType(tfcI1(run));
  TfcInts sizes = {0};
  TFC_FOR_EACH (part, tfcTextParts(run->arena, text, ',')) {
    int64_t size = kTfcDynamic;
    if (!tfcTextIsAny(part, TFC_NAMES("?", "-1")) && !tfcTextToCount(part, &size))
      return TFC_NO_TYPE;
    TFC_PUSH(run->arena, sizes, size);
  }
  return sizes.count > kTfcMaxRank ? TFC_NO_TYPE : tfcTensorType(tfcI1(run), sizes);
}

// DT_INVALID for an unknown name.
static int parseDataType(TfcRun *run, MlirStringRef name) {
  const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value_by_name(
      TFC_KIND(data_type), tfcTextCopy(run->arena, name).data);
  return value ? value->value : TFC_DT(INVALID);
}

// `DT_FLOAT`, or `DT_RESOURCE(2,3:DT_FLOAT)` with optional sizes.
static bool parseType(TfcCodec *codec, MlirStringRef text, TfcFeed *feed) {
  if (!text.length || tfcTextIs(text, "DT_INVALID")) return true;
  bool hasSubtype = tfcTextContains(text, '(');
  feed->dataType = parseDataType(codec->run, tfcTextSplit(&text, '('));
  if (!hasSubtype) return feed->dataType;
  if (!tfcTextEndsWith(text, ")")) return false;
  --text.length;
  MlirType shape =
      parseShape(codec->run, tfcTextContains(text, ':') ? tfcTextSplit(&text, ':') : tfcText(""));
  if (shape.ptr)
    feed->subtype =
        tfcWithElement(shape, tfcImportDataType(codec, parseDataType(codec->run, text)));
  return feed->subtype.ptr &&
         (feed->dataType == TFC_DT(RESOURCE) || feed->dataType == TFC_DT(VARIANT));
}

// At the commas outside brackets.
static TfcTexts splitTypes(TfcArena *arena, MlirStringRef text) {
  TfcTexts parts = {0};
  bool isInside = false;
  for (size_t i = 0, begin = 0; text.length && i <= text.length; ++i) {
    char c = i < text.length ? text.data[i] : '\0';
    isInside = c == '(' || (isInside && c && c != ')');
    if (isInside || (c && c != ',')) continue;
    TFC_PUSH(arena, parts, mlirStringRefCreate(text.data + begin, i - begin));
    begin = i + 1;
  }
  return parts;
}

static bool checkCount(MlirLocation file, TfcTranslateFlag flag, intptr_t count, intptr_t wanted) {
  return !count || count == wanted ||
         tfcErrorAt(file, "-%s has %td entries, but -tf-input-arrays has %td",
                    tfcTranslateFlags[flag].name, count, wanted);
}

bool tfcReadFeeds(TfcRun *run, MlirLocation file, TfcEntrySpec *spec) {
  TfcTexts names = tfcTextParts(run->arena, valueOf(kInputArrays), ',');
  TfcTexts types = splitTypes(run->arena, valueOf(kInputDataTypes));
  TfcTexts shapes = tfcTextParts(run->arena, valueOf(kInputShapes), ':');
  if (!names.count) return true;
  if (!checkCount(file, kInputDataTypes, types.count, names.count) ||
      !checkCount(file, kInputShapes, shapes.count, names.count))
    return false;
  TfcCodec *codec = TFC_NEW(run->arena, TfcCodec, 1);
  codec->run = run;
  for (intptr_t i = 0; i < names.count; ++i) {
    TfcFeed feed = {names.data[i],
                    .shape = parseShape(run, shapes.count ? shapes.data[i] : tfcText(""))};
    if (!feed.shape.ptr)
      return tfcErrorAt(file, "'%.*s' in -tf-input-shapes is no shape", TFC_FMT(shapes.data[i]));
    if (types.count && !parseType(codec, types.data[i], &feed))
      return tfcErrorAt(file, "'%.*s' in -tf-input-data-types is no type", TFC_FMT(types.data[i]));
    TFC_PUSH(run->arena, spec->feeds, feed);
  }
  return true;
}
