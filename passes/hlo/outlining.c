// Moves the StableHLO among tf ops into open tf.XlaCallModule ops. The ops of a block are taken
// from the last to the first, and those of StableHLO that are taken in a row form a group.
#include "format/artifact/artifact.h"
#include "ops/verify/structure.h"
#include "pass/hlo/call_module.h"
#include "pass/pass.h"
#include "rewrite/successor.h"
#include "table/rows.h"

enum { kMaxCopiedElements = 32, kMaxLevels = 6 };
enum { kGroupsCount };

typedef struct {
  TfcRun *run;
  MlirOperation module;
  int64_t nextName;
  // Of the block at hand.
  MlirBlock block;
  TfcMap taken;    // To the number of their group, or -1.
  TfcMap live;     // In the order in which the ops that were taken use them.
  TfcMap hopeless; // Ops that no group can take early.
  // Of the group at hand.
  intptr_t number, liveAtStart;
  TfcOps ops;
  TfcValues inputs; // Also those that it has come to define.
} Outliner;

static bool isStable(MlirOperation op) {
  return tfcInDialect(op, dialect_stablehlo) && !tfcHasTrait(op, kTfcOpTerminator);
}

static bool isInGroup(const Outliner *outliner, MlirOperation op) {
  const TfcMapEntry *entry = tfcMapFind(&outliner->taken, op.ptr);
  return entry && entry->number == outliner->number;
}

static void take(Outliner *outliner, MlirOperation op) {
  TfcRun *run = outliner->run;
  tfcMapAt(run->arena, &outliner->taken, op.ptr)->number = isStable(op) ? outliner->number : -1;
  TFC_FOR_EACH (input, tfcInputs(run, op)) {
    tfcSetAdd(run->arena, &outliner->live, input.ptr);
    if (isStable(op)) TFC_PUSH(run->arena, outliner->inputs, input);
  }
  if (isStable(op)) TFC_PUSH(run->arena, outliner->ops, op);
}

static bool mayMoveDown(const Outliner *outliner, MlirOperation op) {
  return isStable(op) && !tfcMapHas(&outliner->taken, op.ptr) &&
         !tfcMapHas(&outliner->hopeless, op.ptr) &&
         (tfcIsRemovableHloOp(op) || tfcIsCustomCall(op, "shape_assertion"));
}

// Takes the op early, with all that depends on it, if that is only a little StableHLO.
static bool absorb(Outliner *outliner, MlirOperation root) {
  TfcArena *arena = outliner->run->arena;
  if (!root.ptr || mlirOperationGetBlock(root).ptr != outliner->block.ptr ||
      !mayMoveDown(outliner, root))
    return false;
  TfcMap reached = {0};
  tfcMapAt(arena, &reached, root.ptr)->number = 1;
  for (intptr_t i = 0; i < reached.entries.count; ++i) {
    TfcMapEntry next = reached.entries.data[i];
    if (next.number > kMaxLevels) return false;
    TFC_FOR_EACH_RESULT (result, (MlirOperation){(void *)next.key})
      TFC_FOR_EACH_USE (use, result) {
        MlirOperation user = tfcAncestorIn(outliner->block, tfcUser(use));
        if (isInGroup(outliner, user) || tfcMapHas(&reached, user.ptr)) continue;
        if (!mayMoveDown(outliner, user)) return !tfcSetAdd(arena, &outliner->hopeless, root.ptr);
        tfcMapAt(arena, &reached, user.ptr)->number = next.number + 1;
      }
  }
  TFC_FOR_EACH_REVERSED (entry, reached.entries) take(outliner, (MlirOperation){(void *)entry.key});
  return true;
}

static void grow(Outliner *outliner) {
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (intptr_t i = 0; i < outliner->inputs.count; ++i)
      hasGrown |= absorb(outliner, tfcDefiningOp(outliner->inputs.data[i]));
  }
}

// The reverse of the order of taking, but for the ops that this would put before a producer.
static void addInOrder(const Outliner *outliner, MlirOperation op, TfcMap *placed,
                       TfcOps *ordered) {
  if (!isInGroup(outliner, op) || !tfcSetAdd(outliner->run->arena, placed, op.ptr)) return;
  TFC_FOR_EACH (input, tfcInputs(outliner->run, op))
    addInOrder(outliner, tfcDefiningOp(input), placed, ordered);
  TFC_PUSH(outliner->run->arena, *ordered, op);
}

static TfcValues outputsOf(const Outliner *outliner) {
  TfcArena *arena = outliner->run->arena;
  TfcInts places = {0};
  TFC_FOR_EACH (op, outliner->ops)
    TFC_FOR_EACH_RESULT (result, op) {
      intptr_t place = tfcMapIndex(&outliner->live, result.ptr);
      if (place >= 0 && place < outliner->liveAtStart) TFC_PUSH(arena, places, place);
    }
  tfcIntsSortUnique(&places);
  TfcValues outputs = {0};
  TFC_FOR_EACH (place, places)
    TFC_PUSH(arena, outputs, (MlirValue){outliner->live.entries.data[place].key});
  return outputs;
}

static bool mayCross(TfcRun *run, MlirOperation op, TfcValues values) {
  TFC_FOR_EACH (value, values) {
    if (tfcSatisfiesTypeRule(&tfcTfTensor, tfcTypeOf(value))) continue;
    tfcWarning(op, "this StableHLO stays: a tf.XlaCallModule cannot take or give a %s",
               tfcTypeText(run, tfcTypeOf(value)));
    return false;
  }
  return true;
}

static MlirStringRef nextName(Outliner *outliner) {
  MlirStringRef name;
  do
    name = tfcFormat(outliner->run->arena, "_stablehlo_main_%lld", (long long)outliner->nextName++);
  while (tfcLookup(outliner->run, outliner->module, name).ptr);
  return name;
}

static MlirOperation buildCall(TfcBuilder *builder, TfcValues inputs, TfcTypes results) {
  TfcRun *run = builder->run;
  TfcAttrValues shapes = {0};
  TFC_FOR_EACH (type, results) TFC_PUSH(run->arena, shapes, tfcMakeShape(run, type));
  MlirAttribute none = tfcMakeArray(run, (TfcAttrValues){0}), no = tfcMakeBool(run, false);
  return TFC_BUILD(
      builder, tf_XlaCallModule, inputs, results,
      TFC_ATTRS({attr_Sout, tfcMakeArray(run, shapes)}, {attr_dim_args_spec, none},
                {attr_disabled_checks, none}, {attr_function_list, none},
                {attr_has_token_input_output, no}, {attr_module, tfcMakeString(run, "")},
                {attr_platforms, tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeString(run, "CPU"),
                                                                   tfcMakeString(run, "TPU")))},
                {attr_use_shardy_partitioner, no}, {attr_version, tfcMakeI64(run, 9)},
                {mark_stablehlo_module_attrs,
                 tfcMakeDictionary(
                     run, TFC_ATTRS({mark_jax_uses_shape_polymorphism, tfcMakeBool(run, true)}))}));
}

static void outlineGroup(Outliner *outliner) {
  TfcRun *run = outliner->run;
  TfcValues inputs = {0}, outputs = outputsOf(outliner);
  TFC_FOR_EACH (input, tfcDistinctValues(run, outliner->inputs))
    if (!isInGroup(outliner, tfcDefiningOp(input))) TFC_PUSH(run->arena, inputs, input);
  if (!mayCross(run, *outliner->ops.data, inputs) || !mayCross(run, *outliner->ops.data, outputs))
    return;
  TfcMap placed = {0};
  TfcOps ordered = {0};
  TFC_FOR_EACH_REVERSED (op, outliner->ops) addInOrder(outliner, op, &placed, &ordered);
  TfcBuilder builder = tfcBefore(run, *outliner->ops.data);
  builder.location = tfcFusedLocation(run, ordered);
  MlirOperation call = buildCall(&builder, inputs, tfcTypesOf(run, outputs));
  tfcMapAt(run->arena, &outliner->taken, call.ptr)->number = -1;
  for (intptr_t i = 0; i < outputs.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, outputs.data[i]))
      if (!isInGroup(outliner, tfcAncestorIn(outliner->block, tfcUser(use))))
        tfcSetUse(run, use, tfcResult(call, i));
  MlirOperation function = tfcOutlineOps(run, nextName(outliner), builder.location, (TfcOps){0},
                                         ordered, inputs, outputs);
  mlirBlockInsertArgument(tfcBody(function, 0), 0, tfcScalarType(tfcI32(run)), builder.location);
  tfcSyncSignature(run, function);
  tfcSetAttr(run, function, mark_from_xla_call_module, mlirUnitAttrGet(run->context));
  tfcInsertSymbol(run, outliner->module, tfcFirstOp(tfcBody(outliner->module, 0)), function);
  tfcSetAttr(run, call, mark_entry_function, tfcSymbolRef(run, function));
  tfcSetAttr(run, call, mark_stablehlo_version,
             tfcMakeText(run, tfcHloVersionText(run, tfcUsualHloVersionFor(run, function))));
  ++run->counts[kGroupsCount];
}

static void closeGroup(Outliner *outliner) {
  if (outliner->ops.count) outlineGroup(outliner);
  outliner->ops.count = outliner->inputs.count = 0;
  ++outliner->number;
}

static void copySmallConstants(TfcRun *run, MlirBlock block) {
  TFC_FOR_EACH (op, tfcBlockOps(run, block)) {
    if (!tfcIsOp(op, stablehlo_constant) ||
        tfcElementCount(tfcResultType(op, 0)) > kMaxCopiedElements)
      continue;
    TfcUses uses = tfcUses(run, tfcResult(op, 0));
    for (intptr_t i = 0; i + 1 < uses.count; ++i) {
      TfcBuilder builder = tfcAfter(run, op);
      tfcSetUse(run, uses.data[i], tfcResult(tfcClone(&builder, op, NULL), 0));
    }
  }
}

static void outlineWithin(Outliner *outliner, MlirOperation parent) {
  TfcRun *run = outliner->run;
  TFC_FOR_EACH_REGION (region, parent)
    TFC_FOR_EACH_BLOCK (block, region) {
      copySmallConstants(run, block);
      *outliner = (Outliner){run, outliner->module, outliner->nextName, block};
      TfcOps ops = tfcBlockOps(run, block), holders = {0};
      // What other blocks use is live at the end of this one.
      TFC_FOR_EACH (op, ops)
        TFC_FOR_EACH_RESULT (result, op)
          TFC_FOR_EACH_USE (use, result)
            if (!tfcAncestorIn(block, tfcUser(use)).ptr)
              tfcSetAdd(run->arena, &outliner->live, result.ptr);
      TFC_FOR_EACH_REVERSED (op, ops) {
        if (tfcMapHas(&outliner->taken, op.ptr)) continue;
        if (!isStable(op)) {
          grow(outliner);
          closeGroup(outliner);
          if (tfcRegionCount(op) && !tfcShimIsIsolated(op)) TFC_PUSH(run->arena, holders, op);
        }
        take(outliner, op);
        if (!isStable(op)) outliner->liveAtStart = outliner->live.entries.count;
      }
      closeGroup(outliner);
      TFC_FOR_EACH (holder, holders) outlineWithin(outliner, holder);
    }
}

static MlirOperation publicFunction(TfcRun *run, MlirOperation module, const char *name) {
  MlirOperation function = tfcLookup(run, module, tfcText(name));
  return tfcIsFunction(function) && tfcIsPublic(function) ? function : TFC_NO_OP;
}

static bool outlineStableHlo(TfcRun *run, MlirOperation module) {
  MlirOperation main = publicFunction(run, module, "main");
  TfcOps stack = TFC_OPS(main.ptr ? main : publicFunction(run, module, "serving_default"));
  if (!stack.data->ptr) return true;
  Outliner outliner = {run, module};
  TfcMap seen = {0};
  while (stack.count) {
    MlirOperation function = stack.data[--stack.count];
    if (!tfcIsFunction(function) || tfcHasAttr(function, mark_no_xla_call_module) ||
        !tfcSetAdd(run->arena, &seen, function.ptr))
      continue;
    outlineWithin(&outliner, function);
    for (const TfcOpKind *kind = TFC_OP_KINDS(func_call, tf_If, tf_Case, tf_While,
                                              tf_PartitionedCall, tf_StatefulPartitionedCall);
         *kind; ++kind)
      TFC_FOR_EACH (call, tfcCollect(run, function, *kind))
        TFC_FOR_EACH (callee, tfcSymbolRefs(run, call))
          TFC_PUSH(run->arena, stack, tfcResolve(run, call, callee));
  }
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    tfcRemoveAttr(run, function, mark_tf_quant_composite_function);
  return true;
}

const TfcPassDef tfcOutlineStableHloPass = {
    .name = "tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops",
    .anchor = "builtin.module",
    .summary = "Outline the StableHLO among tf ops into open tf.XlaCallModule ops",
    .description = "It starts at the public `@main` or `@serving_default`, and goes on to the "
                   "functions that those call, unless they are marked `_no_xla_call_module`. "
                   "Each run of StableHLO ops becomes a function `@_stablehlo_main_N`. The version "
                   "is 1.1.0, or the first that holds those ops.",
    .differences =
        TFC_NAMES("A region may use a value from outside, and no use comes before its definition.",
                  "Recursion and names that are taken do no harm.",
                  "StableHLO in the regions of tf ops, in branches and loops and behind "
                  "`func.call` is outlined too.",
                  "The call has the locations of its ops."),
    .statistics = TFC_STATISTICS([kGroupsCount] = {"groups", "Calls made"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_stablehlo),
    .run = outlineStableHlo,
};
