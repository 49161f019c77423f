#include "text_check.h"

#include "support/bounds.h"
#include "support/text.h"

#include <stdio.h>

bool tfcCheckText(MlirStringRef fileName, MlirStringRef text, TfcTextScan *scan) {
  if (memchr(text.data, 0, text.length)) {
    (void)fprintf(stderr,
                  "%.*s: error: not UTF-8 text or MLIR bytecode: it holds NUL bytes, as UTF-16 and "
                  "binary files do\n",
                  TFC_FMT(fileName));
    return false;
  }
  *scan = tfcScanText(text);
  const char *fault = scan->emptySymbolPlaceholder ? scan->emptySymbolPlaceholder : scan->tooDeep;
  if (!fault) return true;
  intptr_t line = 1;
  const char *lineStart = text.data;
  for (const char *at = text.data; at < fault; ++at)
    if (*at == '\n') {
      ++line;
      lineStart = at + 1;
    }
  (void)fprintf(stderr, "%.*s:%td:%td: error: ", TFC_FMT(fileName), line, fault - lineStart + 1);
  if (scan->emptySymbolPlaceholder)
    (void)fputs("a symbol has an empty name, which MLIR cannot print\n", stderr);
  else (void)fprintf(stderr, "brackets nest deeper than the limit of %d\n", kTfcMaxNesting);
  return false;
}
