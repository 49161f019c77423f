// The syntax of an op is a list of words. The last says how its types are written, and the others
// stand for items with commas between them:
//
//   operands     all of them
//   key=name     `key = value` for the attribute of that name; without a key, just the value
//   ( and )      before the first word and after the last item, stand for themselves
//
// The other items and the types are in the tables below. Attributes that no item shows go between.
#include "dialect/hlo/syntax.h"

#include "ops/syntax/terms.h"

static const TfcHloForm *formOf(const TfcHloText *text, const char *name) {
  return tfcHloFormIn(text->def, name);
}

static MlirAttribute wrapped(const TfcHloText *text, const TfcHloForm *form,
                             MlirAttribute payload) {
  return payload.ptr ? tfcShimAttrGet(text->dialect, form->keyword, payload, TFC_NO_TYPE) : payload;
}

typedef struct {
  TfcHloText *text;
  const TfcHloForm *form;
  TfcAttrValues items;
} Cases;

static bool parseCase(void *data) {
  Cases *cases = data;
  TfcHloText *text = cases->text;
  TFC_PUSH(
      text->run->arena, cases->items,
      wrapped(text, cases->form, tfcParseHloCase(text->run, text->parser, cases->form->keyword)));
  return TFC_LAST(cases->items).ptr;
}

static MlirAttribute parseValue(TfcHloText *text, const TfcHloForm *form) {
  TfcRun *run = text->run;
  TfcParser *parser = text->parser;
  TfcInts list = {0};
  Cases cases = {text, form};
  switch (form->kind) {
  case kTfcHloList:
  case kTfcHloFlags:
    return tfcParseHloInts(run, parser, &list)
               ? tfcSpellHloList(run, text->dialect, form->kind, list)
               : TFC_NO_ATTR;
  case kTfcHloEnum: return wrapped(text, form, tfcParseHloCase(run, parser, form->keyword));
  case kTfcHloEnums:
    return tfcParseList(parser, kTfcSquareBrackets, parseCase, &cases)
               ? tfcMakeArray(run, cases.items)
               : TFC_NO_ATTR;
  case kTfcHloStruct:
    return tfcParseToken(parser, "<")
               ? wrapped(text, form, tfcParseHloKeys(run, parser, form->keyword))
               : TFC_NO_ATTR;
  default: break;
  }
  int64_t number;
  if (form->rule.kind != kTfcAttrI64) return tfcParseAttribute(parser);
  return tfcParseI64(parser, &number) ? tfcMakeI64(run, number) : TFC_NO_ATTR;
}

bool tfcParseHloAttr(TfcHloText *text, const char *name) {
  MlirAttribute value = parseValue(text, formOf(text, name));
  if (value.ptr) tfcSetParsedAttr(text->parser, name, value);
  return value.ptr;
}

MlirAttribute tfcShowHloAttr(TfcHloText *text, const char *name) {
  TFC_PUSH(text->run->arena, text->shown, (TfcAttr){name});
  return tfcAttr(text->op, name);
}

static void printCase(TfcHloText *text, const TfcHloForm *form, MlirAttribute value) {
  tfcPrintText(text->printer, tfcTextCopy(text->run->arena, tfcHloCase(value, form->keyword)).data);
}

void tfcPrintHloAttr(TfcHloText *text, const char *name) {
  const TfcHloForm *form = formOf(text, name);
  MlirAttribute value = tfcShowHloAttr(text, name);
  TfcPrinter *printer = text->printer;
  if (form->kind == kTfcHloList) {
    tfcPrintHloInts(printer, tfcHloInts(text->run, value));
  } else if (form->kind == kTfcHloEnum) {
    printCase(text, form, value);
  } else if (form->kind == kTfcHloStruct) {
    tfcPrintText(printer, "<");
    tfcPrintHloKeys(text->run, printer, form->keyword, tfcHloPayload(value, form->keyword));
  } else if (form->kind == kTfcHloEnums || form->kind == kTfcHloFlags) {
    const char *separator = "";
    tfcPrintText(printer, "[");
    TFC_FOR_EACH (item, tfcAsArray(text->run, value)) {
      tfcPrintText(printer, separator);
      printCase(text, form, item);
      separator = ", ";
    }
    TFC_FOR_EACH (flag, tfcHloInts(text->run, value)) {
      tfcPrintText(printer, separator);
      tfcPrintText(printer, flag ? "true" : "false");
      separator = ", ";
    }
    tfcPrintText(printer, "]");
  } else {
    tfcPrintAttributeWithoutType(printer, value);
  }
}

static MlirStringRef wordsOf(const TfcOpDef *def) {
  return tfcText(((const TfcHloSyntax *)def->hooks.syntax)->words);
}

// The row's own text of the name, which ends in a NUL.
static const TfcAttrDef *declared(const TfcOpDef *def, MlirStringRef name) {
  const TfcAttrDef *attr = def->attrs.data;
  while (!tfcTextIs(name, attr->name)) ++attr;
  return attr;
}

static const TfcHloItem *itemNamed(MlirStringRef word) {
  const TfcHloItem *item = tfcHloItems;
  while (item->word && !tfcTextIs(word, item->word)) ++item;
  return item->word ? item : NULL;
}

// `more` says whether an item may follow, before and after.
static bool parseItem(TfcHloText *text, MlirStringRef word, bool *more) {
  TfcParser *parser = text->parser;
  if (tfcTextIs(word, "operands")) {
    for (; *more && *tfcTextAhead(parser) == '%'; *more = tfcAcceptToken(parser, ","))
      if (!tfcParseOperand(parser)) return false;
    return true;
  }
  const TfcHloItem *item = itemNamed(word);
  MlirStringRef key = tfcTextCopy(text->run->arena, tfcTextSplit(&word, '='));
  const TfcAttrDef *attr = item ? NULL : declared(text->def, word);
  if (!*more) return (attr && !attr->required) || tfcParseToken(parser, ",");
  if (attr && key.length) {
    if (!tfcAcceptToken(parser, key.data))
      return !attr->required || tfcParseToken(parser, key.data);
    if (!tfcParseToken(parser, "=")) return false;
  }
  if (!(attr ? tfcParseHloAttr(text, attr->name) : item->parse(text))) return false;
  *more = tfcAcceptToken(parser, ",");
  return true;
}

static void printItem(TfcHloText *text, MlirStringRef word, const char **separator) {
  const TfcHloItem *item = itemNamed(word);
  bool isOperands = tfcTextIs(word, "operands");
  MlirStringRef key = tfcTextSplit(&word, '=');
  const char *name = item || isOperands ? NULL : declared(text->def, word)->name;
  if (isOperands ? !tfcOperandCount(text->op) : name && !tfcHasAttr(text->op, name)) return;
  tfcPrintText(text->printer, item && item->isTight ? "" : *separator);
  *separator = ", ";
  if (isOperands) tfcPrintOperands(text->printer, text->op, 0, tfcOperandCount(text->op));
  if (item) item->print(text);
  if (name && key.length)
    tfcPrintText(text->printer, tfcFormat(text->run->arena, "%.*s = ", TFC_FMT(key)).data);
  if (name) tfcPrintHloAttr(text, name);
}

// The short forms: from the types that are written, those of the operands and of the results.
typedef struct {
  const char *word;
  bool (*expand)(TfcRun *run, TfcTypes written, intptr_t operandCount, TfcTypes *operands,
                 TfcTypes *results);
} TypeForm;

static bool expandShared(TfcRun *run, TfcTypes written, intptr_t count, TfcTypes *operands,
                         TfcTypes *results) {
  while (operands->count < count) TFC_PUSH(run->arena, *operands, *written.data);
  *results = written;
  return written.count == 1;
}

static bool expandSelect(TfcRun *run, TfcTypes written, intptr_t count, TfcTypes *operands,
                         TfcTypes *results) {
  TFC_PUSH(run->arena, *operands, *written.data);
  return written.count == 2 &&
         expandShared(run, TFC_SLICE(written, 1, 2), count, operands, results);
}

static bool expandComplex(TfcRun *run, TfcTypes written, intptr_t count, TfcTypes *operands,
                          TfcTypes *results) {
  if (written.count != 1 || !mlirTypeIsAComplex(tfcElementType(*written.data))) return false;
  MlirType part =
      tfcWithElement(*written.data, mlirComplexTypeGetElementType(tfcElementType(*written.data)));
  while (operands->count < count) TFC_PUSH(run->arena, *operands, part);
  *results = written;
  return true;
}

static bool expandTuple(TfcRun *run, TfcTypes written, intptr_t count, TfcTypes *operands,
                        TfcTypes *results) {
  if (written.count != 1 || !mlirTypeIsATuple(*written.data) ||
      mlirTupleTypeGetNumTypes(*written.data) != count)
    return false;
  for (intptr_t i = 0; i < count; ++i)
    TFC_PUSH(run->arena, *operands, mlirTupleTypeGetType(*written.data, i));
  *results = written;
  return true;
}

static const TypeForm typeForms[] = {{"S", expandShared},      {"shared", expandShared},
                                     {"select", expandSelect}, {"complex", expandComplex},
                                     {"tuple", expandTuple},   {0}};

static const TypeForm *typeFormNamed(MlirStringRef word) {
  const TypeForm *form = typeForms;
  while (form->word && !tfcTextIs(word, form->word)) ++form;
  return form->word ? form : NULL;
}

typedef struct {
  TfcHloText *text;
  TfcTypes types;
} Types;

static bool parseOneType(void *data) {
  Types *list = data;
  TFC_PUSH(list->text->run->arena, list->types, tfcParseType(list->text->parser));
  return TFC_LAST(list->types).ptr;
}

// `pairwise` has the operands' types, which any results share, and `arrow` has `T -> T`.
static bool parseTypes(TfcHloText *text, MlirStringRef word) {
  TfcRun *run = text->run;
  TfcParser *parser = text->parser;
  intptr_t count = tfcParsedOperandCount(parser);
  TfcTypes written = {0}, operands = {0};
  Types results = {text};
  bool isPairwise = tfcTextIs(word, "pairwise");
  if (isPairwise && !count) return true;
  const char *place = tfcTextAhead(parser);
  if (!tfcParseColonTypes(run, parser, &written)) return false;
  const TypeForm *form = typeFormNamed(word);
  if (written.count == 1 && mlirTypeIsAFunction(*written.data)) {
    operands = tfcInputsOfType(run, *written.data);
    results.types = tfcResultsOfType(run, *written.data);
  } else if (isPairwise) {
    operands = written;
    if (text->def->results.count) results.types = written;
  } else if (tfcTextIs(word, "arrow")) {
    operands = written;
    if (!tfcParseToken(parser, "->") ||
        !tfcParseList(parser, *tfcTextAhead(parser) == '(' ? kTfcParentheses : kTfcNoBrackets,
                      parseOneType, &results))
      return false;
  } else if (!form || !form->expand(run, written, count, &operands, &results.types)) {
    return tfcSyntaxError(run, parser, place, "expected a function type");
  }
  tfcAddParsedResults(parser, results.types);
  return tfcResolveOperands(parser, place, operands.count, operands.data);
}

static bool areSameTypes(TfcTypes a, TfcTypes b) {
  return a.count == b.count &&
         (!a.count || !memcmp(a.data, b.data, (size_t)a.count * sizeof *a.data));
}

static void printTypes(TfcHloText *text, MlirStringRef word) {
  TfcRun *run = text->run;
  TfcPrinter *printer = text->printer;
  TfcTypes operands = tfcOperandTypes(run, text->op), results = tfcResultTypes(run, text->op);
  TfcTypes written = {0}, implied = {0}, impliedResults = {0};
  bool isPairwise = tfcTextIs(word, "pairwise");
  if (isPairwise && !operands.count) return;
  if (tfcTextIs(word, "select")) TFC_PUSH(run->arena, written, *operands.data);
  TFC_PUSH_ALL(run->arena, written, results);
  const TypeForm *form = typeFormNamed(word);
  tfcPrintText(printer, " : ");
  if (isPairwise && (!results.count || areSameTypes(operands, results))) {
    tfcPrintTypes(printer, operands);
  } else if (tfcTextIs(word, "arrow")) {
    tfcPrintTypes(printer, operands);
    tfcPrintText(printer, results.count > 1 ? " -> (" : " -> ");
    tfcPrintTypes(printer, results);
    tfcPrintText(printer, results.count > 1 ? ")" : "");
  } else if (form && form->expand(run, written, operands.count, &implied, &impliedResults) &&
             areSameTypes(implied, operands)) {
    tfcPrintTypes(printer, written);
  } else {
    tfcPrintFunctionType(printer, text->op);
  }
}

static bool dropLast(MlirStringRef *word, const char *suffix) {
  bool isThere = tfcTextEndsWith(*word, suffix);
  word->length -= isThere;
  return isThere;
}

// The value of a constant comes last, and brings its type.
static bool parseConstant(TfcHloText *text) {
  const char *place = tfcTextAhead(text->parser);
  MlirAttribute value = tfcParseAttribute(text->parser);
  if (!value.ptr) return false;
  if (!tfcIsTensor(mlirAttributeGetType(value)))
    return tfcSyntaxError(text->run, text->parser, place, "expected a tensor");
  tfcSetParsedAttr(text->parser, attr_value, value);
  tfcAddParsedResult(text->parser, mlirAttributeGetType(value));
  return true;
}

TfcHloText tfcStartHloText(TfcRun *run, MlirStringRef name) {
  const TfcOpDef *def = tfcOpDefNamed(name);
  return (TfcHloText){run, def, tfcDialectOf(def)->name};
}

bool tfcParseHloOp(TfcRun *run, TfcParser *parser) {
  TfcHloText text = tfcStartHloText(run, tfcParsedName(parser));
  text.parser = parser;
  MlirStringRef words = wordsOf(text.def);
  if (tfcTextConsume(&words, "(")) {
    if (!tfcParseToken(parser, "(")) return false;
  } else if (*tfcTextAhead(parser) == '(' && !tfcTextStartsWith(words, "window")) {
    return tfcParseOperands(parser, kTfcParentheses, kTfcAnyCount) && tfcParseGenericRest(parser);
  }
  bool more = true;
  while (tfcTextContains(words, ' ')) {
    MlirStringRef word = tfcTextSplit(&words, ' ');
    bool closes = dropLast(&word, ")");
    if (!parseItem(&text, word, &more) || (closes && !tfcParseToken(parser, ")"))) return false;
  }
  return tfcParseAttrDict(parser) &&
         (tfcTextIs(words, "value") ? parseConstant(&text) : parseTypes(&text, words));
}

void tfcPrintHloOp(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  TfcHloText text = {run, tfcOpDef(op), .printer = printer, .op = op};
  MlirStringRef words = wordsOf(text.def);
  const char *separator = tfcTextConsume(&words, "(") ? "(" : " ";
  while (tfcTextContains(words, ' ')) {
    MlirStringRef word = tfcTextSplit(&words, ' ');
    bool closes = dropLast(&word, ")");
    printItem(&text, word, &separator);
    if (closes) tfcPrintText(printer, ")");
  }
  MlirAttribute value = tfcTextIs(words, "value") ? tfcShowHloAttr(&text, attr_value) : TFC_NO_ATTR;
  tfcPrintAttrs(run, printer, op, text.shown);
  if (!value.ptr) {
    printTypes(&text, words);
    return;
  }
  tfcPrintText(printer, " ");
  tfcPrintAttribute(printer, value);
}

// mhlo has no syntax for most attributes.
bool tfcFitsHloSyntax(TfcRun *run, MlirOperation op) {
  (void)run;
  TfcOpKind kind = tfcOpKind(op);
  if (kind == stablehlo_constant || kind == mhlo_constant)
    return mlirAttributeGetType(tfcAttr(op, attr_value)).ptr == tfcResultType(op, 0).ptr;
  if (kind == mhlo_convolution && tfcHasUnrankedHloValue(op)) return false;
  if (!tfcOperandCount(op) && tfcHloKind(op) == stablehlo_optimization_barrier) return false;
  if (!tfcInDialect(op, dialect_mhlo) || kind == mhlo_compare || kind == mhlo_topk) return true;
  return kind != mhlo_slice && !tfcTextContains(wordsOf(tfcOpDef(op)), '=');
}
