// A description for people. Long lists are cut, and the JSON form has them whole.
#include "model/describe/description.h"
#include "model/nodes.h"

#include <stdlib.h>

enum { kLongestList = 12, kLineWidth = 96 };

typedef struct {
  TfcRun *run;
  TfcTextBuffer *text;
} Page;

static void line(Page *page, const char *format, ...) TFC_PRINTF(2, 3);
static void line(Page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef text = tfcFormatList(page->run->arena, format, arguments);
  va_end(arguments);
  tfcTextAppend(tfcPrintable(page->run->arena, text), page->text);
  tfcTextAppend(tfcText("\n"), page->text);
}

static void heading(Page *page, const char *title, const char *summary) {
  tfcTextAppend(tfcText("\n"), page->text);
  line(page, "%s%s%s", title, *summary ? ": " : "", summary);
}

// Items with commas between them, over as many lines as they need.
static void flow(Page *page, const char *indent, TfcTexts items) {
  for (intptr_t begin = 0, end = 0; begin < items.count; begin = end) {
    size_t width = strlen(indent) + items.data[end++].length;
    while (end < items.count && (width += 2 + items.data[end].length) < kLineWidth) ++end;
    line(page, "%s%s%s", indent,
         tfcJoinTexts(page->run->arena, TFC_SLICE(items, begin, end), ", ").data,
         end < items.count ? "," : "");
  }
}

static const char *stringAt(Page *page, MlirAttribute entries, const char *key) {
  return tfcPrintable(page->run->arena, tfcAsString(tfcEntry(entries, key))).data;
}

static long long numberAt(MlirAttribute entries, const char *key) {
  return tfcAsInt(tfcEntry(entries, key), -1);
}

static TfcAttrValues listAt(Page *page, MlirAttribute entries, const char *key) {
  return tfcAsArray(page->run, tfcEntry(entries, key));
}

static const char *sizeText(Page *page, long long bytes) {
  static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
  intptr_t unit = 0;
  long long scale = 1;
  for (; unit + 1 < TFC_COUNT_OF(units) && bytes / scale >= 1000; ++unit) scale *= 1000;
  if (bytes < 0) return "";
  if (!unit) return tfcFormat(page->run->arena, "%lld bytes", bytes).data;
  return tfcFormat(page->run->arena, "%lld.%lld %s", bytes / scale, bytes % scale * 10 / scale,
                   units[unit])
      .data;
}

// An integer, a switch, a string, or a list of integers in which some may be unknown.
static MlirStringRef valueText(TfcRun *run, MlirAttribute value) {
  if (tfcIsBool(value)) return tfcText(tfcAsBool(value, false) ? "true" : "false");
  if (tfcIsInt(value)) return tfcFormat(run->arena, "%lld", (long long)tfcAsInt(value, 0));
  if (mlirAttributeIsAUnit(value)) return tfcText("?");
  if (!tfcIsArray(value)) return tfcAsString(value);
  TfcTexts items = {0};
  TFC_FOR_EACH (item, tfcAsArray(run, value)) TFC_PUSH(run->arena, items, valueText(run, item));
  return tfcFormat(run->arena, "[%s]", tfcJoinTexts(run->arena, items, ", ").data);
}

static void writeTensors(Page *page, const char *indent, TfcAttrValues tensors) {
  enum { kWidestName = 48 };
  int width = 0;
  TFC_FOR_EACH (tensor, tensors) {
    size_t length = strlen(stringAt(page, tensor, "name"));
    if (length > (size_t)width && length <= kWidestName) width = (int)length;
  }
  TFC_FOR_EACH (tensor, tensors) {
    MlirAttribute shape = tfcEntry(tensor, "shape");
    const char *size = sizeText(page, numberAt(tensor, "bytes"));
    line(page, "%s%-*s  %s %s%s%s", indent, width, stringAt(page, tensor, "name"),
         stringAt(page, tensor, "dtype"),
         tfcIsArray(shape) ? valueText(page->run, shape).data : "of any shape", *size ? "  " : "",
         size);
  }
}

static void writeSignatures(Page *page, TfcAttrValues signatures) {
  heading(page, "Signatures", signatures.count ? "" : "none");
  TFC_FOR_EACH (signature, signatures) {
    line(page, "  %s", stringAt(page, signature, "name"));
    writeTensors(page, "    in   ", listAt(page, signature, "inputs"));
    writeTensors(page, "    out  ", listAt(page, signature, "outputs"));
  }
}

// Those that are shown. writeRest tells of the others.
static TfcAttrValues shown(TfcAttrValues items) {
  return TFC_SLICE(items, 0, items.count < kLongestList ? items.count : kLongestList);
}

static void writeRest(Page *page, TfcAttrValues items) {
  if (items.count > kLongestList)
    line(page, "  and %td more, which the JSON form lists", items.count - kLongestList);
}

typedef struct {
  long long weight;
  intptr_t position;
} Ranked;

static int heavierFirst(const void *a, const void *b) {
  const Ranked *left = a, *right = b;
  if (left->weight != right->weight) return left->weight > right->weight ? -1 : 1;
  return left->position < right->position ? -1 : left->position > right->position;
}

// The positions of the weights, from the largest down.
static Ranked *rank(TfcArena *arena, TfcInts weights) {
  Ranked *ranked = TFC_NEW(arena, Ranked, weights.count + 1);
  for (intptr_t i = 0; i < weights.count; ++i) ranked[i] = (Ranked){weights.data[i], i};
  qsort(ranked, (size_t)weights.count, sizeof *ranked, heavierFirst);
  return ranked;
}

static void writeVariables(Page *page, MlirAttribute graph) {
  TfcArena *arena = page->run->arena;
  TfcAttrValues variables = listAt(page, graph, "variables"), largestFirst = {0};
  TfcInts sizes = {0};
  TFC_FOR_EACH (variable, variables) TFC_PUSH(arena, sizes, numberAt(variable, "bytes"));
  const Ranked *ranked = rank(arena, sizes);
  for (intptr_t i = 0; i < variables.count; ++i)
    TFC_PUSH(arena, largestFirst, variables.data[ranked[i].position]);
  heading(page, "Variables",
          variables.count ? tfcFormat(arena, "%td, of %s", variables.count,
                                      sizeText(page, numberAt(graph, "variable_bytes")))
                                .data
                          : "none");
  writeTensors(page, "  ", shown(largestFirst));
  writeRest(page, variables);
}

static TfcTexts countsText(Page *page, MlirAttribute counts) {
  TfcArena *arena = page->run->arena;
  TfcAttrs entries = tfcAsDictionary(page->run, counts);
  TfcInts weights = {0};
  TFC_FOR_EACH (entry, entries) TFC_PUSH(arena, weights, tfcAsInt(entry.value, 0));
  const Ranked *ranked = rank(arena, weights);
  TfcTexts texts = {0};
  for (intptr_t i = 0; i < entries.count; ++i)
    TFC_PUSH(arena, texts,
             tfcFormat(arena, "%lld %s", ranked[i].weight, entries.data[ranked[i].position].name));
  return texts;
}

static const char *placeText(Page *page, MlirAttribute node) {
  const char *function = stringAt(page, node, "function");
  return tfcFormat(page->run->arena, "%s%s%s", stringAt(page, node, "node"),
                   *function ? " in " : "", function)
      .data;
}

// Settings that are not in use are left out.
static void writeQueue(Page *page, MlirAttribute queue) {
  TfcRun *run = page->run;
  line(page, "  %s", placeText(page, queue));
  bool hasPriorities = numberAt(queue, attr_low_priority_max_batch_size) > 0;
  TfcTexts settings = {0};
  TFC_FOR_EACH (entry, tfcAsDictionary(run, queue)) {
    MlirStringRef value = valueText(run, entry.value);
    if (!value.length || tfcTextIsAny(tfcText(entry.name), TFC_NAMES("node", "function")) ||
        (!hasPriorities && strstr(entry.name, "priority")))
      continue;
    TFC_PUSH(run->arena, settings, tfcFormat(run->arena, "%s %.*s", entry.name, TFC_FMT(value)));
  }
  flow(page, "    ", settings);
}

static const char *countOrNone(Page *page, intptr_t count) {
  return count ? tfcFormat(page->run->arena, "%td", count).data : "none";
}

static void writeGraph(Page *page, MlirAttribute graph) {
  writeSignatures(page, listAt(page, graph, "signatures"));
  writeVariables(page, graph);
  heading(page, "Ops",
          tfcFormat(page->run->arena, "%lld, with %lld function%s and %s of constants",
                    numberAt(graph, "op_count"), numberAt(graph, "function_count"),
                    numberAt(graph, "function_count") == 1 ? "" : "s",
                    sizeText(page, numberAt(graph, "constant_bytes")))
              .data);
  flow(page, "  ", countsText(page, tfcEntry(graph, "ops")));
  TfcTexts devices = countsText(page, tfcEntry(graph, "devices"));
  heading(page, "Ops on devices", devices.count ? "" : "none is placed");
  flow(page, "  ", devices);

  TfcAttrValues queues = listAt(page, graph, "batch_queues");
  heading(page, "Batch queues", countOrNone(page, queues.count));
  TFC_FOR_EACH (queue, queues) writeQueue(page, queue);

  TfcAttrValues stranded = listAt(page, graph, "no_cpu_kernel");
  heading(page, "Ops that a CPU cannot run", countOrNone(page, stranded.count));
  TFC_FOR_EACH (node, shown(stranded))
    line(page, "  %s (%s) %s", stringAt(page, node, "op"), placeText(page, node),
         stringAt(page, node, "reason"));
  writeRest(page, stranded);

  TfcAttrValues jobs = listAt(page, graph, "jobs");
  heading(page, "Jobs that would change it", jobs.count ? "" : "none");
  TFC_FOR_EACH (job, jobs)
    line(page, "  --%-28s%s", stringAt(page, job, "name"), stringAt(page, job, "purpose"));
}

void tfcWriteDescription(TfcRun *run, MlirAttribute description, TfcTextBuffer *text) {
  Page page = {run, text};
  line(&page, "Format: %s", stringAt(&page, description, "format"));
  TFC_FOR_EACH (graph, listAt(&page, description, "graphs")) {
    TfcTexts tags = {0};
    TFC_FOR_EACH (tag, listAt(&page, graph, "tags")) TFC_PUSH(run->arena, tags, tfcAsString(tag));
    if (tags.count) heading(&page, "Meta graph", tfcJoinTexts(run->arena, tags, ",").data);
    writeGraph(&page, graph);
  }
}
