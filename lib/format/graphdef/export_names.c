// The names of nodes, of their results, and of a function's parameters and results.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"

static bool isLower(char c) { return c >= 'a' && c <= 'z'; }
static bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
static bool isAlphanumeric(char c) { return isLower(c) || isUpper(c) || (c >= '0' && c <= '9'); }

MlirStringRef tfcLegalNodeName(TfcArena *arena, MlirStringRef name, bool isModel) {
  char *legal = (char *)tfcTextCopy(arena, name).data;
  for (size_t i = 0; i < name.length; ++i) {
    char c = legal[i];
    // TensorFlow's loaders refuse a name that starts with `_`, and take `>` only between two names.
    bool joinsNames = isModel && c == '>' && isAlphanumeric(legal[i + 1]);
    bool isLegal = i ? c == '_' || c == '/' || c == '-' || joinsNames : c == '_' && !isModel;
    if (!isLegal && !isAlphanumeric(c)) legal[i] = '.';
  }
  return mlirStringRefCreate(legal, name.length);
}

static bool keepsImportedName(const TfcExportedBody *body, const TfcExportedNode *node) {
  const TfcOrigin *origin = &node->origin;
  return origin->isUntouched && tfcIsOriginalKind(node) && origin->node.length &&
         (origin->function.data != NULL) == body->isFunctionDef && *origin->node.data != '^' &&
         !tfcTextContains(origin->node, ':');
}

// An op that does part of a node's work does not take its name, under which someone who fetches it
// would get another value.
static MlirStringRef suggestedName(const TfcExportedBody *body, const TfcExportedNode *node) {
  TfcRun *run = body->exporter->codec.run;
  if (!body->exporter->options.isModel) {
    TfcTexts names = tfcNamesIn(run, tfcLocation(node->op));
    return names.count ? tfcJoinTexts(run->arena, names, ";") : tfcOpName(node->op);
  }
  if (!node->origin.node.length || tfcLocation(node->op).ptr == tfcLocation(body->function).ptr)
    return node->kind;
  if (!node->origin.op.length || tfcIsOriginalKind(node)) return node->origin.node;
  // The runtime names the nodes of an inlined callee `call/node`, and does not make those unique.
  const TfcOpDef *original =
      tfcRowOf(tfcOpKindNamed(tfcTextConcat(run->arena, tfcText("tf."), node->origin.op)));
  bool isCall = !original || original->traits & kTfcOpCall;
  return tfcFormat(run->arena, "%.*s%c%.*s", TFC_FMT(node->origin.node), isCall ? '_' : '/',
                   TFC_FMT(node->kind));
}

// Pins have taken their names already.
void tfcNameNodes(TfcExportedBody *body) {
  TfcArena *arena = body->exporter->codec.run->arena;
  bool isModel = body->exporter->options.isModel;
  TFC_FOR_EACH (node, body->nodes)
    if (isModel && !node->name.data && keepsImportedName(body, node) &&
        tfcTextSetAdd(arena, &body->names, node->origin.node))
      node->name = node->origin.node;
  TFC_FOR_EACH (node, body->nodes)
    if (!node->name.data)
      node->name = tfcTextSetAddUnique(arena, &body->names,
                                       tfcLegalNodeName(arena, suggestedName(body, node), isModel),
                                       isModel ? "_" : "_0_");
}

TfcBytes tfcInputName(const TfcExportedBody *body, MlirValue value) {
  TfcArena *arena = body->exporter->codec.run->arena;
  const TfcExportedNode *node = tfcNodeOf(body, value);
  intptr_t index = tfcValueIndex(value);
  if (!node) return tfcBytesOf(body->argumentNames.data[index]);
  if (tfcIsControl(value)) return tfcBytesOf(tfcTextConcat(arena, tfcText("^"), node->name));
  if (!body->isFunctionDef && !index) return tfcBytesOf(node->name);
  if (!body->isFunctionDef)
    return tfcBytesOf(tfcTextConcat(arena, node->name, tfcFormat(arena, ":%td", index)));
  // A function has no lists among its outputs, but may have very many.
  intptr_t output = tfcIsOp(node->op, tf_LegacyCall) ? index : 0;
  index -= output;
  while (index >= node->outputLengths.data[output]) index -= node->outputLengths.data[output++];
  MlirStringRef parts[] = {node->name, tfcTextOf(node->def->output_arg[output]->name),
                           index ? tfcFormat(arena, "%td", index) : tfcText("0")};
  return tfcBytesOf(tfcJoinTexts(arena, (TfcTexts){parts, TFC_COUNT_OF(parts)}, ":"));
}

// Lower case, with `_` for all but letters and digits, from the first letter on.
static MlirStringRef asArgumentName(TfcArena *arena, MlirStringRef name) {
  TfcTextBuffer text = {arena};
  for (size_t i = 0; i < name.length; ++i) {
    char c = isUpper(name.data[i]) ? (char)(name.data[i] - 'A' + 'a') : name.data[i];
    if (text.bytes.count || isLower(c)) TFC_PUSH(arena, text.bytes, isAlphanumeric(c) ? c : '_');
  }
  return text.bytes.count ? tfcTextFinish(&text) : tfcText("unknown");
}

static TfcTexts entryNames(TfcRun *run, MlirOperation function, const char *side, intptr_t count,
                           TfcTextMap *taken) {
  MlirStringRef list = tfcAsString(tfcEntry(tfcAttr(function, mark_tf_entry_function), side));
  TfcTexts names = tfcTextParts(run->arena, list, ',');
  if (names.count != count) return (TfcTexts){0};
  for (intptr_t i = 0; i < count; ++i) {
    MlirStringRef node = tfcLegalNodeName(run->arena, tfcTextSplit(&names.data[i], ':'), false);
    names.data[i] = tfcTextSetAddUnique(run->arena, taken, node, "");
  }
  return names;
}

static void nameLikeTensorFlow(TfcRun *run, MlirOperation function, bool isFunctionDef,
                               TfcTexts *sides[2], const intptr_t counts[2]) {
  TfcTextMap taken = {0}, lowered = {0};
  *sides[1] = entryNames(run, function, "outputs", counts[1], &taken);
  *sides[0] = entryNames(run, function, "inputs", counts[0], &taken);
  MlirStringRef own = tfcLegalNodeName(run->arena, tfcSymbolName(function), false);
  for (int side = 0; side < 2; ++side) {
    TfcTexts *names = sides[side];
    while (names->count < counts[side])
      TFC_PUSH(run->arena, *names, tfcTextSetAddUnique(run->arena, &taken, own, ""));
    for (intptr_t i = 0; isFunctionDef && i < names->count; ++i)
      names->data[i] = tfcTextSetAddUnique(run->arena, &lowered,
                                           asArgumentName(run->arena, names->data[i]), "_");
  }
}

// Those that were imported keep their names, and new ones get others.
static void nameLosslessly(TfcRun *run, MlirOperation function, TfcTexts *sides[2],
                           const intptr_t counts[2]) {
  TfcTextMap taken = {0};
  for (int side = 0; side < 2; ++side) {
    TfcTextMap own = {0};
    *sides[side] = TFC_SIZED(run->arena, TfcTexts, counts[side]);
    for (intptr_t i = 0; i < counts[side]; ++i) {
      MlirStringRef name =
          tfcAsString((side ? tfcReturnAttr : tfcParameterAttr)(function, i, TFC_NAME_ATTR));
      if (!name.data || !tfcTextSetAdd(run->arena, &own, name)) continue;
      tfcTextSetAdd(run->arena, &taken, name);
      sides[side]->data[i] = name;
    }
  }
  for (int side = 0; side < 2; ++side)
    for (intptr_t i = 0; i < counts[side]; ++i)
      if (!sides[side]->data[i].data)
        sides[side]->data[i] = tfcTextSetAddUnique(
            run->arena, &taken, tfcFormat(run->arena, "%s_%td", side ? "output" : "input", i), "_");
}

void tfcNameSignature(TfcExporter *exporter, MlirOperation function, bool isFunctionDef,
                      TfcTexts *parameters, TfcTexts *results) {
  TfcRun *run = exporter->codec.run;
  TfcTexts *sides[] = {parameters, results};
  const intptr_t counts[] = {tfcParameterTypes(run, function).count,
                             tfcReturnTypes(run, function).count};
  if (exporter->options.isModel) nameLosslessly(run, function, sides, counts);
  else nameLikeTensorFlow(run, function, isFunctionDef, sides, counts);
}
