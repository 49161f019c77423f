#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/origin.h"
#include "pass/functionalize/clients.h"
#include "support/bounds.h"
#include "support/text_map.h"

static bool branchesOrLoops(MlirOperation op) {
  return tfcIsSwitch(op) || TFC_IS_ANY_OP(op, tf_executor_Merge, tf_executor_Enter);
}

bool tfcHasV1BranchesOrLoops(MlirOperation function) {
  return tfcFind(function, branchesOrLoops).ptr;
}

static bool convertLoops(TfcDraft *draft, MlirOperation graph, bool isModel) {
  TfcFrames frames;
  if (!tfcFindFrames(draft, graph, &frames)) return false;
  if (isModel && frames.count > 1 &&
      !(tfcTrimLoops(draft, graph, frames) && tfcFindFrames(draft, graph, &frames)))
    return false;
  TFC_FOR_EACH_REVERSED (frame, frames)
    if (frame->parent && !tfcConvertLoop(draft, frame)) return false;
  return true;
}

static bool convertConditionals(TfcDraft *draft, MlirOperation graph, bool isModel) {
  TfcRun *run = draft->run;
  MlirBlock block = tfcBody(graph, 0);
  if (!tfcSortGraph(draft, graph)) return false;
  TfcScopes scopes = {draft};
  TfcPlaces places;
  if (!tfcPlaceNodes(&scopes, graph, &places)) return false;
  if (isModel) tfcFindClients(draft, graph, places);
  TfcBranchings branchings = tfcGroupNodes(run, block, places);
  TfcBuilder builder = tfcBefore(run, tfcLastOp(block));
  TFC_FOR_EACH (branching, branchings) {
    MlirValue predicate = branching->choice->predicate;
    TfcOpSpec identity = {tf_Identity, TFC_VALUES(predicate), TFC_TYPES(tfcTypeOf(predicate))};
    branching->predicate = tfcBuildNode(&builder, identity, (TfcValues){0});
  }
  tfcRemoveSwitches(run, block, places);
  TFC_FOR_EACH_REVERSED (branching, branchings)
    if (!tfcConvertBranching(draft, branching)) return false;
  return tfcSortGraph(draft, graph);
}

// TensorFlow refuses a graph in which a node wants to be placed with one that is not there.
static void dropLostColocations(TfcDraft *draft, MlirOperation graph) {
  TfcRun *run = draft->run;
  TfcOps ops = tfcCollectAll(run, graph);
  TfcTextMap names = {0};
  TFC_FOR_EACH (op, ops)
    if (tfcIsOp(op, tf__TfcName))
      tfcTextSetAdd(run->arena, &names, tfcStringAttr(op, TFC_PIN_NAME_ATTR));
    else if (!draft->isModel && tfcInDialect(op, dialect_tf) && !tfcMapGet(&draft->parts, op.ptr))
      tfcTextSetAdd(run->arena, &names, tfcOriginOf(run, tfcLocation(op)).node);
  TFC_FOR_EACH (op, ops) {
    TfcAttrValues group = tfcAsArray(run, tfcAttr(op, mark_class)), kept = {0};
    TFC_FOR_EACH (member, group) {
      MlirStringRef name = tfcAsString(member);
      if (!tfcTextConsume(&name, "loc:@") || tfcTextMapFind(&names, name))
        TFC_PUSH(run->arena, kept, member);
    }
    if (kept.count < group.count)
      tfcSetAttr(run, op, mark_class, kept.count ? tfcMakeArray(run, kept) : TFC_NO_ATTR);
  }
}

static bool convertGraph(TfcDraft *draft, MlirOperation graph) {
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    MlirOperation user = tfcResultCount(node) ? tfcNestedControlUser(node) : TFC_NO_OP;
    if (user.ptr) return tfcDecline(draft, user, "uses a control inside an island");
  }
  if (!tfcHasV1ControlFlow(graph)) return true;
  bool isModel = draft->isModel && tfcIsFunction(tfcParent(graph));
  draft->loopGraphs = (TfcOps){0};
  if (!convertLoops(draft, graph, isModel)) return false;
  // Outer ones first, which tell the inner ones their known sides.
  if (!convertConditionals(draft, graph, isModel)) return false;
  TFC_FOR_EACH_REVERSED (inner, draft->loopGraphs)
    if (!convertConditionals(draft, inner, false)) return false;
  dropLostColocations(draft, graph);
  return true;
}

// A new If, Case or While.
typedef struct {
  MlirOperation op;
  TfcOps functions;
  intptr_t depth;
} Construct;
typedef TFC_VECTOR(Construct) Constructs;

static void addConstructs(TfcDraft *draft, MlirOperation function, intptr_t depth,
                          Constructs *constructs) {
  TFC_FOR_EACH (op, tfcCollectAll(draft->run, function)) {
    const TfcOps *functions = tfcMapGet(&draft->parts, op.ptr);
    if (functions) TFC_PUSH(draft->run->arena, *constructs, (Construct){op, *functions, depth});
  }
}

// Makes the draft, whose first function is the copy. Outer constructs come first.
static bool makeDraft(TfcDraft *draft, MlirOperation function, Constructs *constructs) {
  TfcRun *run = draft->run;
  MlirOperation copy = mlirOperationClone(function);
  draft->module = mlirModuleGetOperation(mlirModuleCreateEmpty(tfcLocation(function)));
  mlirBlockAppendOwnedOperation(tfcBody(draft->module, 0), copy);
  tfcNoteModel(draft, function);
  TFC_FOR_EACH (graph, tfcCollect(run, copy, tf_executor_graph))
    if (!convertGraph(draft, graph)) return false;
  addConstructs(draft, copy, 1, constructs);
  for (intptr_t i = 0; i < constructs->count; ++i)
    TFC_FOR_EACH (part, constructs->data[i].functions)
      addConstructs(draft, part, constructs->data[i].depth + 1, constructs);
  return true;
}

static bool finishDraft(TfcDraft *draft, MlirOperation function, bool isAccepted) {
  if (isAccepted) tfcTakeRegion(draft->run, function, 0, tfcFirstOp(tfcBody(draft->module, 0)), 0);
  mlirOperationDestroy(draft->module);
  return isAccepted;
}

static void nameFunctions(TfcRun *run, Construct construct, TfcMap *usedNames, MlirOperation module,
                          MlirOperation before) {
  MlirOperation op = construct.op;
  MlirStringRef base = tfcOutlinedName(run, usedNames, op);
  bool isLoop = tfcIsOp(op, tf_While), isCase = tfcIsOp(op, tf_Case);
  const char *const *suffixes = isLoop ? TFC_NAMES("_cond", "_body") : TFC_NAMES("_else", "_then");
  const char *const *attrs =
      isLoop ? TFC_NAMES(attr_cond, attr_body) : TFC_NAMES(attr_else_branch, attr_then_branch);
  TfcAttrValues symbols = {0};
  TFC_FOR_EACH (function, construct.functions) {
    intptr_t i = symbols.count;
    MlirStringRef suffix = isCase ? tfcFormat(run->arena, "_branch%td", i) : tfcText(suffixes[i]);
    mlirOperationRemoveFromParent(function);
    tfcSetAttr(run, function, attr_sym_name,
               tfcMakeText(run, tfcTextConcat(run->arena, base, suffix)));
    tfcInsertSymbol(run, module, before, function);
    TFC_PUSH(run->arena, symbols, tfcSymbolRef(run, function));
    if (!isCase) tfcSetAttr(run, op, attrs[i], TFC_LAST(symbols));
  }
  if (isCase) tfcSetAttr(run, op, attr_branches, tfcMakeArray(run, symbols));
  // Without this, Grappler renames the functions anew for each set of fetches, while the session
  // keeps a stateful op's kernel, which then calls the wrong one.
  if (tfcIsModel(module))
    tfcSetAttr(run, op, mark_lower_using_switch_merge, tfcMakeBool(run, true));
}

bool tfcFunctionalize(TfcRun *run, MlirOperation function, TfcMap *usedNames,
                      TfcV1Obstacle *obstacle) {
  TfcDraft draft = {run, .obstacle = obstacle};
  Constructs constructs = {0};
  if (!makeDraft(&draft, function, &constructs)) return finishDraft(&draft, function, false);
  MlirOperation next = tfcNextOp(function);
  TFC_FOR_EACH (construct, constructs)
    nameFunctions(run, construct, usedNames, tfcParent(function), next);
  if (draft.lostPins)
    tfcRemark(tfcParent(function),
              "%td named nodes were inside branches or loops, and can no longer be fetched",
              draft.lostPins);
  return finishDraft(&draft, function, true);
}

static MlirValue asScalar(TfcBuilder *builder, MlirValue value) {
  return tfcCastTo(builder, value, tfcScalarType(tfcElementType(tfcTypeOf(value))));
}

static void takeInFunctions(TfcRun *run, Construct construct) {
  MlirOperation op = construct.op;
  bool isLoop = tfcIsOp(op, tf_While), isIf = tfcIsOp(op, tf_If);
  TfcBuilder builder = tfcBefore(run, op);
  TfcValues operands = tfcOperands(run, op);
  if (!isLoop) *operands.data = asScalar(&builder, *operands.data);
  TfcOpKind kind = isIf ? tf_IfRegion : tf_CaseRegion;
  MlirOperation holder = TFC_BUILD(
      &builder, isLoop ? tf_WhileRegion : kind, TFC_SLICE(operands, 0, isLoop ? operands.count : 1),
      tfcResultTypes(run, op), tfcAttrs(run, op), construct.functions.count);
  for (intptr_t i = 0; i < construct.functions.count; ++i) {
    MlirOperation function = construct.functions.data[isIf ? 1 - i : i];
    MlirBlock body = tfcBody(function, 0);
    MlirBlock block = tfcAddBlock(holder, i, isLoop ? tfcResultTypes(run, op) : (TfcTypes){0});
    for (intptr_t k = 0; k < tfcArgumentCount(body); ++k)
      tfcReplaceUses(run, tfcArgument(body, k),
                     isLoop ? tfcArgument(block, k) : operands.data[k + 1]);
    TfcBuilder inside = tfcAtEnd(run, block, builder.location);
    TfcValues results = tfcMoveBody(&inside, body);
    tfcErase(run, function);
    if (isLoop && !i) *results.data = asScalar(&inside, *results.data);
    TFC_BUILD(&inside, tf_Yield, results);
  }
  tfcReplaceOp(run, op, tfcResults(run, holder));
}

bool tfcFunctionalizeAsRegions(TfcRun *run, MlirOperation function, TfcV1Obstacle *obstacle) {
  TfcDraft draft = {run, .obstacle = obstacle};
  Constructs constructs = {0};
  bool isAccepted = makeDraft(&draft, function, &constructs);
  if (isAccepted && constructs.count && TFC_LAST(constructs).depth > kTfcMaxInlinedNesting)
    isAccepted = tfcDecline(&draft, TFC_LAST(constructs).op, "would be nested more than %d deep",
                            kTfcMaxInlinedNesting);
  if (isAccepted)
    TFC_FOR_EACH (construct, constructs) takeInFunctions(run, construct);
  return finishDraft(&draft, function, isAccepted);
}
