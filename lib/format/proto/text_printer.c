#include "bridge/shims/system.h"
#include "format/proto/text_format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
  MlirStringCallback write;
  void *data;
  bool onOneLine;
  size_t filled;
  char pending[4096];
} Printer;

static void flush(Printer *printer) {
  printer->write(mlirStringRefCreate(printer->pending, printer->filled), printer->data);
  printer->filled = 0;
}

static void putChar(Printer *printer, char c) {
  if (printer->filled == sizeof printer->pending) flush(printer);
  printer->pending[printer->filled++] = c;
}

static void put(Printer *printer, const char *string) {
  while (*string) putChar(printer, *string++);
}

static void putBytes(Printer *printer, TfcBytes bytes) {
  static const char letters[128] = {['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't',
                                    ['"'] = '"',  ['\''] = '\'', ['\\'] = '\\'};
  putChar(printer, '"');
  for (size_t i = 0; i < bytes.len; ++i) {
    uint8_t byte = bytes.data[i];
    if (byte < sizeof letters && letters[byte]) put(printer, (char[]){'\\', letters[byte], 0});
    else if (byte >= ' ' && byte <= '~') putChar(printer, (char)byte);
    else
      put(printer, (char[]){'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                            (char)('0' + (byte & 7)), 0});
  }
  putChar(printer, '"');
}

static void putReal(Printer *printer, double value, bool isFloat) {
  char text[kTfcRealTextSize + 1] = "nan";
  if (!isnan(value)) text[tfcShimPrintReal(value, isFloat, text)] = '\0';
  put(printer, text);
}

static void putInteger(Printer *printer, bool isSigned, size_t size, const void *item) {
  char text[24];
  if (isSigned)
    (void)snprintf(text, sizeof text, "%" PRId64,
                   size == sizeof(int64_t) ? *(const int64_t *)item : *(const int32_t *)item);
  else
    (void)snprintf(text, sizeof text, "%" PRIu64,
                   size == sizeof(uint64_t) ? *(const uint64_t *)item : *(const uint32_t *)item);
  put(printer, text);
}

static void putScalar(Printer *printer, const ProtobufCFieldDescriptor *field, size_t size,
                      const void *item) {
  const ProtobufCEnumValue *named = NULL;
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES: putBytes(printer, *(const TfcBytes *)item); break;
  case PROTOBUF_C_TYPE_BOOL: put(printer, *(const int *)item ? "true" : "false"); break;
  case PROTOBUF_C_TYPE_FLOAT: putReal(printer, *(const float *)item, true); break;
  case PROTOBUF_C_TYPE_DOUBLE: putReal(printer, *(const double *)item, false); break;
  case PROTOBUF_C_TYPE_ENUM:
    named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)item);
    if (named) put(printer, named->name);
    else putInteger(printer, true, size, item);
    break;
  default: putInteger(printer, field->type < PROTOBUF_C_TYPE_UINT32, size, item);
  }
}

static void startLine(Printer *printer, int depth) {
  while (!printer->onOneLine && depth--) put(printer, "  ");
}

static void endLine(Printer *printer) { putChar(printer, printer->onOneLine ? ' ' : '\n'); }

// The descriptor has the fields in the order of their numbers.
static void putFields(Printer *printer, const ProtobufCMessage *message, int depth) {
  const ProtobufCMessageDescriptor *kind = message->descriptor;
  for (const ProtobufCFieldDescriptor *field = kind->fields; field < kind->fields + kind->n_fields;
       ++field) {
    TfcFieldItems items = tfcFieldItems(message, field);
    bool isMessage = field->type == PROTOBUF_C_TYPE_MESSAGE;
    if (!items.count && !isMessage && tfcIsMapEntry(kind)) items.count = 1;
    for (size_t i = 0; i < items.count; ++i) {
      startLine(printer, depth);
      put(printer, field->name);
      put(printer, isMessage ? " {" : ": ");
      if (isMessage) {
        endLine(printer);
        putFields(printer, ((ProtobufCMessage **)items.data)[i], depth + 1);
        startLine(printer, depth);
        putChar(printer, '}');
      } else {
        putScalar(printer, field, items.size, items.data + i * items.size);
      }
      endLine(printer);
    }
  }
}

void tfcWriteText(const void *message, MlirStringCallback write, void *data) {
  Printer printer = {write, data};
  putFields(&printer, message, 0);
  flush(&printer);
}

MlirStringRef tfcTextOnOneLine(TfcArena *arena, const void *message) {
  TfcTextBuffer text = {arena};
  Printer printer = {tfcTextAppend, &text, .onOneLine = true};
  putFields(&printer, message, 0);
  printer.filled -= printer.filled > 0; // The last blank.
  flush(&printer);
  return tfcTextFinish(&text);
}
