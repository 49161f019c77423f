#include "pass/pass_names.h"

#include "bridge/shims/system.h"
#include "support/text.h"

static void say(MlirStringCallback onError, void *data, const char *format, ...) TFC_PRINTF(3, 4);
static void say(MlirStringCallback onError, void *data, const char *format, ...) {
  TfcArena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  onError(tfcFormatList(&arena, format, arguments), data);
  va_end(arguments);
  tfcArenaFree(&arena);
}

// A slip or two of the finger, or a quarter of a long name.
static bool isClose(MlirStringRef wanted, unsigned distance) {
  return distance <= (wanted.length < 8 ? (wanted.length + 1) / 3 : wanted.length / 4);
}

void tfcConsiderName(MlirStringRef name, void *data) {
  TfcNearestName *nearest = data;
  // Only a name of about the right length can be close, which also bounds the work.
  if (nearest->wanted.length > 2 * name.length) return;
  unsigned distance = tfcShimEditDistance(nearest->wanted, name);
  if (!isClose(nearest->wanted, distance)) return;
  if (!nearest->name.data || distance < nearest->distance ||
      (distance == nearest->distance && tfcTextCompare(name, nearest->name) < 0))
    *nearest = (TfcNearestName){nearest->wanted, name, distance};
}

void tfcSuggestName(const TfcNearestName *nearest, const char *prefix, MlirStringCallback onError,
                    void *data) {
  if (nearest->name.data)
    say(onError, data, "; did you mean '%s%.*s'?", prefix, TFC_FMT(nearest->name));
  say(onError, data, "\n");
}

void tfcReportUnknownPass(MlirStringRef name, MlirStringCallback onError, void *data) {
  if (tfcIsTensorFlowPass(name) && !tfcShimIsPassName(name)) {
    say(onError, data, "'%.*s' is a TensorFlow pass that tfpasses does not have\n", TFC_FMT(name));
    return;
  }
  TfcNearestName nearest = {name};
  for (const TfcPassFamily *const *family = tfcPassFamilies; *family; ++family)
    for (const TfcPassDef *const *def = (*family)->passes; *def; ++def)
      tfcConsiderName(tfcText((*def)->name), &nearest);
  if (!tfcShimIsPassName(name))
    for (const char *const *generic = TFC_NAMES("canonicalize", "cse", "inline", "symbol-dce");
         *generic; ++generic)
      tfcConsiderName(tfcText(*generic), &nearest);
  say(onError, data, "unknown pass '%.*s'", TFC_FMT(name));
  tfcSuggestName(&nearest, "", onError, data);
}

static bool isBlank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static MlirStringRef trimmed(MlirStringRef text) {
  while (text.length && isBlank(text.data[0]))
    text = (MlirStringRef){text.data + 1, text.length - 1};
  while (text.length && isBlank(text.data[text.length - 1])) --text.length;
  return text;
}

// Takes the text up to the first of `stops` that is outside quotes and braces, and leaves that.
static MlirStringRef takeUntil(MlirStringRef *text, const char *stops) {
  size_t end = 0, depth = 0;
  for (char quote = 0; end < text->length; ++end) {
    char c = text->data[end];
    if (quote) quote = (char)(c == quote ? 0 : quote);
    else if (!depth && c && strchr(stops, c)) break;
    else if (c == '"' || c == '\'') quote = c;
    else if (c == '{') ++depth;
    else if (c == '}' && depth) --depth;
  }
  MlirStringRef taken = {text->data, end};
  if (end) *text = (MlirStringRef){text->data + end, text->length - end};
  return taken;
}

static char takeChar(MlirStringRef *text) {
  if (!text->length) return 0;
  --text->length;
  return *text->data++;
}

static MlirStringRef unwrapped(MlirStringRef text) {
  text = trimmed(text);
  if (text.length < 2) return text;
  char first = text.data[0], last = text.data[text.length - 1];
  bool wrapped = first == '{' ? last == '}' : first == last && (first == '"' || first == '\'');
  return wrapped ? trimmed((MlirStringRef){text.data + 1, text.length - 2}) : text;
}

// What the option expects, if `value` is not that.
static const char *unmetExpectation(TfcOptionKind kind, MlirStringRef value) {
  if (kind == kTfcBoolOption)
    return tfcTextIsAny(value,
                        TFC_NAMES("", "true", "True", "TRUE", "1", "false", "False", "FALSE", "0"))
               ? NULL
               : "true or false";
  if (kind == kTfcIntOption) return tfcShimIsInteger(value) ? NULL : "an integer";
  if (kind == kTfcFloatOption) return tfcShimIsFloat(value) ? NULL : "a number";
  for (bool hasMore = kind == kTfcIntListOption && value.length; hasMore;
       hasMore = takeChar(&value))
    if (!tfcShimIsInteger(unwrapped(takeUntil(&value, ",")))) return "integers separated by commas";
  return NULL;
}

bool tfcCheckPassOptions(const TfcPassDef *def, MlirStringRef options, MlirStringCallback onError,
                         void *data) {
  for (options = trimmed(options); options.length; options = trimmed(options)) {
    MlirStringRef name = trimmed(takeUntil(&options, "= ")), value = {0};
    bool hasValue = takeChar(&options) == '=';
    if (hasValue) value = unwrapped(takeUntil(&options, " "));
    const TfcOptionDef *option = def->options;
    TfcNearestName nearest = {name};
    for (; option && option->name && !tfcTextIs(name, option->name); ++option)
      tfcConsiderName(tfcText(option->name), &nearest);
    if (!option || !option->name) {
      say(onError, data, "%s has no option '%.*s'", def->name, TFC_FMT(name));
      for (option = def->options; !nearest.name.data && option && option->name; ++option)
        say(onError, data, "%s%s", option == def->options ? "; it has " : ", ", option->name);
      tfcSuggestName(&nearest, "", onError, data);
      return false;
    }
    if (!hasValue && option->kind != kTfcBoolOption) {
      say(onError, data, "option '%s' of %s needs a value\n", option->name, def->name);
      return false;
    }
    const char *expected = unmetExpectation(option->kind, value);
    if (!expected) continue;
    say(onError, data, "option '%s' of %s expects %s, not '%.*s'\n", option->name, def->name,
        expected, TFC_FMT(value));
    return false;
  }
  return true;
}

bool tfcCheckPipeline(MlirStringRef pipeline, MlirStringCallback onError, void *data) {
  while (pipeline.length) {
    MlirStringRef name = trimmed(takeUntil(&pipeline, ",(){"));
    char next = takeChar(&pipeline);
    MlirStringRef options = next == '{' ? takeUntil(&pipeline, "}") : (MlirStringRef){0};
    if (next == '{') takeChar(&pipeline);
    if (next == '(' || !name.length) continue;
    if (!tfcShimIsPassName(name)) {
      tfcReportUnknownPass(name, onError, data);
      return false;
    }
    const TfcPassDef *def = tfcPassDefNamed(name);
    if (def && !tfcCheckPassOptions(def, options, onError, data)) return false;
  }
  return true;
}

MlirStringRef tfcNestFunctionPasses(TfcArena *arena, MlirStringRef pipeline) {
  pipeline = trimmed(pipeline);
  if (tfcTextEndsWith(pipeline, ")") && tfcTextConsume(&pipeline, "builtin.module("))
    --pipeline.length;
  TfcTextBuffer nested = {arena};
  for (intptr_t depth = 0; pipeline.length;) {
    MlirStringRef element = takeUntil(&pipeline, ",()"), rest = element;
    const TfcPassDef *def = depth ? NULL : tfcPassDefNamed(trimmed(takeUntil(&rest, "{")));
    bool nests = def && !def->readsCallees && !strcmp(def->anchor, "func.func");
    tfcTextAppend(tfcText(nests ? "func.func(" : ""), &nested);
    tfcTextAppend(element, &nested);
    tfcTextAppend(tfcText(nests ? ")" : ""), &nested);
    char separator = takeChar(&pipeline);
    depth += (separator == '(') - (separator == ')');
    tfcTextAppend(mlirStringRefCreate(&separator, separator != 0), &nested);
  }
  return tfcTextFinish(&nested);
}
