// Finds out what each node is, and what it is connected to.
#include "format/graphdef/import.h"
#include "format/proto/binary.h"
#include "support/bounds.h"
#include "table/op_def.h"

static TfcArena *arenaOf(const TfcNodeGraph *graph) { return graph->importer->codec.run->arena; }

bool tfcStartImport(TfcImporter *importer, const Tfc__GraphDef *graph) {
  TfcArena *arena = importer->registry.arena = importer->codec.run->arena;
  importer->producer = graph->versions ? graph->versions->producer : 0;
  TFC_FOR_EACH_IN (function, graph->library, function) {
    if (!function->signature || !function->signature->name.len) {
      if (!importer->codec.isLossless) continue; // Nothing can reach it.
      return tfcErrorAt(importer->file, "function #%zu of the library has no name", functionIndex);
    }
    MlirStringRef name = tfcTextOf(function->signature->name);
    TfcTextEntry *entry = tfcTextMapAt(arena, &importer->functions, name);
    // TensorFlow takes a repeated function if the two are equal.
    if (entry->value && !tfcMessagesEqual(entry->value, function))
      return tfcErrorAt(importer->file, "the library has two different functions called '%.*s'",
                        TFC_FMT(name));
    if (!entry->value) entry->value = function;
  }
  TFC_FOR_EACH_IN (gradient, graph->library, gradient)
    tfcTextMapAt(arena, &importer->gradients, tfcTextOf(gradient->function_name))->value = gradient;
  return true;
}

bool tfcNodeError(const TfcNodeGraph *graph, const TfcNode *node, const char *format, ...) {
  TfcArena *arena = arenaOf(graph);
  va_list arguments;
  va_start(arguments, format);
  const char *message = tfcFormatList(arena, format, arguments).data;
  va_end(arguments);
  if (node) message = tfcFormat(arena, "node '%.*s': %s", TFC_FMT(node->name), message).data;
  if (graph->function.data)
    message = tfcFormat(arena, "function '%.*s'%s %s", TFC_FMT(graph->function), node ? "," : ":",
                        message)
                  .data;
  return tfcErrorAt(graph->importer->file, "%s", message);
}

TfcNode *tfcAddNode(TfcNodeGraph *graph, MlirStringRef name, Tfc__NodeDef *def) {
  TfcNode *node = TFC_NEW(arenaOf(graph), TfcNode, 1);
  *node = (TfcNode){name, def, graph->nodes.count};
  TfcTextEntry *entry = tfcTextMapAt(arenaOf(graph), &graph->byName, name);
  // A location could not tell such a name from the function's, nor an input from an index.
  bool isValid = name.length && *name.data != '^' && !tfcTextContains(name, '@') &&
                 !tfcTextContains(name, ':');
  if (entry->value || !isValid) {
    tfcNodeError(graph, node, "its name is not %s", isValid ? "unique" : "valid");
    return NULL;
  }
  TFC_PUSH(arenaOf(graph), graph->nodes, node);
  return entry->value = node;
}

bool tfcAddNodes(TfcNodeGraph *graph, Tfc__NodeDef **defs, size_t count) {
  tfcMapReserve(arenaOf(graph), &graph->byName.byHash, (intptr_t)count);
  for (size_t i = 0; i < count; ++i)
    if (!tfcAddNode(graph, tfcTextOf(defs[i]->name), defs[i])) return false;
  return true;
}

void tfcMakeArgument(TfcNodeGraph *graph, TfcNode *node, MlirValue value) {
  *node = (TfcNode){node->name, NULL, node->position, .isLinked = true};
  TFC_PUSH(arenaOf(graph), node->values, value);
  TFC_PUSH(arenaOf(graph), node->dataTypes, tfcExportDataType(tfcTypeOf(value)));
}

const Tfc__AttrValue *tfcNodeAttr(const TfcNode *node, MlirStringRef name) {
  const Tfc__AttrValueEntry *entry = TFC_FIND_ENTRY(node->def, attr, name);
  const Tfc__OpDef__AttrDef *declared = entry ? NULL : tfcFindAttrDef(node->op, name);
  return entry ? entry->value : declared ? declared->default_value : NULL;
}

// A few bytes can stand for very many values, in every node.
static bool allowValues(TfcNodeGraph *graph, const TfcNode *node, int64_t count) {
  enum { kFree = 16 };
  int64_t *implied = &graph->importer->impliedValues;
  if (count > kFree && count > kTfcMaxImpliedValues - *implied)
    return tfcNodeError(graph, node,
                        "the long lists of results add up to more than the limit of %d",
                        kTfcMaxImpliedValues);
  *implied += count > kFree ? count : 0;
  return true;
}

static bool badAttr(TfcNodeGraph *graph, const TfcNode *node, TfcBytes name, const char *kind) {
  return tfcNodeError(graph, node, "%.*s needs the attribute '%.*s' to be %s",
                      TFC_FMT_BYTES(node->def->op), TFC_FMT_BYTES(name), kind);
}

// What a declared argument comes to in one node.
typedef struct {
  int64_t length;
  int type;
  const Tfc__DataType *types; // Or one for each value.
} Argument;

static bool readArgument(TfcNodeGraph *graph, const TfcNode *node, const Tfc__OpDef__ArgDef *arg,
                         Argument *read) {
  *read = (Argument){1, arg->type};
  const Tfc__AttrValue *value;
  if (arg->type_list_attr.len) {
    value = tfcNodeAttr(node, tfcTextOf(arg->type_list_attr));
    if (!TFC_VALUE_IS(value, LIST))
      return badAttr(graph, node, arg->type_list_attr, "a list of types");
    *read = (Argument){(int64_t)value->list->n_type, .types = value->list->type};
    return true;
  }
  if (arg->number_attr.len) {
    value = tfcNodeAttr(node, tfcTextOf(arg->number_attr));
    if (!TFC_VALUE_IS(value, I) || value->i < 0 || value->i > INT32_MAX)
      return badAttr(graph, node, arg->number_attr, "a count");
    read->length = value->i;
  }
  if (!arg->type_attr.len) return true;
  value = tfcNodeAttr(node, tfcTextOf(arg->type_attr));
  if (!TFC_VALUE_IS(value, TYPE)) return badAttr(graph, node, arg->type_attr, "a type");
  read->type = value->type;
  return true;
}

static int typeAt(Argument argument, int64_t index) {
  return argument.types ? (int)argument.types[index] : argument.type;
}

static bool resolveResults(TfcNodeGraph *graph, TfcNode *node) {
  TfcArena *arena = arenaOf(graph);
  if (!allowValues(graph, node, (int64_t)node->op->n_output_arg)) return false;
  node->outputLengths = TFC_SIZED(arena, TfcInts, (intptr_t)node->op->n_output_arg);
  TFC_FOR_EACH_IN (arg, node->op, output_arg) {
    Argument results;
    if (!readArgument(graph, node, arg, &results) || !allowValues(graph, node, results.length))
      return false;
    node->outputLengths.data[argIndex] = results.length;
    for (int64_t i = 0; i < results.length; ++i) {
      int type = typeAt(results, i);
      if (!tfcDataType(tfcBaseType(type)))
        return tfcNodeError(graph, node, "result %td cannot be of %s (%d)", node->dataTypes.count,
                            tfcDataTypeName(type), type);
      TFC_PUSH(arena, node->dataTypes, arg->is_ref ? tfcBaseType(type) + kTfcRefOffset : type);
    }
  }
  return true;
}

bool tfcResolveNode(TfcNodeGraph *graph, TfcNode *node) {
  if (node->op || !node->def) return true;
  MlirStringRef name = tfcTextOf(node->def->op);
  const Tfc__FunctionDef *callee = tfcTextMapGet(&graph->importer->functions, name);
  node->op = callee ? callee->signature : tfcFindOp(&graph->importer->registry, name);
  node->callsFunction = callee;
  if (!node->op)
    return tfcNodeError(graph, node, "Op type not registered '%.*s'%s", TFC_FMT(name),
                        graph->importer->codec.isLossless
                            ? ". Declare custom ops in an OpList, and pass that with --op-list"
                            : "");
  return resolveResults(graph, node);
}

TfcPort tfcFindPort(const TfcNodeGraph *graph, MlirStringRef name) {
  if (tfcTextConsume(&name, "^"))
    return (TfcPort){tfcTextMapGet(&graph->byName, name), kTfcControlPort};
  int64_t index = 0;
  bool hasIndex = tfcTextContains(name, ':');
  TfcNode *node = tfcTextMapGet(&graph->byName, tfcTextSplit(&name, ':'));
  return hasIndex && !tfcTextToCount(name, &index) ? (TfcPort){0} : (TfcPort){node, index};
}

// The results that `output` or `output:k` names. False if there are none such.
static bool findNamedResults(const TfcNode *node, MlirStringRef name, TfcSpan *span) {
  bool hasIndex = tfcTextContains(name, ':');
  MlirStringRef output = tfcTextSplit(&name, ':');
  *span = (TfcSpan){0};
  TFC_FOR_EACH_IN (arg, node->op, output_arg) {
    span->begin += span->count;
    span->count = node->outputLengths.data[argIndex];
    if (!tfcTextEqual(output, tfcTextOf(arg->name))) continue;
    int64_t index;
    if (!hasIndex) return true;
    if (!tfcTextToCount(name, &index) || index >= span->count) return false;
    *span = (TfcSpan){span->begin + index, 1};
    return true;
  }
  return false;
}

bool tfcResolveInput(TfcNodeGraph *graph, const TfcNode *user, MlirStringRef input,
                     TfcPorts *ports) {
  MlirStringRef rest = input;
  bool isControl = tfcTextConsume(&rest, "^");
  bool hasIndex = tfcTextContains(rest, ':');
  TfcNode *node = tfcTextMapGet(&graph->byName, isControl ? rest : tfcTextSplit(&rest, ':'));
  if (!node) return tfcNodeError(graph, user, "'%.*s' names no node", TFC_FMT(input));
  if (!tfcResolveNode(graph, node)) return false;
  TfcSpan span = {kTfcControlPort, 1};
  bool exists = true;
  if (!isControl && graph->function.data && node->def) {
    exists = findNamedResults(node, rest, &span);
  } else if (!isControl) {
    int64_t index = 0;
    exists = (!hasIndex || tfcTextToCount(rest, &index)) && index < node->dataTypes.count;
    span.begin = index;
  }
  if (!exists)
    return tfcNodeError(graph, user, "'%.*s' names no result: its node has %td", TFC_FMT(input),
                        node->dataTypes.count);
  if (!allowValues(graph, user, span.count)) return false;
  for (intptr_t i = 0; i < span.count; ++i)
    TFC_PUSH(arenaOf(graph), *ports, (TfcPort){node, span.begin + i});
  return true;
}

static bool checkInputs(TfcNodeGraph *graph, TfcNode *node) {
  int64_t next = 0;
  TFC_FOR_EACH_IN (arg, node->op, input_arg) {
    Argument wanted;
    if (!readArgument(graph, node, arg, &wanted)) return false;
    TFC_PUSH(arenaOf(graph), node->inputLengths, wanted.length);
    for (int64_t i = 0; i < wanted.length && next + i < node->inputs.count; ++i) {
      TfcPort input = node->inputs.data[next + i];
      int given = (int)input.node->dataTypes.data[input.index];
      if (tfcBaseType(given) != tfcBaseType(typeAt(wanted, i)))
        return tfcNodeError(graph, node, "input %td has to be of %s, but '%.*s' gives %s", next + i,
                            tfcDataTypeName(typeAt(wanted, i)), TFC_FMT(input.node->name),
                            tfcDataTypeName(given));
    }
    next += wanted.length;
  }
  return next == node->inputs.count ||
         tfcNodeError(graph, node, "%.*s takes %td inputs, but has %td",
                      TFC_FMT_BYTES(node->def->op), next, node->inputs.count);
}

bool tfcLinkNode(TfcNodeGraph *graph, TfcNode *node) {
  if (node->isLinked) return true;
  node->isLinked = true;
  if (!tfcResolveNode(graph, node)) return false;
  bool metControl = false;
  TFC_FOR_EACH_IN (input, node->def, input) {
    bool isControl = tfcTextStartsWith(tfcTextOf(input), "^");
    if (metControl && !isControl)
      return tfcNodeError(graph, node, "the input '%.*s' comes after a control input",
                          TFC_FMT_BYTES(input));
    metControl = isControl;
    if (!tfcResolveInput(graph, node, tfcTextOf(input), &node->inputs)) return false;
    if (!isControl) continue;
    TfcNode *awaited = node->inputs.data[--node->inputs.count].node;
    if (awaited->def) TFC_PUSH(arenaOf(graph), node->controls, awaited);
    else TFC_PUSH(arenaOf(graph), node->controlsFromArguments, input);
  }
  return checkInputs(graph, node);
}

bool tfcLinkAllNodes(TfcNodeGraph *graph) {
  TFC_FOR_EACH (node, graph->nodes)
    if (!tfcLinkNode(graph, node)) return false;
  return true;
}

static bool isFed(TfcPort port) {
  return port.index != kTfcControlPort && port.node->values.count &&
         port.node->values.data[port.index].ptr;
}

bool tfcLinkNeededNodes(TfcNodeGraph *graph, TfcPorts ends) {
  TfcPorts pending = {0};
  TFC_PUSH_ALL(arenaOf(graph), pending, ends);
  while (pending.count) {
    TfcPort port = pending.data[--pending.count];
    if (port.node->isLinked || isFed(port)) continue;
    if (!tfcLinkNode(graph, port.node)) return false;
    TFC_PUSH_ALL(arenaOf(graph), pending, port.node->inputs);
    TFC_FOR_EACH (awaited, port.node->controls)
      TFC_PUSH(arenaOf(graph), pending, (TfcPort){awaited, kTfcControlPort});
  }
  return true;
}

static void addFunctionsIn(TfcImporter *importer, const Tfc__AttrValue *value, TfcTexts *names);

static void addFunction(TfcImporter *importer, const Tfc__NameAttrList *function, TfcTexts *names) {
  TFC_PUSH(importer->codec.run->arena, *names, tfcTextOf(function->name));
  if (importer->codec.isLossless)
    TFC_FOR_EACH_IN (entry, function, attr) addFunctionsIn(importer, entry->value, names);
}

static void addFunctionsIn(TfcImporter *importer, const Tfc__AttrValue *value, TfcTexts *names) {
  if (TFC_VALUE_IS(value, FUNC)) addFunction(importer, value->func, names);
  if (TFC_VALUE_IS(value, LIST))
    TFC_FOR_EACH_IN (function, value->list, func) addFunction(importer, function, names);
}

void tfcAddMentionedFunctions(TfcImporter *importer, const Tfc__NodeDef *node, TfcTexts *names) {
  if (tfcTextMapFind(&importer->functions, tfcTextOf(node->op)))
    TFC_PUSH(importer->codec.run->arena, *names, tfcTextOf(node->op));
  TFC_FOR_EACH_IN (entry, node, attr) addFunctionsIn(importer, entry->value, names);
}
