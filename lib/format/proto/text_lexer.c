#include "format/proto/text_lexer.h"

#include "bridge/shims/system.h"

#include <math.h>
#include <strings.h>

bool tfcLexerFail(TfcLexer *lexer, const char *at, const char *format, ...) {
  if (lexer->error) return false;
  va_list arguments;
  va_start(arguments, format);
  lexer->error = tfcFormatList(lexer->arena, format, arguments).data;
  va_end(arguments);
  lexer->errorAt = at;
  return false;
}

int tfcLexerPeek(TfcLexer *lexer) {
  for (; lexer->at < lexer->end; ++lexer->at) {
    char c = *lexer->at;
    if (c == '#')
      while (lexer->at + 1 < lexer->end && lexer->at[1] != '\n' && lexer->at[1] != '\r')
        ++lexer->at;
    else if (c != ' ' && (c < '\t' || c > '\r')) return (unsigned char)c;
  }
  return -1;
}

bool tfcLexerTake(TfcLexer *lexer, char wanted) {
  if (tfcLexerPeek(lexer) != wanted) return false;
  ++lexer->at;
  return true;
}

// 36 for what is no letter or digit.
static unsigned digitValue(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? (c | 0x20) - 'a' + 10 : 36;
}

MlirStringRef tfcLexWord(TfcLexer *lexer) {
  tfcLexerPeek(lexer);
  const char *start = lexer->at;
  for (; lexer->at < lexer->end; ++lexer->at) {
    char c = *lexer->at;
    bool isSign =
        lexer->at == start ? c == '-' : (c == '-' || c == '+') && (lexer->at[-1] | 0x20) == 'e';
    if (!isSign && c != '_' && c != '.' && digitValue(c) == 36) break;
  }
  return mlirStringRefCreate(start, (size_t)(lexer->at - start));
}

bool tfcLexInteger(TfcLexer *lexer, bool isSigned, unsigned bits, uint64_t *value) {
  bool isNegative = tfcLexerTake(lexer, '-');
  MlirStringRef word = tfcLexWord(lexer), digits = word;
  unsigned base = tfcTextConsume(&digits, "0x") || tfcTextConsume(&digits, "0X") ? 16
                  : tfcTextStartsWith(digits, "0")                               ? 8
                                                                                 : 10;
  bool isValid = digits.length, overflows = false;
  *value = 0;
  for (size_t i = 0; i < digits.length; ++i) {
    isValid &= digitValue(digits.data[i]) < base;
    overflows |= __builtin_mul_overflow(*value, base, value);
    overflows |= __builtin_add_overflow(*value, digitValue(digits.data[i]), value);
  }
  if (!isValid) return tfcLexerFail(lexer, word.data, "expected an integer");
  uint64_t largest = UINT64_MAX >> (64 - bits + isSigned);
  if (overflows || (isNegative && !isSigned) || *value > largest + isNegative)
    return tfcLexerFail(lexer, word.data, "expected an %sinteger of %u bits",
                        isSigned ? "" : "unsigned ", bits);
  if (isNegative) *value = -*value;
  return true;
}

static bool isInAnyCase(MlirStringRef word, const char *wanted) {
  return word.length == strlen(wanted) && !strncasecmp(word.data, wanted, word.length);
}

static bool isDecimal(MlirStringRef word) {
  enum { kLongest = 1100 }; // Enough for the exact digits of any double.
  bool hasDigit = false;
  for (size_t i = 0; i < word.length; ++i) {
    hasDigit |= digitValue(word.data[i]) < 10;
    if (!strchr(i ? "0123456789.eE+-" : "0123456789.", word.data[i])) return false;
  }
  return hasDigit && word.length <= kLongest && !strchr("eE+-", word.data[word.length - 1]);
}

bool tfcLexReal(TfcLexer *lexer, double *value) {
  bool isNegative = tfcLexerTake(lexer, '-');
  MlirStringRef word = tfcLexWord(lexer);
  if (isInAnyCase(word, "inf") || isInAnyCase(word, "infinity")) {
    *value = INFINITY;
  } else if (isInAnyCase(word, "nan")) {
    *value = NAN;
  } else {
    word.length -= tfcTextEndsWith(word, "f") || tfcTextEndsWith(word, "F");
    if (!isDecimal(word) || !tfcShimParseReal(word, value))
      return tfcLexerFail(lexer, word.data, "expected a number");
  }
  if (isNegative) *value = -*value;
  return true;
}

// Reads up to `most` digits, and returns how many there were.
static int takeDigits(TfcLexer *lexer, unsigned base, int most, uint32_t *value) {
  int count = 0;
  for (*value = 0; count < most && lexer->at < lexer->end && digitValue(*lexer->at) < base; ++count)
    *value = *value * base + digitValue(*lexer->at++);
  return count;
}

static char *encodeUtf8(char *out, uint32_t code) {
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  *out++ = (char)(leads[following] | code >> 6 * following);
  while (following--) *out++ = (char)(0x80 | (code >> 6 * following & 0x3F));
  return out;
}

static bool takeCodePoint(TfcLexer *lexer, int digits, uint32_t *code) {
  if (takeDigits(lexer, 16, digits, code) != digits) return false;
  if (*code < 0xD800 || *code > 0xDFFF) return *code <= 0x10FFFF;
  uint32_t low;
  if (*code > 0xDBFF || lexer->end - lexer->at < 2 || memcmp(lexer->at, "\\u", 2) != 0)
    return false;
  lexer->at += 2;
  if (takeDigits(lexer, 16, 4, &low) != 4 || low < 0xDC00 || low > 0xDFFF) return false;
  *code = 0x10000 + ((*code - 0xD800) << 10) + (low - 0xDC00);
  return true;
}

// The lexer stands after the backslash. Returns the new end of the output, or null.
static char *unescape(TfcLexer *lexer, char *out) {
  static const char letters[] = "abfnrtv\\?'\"", meanings[] = "\a\b\f\n\r\t\v\\?'\"";
  uint32_t code;
  if (!takeDigits(lexer, 8, 3, &code)) {
    char c = *lexer->at++;
    const char *letter = c ? strchr(letters, c) : NULL;
    if (c == 'u' || c == 'U')
      return takeCodePoint(lexer, c == 'u' ? 4 : 8, &code) ? encodeUtf8(out, code) : NULL;
    if (letter) code = (uint8_t)meanings[letter - letters];
    else if ((c | 0x20) != 'x' || !takeDigits(lexer, 16, 2, &code)) return NULL;
  }
  *out = (char)code;
  return out + 1;
}

// Skips one string, whose opening quote is next.
static bool skipString(TfcLexer *lexer) {
  const char *start = lexer->at++;
  while (lexer->at < lexer->end && *lexer->at != *start && *lexer->at != '\n')
    lexer->at += *lexer->at == '\\' && lexer->at + 1 < lexer->end ? 2 : 1;
  if (lexer->at == lexer->end || *lexer->at != *start)
    return tfcLexerFail(lexer, start, "this string does not end on its line");
  ++lexer->at;
  return true;
}

static bool atQuote(TfcLexer *lexer) {
  int next = tfcLexerPeek(lexer);
  return next == '"' || next == '\'';
}

bool tfcLexString(TfcLexer *lexer, MlirStringRef *value) {
  if (!atQuote(lexer)) return tfcLexerFail(lexer, lexer->at, "expected a string");
  // No escape is shorter than what it stands for, so the text's length is room enough.
  const char *start = lexer->at, *end;
  do {
    if (!skipString(lexer)) return false;
    end = lexer->at;
  } while (atQuote(lexer));
  char *bytes = tfcAllocateRaw(lexer->arena, (size_t)(end - start), 1), *out = bytes;
  for (lexer->at = start; atQuote(lexer); ++lexer->at)
    for (char quote = *lexer->at++; *lexer->at != quote;) {
      const char *here = lexer->at++;
      if (*here != '\\') *out++ = *here;
      else out = unescape(lexer, out);
      if (!out) return tfcLexerFail(lexer, here, "this escape is not valid");
    }
  *value = mlirStringRefCreate(bytes, (size_t)(out - bytes));
  return true;
}
