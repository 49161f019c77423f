// The syntax of our dialects' types, and the keywords of their attributes.
#include "ops/hooks.h"
#include "ops/syntax/terms.h"

static const TfcTypeDef *findType(const char *dialect, MlirStringRef keyword) {
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind; ++def)
    if (def->dialect && tfcTextIs(keyword, def->keyword) && !strcmp(dialect, def->dialect))
      return def;
  // Older exports have keywords such as resource_handle.
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind; ++def)
    if (def->kind & (kTfcResource | kTfcVariant) && tfcTextStartsWith(keyword, def->keyword) &&
        !strcmp(dialect, def->dialect))
      return def;
  return NULL;
}

typedef struct {
  TfcRun *run;
  TfcParser *parser;
  TfcTypes types;
} Subtypes;

static bool parseSubtype(void *data) {
  Subtypes *list = data;
  MlirType type = tfcParseType(list->parser), element = tfcElementType(type);
  if (!type.ptr) return false;
  TFC_PUSH(list->run->arena, list->types, type);
  bool isElement =
      mlirTypeIsAInteger(element) || mlirTypeIsAFloat(element) || mlirTypeIsAComplex(element) ||
      tfcHasElements(type, kTfcQuantized) ||
      (tfcShimTypeDef(element, NULL, NULL) && !tfcHasElements(type, kTfcControl | kTfcToken));
  return (tfcIsTensor(type) && isElement) ||
         tfcSyntaxError(list->run, list->parser, NULL, "invalid subtype: '%s'",
                        tfcTypeText(list->run, type));
}

static MlirType parseType(TfcRun *run, TfcParser *parser, const TfcDialectDef *dialect) {
  MlirStringRef keyword;
  if (!tfcParseKeyword(parser, &keyword)) return TFC_NO_TYPE;
  const TfcTypeDef *def = findType(dialect->name, keyword);
  Subtypes list = {run, parser};
  if (!def && dialect->unknownType)
    tfcSyntaxError(run, parser, NULL, "%s%.*s", dialect->unknownType, TFC_FMT(keyword));
  else if (!def)
    tfcSyntaxError(run, parser, NULL, "unknown %s type: %.*s", dialect->name, TFC_FMT(keyword));
  else if (def->kind & (kTfcResource | kTfcVariant) &&
           !tfcParseList(parser, kTfcOptionalAngleBrackets, parseSubtype, &list))
    tfcSyntaxError(run, parser, NULL, "invalid %s type", def->keyword);
  else return tfcShimTypeGet(run->context, def, list.types.count, list.types.data);
  return TFC_NO_TYPE;
}

MlirType tfcParseOwnType(const TfcDialectDef *dialect, MlirContext context, TfcParser *parser) {
  TfcArena arena = {0};
  MlirType type = parseType(&(TfcRun){&arena, context}, parser, dialect);
  tfcArenaFree(&arena);
  return type;
}

static MlirAttribute parseAttr(TfcRun *run, TfcParser *parser, const TfcDialectDef *dialect,
                               MlirType type) {
  MlirStringRef keyword;
  if (!tfcParseKeyword(parser, &keyword)) return TFC_NO_ATTR;
  for (const TfcAttrSyntax *syntax = dialect->attrs; syntax && syntax->keyword; ++syntax) {
    if (!tfcTextIs(keyword, syntax->keyword)) continue;
    if (syntax->hasTensorType && !tfcIsTensor(type)) {
      tfcSyntaxError(run, parser, NULL, "expected a tensor type after %s", syntax->keyword);
      return TFC_NO_ATTR;
    }
    MlirAttribute payload = syntax->parse(run, parser);
    return payload.ptr ? tfcShimAttrGet(dialect->name, syntax->keyword, payload,
                                        syntax->hasTensorType ? type : TFC_NO_TYPE)
                       : payload;
  }
  if (dialect->unknownAttr)
    tfcSyntaxError(run, parser, NULL, "%s%.*s", dialect->unknownAttr, TFC_FMT(keyword));
  else
    tfcSyntaxError(run, parser, NULL, "unknown attribute `%.*s` in dialect `%s`", TFC_FMT(keyword),
                   dialect->name);
  return TFC_NO_ATTR;
}

MlirAttribute tfcParseOwnAttr(const TfcDialectDef *dialect, MlirContext context, TfcParser *parser,
                              MlirType type) {
  TfcArena arena = {0};
  MlirAttribute attr = parseAttr(&(TfcRun){&arena, context}, parser, dialect, type);
  tfcArenaFree(&arena);
  return attr;
}

void tfcPrintOwnAttr(const TfcAttrSyntax *syntax, TfcPrinter *printer, MlirAttribute payload) {
  TfcArena arena = {0};
  tfcPrintText(printer, syntax->keyword);
  syntax->print(&(TfcRun){&arena, mlirAttributeGetContext(payload)}, printer, payload);
  tfcArenaFree(&arena);
}
