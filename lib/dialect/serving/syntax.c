// The syntax of the ops that name a kernel, of scalar constants and of map_fn.
#include "dialect/serving/serving.h"
#include "ops/syntax/terms.h"
#include "support/bounds.h"

// In the order in which they are written.
static const struct {
  const char *word, *attr;
} settings[] = {{"key", attr_op_key}, {"cost", attr__tfrt_cost}, {"device", attr_device}};

static bool checkPairs(TfcRun *run, MlirOperation op, const char *name, bool holdsStrings) {
  TFC_FOR_EACH (pair, tfcAsArray(run, tfcAttr(op, name))) {
    TfcAttrValues parts = tfcAsArray(run, pair);
    if (parts.count != 2 || !tfcAsString(parts.data[0]).data ||
        (holdsStrings && !tfcAsString(parts.data[1]).data))
      return false;
  }
  return true;
}

bool tfcVerifyExecute(TfcRun *run, MlirOperation op) {
  if (!checkPairs(run, op, attr_op_attrs, false))
    return tfcOpError(op, "each op_attr should be a key-value pair, where the key is a string");
  return checkPairs(run, op, attr_op_func_attrs, true) ||
         tfcOpError(op, "each op_func_attr should be a key-value pair, where both the key and the "
                        "value are strings");
}

// The operands or results before the list of tensors.
static intptr_t singleCount(TfcArgDefs args) {
  return args.count - args.data[args.count - 1].isList;
}

typedef struct {
  TfcRun *run;
  TfcParser *parser;
  TfcAttrValues pairs;
} Pairs;

static bool parsePair(void *data) {
  Pairs *list = data;
  MlirAttribute name = tfcParseName(list->parser);
  MlirAttribute value =
      name.ptr && tfcParseToken(list->parser, "=") ? tfcParseAttribute(list->parser) : TFC_NO_ATTR;
  if (value.ptr)
    TFC_PUSH(list->run->arena, list->pairs, tfcMakeArray(list->run, TFC_ATTR_VALUES(name, value)));
  return value.ptr;
}

static bool parsePairs(TfcRun *run, TfcParser *parser, const TfcOpDef *def, const char *name) {
  Pairs list = {run, parser};
  if (!tfcDeclaresAttr(def, name)) return true;
  if (!tfcParseList(parser, kTfcOptionalBraces, parsePair, &list)) return false;
  tfcSetParsedAttr(parser, name, tfcMakeArray(run, list.pairs));
  return true;
}

static bool parseSetting(TfcRun *run, TfcParser *parser, const char *word, const char *name) {
  if (!tfcParseToken(parser, word) || !tfcParseToken(parser, "(")) return false;
  int64_t number;
  MlirAttribute value = !strcmp(name, attr_device)     ? tfcParseString(parser)
                        : tfcParseI64(parser, &number) ? tfcMakeI64(run, number)
                                                       : TFC_NO_ATTR;
  if (value.ptr) tfcSetParsedAttr(parser, name, value);
  return value.ptr && tfcParseToken(parser, ")");
}

static bool addImpliedTypes(TfcRun *run, TfcParser *parser, const TfcOpDef *def) {
  int64_t count = 0;
  const TfcArgDef *last = &def->results.data[def->results.count - 1];
  if (last->isList && tfcAcceptToken(parser, ":") && !tfcParseI64(parser, &count)) return false;
  if (count < 0 || count > kTfcMaxKernelResults)
    return tfcSyntaxError(run, parser, NULL, "needs from 0 to %d results", kTfcMaxKernelResults);
  for (intptr_t i = 0; i < singleCount(def->results) + count; ++i)
    tfcAddParsedResult(
        parser,
        tfcImpliedType(run, i < def->results.count ? def->results.data[i].rule : last->rule));
  for (intptr_t i = 0; i < tfcParsedOperandCount(parser); ++i) {
    intptr_t declared = i < def->operands.count ? i : def->operands.count - 1;
    if (!tfcResolveOperand(parser, i, tfcImpliedType(run, def->operands.data[declared].rule)))
      return false;
  }
  return true;
}

static bool parseExecute(TfcRun *run, TfcParser *parser) {
  const TfcOpDef *def = tfcOpDefNamed(tfcParsedName(parser));
  int leading = (int)singleCount(def->operands);
  if (leading && !tfcParseOperands(parser, kTfcParentheses, leading)) return false;
  for (intptr_t i = 0; i < TFC_COUNT_OF(settings); ++i)
    if (tfcDeclaresAttr(def, settings[i].attr) &&
        !parseSetting(run, parser, settings[i].word, settings[i].attr))
      return false;
  bool isBatch = tfcDeclaresAttr(def, attr_f);
  MlirAttribute name = isBatch ? tfcParseSymbol(parser) : tfcParseString(parser);
  if (!name.ptr) return false;
  tfcSetParsedAttr(parser, isBatch ? attr_f : attr_op_name, name);
  return tfcParseOperands(parser, kTfcParentheses, kTfcAnyCount) &&
         parsePairs(run, parser, def, attr_op_attrs) &&
         parsePairs(run, parser, def, attr_op_func_attrs) &&
         (!tfcDeclaresAttr(def, attr_num_args) ||
          parseSetting(run, parser, "num_args", attr_num_args)) &&
         addImpliedTypes(run, parser, def);
}

static void printPairs(TfcPrinter *printer, MlirAttribute pairs) {
  tfcPrintText(printer, " {");
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(pairs); ++i) {
    MlirAttribute pair = mlirArrayAttrGetElement(pairs, i);
    tfcPrintText(printer, i ? ", " : "");
    tfcPrintName(printer, tfcAsString(mlirArrayAttrGetElement(pair, 0)));
    tfcPrintText(printer, " = ");
    tfcPrintAttribute(printer, mlirArrayAttrGetElement(pair, 1));
  }
  tfcPrintText(printer, "}");
}

static void printSetting(TfcPrinter *printer, const char *word, MlirAttribute value) {
  if (!value.ptr) return;
  tfcPrintText(printer, " ");
  tfcPrintText(printer, word);
  tfcPrintText(printer, "(");
  if (tfcIsInt(value)) tfcPrintInt(printer, tfcAsInt(value, 0));
  else tfcPrintString(printer, value);
  tfcPrintText(printer, ")");
}

static void printOperands(TfcPrinter *printer, MlirOperation op, intptr_t begin, intptr_t end) {
  tfcPrintText(printer, "(");
  tfcPrintOperands(printer, op, begin, end);
  tfcPrintText(printer, ")");
}

static void printExecute(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  const TfcOpDef *def = tfcOpDef(op);
  intptr_t leading = singleCount(def->operands),
           results = tfcResultCount(op) - singleCount(def->results);
  if (leading) printOperands(printer, op, 0, leading);
  for (intptr_t i = 0; i < TFC_COUNT_OF(settings); ++i)
    printSetting(printer, settings[i].word, tfcAttr(op, settings[i].attr));
  tfcPrintText(printer, " ");
  if (tfcHasAttr(op, attr_f)) {
    tfcPrintAttribute(printer, tfcAttr(op, attr_f));
    tfcPrintText(printer, " ");
  } else {
    tfcPrintString(printer, tfcAttr(op, attr_op_name));
  }
  printOperands(printer, op, leading, tfcOperandCount(op));
  MlirAttribute attrs = tfcAttr(op, attr_op_attrs), functions = tfcAttr(op, attr_op_func_attrs);
  bool hasFunctions = functions.ptr && mlirArrayAttrGetNumElements(functions);
  if (hasFunctions || mlirArrayAttrGetNumElements(attrs)) printPairs(printer, attrs);
  if (hasFunctions) printPairs(printer, functions);
  printSetting(printer, "num_args", tfcAttr(op, attr_num_args));
  if (!results) return;
  tfcPrintText(printer, " : ");
  tfcPrintInt(printer, results);
}

// The form has no place for other attributes.
static bool fitsExecute(TfcRun *run, MlirOperation op) {
  (void)run;
  return mlirOperationGetNumAttributes(op) == tfcOpDef(op)->attrs.count &&
         tfcResultCount(op) <= kTfcMaxKernelResults;
}

const TfcSyntax tfcExecuteSyntax = {NULL, parseExecute, printExecute, fitsExecute};

// The end of the op's name is the type.
static MlirType scalarType(TfcRun *run, MlirStringRef name) {
  tfcTextConsume(&name, "tfrt.constant.");
  return mlirTypeParseGet(run->context, name);
}

static bool parseScalar(TfcRun *run, TfcParser *parser) {
  MlirType type = scalarType(run, tfcParsedName(parser));
  MlirAttribute value = tfcParseAttributeOfType(parser, type);
  if (!value.ptr) return false;
  tfcSetParsedAttr(parser, attr_value, value);
  tfcAddParsedResult(parser, type);
  return tfcParseAttrDict(parser);
}

static void printScalar(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  tfcPrintText(printer, " ");
  tfcPrintAttributeWithoutType(printer, tfcAttr(op, attr_value));
  tfcPrintAttrs(run, printer, op, TFC_ATTRS({attr_value}));
}

static bool fitsScalar(TfcRun *run, MlirOperation op) {
  MlirAttribute value = tfcAttr(op, attr_value);
  MlirType type = scalarType(run, tfcOpName(op));
  return (mlirAttributeIsAInteger(value) || mlirAttributeIsAFloat(value)) &&
         mlirAttributeGetType(value).ptr == type.ptr && tfcResultType(op, 0).ptr == type.ptr;
}

const TfcSyntax tfcScalarSyntax = {NULL, parseScalar, printScalar, fitsScalar};

// TensorFlow leaves a comma before the bracket when there are no invariants.
static bool parseMapFn(TfcRun *run, TfcParser *parser) {
  if (!tfcParseToken(parser, "(")) return false;
  while (!tfcAcceptToken(parser, ")")) {
    if (!tfcParseOperand(parser)) return false;
    if (tfcAcceptToken(parser, ",")) continue;
    if (!tfcParseToken(parser, ")")) return false;
    break;
  }
  MlirType type = tfcParseAttrDict(parser) ? tfcParseFunctionType(parser) : TFC_NO_TYPE;
  if (!type.ptr) return false;
  TfcTypes inputs = tfcInputsOfType(run, type);
  tfcAddParsedResults(parser, tfcResultsOfType(run, type));
  return tfcResolveOperands(parser, NULL, inputs.count, inputs.data);
}

static void printMapFn(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  printOperands(printer, op, 0, tfcOperandCount(op));
  tfcPrintAttrs(run, printer, op, (TfcAttrs){0});
  tfcPrintText(printer, " : ");
  tfcPrintFunctionType(printer, op);
}

const TfcSyntax tfcMapFnSyntax = {NULL, parseMapFn, printMapFn};
