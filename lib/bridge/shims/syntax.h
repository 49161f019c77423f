// MLIR's parser and printer, for custom syntax that is written in C.
//
// A tfcParse function takes what it is asked for, or reports an error and returns false or null.
// A tfcAccept function takes it only if it is there, and reports nothing otherwise.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcParser TfcParser;
typedef struct TfcPrinter TfcPrinter;

// The text ahead, which ends in a NUL. It also stands for a place in the text.
const char *tfcTextAhead(TfcParser *parser);
// Returns false. For a null `place` it is at the name of the op, type or attribute.
bool tfcShimSyntaxError(TfcParser *parser, const char *place, MlirStringRef message);

// A keyword, or one of , : = ( ) [ ] { } < > * ? ->
bool tfcParseToken(TfcParser *parser, const char *token);
bool tfcAcceptToken(TfcParser *parser, const char *token);
// The `x` between two sizes.
bool tfcParseTimes(TfcParser *parser);
bool tfcParseKeyword(TfcParser *parser, MlirStringRef *keyword);
// A keyword or a string, as the key of a dictionary is written.
MlirAttribute tfcParseName(TfcParser *parser);
bool tfcParseDouble(TfcParser *parser, double *value);
bool tfcParseI32(TfcParser *parser, int32_t *value);
bool tfcParseI64(TfcParser *parser, int64_t *value);
bool tfcAcceptDecimal(TfcParser *parser, int64_t *value);
MlirAttribute tfcParseString(TfcParser *parser);
MlirAttribute tfcAcceptString(TfcParser *parser);
// A string of the bytes that these digits spell, or null.
MlirAttribute tfcShimBytesOfHex(MlirContext context, MlirStringRef digits);
MlirAttribute tfcParseSymbol(TfcParser *parser);
MlirAttribute tfcParseAttribute(TfcParser *parser);
// A number or a dense tensor that is written without its type.
MlirAttribute tfcParseAttributeOfType(TfcParser *parser, MlirType type);
// False only after an error.
bool tfcParseOptionalAttribute(TfcParser *parser, MlirAttribute *attr);
MlirType tfcParseType(TfcParser *parser);
// After a colon.
MlirType tfcParseFunctionType(TfcParser *parser);

typedef enum {
  kTfcNoBrackets,
  kTfcParentheses,
  kTfcSquareBrackets,
  kTfcOptionalParentheses,
  kTfcOptionalAngleBrackets,
  kTfcAngleBrackets,
  kTfcBraces,
  kTfcOptionalBraces,
} TfcBrackets;

// Calls `parseItem` for each item of a list with commas.
bool tfcParseList(TfcParser *parser, TfcBrackets brackets, bool (*parseItem)(void *data),
                  void *data);

// The rest is only for ops. Operands and block arguments are numbered as they are parsed.

enum { kTfcAnyCount = -1 };
bool tfcParseOperand(TfcParser *parser);
bool tfcParseOperands(TfcParser *parser, TfcBrackets brackets, int count);
intptr_t tfcParsedOperandCount(TfcParser *parser);
// Makes a parsed operand the op's next one.
bool tfcResolveOperand(TfcParser *parser, intptr_t index, MlirType type);
// The same for all of them.
bool tfcResolveOperands(TfcParser *parser, const char *place, intptr_t count,
                        const MlirType *types);
// `%name: type`. Returns the type.
MlirType tfcParseArgument(TfcParser *parser);
// `%name` alone. It needs its type before a region takes it.
bool tfcParseArgumentName(TfcParser *parser);
void tfcSetArgumentType(TfcParser *parser, intptr_t index, MlirType type);
// Adds a region whose entry block has the parsed arguments with these numbers.
MlirRegion tfcParseRegion(TfcParser *parser, intptr_t count, const int64_t *arguments);
// Adds one without a block.
MlirRegion tfcAddParsedRegion(TfcParser *parser);
// Adds a region that holds one op in generic form, and gives the op at hand its location.
MlirRegion tfcParseRegionOfOneOp(TfcParser *parser);
// What follows the parsed operands in generic form.
bool tfcParseGenericRest(TfcParser *parser);
// It may be absent.
bool tfcParseAttrDict(TfcParser *parser);

MlirStringRef tfcParsedName(TfcParser *parser);
MlirLocation tfcParsedLocation(TfcParser *parser);
MlirAttribute tfcParsedAttr(TfcParser *parser, const char *name);
void tfcSetParsedAttr(TfcParser *parser, const char *name, MlirAttribute value);
void tfcAddParsedResult(TfcParser *parser, MlirType type);

void tfcPrintText(TfcPrinter *printer, const char *text);
void tfcPrintInt(TfcPrinter *printer, int64_t value);
void tfcPrintHex(TfcPrinter *printer, MlirStringRef bytes);
void tfcPrintType(TfcPrinter *printer, MlirType type);
void tfcPrintAttribute(TfcPrinter *printer, MlirAttribute attr);
void tfcPrintAttributeWithoutType(TfcPrinter *printer, MlirAttribute attr);
void tfcPrintDouble(TfcPrinter *printer, double value);
// As tfcParseName reads it.
void tfcPrintName(TfcPrinter *printer, MlirStringRef name);
// In quotes, and without the type that the attribute may have.
void tfcPrintString(TfcPrinter *printer, MlirAttribute string);

// The rest is only for ops.
void tfcPrintValue(TfcPrinter *printer, MlirValue value);
// `%name: type`, with its location if those are printed.
void tfcPrintArgument(TfcPrinter *printer, MlirValue argument);
// And indents the next line.
void tfcPrintNewline(TfcPrinter *printer);
// With a space before it, unless it is empty.
void tfcPrintAttrDict(TfcPrinter *printer, MlirAttribute dictionary);
void tfcPrintFunctionType(TfcPrinter *printer, MlirOperation op);
void tfcPrintRegion(TfcPrinter *printer, MlirRegion region, bool withArguments);
void tfcPrintGenericOp(TfcPrinter *printer, MlirOperation op, bool withName);

#ifdef __cplusplus
}
#endif
