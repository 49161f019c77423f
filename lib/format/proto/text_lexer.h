// The words, numbers and strings of the text format. Each function skips blanks and comments first,
// and returns false after it has noted an error.
#pragma once
#include "support/text.h"

typedef struct {
  TfcArena *arena;
  const char *at, *end;
  const char *error, *errorAt; // The first one.
} TfcLexer;

bool tfcLexerFail(TfcLexer *lexer, const char *at, const char *format, ...) TFC_PRINTF(3, 4);
// The next character, or -1 at the end.
int tfcLexerPeek(TfcLexer *lexer);
// No error if the character is not there.
bool tfcLexerTake(TfcLexer *lexer, char wanted);
// A name, or a number with its sign. Empty if there is neither.
MlirStringRef tfcLexWord(TfcLexer *lexer);

bool tfcLexInteger(TfcLexer *lexer, bool isSigned, unsigned bits, uint64_t *value);
bool tfcLexReal(TfcLexer *lexer, double *value);
// Adjacent strings join.
bool tfcLexString(TfcLexer *lexer, MlirStringRef *value);
