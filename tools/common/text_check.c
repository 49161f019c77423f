#include "text_check.h"

#include "support/bounds.h"
#include "support/text.h"
#include "support/text_nesting.h"

#include <stdio.h>

bool tfcCheckText(MlirStringRef fileName, MlirStringRef text, intptr_t *longestString) {
  if (memchr(text.data, 0, text.length)) {
    (void)fprintf(stderr,
                  "%.*s: error: not UTF-8 text or MLIR bytecode: it holds NUL bytes, as UTF-16 and "
                  "binary files do\n",
                  TFC_FMT(fileName));
    return false;
  }
  const char *deep = tfcFindDeepNesting(text, longestString);
  if (!deep) return true;
  intptr_t line = 1;
  const char *lineStart = text.data;
  for (const char *at = text.data; at < deep; ++at)
    if (*at == '\n') {
      ++line;
      lineStart = at + 1;
    }
  (void)fprintf(stderr, "%.*s:%td:%td: error: brackets nest deeper than the limit of %d\n",
                TFC_FMT(fileName), line, deep - lineStart + 1, kTfcMaxNesting);
  return false;
}
