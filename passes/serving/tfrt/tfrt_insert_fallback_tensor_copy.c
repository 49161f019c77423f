// Spreads a much-used tensor over copies, so that threads do not share one reference count.
#include "../streams.h"
#include "pass/pass.h"

enum { kUsesInGroup = 16 };
typedef struct {
  MlirOperation user;
  intptr_t index;
} Use;
typedef TFC_VECTOR(Use) Uses;
typedef TFC_VECTOR(Uses) Groups;

static Groups groupUses(TfcRun *run, const TfcStreamTree *tree, Uses uses) {
  TfcMap streams = {0};
  Groups byStream = {0}, groups = {0};
  TFC_FOR_EACH (use, uses) {
    const TfcStream *stream = tree->ofOps.data[tfcMapIndex(&tree->places, use.user.ptr)];
    if (tfcSetAdd(run->arena, &streams, stream)) TFC_PUSH(run->arena, byStream, (Uses){0});
    TFC_PUSH(run->arena, byStream.data[tfcMapIndex(&streams, stream)], use);
  }
  Uses open = {0};
  TFC_FOR_EACH (own, byStream) {
    if (own.count < kUsesInGroup) TFC_PUSH_ALL(run->arena, open, own);
    else TFC_PUSH(run->arena, groups, own);
    if (open.count < kUsesInGroup) continue;
    TFC_PUSH(run->arena, groups, open);
    open = (Uses){0};
  }
  if (open.count) TFC_PUSH(run->arena, groups, open);
  return groups;
}

static bool isSpread(MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  return tfcIsOwnType(tfcTypeOf(value), dialect_tfrt_fallback, "tf_tensor") &&
         (!op.ptr ||
          TFC_IS_ANY_OP(op, tfrt_fallback_async_executeop, tfrt_fallback_async_executeop_seq));
}

static bool insertCopies(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  if (!tfcHasOneBlock(function, 0)) return true;
  TfcStreamTree tree =
      tfcFindStreams(run, function, tfcCostsOf(run, function, tfcCostThreshold(function)));
  TfcMap uses = {0}; // In program order.
  TFC_FOR_EACH (op, TFC_SLICE(tree.ops, 0, tree.ops.count - 1))
    for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
      if (!isSpread(tfcOperand(op, i))) continue;
      TfcMapEntry *entry = tfcMapAt(run->arena, &uses, tfcOperand(op, i).ptr);
      if (!entry->value) entry->value = TFC_NEW(run->arena, Uses, 1);
      TFC_PUSH(run->arena, *(Uses *)entry->value, (Use){op, i});
    }
  TFC_FOR_EACH (entry, uses.entries) {
    MlirValue value = {entry.key};
    const Uses *all = entry.value;
    Groups groups = all->count > kUsesInGroup ? groupUses(run, &tree, *all) : (Groups){0};
    if (groups.count < 2) continue;
    TfcBuilder builder = tfcDefiningOp(value).ptr
                             ? tfcAfter(run, tfcDefiningOp(value))
                             : tfcAtStart(run, tfcBody(function, 0), tfcLocation(function));
    TfcTypes types = {0};
    while (types.count < groups.count - 1) TFC_PUSH(run->arena, types, tfcTypeOf(value));
    MlirOperation copy =
        TFC_BUILD(&builder, tfrt_fallback_async_copy_if_small, TFC_VALUES(value), types);
    for (intptr_t i = 0; i < types.count; ++i)
      TFC_FOR_EACH (use, groups.data[i])
        tfcSetOperand(run, use.user, use.index, tfcResult(copy, i));
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcInsertFallbackTensorCopyPass = {
    .name = "tfrt-insert-fallback-tensor-copy",
    .anchor = "func.func",
    .summary = "Give the streams of TFRT their own copies of a much-used tensor",
    .description =
        "Uses are grouped by stream, about 16 to a group, and each group but one reads a copy.",
    .differences = TFC_NAMES(
        "The groups are in the order of their first uses, so the output is deterministic."),
    .dialects = TFC_NAMES(dialect_tfrt_fallback_async),
    .run = insertCopies,
};
