// A signature as Graphviz text. Each function that it calls is drawn once, as a box, and so is each
// region and each cluster that marks describe.
#include "bridge/shims/system.h"
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/origin.h"
#include "model/describe/description.h"
#include "model/nodes.h"
#include "model/request.h"

typedef struct {
  TfcRun *run;
  TfcTextBuffer *text, edges; // An edge within a box would pull both of its ends into it.
  TfcMap nodes;               // The number of the node that each value comes from.
  TfcMap functions;           // Those that are called, in the order in which they are drawn.
  TfcMap marks;               // Numbers the boxes of marked clusters.
  TfcMap fed;
  const TfcMap *needed; // Of the model's graph.
  intptr_t count;
} Picture;

static void put(Picture *picture, TfcTextBuffer *text, const char *format, ...) TFC_PRINTF(3, 4);
static void put(Picture *picture, TfcTextBuffer *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  tfcTextAppend(tfcFormatList(picture->run->arena, format, arguments), text);
  va_end(arguments);
}

// Graphviz reads backslashes and entities in a quoted label.
static const char *escaped(Picture *picture, MlirStringRef name) {
  TfcTextBuffer text = {picture->run->arena};
  name = tfcPrintable(text.arena, tfcText(tfcShimIsUtf8(name) ? tfcTextCopy(text.arena, name).data
                                                              : "(not UTF-8)"));
  for (const char *c = name.data; *c; ++c) {
    if (*c == '"' || *c == '\\') tfcTextAppend(tfcText("\\"), &text);
    tfcTextAppend(*c == '&' ? tfcText("&amp;") : mlirStringRefCreate(c, 1), &text);
  }
  return tfcTextFinish(&text).data;
}

static intptr_t addNode(Picture *picture, MlirStringRef title, MlirStringRef detail,
                        const char *shape) {
  put(picture, picture->text, "n%td [label=\"%s%s%s\" shape=%s]\n", ++picture->count,
      escaped(picture, title), detail.length ? "\\n" : "", escaped(picture, detail), shape);
  return picture->count;
}

static void openBox(Picture *picture, char kind, intptr_t number, MlirStringRef title) {
  put(picture, picture->text, "subgraph cluster_%c%td {\nlabel=\"%s\"\n", kind, number,
      escaped(picture, title));
}

static void closeBox(Picture *picture) { put(picture, picture->text, "}\n"); }

static intptr_t nodeOf(const Picture *picture, MlirValue value) {
  const TfcMapEntry *entry = tfcMapFind(&picture->nodes, value.ptr);
  return entry ? entry->number : 0;
}

static void setNode(Picture *picture, MlirValue value, intptr_t node) {
  tfcMapAt(picture->run->arena, &picture->nodes, value.ptr)->number = node;
}

static void connect(Picture *picture, MlirOperation user, intptr_t node) {
  TFC_FOR_EACH_OPERAND (value, user)
    if (node && nodeOf(picture, value))
      put(picture, &picture->edges, "n%td -> n%td%s\n", nodeOf(picture, value), node,
          tfcIsControl(value) ? " [style=dotted]" : "");
}

static void connectCallees(Picture *picture, MlirOperation op, intptr_t node) {
  TFC_FOR_EACH (reference, tfcSymbolRefs(picture->run, op)) {
    MlirOperation callee = tfcResolve(picture->run, op, reference);
    if (!tfcIsFunction(callee)) continue;
    tfcSetAdd(picture->run->arena, &picture->functions, callee.ptr);
    intptr_t box = tfcMapIndex(&picture->functions, callee.ptr);
    put(picture, &picture->edges, "n%td -> f%td [style=dashed lhead=cluster_f%td]\n", node, box,
        box);
  }
}

// Returns their number.
static int openMarkedBoxes(Picture *picture, MlirOperation op) {
  TfcArena *arena = picture->run->arena;
  MlirOperation parent = tfcIsIsland(tfcParent(op)) ? tfcParent(tfcParent(op)) : tfcParent(op);
  const void *within = parent.ptr;
  int count = 0;
  for (const char *const *mark =
           TFC_NAMES(mark_tpu_replicate, mark_replication_info, mark_xla_outside_compilation);
       *mark; ++mark) {
    MlirStringRef name = tfcStringAttr(op, *mark);
    if (!name.length) continue;
    within = tfcPairKey(arena, &picture->marks, within, tfcAttr(op, *mark).ptr);
    openBox(picture, 'm', (intptr_t)within, tfcFormat(arena, "%s: %.*s", *mark, TFC_FMT(name)));
    ++count;
  }
  return count;
}

static void drawBlock(Picture *picture, MlirBlock block, intptr_t owner);

static void drawNode(Picture *picture, MlirOperation op) {
  int boxes = openMarkedBoxes(picture, op);
  MlirStringRef kind = tfcNodeKind(op);
  if (tfcRegionCount(op)) {
    openBox(picture, 'r', picture->count + 1, kind);
    ++boxes;
  }
  intptr_t node = addNode(picture, kind, tfcOriginOf(picture->run, tfcLocation(op)).node, "box");
  connect(picture, op, node);
  connectCallees(picture, op, node);
  TFC_FOR_EACH_RESULT (result, op) setNode(picture, result, node);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region) {
      TFC_FOR_EACH (argument, tfcArguments(picture->run, block)) setNode(picture, argument, node);
      drawBlock(picture, block, node);
    }
  while (boxes--) closeBox(picture);
}

// An island or a graph has no node of its own.
static void drawContents(Picture *picture, MlirOperation op) {
  intptr_t before = picture->count;
  drawBlock(picture, tfcBody(op, 0), 0);
  intptr_t last = picture->count > before ? picture->count : nodeOf(picture, tfcOperand(op, 0));
  if (picture->count > before) connect(picture, op, before + 1);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    MlirValue given = tfcOperand(tfcTerminator(op, 0), i);
    setNode(picture, tfcResult(op, i), given.ptr ? nodeOf(picture, given) : last);
  }
}

static void drawPin(Picture *picture, MlirOperation pin) {
  bool isInput = tfcMapHas(&picture->fed, pin.ptr), isOutput = tfcMapHas(picture->needed, pin.ptr);
  MlirStringRef name = tfcStringAttr(pin, TFC_PIN_NAME_ATTR);
  intptr_t node = isInput || isOutput
                      ? addNode(picture, tfcText(isInput ? "input" : "output"), name, "ellipse")
                      : 0;
  if (!isInput) connect(picture, pin, node);
  for (intptr_t i = 0; i < tfcResultCount(pin); ++i)
    setNode(picture, tfcResult(pin, i), isInput ? node : nodeOf(picture, tfcOperand(pin, i)));
}

static void drawOp(Picture *picture, MlirOperation op, intptr_t owner) {
  if (tfcIsIsland(op) || tfcIsGraph(op)) drawContents(picture, op);
  else if (tfcIsOp(op, tf__TfcName)) drawPin(picture, op);
  else if (tfcIsOp(op, tf_executor_NextIteration_Sink))
    put(picture, &picture->edges, "n%td -> n%td [constraint=false]\n",
        nodeOf(picture, tfcOperand(op, 1)), nodeOf(picture, tfcOperand(op, 0)));
  else if (tfcNodeKind(op).length) drawNode(picture, op);
  else connect(picture, op, owner);
}

static void drawBlock(Picture *picture, MlirBlock block, intptr_t owner) {
  TFC_FOR_EACH_OP (op, block) drawOp(picture, op, owner);
}

static void drawFunction(Picture *picture, MlirOperation function, intptr_t number) {
  TfcRun *run = picture->run;
  openBox(picture, 'f', number, tfcSymbolName(function));
  put(picture, picture->text, "f%td [shape=point style=invis]\n", number);
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0)))
    if (tfcIsUsed(argument))
      setNode(picture, argument,
              addNode(picture, tfcFormat(run->arena, "argument %td", tfcValueIndex(argument)),
                      tfcText(tfcTypeText(run, tfcTypeOf(argument))), "ellipse"));
  intptr_t results = tfcReturnTypes(run, function).count
                         ? addNode(picture, tfcText("results"), tfcText(""), "ellipse")
                         : 0;
  TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    drawBlock(picture, block, results);
  closeBox(picture);
}

// What a session runs for the outputs, when the inputs are fed.
static void drawNodes(Picture *picture, const TfcWayIn *signature) {
  TfcRun *run = picture->run;
  TfcMap needed = {0};
  TFC_FOR_EACH (pin, signature->inputs) tfcSetAdd(run->arena, &picture->fed, pin.ptr);
  TFC_FOR_EACH (pin, signature->outputs) tfcSetAdd(run->arena, &needed, tfcParent(pin).ptr);
  if (!needed.entries.count) return;
  MlirOperation graph = tfcParent(tfcParent(signature->outputs.data[0]));
  tfcAddNodesOfRequest(run, &needed, &picture->fed);
  TFC_FOR_EACH (pin, signature->outputs) tfcSetAdd(run->arena, &needed, pin.ptr);
  picture->needed = &needed;
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0))
    if (tfcMapHas(&needed, node.ptr)) drawOp(picture, node, 0);
}

void tfcDrawSignature(TfcRun *run, const TfcWayIn *signature, TfcTextBuffer *text) {
  static const TfcMap none = {0};
  Picture picture = {run, text, {run->arena}};
  put(&picture, text, "digraph {\nlabel=\"%s\"\nlabelloc=t\ncompound=true\n",
      escaped(&picture, signature->name));
  if (signature->function.ptr) tfcSetAdd(run->arena, &picture.functions, signature->function.ptr);
  else drawNodes(&picture, signature);
  picture.needed = &none;
  for (intptr_t i = 0; i < picture.functions.entries.count; ++i)
    drawFunction(&picture, (MlirOperation){(void *)picture.functions.entries.data[i].key}, i);
  tfcTextAppend(tfcTextFinish(&picture.edges), text);
  closeBox(&picture);
}
