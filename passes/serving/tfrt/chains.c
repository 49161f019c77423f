// Turns the order of effects into chains.
#include "lowering.h"

typedef struct {
  MlirValue chain;
  MlirOperation unchained; // While there is no chain yet: the lowered op.
} Link;

static void setLink(TfcTfrtFunction *f, MlirOperation op, Link link) {
  Link *kept = TFC_NEW(f->run->arena, Link, 1);
  *kept = link;
  tfcMapSet(f->run->arena, &f->chains, op.ptr, kept);
}

void tfcSetChain(TfcTfrtFunction *f, MlirOperation op, MlirValue chain) {
  setLink(f, op, (Link){chain});
}

void tfcSetUnchained(TfcTfrtFunction *f, MlirOperation op, MlirOperation lowered) {
  if (lowered.ptr) setLink(f, op, (Link){.unchained = lowered});
  else tfcMapSet(f->run->arena, &f->chains, op.ptr, NULL);
}

static MlirValue merged(TfcTfrtFunction *f, TfcValues values) {
  MlirType chain = f->module->conversion.chain;
  values = tfcDistinctValues(f->run, values);
  if (!values.count) return tfcArgument(f->builder.block, 0);
  return values.count == 1 && tfcTypeOf(values.data[0]).ptr == chain.ptr
             ? values.data[0]
             : TFC_BUILD_VALUE(&f->builder, chain, tfrt_merge_chains, values);
}

// One chain then stands for all the unchained ops that were passed, so none is passed twice.
static MlirValue chainAfter(TfcTfrtFunction *f, MlirOperation op) {
  TfcArena *arena = f->run->arena;
  TfcValues awaited = {0};
  TFC_VECTOR(Link *) passed = {0};
  TfcOps queue = TFC_OPS(op);
  for (intptr_t i = 0; i < queue.count; ++i) {
    Link *link = tfcMapGet(&f->chains, queue.data[i].ptr);
    if (link && link->chain.ptr) TFC_PUSH(arena, awaited, link->chain);
    if (link && !link->unchained.ptr) continue;
    TfcOps before = tfcPredecessors(f->module->conversion.serving.effects, queue.data[i]);
    TFC_PUSH_ALL(arena, queue, before);
    if (!link) continue;
    if (!before.count) TFC_PUSH(arena, awaited, tfcArgument(f->builder.block, 0));
    TFC_FOR_EACH_RESULT (result, link->unchained) TFC_PUSH(arena, awaited, result);
    link->unchained = TFC_NO_OP;
    TFC_PUSH(arena, passed, link);
  }
  MlirValue chain = merged(f, awaited);
  TFC_FOR_EACH (link, passed) link->chain = chain;
  return chain;
}

MlirValue tfcIncomingChain(TfcTfrtFunction *f, TfcOps predecessors) {
  TfcValues chains = {0};
  TFC_FOR_EACH (op, predecessors) TFC_PUSH(f->run->arena, chains, chainAfter(f, op));
  return merged(f, chains);
}

MlirValue tfcChainBefore(TfcTfrtFunction *f, MlirOperation op) {
  return tfcIncomingChain(f, tfcPredecessors(f->module->conversion.serving.effects, op));
}
