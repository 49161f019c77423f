#include "effects.h"

#include "dialect/tf_saved_model/saved_model.h"
#include "ir/effects.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

bool tfcIsArrayOp(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TensorArrayV3, tf_TensorArrayReadV3, tf_TensorArrayWriteV3,
                       tf_TensorArrayGatherV3, tf_TensorArrayScatterV3);
}

unsigned tfcClassesOfFunction(const TfcServingEffects *serving, MlirOperation function) {
  const TfcCallNode *node = tfcCallNode(serving->graph, function);
  return node ? serving->ofFunctions[node->index] : kTfcChangesState;
}

unsigned tfcClassesOfCallees(const TfcServingEffects *serving, MlirOperation op) {
  unsigned classes = 0;
  TFC_FOR_EACH (symbol, tfcSymbolRefs(serving->run, op))
    classes |= tfcClassesOfFunction(serving, tfcResolve(serving->run, op, symbol));
  return classes;
}

// Without the ops within it.
static unsigned ownClasses(const TfcServingEffects *serving, MlirOperation op) {
  if (tfcIsArrayOp(op)) return kTfcUsesArrays;
  if (tfcIsOp(op, tf_Assert)) return kTfcAsserts;
  if (tfcIsOp(op, tf_Timestamp)) return kTfcObserves;
  if (tfcMayHaveCallees(op) ||
      TFC_IS_ANY_OP(op, tf_mlrt_tf_map_fn, tf_mlrt_tf_async_while, mlrt_async))
    return tfcAsBool(tfcAttr(op, attr_is_stateless), false) ? 0 : tfcClassesOfCallees(serving, op);
  bool isPlumbing = tfcShimIsTerminator(op) || tfcInDialect(op, dialect_mlrt) ||
                    tfcInDialect(op, dialect_tf_mlrt) || tfcFlowKindOf(op) != kTfcNoFlow;
  if (isPlumbing || (tfcHasTrait(op, kTfcOpPure) && !tfcReadsReference(op))) return 0;
  TfcAccesses accesses = tfcAccessesWithin(serving->effects, op);
  bool writes = accesses.unknown & kTfcWrites || accesses.guessedUnknown || accesses.anyRendezvous;
  TFC_FOR_EACH (resource, accesses.known.entries) writes |= (resource.number & kTfcWrites) != 0;
  if (writes) return kTfcChangesState;
  if (tfcAccessesAnything(&accesses) || accesses.allocates) return kTfcOnlyReads;
  return accesses.mustExecute ? kTfcObserves : 0;
}

unsigned tfcEffectClasses(const TfcServingEffects *serving, MlirOperation op) {
  unsigned classes = tfcIsFunction(op) ? 0 : ownClasses(serving, op);
  if (tfcRegionCount(op))
    TFC_FOR_EACH (inner, tfcCollectAll(serving->run, op)) classes |= ownClasses(serving, inner);
  return classes;
}

// Functions that reach each other have the same classes.
static void classifyFunctions(TfcServingEffects *serving) {
  TfcCallNodes nodes = serving->graph->calleesFirst;
  for (intptr_t begin = 0, end = 0; begin < nodes.count; begin = end) {
    unsigned classes = 0;
    for (; end < nodes.count && nodes.data[end]->component == nodes.data[begin]->component; ++end) {
      MlirOperation function = nodes.data[end]->function;
      classes |=
          tfcIsDeclaration(function) ? kTfcChangesState : tfcEffectClasses(serving, function);
    }
    TFC_FOR_EACH (node, TFC_SLICE(nodes, begin, end)) serving->ofFunctions[node->index] = classes;
  }
}

TfcServingEffects tfcServingEffects(TfcRun *run, MlirOperation module,
                                    const TfcSideEffects *effects) {
  const TfcCallGraph *graph = tfcCallGraphOf(effects);
  TfcServingEffects serving = {run, module, effects, graph,
                               TFC_NEW(run->arena, unsigned, graph->nodes.count)};
  classifyFunctions(&serving);
  TfcMap isInitializer = {0};
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module))
    tfcSetAdd(run->arena, &isInitializer, function.ptr);
  TfcCallNodes initializers = {0};
  TFC_FOR_EACH (node, graph->nodes) {
    if (tfcHasAttr(node->function, mark_tf_saved_model_initializer_type) ||
        tfcTextIs(tfcSymbolName(node->function), "_tfrt_resource_init"))
      tfcSetAdd(run->arena, &isInitializer, node->function.ptr);
    if (tfcMapHas(&isInitializer, node->function.ptr)) TFC_PUSH(run->arena, initializers, node);
  }
  TFC_FOR_EACH (node, tfcReachable(run, initializers, NULL))
    tfcSetAdd(run->arena, &serving.initializing, node->function.ptr);
  serving.isReadOnly = true;
  TFC_FOR_EACH (node, graph->nodes) {
    bool serves = !tfcMapHas(&serving.initializing, node->function.ptr) ||
                  (tfcIsPublic(node->function) && !tfcMapHas(&isInitializer, node->function.ptr));
    if (serves && serving.ofFunctions[node->index] & kTfcChangesState) serving.isReadOnly = false;
  }
  return serving;
}

bool tfcMayOverlap(const TfcServingEffects *serving, MlirOperation loop) {
  bool readsAreSafe =
      serving->isReadOnly && !tfcMapHas(&serving->initializing, tfcEnclosing(loop, func_func).ptr);
  return !(tfcClassesOfCallees(serving, loop) &
           ~(kTfcUsesArrays | (readsAreSafe ? kTfcOnlyReads : 0U)));
}
