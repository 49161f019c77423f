// The text format: what parses prints as text that parses and prints the same, and a GraphDef is
// also imported and exported.
#include "format/proto/text_format.h"
#include "graphs.h"

// Whether the text parses.
static bool checkText(TfcArena *arena, const ProtobufCMessageDescriptor *kind, MlirStringRef text) {
  TfcSyntaxError error = {0};
  const void *message = tfcParseText(arena, kind, text, &error);
  REQUIRE(message || (error.message && error.line));
  if (!message) return false;
  MlirStringRef printed = tfcTextOnOneLine(arena, message);
  message = tfcParseText(arena, kind, printed, NULL);
  REQUIRE(message && tfcTextEqual(printed, tfcTextOnOneLine(arena, message)));
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef text = {(const char *)data, size};
  TfcArena arena = {0};
  checkText(&arena, TFC_KIND(saved_model), text);
  if (checkText(&arena, TFC_KIND(graph_def), text)) checkGraph(&arena, text);
  tfcArenaFree(&arena);
  return 0;
}
