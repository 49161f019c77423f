#include "old_syntax.h"

#include "report.h"
#include "support/text.h"

#include <ctype.h>

typedef struct {
  const char *const *starts;
  const char *old, *today;
} Spelling;

static const Spelling spellings[] = {
    {TFC_NAMES("func @", "func private @", "func public @", "builtin.func", "\"builtin.func\"",
               "\"func\"("),
     "func", "func.func"},
    {TFC_NAMES("!tf."), "!tf.", "!tf_type."},
    {TFC_NAMES("#tf.", "#tf<"), "#tf.", "#tf_type."},
    {TFC_NAMES("opaque<\"tf\""), "opaque<\"tf\", \"0x...\">", "#tf_type<tensor_proto : \"0x...\">"},
    {TFC_NAMES("opaque<\"elided", "opaque<\"_\"", "opaque<\"\""), "opaque<...>",
     "dense_resource<__elided__>"},
    {TFC_NAMES("operand_segment_sizes = dense<", "operandSegmentSizes = dense<"),
     "operand_segment_sizes = dense<[1, 0]>", "operandSegmentSizes = array<i32: 1, 0>"},
    {TFC_NAMES("result_segment_sizes = dense<", "resultSegmentSizes = dense<"),
     "result_segment_sizes = dense<[1, 0]>", "resultSegmentSizes = array<i32: 1, 0>"},
    {TFC_NAMES("constant dense<", "constant opaque<", "std.constant", "\"std.constant\""),
     "constant", "arith.constant"},
    {TFC_NAMES("std.return", "\"std.return\""), "std.return", "func.return"},
    {TFC_NAMES("std.call", "\"std.call\""), "std.call", "func.call"},
    {TFC_NAMES("br ^"), "br", "cf.br"},
    {TFC_NAMES("cond_br %"), "cond_br", "cf.cond_br"},
};

static bool isPartOfName(char c) { return isalnum((unsigned char)c) || (c && strchr("._$@%", c)); }

// Of the string, the comment or else the one byte that the text begins with.
static size_t tokenLength(MlirStringRef text) {
  size_t end = 1;
  if (tfcTextStartsWith(text, "//"))
    while (end < text.length && text.data[end] != '\n') ++end;
  if (text.data[0] != '"') return end;
  while (end < text.length && text.data[end] != '"' && text.data[end] != '\n')
    end += text.data[end] == '\\' && end + 1 < text.length ? 2 : 1;
  return end < text.length && text.data[end] == '"' ? end + 1 : end;
}

static bool startsWithAny(MlirStringRef text, const char *const *starts) {
  for (; *starts; ++starts)
    if (**starts == text.data[0] && tfcTextStartsWith(text, *starts)) return true;
  return false;
}

void tfcExplainOldSyntax(MlirStringRef fileName, MlirStringRef text) {
  if (memchr(text.data, 0, text.length)) return;
  bool isExplained[TFC_COUNT_OF(spellings)] = {0};
  tfcTextConsume(&text, "\xEF\xBB\xBF");
  intptr_t line = 1;
  const char *lineStart = text.data;
  for (; text.length; tfcTextDropFront(&text, tokenLength(text))) {
    if (text.data[0] == '\n') {
      ++line;
      lineStart = text.data + 1;
    }
    if (text.data > lineStart && isPartOfName(text.data[-1])) continue;
    for (intptr_t i = 0; i < TFC_COUNT_OF(spellings); ++i) {
      if (isExplained[i] || !startsWithAny(text, spellings[i].starts)) continue;
      isExplained[i] = true;
      tfcReportLine("%.*s:%td:%td: error: '%s' is the syntax of an old release; today it is '%s'",
                    TFC_FMT(fileName), line, text.data - lineStart + 1, spellings[i].old,
                    spellings[i].today);
    }
  }
}
