// Each function is flattened into a list of tokens and a list of callees. Two functions are
// equivalent if assuming so, and the same of their callees pair by pair, meets no unequal tokens.
#include "analysis/function_equivalence.h"

typedef struct Outline Outline;
typedef TFC_VECTOR(Outline *) Outlines;

struct Outline {
  TfcInts tokens;
  Outlines callees;
  uint64_t tokenHash, hash;
  bool reachesCycle;
  // A union-find forest of the functions that are known, or assumed, to be equivalent.
  Outline *parent;
  intptr_t descendants;
};

struct TfcEquivalence {
  TfcRun *run;
  const TfcCallGraph *graph;
  Outline *outlines; // By call graph index.
  TfcInts tokens;    // Of the function that is being flattened.
  TfcMap bodies;     // From a hash of tokens to the first Outline that had it.
};

typedef struct {
  TfcEquivalence *equivalence;
  TfcArena *scratch;
  Outline *outline;
  MlirOperation op;
  TfcMap users;   // The ops that name a function.
  TfcMap numbers; // Values and blocks, in order of first mention.
} Flattening;

static void addNumber(Flattening *flat, int64_t number) {
  TFC_PUSH_OWNED(flat->equivalence->run->arena, flat->equivalence->tokens, number);
}

static void addInterned(Flattening *flat, const void *pointer) {
  addNumber(flat, (intptr_t)pointer);
}

static void addLocal(Flattening *flat, const void *valueOrBlock) {
  const TfcMapEntry *entry = tfcMapAt(flat->scratch, &flat->numbers, valueOrBlock);
  addNumber(flat, entry - flat->numbers.entries.data);
}

static void addDefinition(Flattening *flat, MlirValue value) {
  addLocal(flat, value.ptr);
  addInterned(flat, tfcTypeOf(value).ptr);
}

// Returns a stand-in that tells only which of the function's references this is.
static MlirAttribute addReference(MlirAttribute reference, void *data) {
  Flattening *flat = data;
  TfcRun *run = flat->equivalence->run;
  const TfcCallNode *node =
      tfcCallNode(flat->equivalence->graph, tfcResolve(run, flat->op, reference));
  addInterned(flat, node ? NULL : reference.ptr);
  if (node) TFC_PUSH(run->arena, flat->outline->callees, &flat->equivalence->outlines[node->index]);
  return mlirFlatSymbolRefAttrGet(run->context,
                                  tfcFormat(flat->scratch, "%td", flat->equivalence->tokens.count));
}

// Item by item, since a reference that one attribute repeats is visited only once.
static void addAttrsWithCallees(Flattening *flat, MlirAttribute dictionary) {
  TfcRun *run = flat->equivalence->run;
  TfcAttrs attrs = tfcAsDictionary(run, dictionary);
  addNumber(flat, attrs.count);
  TFC_FOR_EACH (attr, attrs) {
    TfcAttrValues one = TFC_ATTR_VALUES(attr.value), items = tfcAsArray(run, attr.value);
    addInterned(flat, attr.id.ptr);
    addNumber(flat, items.count);
    TFC_FOR_EACH (item, items.count ? items : one)
      addInterned(flat, tfcShimMapSymbols(item, addReference, flat).ptr);
  }
}

static void addAttrs(Flattening *flat, MlirAttribute dictionary) {
  if (tfcMapHas(&flat->users, flat->op.ptr)) addAttrsWithCallees(flat, dictionary);
  else addInterned(flat, dictionary.ptr);
}

static void addRegions(Flattening *flat, MlirOperation owner);

static void addOp(Flattening *flat, MlirOperation op) {
  flat->op = op;
  addInterned(flat, mlirOperationGetName(op).ptr);
  addAttrs(flat, tfcShimInherentAttrs(op));
  addAttrs(flat, tfcShimDiscardableAttrs(op));
  addNumber(flat, tfcOperandCount(op));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) addLocal(flat, tfcOperand(op, i).ptr);
  addNumber(flat, tfcResultCount(op));
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) addDefinition(flat, tfcResult(op, i));
  addNumber(flat, mlirOperationGetNumSuccessors(op));
  for (intptr_t i = 0; i < mlirOperationGetNumSuccessors(op); ++i)
    addLocal(flat, mlirOperationGetSuccessor(op, i).ptr);
  addRegions(flat, op);
}

static void addRegions(Flattening *flat, MlirOperation owner) {
  enum { kEndOfBlock = -1, kEndOfRegion = -2 };
  addNumber(flat, tfcRegionCount(owner));
  TFC_FOR_EACH_REGION (region, owner) {
    TFC_FOR_EACH_BLOCK (block, region) {
      addLocal(flat, block.ptr);
      addNumber(flat, tfcArgumentCount(block));
      for (intptr_t i = 0; i < tfcArgumentCount(block); ++i)
        addDefinition(flat, tfcArgument(block, i));
      TFC_FOR_EACH_OP (op, block) addOp(flat, op);
      addNumber(flat, kEndOfBlock);
    }
    addNumber(flat, kEndOfRegion);
  }
}

// The attributes of a function without those that only name it or its parameters.
static void addHeader(Flattening *flat, MlirOperation function) {
  TfcRun *run = flat->equivalence->run;
  TfcAttrs ignored = TFC_ATTRS({attr_sym_name}, {attr_sym_visibility}, {mark_tf_original_func_name},
                               {attr_arg_attrs});
  addAttrs(flat, tfcMakeDictionary(run, tfcWithAttrs(run, tfcAttrs(run, function), ignored)));
  TfcAttrValues parameters = tfcAsArray(run, tfcAttr(function, attr_arg_attrs));
  for (intptr_t i = 0; i < tfcArgumentCount(tfcBody(function, 0)); ++i) {
    TfcAttrs attrs = tfcAsDictionary(run, i < parameters.count ? parameters.data[i] : TFC_NO_ATTR);
    attrs = tfcWithAttrs(run, attrs, TFC_ATTRS({mark_tf_user_specified_name}));
    addAttrs(flat, tfcMakeDictionary(run, attrs));
  }
}

static uint64_t mix(uint64_t hash, uint64_t item) {
  hash = (hash ^ item) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

// Copies of one function share their tokens.
static void keepTokens(TfcEquivalence *equivalence, Outline *outline) {
  TfcArena *arena = equivalence->run->arena;
  TFC_FOR_EACH (token, equivalence->tokens) outline->tokenHash = mix(outline->tokenHash, token);
  TfcMapEntry *first =
      tfcMapAt(arena, &equivalence->bodies, tfcNumberKey((intptr_t)outline->tokenHash));
  const Outline *twin = first->value;
  outline->tokens = twin && tfcIntsEqual(twin->tokens, equivalence->tokens)
                        ? twin->tokens
                        : tfcIntsCopy(arena, equivalence->tokens);
  if (!twin) first->value = outline;
  equivalence->tokens.count = 0;
}

static void flatten(TfcEquivalence *equivalence, const TfcCallNode *node) {
  TfcArena scratch = {0};
  Outline *outline = &equivalence->outlines[node->index];
  Flattening flat = {equivalence, &scratch, outline, node->function};
  tfcMapReserve(&scratch, &flat.numbers, 32);
  TFC_FOR_EACH (edge, node->outgoing) tfcSetAdd(&scratch, &flat.users, edge.user.ptr);
  addInterned(&flat, tfcIsDeclaration(node->function) ? node->function.ptr : NULL);
  addHeader(&flat, node->function);
  addRegions(&flat, node->function);
  keepTokens(equivalence, outline);
  tfcArenaFree(&scratch);
}

TfcEquivalence *tfcEquivalence(TfcRun *run, const TfcCallGraph *graph, TfcCallNodes roots) {
  TfcEquivalence *equivalence = TFC_NEW(run->arena, TfcEquivalence, 1);
  *equivalence = (TfcEquivalence){run, graph, TFC_NEW(run->arena, Outline, graph->nodes.count)};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) {
    flatten(equivalence, node);
    equivalence->outlines[node->index].reachesCycle = node->isRecursive;
  }
  TFC_FOR_EACH (node, graph->calleesFirst) {
    Outline *outline = &equivalence->outlines[node->index];
    outline->hash = outline->tokenHash;
    // Equivalent cycles may differ in length, so the hash does not look into them.
    TFC_FOR_EACH (callee, outline->callees) {
      outline->reachesCycle |= callee->reachesCycle;
      outline->hash = mix(outline->hash, callee->reachesCycle ? callee->tokenHash : callee->hash);
    }
  }
  return equivalence;
}

uintptr_t tfcFunctionHash(const TfcEquivalence *equivalence, const TfcCallNode *node) {
  return equivalence->outlines[node->index].hash;
}

static Outline *rootOf(Outline *outline) {
  while (outline->parent) outline = outline->parent;
  return outline;
}

// Returns the root that ceases to be one.
static Outline *join(Outline *a, Outline *b) {
  Outline *child = a->descendants < b->descendants ? a : b;
  child->parent = child == a ? b : a;
  child->parent->descendants += child->descendants + 1;
  return child;
}

bool tfcAreEquivalent(TfcEquivalence *equivalence, const TfcCallNode *a, const TfcCallNode *b) {
  TfcArena scratch = {0};
  Outlines assumed = {0};
  Outlines pairs =
      TFC_ITEMS(Outline *, &equivalence->outlines[a->index], &equivalence->outlines[b->index]);
  bool equal = true;
  for (intptr_t i = 0; equal && i < pairs.count; i += 2) {
    Outline *left = rootOf(pairs.data[i]), *right = rootOf(pairs.data[i + 1]);
    if (left == right) continue;
    equal = left->hash == right->hash && left->callees.count == right->callees.count &&
            tfcIntsEqual(left->tokens, right->tokens);
    if (!equal) continue;
    TFC_PUSH(&scratch, assumed, join(left, right));
    for (intptr_t j = 0; j < left->callees.count; ++j) {
      TFC_PUSH(&scratch, pairs, left->callees.data[j]);
      TFC_PUSH(&scratch, pairs, right->callees.data[j]);
    }
  }
  if (!equal)
    TFC_FOR_EACH_REVERSED (child, assumed) {
      child->parent->descendants -= child->descendants + 1;
      child->parent = NULL;
    }
  tfcArenaFree(&scratch);
  return equal;
}
