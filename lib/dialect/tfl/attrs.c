// The attributes of tfl.
#include "ops/syntax/terms.h"
#include "table/rows.h"

// A string with the member's name.
static MlirAttribute parseMember(TfcRun *run, TfcParser *parser, const char *const *members) {
  const char *place = tfcTextAhead(parser);
  MlirStringRef name;
  if (!tfcParseKeyword(parser, &name)) return TFC_NO_ATTR;
  if (tfcTextIsAny(name, members)) return tfcMakeText(run, name);
  tfcSyntaxError(run, parser, place, "expected %s or %s", members[0], members[1]);
  return TFC_NO_ATTR;
}

static MlirAttribute parseKernelType(TfcRun *run, TfcParser *parser) {
  return parseMember(run, parser, TFC_NAMES("FULL", "BASIC"));
}

static MlirAttribute parseMirrorPad(TfcRun *run, TfcParser *parser) {
  return parseMember(run, parser, TFC_NAMES("REFLECT", "SYMMETRIC"));
}

static void printMember(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  (void)run;
  tfcPrintText(printer, " ");
  tfcPrintText(printer, tfcAsString(payload).data);
}

static MlirAttribute parseBytes(TfcRun *run, TfcParser *parser) {
  MlirAttribute text = tfcParseToken(parser, ":") ? tfcParseString(parser) : TFC_NO_ATTR;
  MlirStringRef hex = tfcAsString(text);
  if (!tfcTextConsume(&hex, "0x")) return text;
  MlirAttribute bytes = tfcShimBytesOfHex(run->context, hex);
  if (!bytes.ptr) tfcSyntaxError(run, parser, NULL, "expected only hexadecimal digits after `0x`");
  return bytes;
}

static bool parseKey(TfcParser *parser, const char *before, const char *key) {
  return tfcParseToken(parser, before) && tfcParseToken(parser, key) && tfcParseToken(parser, "=");
}

// `, key = [1, 2]`, as a dense i32 array.
static MlirAttribute parseList(TfcRun *run, TfcParser *parser, const char *before,
                               const char *key) {
  TfcInts numbers = {0};
  return parseKey(parser, before, key) && tfcParseI32List(run, parser, &numbers)
             ? tfcMakeSegments(run, numbers)
             : TFC_NO_ATTR;
}

static void printList(TfcRun *run, TfcPrinter *printer, const char *opening, MlirAttribute list) {
  tfcPrintText(printer, opening);
  tfcPrintText(printer, " = [");
  tfcPrintText(printer, tfcJoinInts(run->arena, tfcAsInts(run, list), ", ").data);
  tfcPrintText(printer, "]");
}

// An array of the format, the dense size, the segments and the indices.
static MlirAttribute parseDimension(TfcRun *run, TfcParser *parser) {
  int32_t size;
  MlirAttribute format = parseKey(parser, "<", "format")
                             ? parseMember(run, parser, TFC_NAMES("DENSE", "SPARSE_CSR"))
                             : TFC_NO_ATTR;
  if (!format.ptr || !parseKey(parser, ",", "dense_size") || !tfcParseI32(parser, &size))
    return TFC_NO_ATTR;
  MlirAttribute segments = parseList(run, parser, ",", "segments");
  MlirAttribute indices = segments.ptr ? parseList(run, parser, ",", "indices") : segments;
  return indices.ptr && tfcParseToken(parser, ">")
             ? tfcMakeArray(run, TFC_ATTR_VALUES(format, tfcMakeI32(run, size), segments, indices))
             : TFC_NO_ATTR;
}

static void printDimension(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  TfcAttrValues parts = tfcAsArray(run, payload);
  tfcPrintText(printer, "<format =");
  printMember(run, printer, parts.data[0]);
  tfcPrintText(printer, ", dense_size = ");
  tfcPrintInt(printer, tfcAsInt(parts.data[1], 0));
  printList(run, printer, ", segments", parts.data[2]);
  printList(run, printer, ", indices", parts.data[3]);
  tfcPrintText(printer, ">");
}

static MlirAttribute parseListedDimension(TfcRun *run, TfcParser *parser) {
  const char *place = tfcTextAhead(parser);
  if (*place != '#') return parseDimension(run, parser);
  MlirAttribute attr = tfcParseAttribute(parser);
  if (!attr.ptr) return attr;
  MlirAttribute payload = tfcShimAttrPayload(attr, dialect_tfl, "dimension_metadata");
  if (!payload.ptr) tfcSyntaxError(run, parser, place, "expected #tfl.dimension_metadata");
  return payload;
}

// An array of the traversal order, the block map, and then each dimension.
static MlirAttribute parseSparsity(TfcRun *run, TfcParser *parser) {
  TfcAttrValues parts = {0};
  TFC_PUSH(run->arena, parts, parseList(run, parser, "<", "traversal_order"));
  if (TFC_LAST(parts).ptr) TFC_PUSH(run->arena, parts, parseList(run, parser, ",", "block_map"));
  if (!TFC_LAST(parts).ptr || !parseKey(parser, ",", "dim_metadata")) return TFC_NO_ATTR;
  while (!tfcAcceptToken(parser, ">")) {
    if (parts.count > 2 && !tfcParseToken(parser, ",")) return TFC_NO_ATTR;
    TFC_PUSH(run->arena, parts, parseListedDimension(run, parser));
    if (!TFC_LAST(parts).ptr) return TFC_NO_ATTR;
  }
  return tfcMakeArray(run, parts);
}

static void printSparsity(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  TfcAttrValues parts = tfcAsArray(run, payload);
  printList(run, printer, "<traversal_order", parts.data[0]);
  printList(run, printer, ", block_map", parts.data[1]);
  tfcPrintText(printer, ", dim_metadata = ");
  for (intptr_t i = 2; i < parts.count; ++i) {
    if (i > 2) tfcPrintText(printer, ", ");
    printDimension(run, printer, parts.data[i]);
  }
  tfcPrintText(printer, ">");
}

const TfcAttrSyntax tfcLiteAttrs[] = {{"lstm_kernel_type_attr", parseKernelType, printMember},
                                      {"mirror_pad_attr", parseMirrorPad, printMember},
                                      {"const_bytes", parseBytes, tfcPrintBytesAsHex},
                                      {"dimension_metadata", parseDimension, printDimension},
                                      {"sparsity_parameter", parseSparsity, printSparsity},
                                      {0}};
