// Outlines each run of ops of one dialect, so that each function can go to its own compiler.
#include "dialect/tf_executor/model_form.h"
#include "dialects.h"
#include "pass/pass.h"

#define DIALECT_ATTR "dialect"

typedef struct {
  TfcRun *run;
  MlirOperation module;
  intptr_t lastNumber;
} Grouping;

static MlirStringRef freshName(Grouping *grouping, MlirStringRef dialect) {
  for (;;) {
    MlirStringRef name =
        tfcFormat(grouping->run->arena, "%.*s%td", TFC_FMT(dialect), ++grouping->lastNumber);
    if (!tfcLookup(grouping->run, grouping->module, name).ptr) return name;
  }
}

static TfcValues outerValues(TfcRun *run, TfcOps ops) {
  TfcMap members = {0};
  TfcValues values = {0};
  TFC_FOR_EACH (op, ops) tfcSetAdd(run->arena, &members, op.ptr);
  TFC_FOR_EACH (op, ops)
    TFC_FOR_EACH (input, tfcInputs(run, op))
      if (!tfcMapHas(&members, tfcDefiningOp(input).ptr)) TFC_PUSH(run->arena, values, input);
  return tfcDistinctValues(run, values);
}

static void outline(Grouping *grouping, TfcOps ops) {
  TfcRun *run = grouping->run;
  MlirStringRef dialect = tfcDialectNameOf(ops.data[0]);
  TfcValues inputs = outerValues(run, ops), outputs = tfcGroupOutputs(run, ops);
  TfcBuilder builder = tfcAfter(run, TFC_LAST(ops));
  MlirOperation function = tfcOutlineOps(run, freshName(grouping, dialect), builder.location,
                                         (TfcOps){0}, ops, inputs, outputs);
  if (!tfcHasAttr(grouping->module, mark_tf_saved_model_semantics))
    tfcRemoveAttr(run, function, attr_sym_visibility);
  tfcSetAttr(run, function, DIALECT_ATTR, tfcMakeText(run, dialect));
  tfcInsertSymbol(run, grouping->module, TFC_NO_OP, function);
  MlirOperation call = tfcBuildFuncCall(&builder, function, inputs);
  for (intptr_t i = 0; i < outputs.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, outputs.data[i]))
      if (!tfcIsWithin(tfcUser(use), function)) tfcSetUse(run, use, tfcResult(call, i));
}

// The blocks of a registered op need a terminator, so whatever ends one is that.
static bool isKnownTerminator(MlirOperation op) {
  return tfcShimIsTerminator(op) || mlirOperationGetNumSuccessors(op) ||
         (!tfcNextOp(op).ptr && mlirOperationGetTypeID(tfcParent(op)).ptr);
}

static bool hasReference(TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (tfcHasElements(tfcTypeOf(value), kTfcReference)) return true;
  return false;
}

static bool stays(TfcRun *run, MlirOperation op, MlirOperation owner) {
  MlirStringRef dialect = tfcDialectNameOf(op);
  if (tfcTextIs(dialect, dialect_func) || isKnownTerminator(op)) return true;
  // A function takes and gives only the value of a reference.
  if (hasReference(tfcInputs(run, op)) || hasReference(tfcResults(run, op))) return true;
  return tfcIsFunction(owner) ? tfcTextIsAny(dialect, TFC_NAMES("ml_program", "glue"))
                              : tfcTextEqual(dialect, tfcDialectNameOf(owner));
}

static void groupRegions(Grouping *grouping, MlirOperation owner) {
  TFC_FOR_EACH_REGION (region, owner)
    TFC_FOR_EACH_BLOCK (block, region) {
      TfcOps group = {0};
      TFC_FOR_EACH_OP (op, block) {
        bool moves = !stays(grouping->run, op, owner);
        if (group.count &&
            !(moves && tfcTextEqual(tfcDialectNameOf(op), tfcDialectNameOf(group.data[0])))) {
          outline(grouping, group);
          group.count = 0;
        }
        // The ops of an inner module could not name the new functions.
        if (!tfcShimIsSymbolTable(op)) groupRegions(grouping, op);
        if (moves) TFC_PUSH(grouping->run->arena, group, op);
      }
      if (group.count) outline(grouping, group);
    }
}

static bool groupByDialect(TfcRun *run, MlirOperation module) {
  Grouping grouping = {run, module};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcHasAttr(function, DIALECT_ATTR) && !tfcIsModelGraph(function))
      groupRegions(&grouping, function);
  return true;
}

const TfcPassDef tfcGroupByDialectPass = {
    .name = "tf-group-by-dialect",
    .anchor = "builtin.module",
    .summary = "Move each run of ops of one dialect into a function",
    .description =
        "A `func.call` replaces the run. The new function has the attribute `dialect`, and "
        "functions that have it are skipped. Ops of `func` stay, as do those of `ml_program` and "
        "`glue` directly in a function, and those in the regions of an op of their own dialect.",
    .differences =
        TFC_NAMES("A terminator stays in its block, as does an op that takes or gives a reference.",
                  "A name that is taken is not used.",
                  "In a SavedModel, where only exported functions may be public, the "
                  "new ones are private."),
    .run = groupByDialect,
};
