#include "support/empty_symbol.h"

#include "support/text.h"

bool tfcMayHoldEmptySymbol(MlirStringRef text) {
  const char *end = text.data + text.length;
  for (const char *at = text.data; (at = memchr(at, '"', (size_t)(end - at))) && ++at < end;) {
    if (*at != '"') continue;
    MlirStringRef before = {text.data, (size_t)(at - 1 - text.data)};
    while (before.length && strchr(" \t\r\n=\"", before.data[before.length - 1]) &&
           !tfcTextEndsWith(before, "\"\""))
      --before.length;
    if (tfcTextEndsWith(before, "@") || tfcTextEndsWith(before, "sym_name")) return true;
  }
  return false;
}
