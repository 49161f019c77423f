#include "pass/functionalize/draft.h"

#include "dialect/tf/tensor_types.h"
#include "dialect/tf_executor/model_form.h"

bool tfcDecline(TfcDraft *draft, MlirOperation node, const char *format, ...) {
  TfcArena *arena = draft->run->arena;
  MlirOperation wrapped = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
  va_list arguments;
  va_start(arguments, format);
  MlirStringRef reason = tfcFormatList(arena, format, arguments);
  va_end(arguments);
  MlirStringRef name = tfcOpName(wrapped.ptr ? wrapped : node);
  *draft->obstacle = (TfcV1Obstacle){
      tfcLocation(node), tfcFormat(arena, "'%.*s' op %.*s", TFC_FMT(name), TFC_FMT(reason))};
  return false;
}

bool tfcCheckCrossing(TfcDraft *draft, MlirOperation node, MlirValue value) {
  MlirType type = tfcTypeOf(value);
  if (tfcHasElements(type, kTfcReference))
    return tfcDecline(draft, node,
                      "takes the reference '%s' into or out of a branch or a loop; only resource "
                      "variables can cross that boundary",
                      tfcTypeText(draft->run, type));
  return tfcIsTfTensor(type) ||
         tfcDecline(draft, node,
                    "takes '%s', which is no TensorFlow tensor, into or out of a branch or a loop",
                    tfcTypeText(draft->run, type));
}

bool tfcCheckCrossingAs(TfcDraft *draft, MlirOperation node, MlirValue value, MlirType type) {
  TfcRun *run = draft->run;
  MlirType own = tfcDereference(tfcTypeOf(value));
  return (tfcIsTfTensor(own) && tfcIsTfTensor(type) && tfcCastCompatible(run, own, type)) ||
         tfcDecline(draft, node, "cannot pass '%s' on as '%s'", tfcTypeText(run, own),
                    tfcTypeText(run, type));
}

MlirOperation tfcDefiningNode(MlirBlock block, MlirValue value) {
  return tfcDefiningBlock(value).ptr == block.ptr ? tfcDefiningOp(value) : TFC_NO_OP;
}

typedef struct {
  MlirOperation node;
  TfcValues inputs; // Those that are left to visit.
} Visit;

bool tfcSortGraph(TfcDraft *draft, MlirOperation graph) {
  enum { kUnseen, kOnPath, kPlaced };
  TfcArena scratch = {0};
  TfcRun temporary = {&scratch};
  MlirBlock block = tfcBody(graph, 0);
  TfcBuilder place = tfcAtStart(draft->run, block, tfcLocation(graph));
  TfcMap states = {0};
  TFC_VECTOR(Visit) path = {0};
  bool isAcyclic = true;
  TFC_FOR_EACH (start, tfcBodyOps(&temporary, block)) {
    for (MlirOperation next = start; isAcyclic && (next.ptr || path.count);) {
      TfcMapEntry *state = next.ptr ? tfcMapAt(&scratch, &states, next.ptr) : NULL;
      if (state && state->number == kOnPath)
        isAcyclic = tfcDecline(draft, next, "is part of a cycle outside a loop");
      if (state && state->number == kUnseen) {
        state->number = kOnPath;
        TFC_PUSH(&scratch, path, (Visit){next, tfcInputs(&temporary, next)});
      }
      next = TFC_NO_OP;
      if (!path.count) break;
      Visit *visit = &TFC_LAST(path);
      if (visit->inputs.count) {
        next = tfcDefiningNode(block, *visit->inputs.data);
        visit->inputs = TFC_SLICE(visit->inputs, 1, visit->inputs.count);
      } else {
        tfcMapFind(&states, visit->node.ptr)->number = kPlaced;
        tfcMove(&place, visit->node);
        --path.count;
      }
    }
  }
  tfcArenaFree(&scratch);
  return isAcyclic;
}

void tfcEraseNodes(TfcDraft *draft, TfcOps nodes) {
  TFC_FOR_EACH_REVERSED (node, nodes) {
    TfcMapEntry *entry =
        tfcIsIsland(node) ? tfcMapFind(&draft->parts, tfcWrappedOp(node).ptr) : NULL;
    if (entry) entry->value = NULL;
    tfcErase(draft->run, node);
  }
}

bool tfcIsPlainPin(MlirOperation node) {
  return tfcIsIsland(node) && tfcPinIn(node).ptr && tfcResultCount(node) == 1 &&
         !tfcAnyResultUsed(node);
}

bool tfcDropPin(TfcDraft *draft, MlirOperation node) {
  MlirAttribute name = tfcAttr(tfcPinIn(node), TFC_PIN_NAME_ATTR);
  if (tfcMapHas(&draft->outputNames, name.ptr))
    return tfcDecline(draft, node,
                      "names '%.*s', which a signature fetches from inside a branch or a loop",
                      TFC_FMT(tfcAsString(name)));
  ++draft->lostPins;
  tfcErase(draft->run, node);
  return true;
}

static bool hasEffects(TfcRun *run, MlirOperation op) {
  if (tfcInDialect(op, dialect_tf_executor) ||
      TFC_IS_ANY_OP(op, tf_NoOp, tf_IfRegion, tf_CaseRegion, tf_WhileRegion) ||
      tfcBoolAttr(op, attr_is_stateless))
    return false;
  bool isPure = tfcOpDef(op) ? tfcHasTrait(op, kTfcOpPure) : tfcShimHasNoEffects(op);
  return !isPure || tfcHasTrait(op, kTfcOpMustExecute) || tfcSymbolRefs(run, op).count;
}

bool tfcNodeHasEffects(TfcRun *run, MlirOperation node) {
  TFC_FOR_EACH (op, tfcCollectAll(run, node))
    if (hasEffects(run, op)) return true;
  return false;
}

MlirOperation tfcBuildNode(TfcBuilder *builder, TfcOpSpec spec, TfcValues controls) {
  return tfcWrapInIsland(builder, tfcBuild(builder, spec), controls);
}

MlirValue tfcRetyped(TfcBuilder *builder, MlirValue value, MlirType type) {
  if (tfcTypeOf(value).ptr == type.ptr) return value;
  TfcOpSpec identity = {tf_Identity, TFC_VALUES(value), TFC_TYPES(type)};
  return tfcResult(tfcBuildNode(builder, identity, (TfcValues){0}), 0);
}

void tfcSetParts(TfcDraft *draft, MlirOperation island, TfcOps functions) {
  TfcRun *run = draft->run;
  bool isStateless = true;
  TfcOps *kept = TFC_NEW(run->arena, TfcOps, 1);
  TFC_FOR_EACH (function, functions) {
    TFC_PUSH(run->arena, *kept, function);
    isStateless = isStateless && !tfcNodeHasEffects(run, tfcSoleGraph(function));
  }
  tfcSetAttr(run, tfcWrappedOp(island), attr_is_stateless, tfcMakeBool(run, isStateless));
  tfcMapSet(run->arena, &draft->parts, tfcWrappedOp(island).ptr, kept);
}

TfcBuilder tfcStartPart(TfcDraft *draft, MlirLocation location) {
  // At a name, it would pass for an imported function, whose file has said if it is stateful.
  MlirOperation function =
      tfcCreateFunction(draft->run, tfcText(""), mlirLocationUnknownGet(draft->run->context),
                        (TfcTypes){0}, (TfcTypes){0});
  mlirBlockAppendOwnedOperation(tfcBody(draft->module, 0), function);
  return tfcAtEnd(draft->run, tfcBody(function, 0), location);
}

void tfcTakeOuterControls(TfcRun *run, MlirBlock block, TfcValues *controls) {
  TFC_FOR_EACH_OP (node, block) {
    TfcValues kept = {0};
    TFC_FOR_EACH_OPERAND (operand, node)
      if (tfcIsControl(operand) && !tfcDefiningNode(block, operand).ptr)
        TFC_PUSH(run->arena, *controls, operand);
      else TFC_PUSH(run->arena, kept, operand);
    if (kept.count < tfcOperandCount(node)) tfcSetOperands(run, node, kept);
  }
}

MlirOperation tfcFinishPart(TfcBuilder *part, TfcValues results, TfcValues controls) {
  TfcRun *run = part->run;
  TfcOps nodes = tfcBlockOps(run, part->block);
  MlirOperation graph =
      TFC_BUILD(part, tf_executor_graph, .results = tfcTypesOf(run, results), .regions = 1);
  TfcBuilder inside = tfcAtEnd(run, tfcAddBlock(graph, 0, (TfcTypes){0}), part->location);
  TfcValues awaited = TFC_SLICE(controls, 0, controls.count);
  TFC_FOR_EACH (node, nodes) {
    tfcMove(&inside, node);
    // The nodes that it names are out of a function's sight.
    TFC_FOR_EACH (op, tfcCollectAll(run, node))
      if (tfcHasAttr(op, mark_class)) tfcRemoveAttr(run, op, mark_class);
    if (tfcNodeHasEffects(run, node)) TFC_PUSH(run->arena, awaited, tfcControlOf(node));
  }
  TfcValues fetched = TFC_SLICE(results, 0, results.count);
  TFC_PUSH_ALL(run->arena, fetched, tfcDistinctValues(run, awaited));
  TFC_BUILD(&inside, tf_executor_fetch, fetched);
  TFC_BUILD(part, func_return, tfcResults(run, graph));
  tfcSyncSignature(run, tfcFunctionOfPart(part));
  return graph;
}
