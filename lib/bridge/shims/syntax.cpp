#include "bridge/shims/syntax.hpp"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace {

const struct {
  StringRef token;
  ParseResult (AsmParser::*parse)(), (AsmParser::*accept)();
} punctuation[] = {
    {",", &AsmParser::parseComma, &AsmParser::parseOptionalComma},
    {":", &AsmParser::parseColon, &AsmParser::parseOptionalColon},
    {"=", &AsmParser::parseEqual, &AsmParser::parseOptionalEqual},
    {"(", &AsmParser::parseLParen, &AsmParser::parseOptionalLParen},
    {")", &AsmParser::parseRParen, &AsmParser::parseOptionalRParen},
    {"[", &AsmParser::parseLSquare, &AsmParser::parseOptionalLSquare},
    {"]", &AsmParser::parseRSquare, &AsmParser::parseOptionalRSquare},
    {"{", &AsmParser::parseLBrace, &AsmParser::parseOptionalLBrace},
    {"}", &AsmParser::parseRBrace, &AsmParser::parseOptionalRBrace},
    {"<", &AsmParser::parseLess, &AsmParser::parseOptionalLess},
    {">", &AsmParser::parseGreater, &AsmParser::parseOptionalGreater},
    {"*", &AsmParser::parseStar, &AsmParser::parseOptionalStar},
    {"?", &AsmParser::parseQuestion, &AsmParser::parseOptionalQuestion},
    {"->", &AsmParser::parseArrow, &AsmParser::parseOptionalArrow},
};

AsmParser::Delimiter unwrap(TfcBrackets brackets) {
  using Delimiter = AsmParser::Delimiter;
  constexpr Delimiter all[] = {Delimiter::None,
                               Delimiter::Paren,
                               Delimiter::Square,
                               Delimiter::OptionalParen,
                               Delimiter::OptionalLessGreater,
                               Delimiter::LessGreater,
                               Delimiter::Braces,
                               Delimiter::OptionalBraces};
  return all[brackets];
}

SMLoc at(TfcParser *parser, const char *place) {
  return place ? SMLoc::getFromPointer(place) : parser->text.getNameLoc();
}

MlirAttribute stringBy(TfcParser *parser, ParseResult (AsmParser::*parse)(std::string *)) {
  std::string text;
  if ((parser->text.*parse)(&text)) return {};
  return wrap(Attribute(parser->text.getBuilder().getStringAttr(text)));
}

} // namespace

const char *tfcTextAhead(TfcParser *parser) {
  return parser->text.getCurrentLocation().getPointer();
}

bool tfcShimSyntaxError(TfcParser *parser, const char *place, MlirStringRef message) {
  parser->text.emitError(at(parser, place), unwrap(message));
  return false;
}

bool tfcParseToken(TfcParser *parser, const char *token) {
  for (const auto &sign : punctuation)
    if (sign.token[0] == *token && sign.token == token) return !(parser->text.*sign.parse)();
  return !parser->text.parseKeyword(token);
}

bool tfcAcceptToken(TfcParser *parser, const char *token) {
  for (const auto &sign : punctuation)
    if (sign.token[0] == *token && sign.token == token) return !(parser->text.*sign.accept)();
  return !parser->text.parseOptionalKeyword(token);
}

bool tfcParseTimes(TfcParser *parser) { return !parser->text.parseXInDimensionList(); }

bool tfcParseKeyword(TfcParser *parser, MlirStringRef *keyword) {
  StringRef found;
  if (parser->text.parseKeyword(&found)) return false;
  *keyword = wrap(found);
  return true;
}

MlirAttribute tfcParseName(TfcParser *parser) {
  return stringBy(parser, &AsmParser::parseKeywordOrString);
}

bool tfcParseDouble(TfcParser *parser, double *value) { return !parser->text.parseFloat(*value); }
bool tfcParseI32(TfcParser *parser, int32_t *value) { return !parser->text.parseInteger(*value); }
bool tfcParseI64(TfcParser *parser, int64_t *value) { return !parser->text.parseInteger(*value); }

bool tfcAcceptDecimal(TfcParser *parser, int64_t *value) {
  OptionalParseResult found = parser->text.parseOptionalDecimalInteger(*value);
  return found.has_value() && !*found;
}

MlirAttribute tfcParseString(TfcParser *parser) {
  return stringBy(parser, &AsmParser::parseString);
}

MlirAttribute tfcAcceptString(TfcParser *parser) {
  return stringBy(parser, &AsmParser::parseOptionalString);
}

MlirAttribute tfcShimBytesOfHex(MlirContext context, MlirStringRef digits) {
  std::string bytes;
  if (!llvm::tryGetFromHex(unwrap(digits), bytes)) return {};
  return wrap(Attribute(StringAttr::get(unwrap(context), bytes)));
}

MlirAttribute tfcParseSymbol(TfcParser *parser) {
  StringAttr name;
  return wrap(parser->text.parseSymbolName(name) ? Attribute() : FlatSymbolRefAttr::get(name));
}

MlirAttribute tfcParseAttribute(TfcParser *parser) { return tfcParseAttributeOfType(parser, {}); }

MlirAttribute tfcParseAttributeOfType(TfcParser *parser, MlirType type) {
  Attribute attr;
  return wrap(parser->text.parseAttribute(attr, unwrap(type)) ? Attribute() : attr);
}

bool tfcParseOptionalAttribute(TfcParser *parser, MlirAttribute *attr) {
  Attribute parsed;
  OptionalParseResult found = parser->text.parseOptionalAttribute(parsed);
  *attr = wrap(parsed);
  return !found.has_value() || !*found;
}

MlirType tfcParseType(TfcParser *parser) {
  Type type;
  return wrap(parser->text.parseType(type) ? Type() : type);
}

MlirType tfcParseFunctionType(TfcParser *parser) {
  FunctionType type;
  return wrap(parser->text.parseColonType(type) ? Type() : type);
}

bool tfcParseList(TfcParser *parser, TfcBrackets brackets, bool (*parseItem)(void *data),
                  void *data) {
  return !parser->text.parseCommaSeparatedList(unwrap(brackets),
                                               [&] { return success(parseItem(data)); });
}

bool tfcParseOperand(TfcParser *parser) {
  return !parser->op().parseOperand(parser->operands.emplace_back());
}

bool tfcParseOperands(TfcParser *parser, TfcBrackets brackets, int count) {
  return !parser->op().parseOperandList(parser->operands, unwrap(brackets), true, count);
}

intptr_t tfcParsedOperandCount(TfcParser *parser) { return parser->operands.size(); }

bool tfcResolveOperand(TfcParser *parser, intptr_t index, MlirType type) {
  return !parser->op().resolveOperand(parser->operands[index], unwrap(type),
                                      parser->state->operands);
}

bool tfcResolveOperands(TfcParser *parser, const char *place, intptr_t count,
                        const MlirType *types) {
  SmallVector<Type> storage;
  return !parser->op().resolveOperands(parser->operands, unwrapList(count, types, storage),
                                       at(parser, place), parser->state->operands);
}

MlirType tfcParseArgument(TfcParser *parser) {
  OpAsmParser::Argument &argument = parser->arguments.emplace_back();
  return wrap(parser->op().parseArgument(argument, true) ? Type() : argument.type);
}

bool tfcParseArgumentName(TfcParser *parser) {
  return !parser->op().parseArgument(parser->arguments.emplace_back());
}

void tfcSetArgumentType(TfcParser *parser, intptr_t index, MlirType type) {
  parser->arguments[index].type = unwrap(type);
}

MlirRegion tfcParseRegion(TfcParser *parser, intptr_t count, const int64_t *arguments) {
  auto chosen = llvm::map_to_vector(ArrayRef(arguments, count),
                                    [&](int64_t index) { return parser->arguments[index]; });
  Region *region = parser->state->addRegion();
  return wrap(parser->op().parseRegion(*region, chosen) ? nullptr : region);
}

MlirRegion tfcAddParsedRegion(TfcParser *parser) { return wrap(parser->state->addRegion()); }

MlirRegion tfcParseRegionOfOneOp(TfcParser *parser) {
  Block &block = parser->state->addRegion()->emplaceBlock();
  Operation *op = parser->op().parseGenericOperation(&block, block.begin());
  if (op) parser->state->location = op->getLoc();
  return wrap(op ? block.getParent() : nullptr);
}

bool tfcParseGenericRest(TfcParser *parser) {
  return !parser->op().parseGenericOperationAfterOpName(*parser->state, ArrayRef(parser->operands));
}

bool tfcParseAttrDict(TfcParser *parser) {
  return !parser->text.parseOptionalAttrDict(parser->state->attributes);
}

MlirStringRef tfcParsedName(TfcParser *parser) { return wrap(parser->state->name.getStringRef()); }
MlirLocation tfcParsedLocation(TfcParser *parser) { return wrap(parser->state->location); }

MlirAttribute tfcParsedAttr(TfcParser *parser, const char *name) {
  return wrap(parser->state->attributes.get(name));
}

void tfcSetParsedAttr(TfcParser *parser, const char *name, MlirAttribute value) {
  parser->state->attributes.set(name, unwrap(value));
}

void tfcAddParsedResult(TfcParser *parser, MlirType type) { parser->state->addTypes(unwrap(type)); }

void tfcPrintText(TfcPrinter *printer, const char *text) { printer->text << text; }
void tfcPrintInt(TfcPrinter *printer, int64_t value) { printer->text << value; }
void tfcPrintType(TfcPrinter *printer, MlirType type) { printer->text << unwrap(type); }
void tfcPrintAttribute(TfcPrinter *printer, MlirAttribute attr) { printer->text << unwrap(attr); }
void tfcPrintValue(TfcPrinter *printer, MlirValue value) { printer->op() << unwrap(value); }

void tfcPrintDouble(TfcPrinter *printer, double value) { printer->text << value; }
void tfcPrintNewline(TfcPrinter *printer) { printer->op().printNewline(); }

void tfcPrintAttributeWithoutType(TfcPrinter *printer, MlirAttribute attr) {
  printer->text.printAttributeWithoutType(unwrap(attr));
}

void tfcPrintName(TfcPrinter *printer, MlirStringRef name) {
  printer->text.printKeywordOrString(unwrap(name));
}

void tfcPrintArgument(TfcPrinter *printer, MlirValue argument) {
  printer->op().printRegionArgument(cast<BlockArgument>(unwrap(argument)));
}

void tfcPrintHex(TfcPrinter *printer, MlirStringRef bytes) {
  printer->text << llvm::toHex(unwrap(bytes));
}

void tfcPrintString(TfcPrinter *printer, MlirAttribute string) {
  printer->text.printString(cast<StringAttr>(unwrap(string)));
}

void tfcPrintAttrDict(TfcPrinter *printer, MlirAttribute dictionary) {
  printer->op().printOptionalAttrDict(cast<DictionaryAttr>(unwrap(dictionary)).getValue());
}

void tfcPrintFunctionType(TfcPrinter *printer, MlirOperation op) {
  printer->op().printFunctionalType(unwrap(op));
}

void tfcPrintRegion(TfcPrinter *printer, MlirRegion region, bool withArguments) {
  printer->op().printRegion(*unwrap(region), withArguments);
}
