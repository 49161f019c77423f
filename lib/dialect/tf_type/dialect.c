// The attributes of tf_type. Its types are rows of table/element.c.
#include "dialect/tf_type/shape.h"
#include "ops/syntax/terms.h"
#include "table/rows.h"

static MlirAttribute fail(TfcRun *run, TfcParser *parser, const char *place, const char *message) {
  tfcSyntaxError(run, parser, place, "%s", message);
  return TFC_NO_ATTR;
}

static MlirAttribute closed(TfcParser *parser, MlirAttribute payload) {
  return payload.ptr && tfcParseToken(parser, ">") ? payload : TFC_NO_ATTR;
}

// A dense i64 array, or unit for an unknown rank.
MlirAttribute tfcParseShapeAttr(TfcRun *run, TfcParser *parser) {
  if (!tfcParseToken(parser, "<")) return TFC_NO_ATTR;
  if (tfcAcceptToken(parser, "*"))
    return tfcAcceptToken(parser, ">")
               ? mlirUnitAttrGet(run->context)
               : fail(run, parser, tfcTextAhead(parser),
                      "expected `>` after `*` when parsing a tf.shape attribute");
  TfcInts dims = {0};
  while (!tfcAcceptToken(parser, ">")) {
    if (dims.count && !tfcParseTimes(parser)) return TFC_NO_ATTR;
    const char *place = tfcTextAhead(parser);
    int64_t size = mlirShapedTypeGetDynamicSize();
    if (!tfcAcceptToken(parser, "?") && !tfcAcceptDecimal(parser, &size))
      return fail(run, parser, place,
                  "expected an integer or `?` when parsing a tf.shape attribute");
    TFC_PUSH(run->arena, dims, size);
  }
  return mlirDenseI64ArrayGet(run->context, dims.count, dims.data);
}

void tfcPrintShapeAttr(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  tfcPrintText(printer, mlirAttributeIsAUnit(payload) ? "<*" : "<");
  TfcInts dims = tfcAsInts(run, payload);
  for (intptr_t i = 0; i < dims.count; ++i) {
    if (i) tfcPrintText(printer, "x");
    if (mlirShapedTypeIsDynamicSize(dims.data[i])) tfcPrintText(printer, "?");
    else tfcPrintInt(printer, dims.data[i]);
  }
  tfcPrintText(printer, ">");
}

// An array of the symbol and the dictionary.
static MlirAttribute parseFunc(TfcRun *run, TfcParser *parser) {
  if (!tfcParseToken(parser, "<")) return TFC_NO_ATTR;
  const char *place = tfcTextAhead(parser);
  MlirAttribute symbol = tfcParseAttribute(parser);
  if (!symbol.ptr || !(mlirAttributeIsAString(symbol) || mlirAttributeIsASymbolRef(symbol)))
    return fail(run, parser, place, "expected symbol while parsing tf.func attribute");
  if (tfcAsString(symbol).length)
    return fail(run, parser, place,
                "expected empty string or symbol while parsing tf.func attribute");
  if (!tfcParseToken(parser, ",")) return TFC_NO_ATTR;
  place = tfcTextAhead(parser);
  MlirAttribute attrs = tfcParseAttribute(parser);
  if (!attrs.ptr || !mlirAttributeIsADictionary(attrs))
    return fail(run, parser, place,
                "expected Dictionary attribute while parsing tf.func attribute");
  return closed(parser, tfcMakeArray(run, TFC_ATTR_VALUES(symbol, attrs)));
}

static MlirAttribute parsePlaceholder(TfcRun *run, TfcParser *parser) {
  if (!tfcParseToken(parser, "<")) return TFC_NO_ATTR;
  MlirAttribute name = tfcAcceptString(parser);
  return name.ptr ? closed(parser, name)
                  : fail(run, parser, tfcTextAhead(parser),
                         "expected string while parsing tf.placeholder attribute");
}

// The payload, or the items of one that is an array.
static void printItems(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  TfcAttrValues one = TFC_ATTR_VALUES(payload);
  TfcAttrValues items = tfcIsArray(payload) ? tfcAsArray(run, payload) : one;
  for (intptr_t i = 0; i < items.count; ++i) {
    tfcPrintText(printer, i ? ", " : "<");
    tfcPrintAttribute(printer, items.data[i]);
  }
  tfcPrintText(printer, ">");
}

typedef struct {
  TfcRun *run;
  TfcParser *parser;
  TfcAttrValues attrs;
} Items;

static bool parseField(TfcParser *parser, const char *name) {
  return tfcParseToken(parser, name) && tfcParseToken(parser, "=");
}

// A dense i32 array for `<first = 1, second = 2>`. If `list` is named, `, list = [3, 4]` may
// follow.
static MlirAttribute parseNumbers(TfcRun *run, TfcParser *parser, const char *first,
                                  const char *second, const char *list) {
  int32_t one, other;
  if (!tfcParseToken(parser, "<") || !parseField(parser, first) || !tfcParseI32(parser, &one) ||
      !tfcParseToken(parser, ",") || !parseField(parser, second) || !tfcParseI32(parser, &other))
    return TFC_NO_ATTR;
  TfcInts numbers = TFC_INTS(one, other);
  if (list && tfcAcceptToken(parser, ",") &&
      !(parseField(parser, list) && tfcParseI32List(run, parser, &numbers)))
    return TFC_NO_ATTR;
  return closed(parser, tfcMakeSegments(run, numbers));
}

static void printNumbers(TfcRun *run, TfcPrinter *printer, MlirAttribute payload,
                         const char *const *openings) {
  TfcInts numbers = tfcAsInts(run, payload);
  for (intptr_t i = 0; i < numbers.count; ++i) {
    tfcPrintText(printer, i < 3 ? openings[i] : ", ");
    tfcPrintInt(printer, numbers.data[i]);
  }
  tfcPrintText(printer, numbers.count > 2 ? "]>" : ">");
}

static MlirAttribute parseVersion(TfcRun *run, TfcParser *parser) {
  return parseNumbers(run, parser, "producer", "min_consumer", "bad_consumers");
}

static void printVersion(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  printNumbers(run, printer, payload,
               TFC_NAMES("<producer = ", ", min_consumer = ", ", bad_consumers = ["));
}

static MlirAttribute parseGpuMetadata(TfcRun *run, TfcParser *parser) {
  return parseNumbers(run, parser, "cc_major", "cc_minor", NULL);
}

static void printGpuMetadata(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  printNumbers(run, printer, payload, TFC_NAMES("<cc_major = ", ", cc_minor = "));
}

static bool isFullType(MlirStringRef keyword) {
  return tfcTextIsAny(keyword,
                      TFC_NAMES("unset", "var", "any", "product", "named", "for_each", "callable",
                                "tensor", "array", "optional", "literal", "encoded", "shape_tensor",
                                "bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16",
                                "int32", "int64", "half", "float", "double", "bfloat16",
                                "complex64", "complex128", "string", "dataset", "ragged",
                                "iterator", "mutex_lock", "legacy_variant"));
}

// An array of the keyword, the array of arguments, and the trailing attribute if there is one.
static bool parseFullTypeItem(void *data) {
  Items *items = data, arguments = {items->run, items->parser};
  TfcRun *run = items->run;
  const char *place = tfcTextAhead(items->parser);
  MlirStringRef keyword;
  MlirAttribute trailing;
  if (!tfcParseKeyword(items->parser, &keyword)) return false;
  if (!isFullType(keyword))
    return tfcSyntaxError(run, items->parser, place, "unknown full type: %.*s", TFC_FMT(keyword));
  if (!tfcParseList(items->parser, kTfcOptionalAngleBrackets, parseFullTypeItem, &arguments) ||
      !tfcParseOptionalAttribute(items->parser, &trailing))
    return false;
  TfcAttrValues parts =
      TFC_ATTR_VALUES(tfcMakeText(run, keyword), tfcMakeArray(run, arguments.attrs), trailing);
  parts.count -= !trailing.ptr;
  TFC_PUSH(run->arena, items->attrs, tfcMakeArray(run, parts));
  return true;
}

static MlirAttribute parseFullType(TfcRun *run, TfcParser *parser) {
  Items items = {run, parser};
  return tfcParseToken(parser, "<") && parseFullTypeItem(&items)
             ? closed(parser, items.attrs.data[0])
             : TFC_NO_ATTR;
}

static void printFullTypes(TfcRun *run, TfcPrinter *printer, TfcAttrValues types) {
  for (intptr_t i = 0; i < types.count; ++i) {
    TfcAttrValues parts = tfcAsArray(run, types.data[i]);
    tfcPrintText(printer, i ? ", " : "<");
    tfcPrintText(printer, tfcAsString(parts.data[0]).data);
    printFullTypes(run, printer, tfcAsArray(run, parts.data[1]));
    if (parts.count < 3) continue;
    tfcPrintText(printer, " ");
    tfcPrintAttribute(printer, parts.data[2]);
  }
  if (types.count) tfcPrintText(printer, ">");
}

static void printFullType(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  printFullTypes(run, printer, TFC_ATTR_VALUES(payload));
}

// A string of the bytes.
static MlirAttribute parseTensorProto(TfcRun *run, TfcParser *parser) {
  MlirStringRef hex =
      tfcAsString(tfcParseToken(parser, ":") ? tfcParseString(parser) : TFC_NO_ATTR);
  if (!hex.data) return TFC_NO_ATTR;
  if (!tfcTextConsume(&hex, "0x"))
    return fail(run, parser, NULL, "Hex string doesn't start with `0x`");
  MlirAttribute bytes = tfcShimBytesOfHex(run->context, hex);
  return bytes.ptr ? bytes : fail(run, parser, NULL, "expected only hexadecimal digits after `0x`");
}

static const TfcAttrSyntax attrs[] = {
    {"shape", tfcParseShapeAttr, tfcPrintShapeAttr},
    {"func", parseFunc, printItems},
    {"placeholder", parsePlaceholder, printItems},
    {"version", parseVersion, printVersion},
    {"gpu_device_metadata", parseGpuMetadata, printGpuMetadata},
    {"full_type", parseFullType, printFullType},
    {"tensor_proto", parseTensorProto, tfcPrintBytesAsHex, .hasTensorType = true},
    {0}};

const TfcDialectDef tfcTfTypeDialect = {
    .name = dialect_tf_type,
    .attrs = attrs,
    .unknownType = "unknown type in TF graph dialect: ",
};
