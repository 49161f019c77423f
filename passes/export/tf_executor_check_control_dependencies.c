// Warns of control edges that no conflict of effects explains.
#include "analysis/side_effects.h"
#include "dialect/tf_executor/executor.h"
#include "ir/effects.h"
#include "pass/export_form.h"
#include "pass/pass.h"
#include "support/bounds.h"

typedef struct Path {
  MlirOperation island, source;
  const struct Path *before;
  intptr_t length;
} Path;

typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  TfcMap accesses; // Island -> TfcAccesses *.
  intptr_t reported, stepsLeft;
} Check;

static bool isIntermediate(MlirOperation island) {
  return TFC_IS_ANY_OP(tfcWrappedOp(island), tf_Identity, tf_NoOp);
}

static const TfcAccesses *accessesOf(Check *c, MlirOperation island) {
  TfcMapEntry *known = tfcMapAt(c->run->arena, &c->accesses, island.ptr);
  if (known->value) return known->value;
  TfcAccesses *accesses = known->value = TFC_NEW(c->run->arena, TfcAccesses, 1);
  *accesses = tfcAccessesWithin(c->effects, island);
  if (accesses->guessedUnknown || accesses->anyRendezvous) accesses->unknown = kTfcWrites;
  return accesses;
}

static bool disturbs(const TfcAccesses *a, const TfcAccesses *b) {
  if (a->unknown && b->unknown && (a->unknown | b->unknown) & kTfcWrites) return true;
  TFC_FOR_EACH (resource, a->known.entries) {
    const TfcMapEntry *other = tfcMapFindPair(&b->known, resource.key, resource.secondKey);
    intptr_t access = (other ? other->number : 0) | b->unknown;
    if (access && (access | resource.number) & kTfcWrites) return true;
  }
  return false;
}

static void report(Check *c, const Path *path) {
  TfcOps islands = TFC_SIZED(c->run->arena, TfcOps, path->length);
  for (; path; path = path->before) islands.data[path->length - 1] = path->island;
  for (intptr_t i = 0; i < islands.count; ++i)
    tfcWarning(islands.data[i], "unexpected control dependency path: path %td, node %td (%s)",
               c->reported, i,
               !i                       ? "source"
               : i + 1 == islands.count ? "target"
                                        : "intermediate");
  ++c->reported;
}

// `paths` has the shortest one from each source so far.
static void extend(TfcArena *arena, TfcMap *paths, const Path *before, MlirOperation island) {
  TfcMapEntry *known = tfcMapAt(arena, paths, before->source.ptr);
  if (known->value && ((Path *)known->value)->length <= before->length + 1) return;
  known->value = TFC_NEW(arena, Path, 1);
  *(Path *)known->value = (Path){island, before->source, before, before->length + 1};
}

static void checkGraph(Check *c, MlirOperation graph) {
  TfcArena *arena = c->run->arena;
  TfcOps islands = tfcBodyOps(c->run, tfcBody(graph, 0));
  TfcMap places = {0}, targets = {0};
  TfcMap *paths = TFC_NEW(arena, TfcMap, islands.count);
  TfcInts *users = TFC_NEW(arena, TfcInts, islands.count);
  for (intptr_t i = 0; i < islands.count; ++i) {
    if (!tfcIsIsland(islands.data[i])) continue;
    TFC_FOR_EACH_OPERAND (control, islands.data[i]) {
      const TfcMapEntry *source = tfcMapFind(&places, tfcDefiningOp(control).ptr);
      if (source) TFC_PUSH(arena, users[source->number], i);
      c->stepsLeft += kTfcMaxPathsPerControlEdge;
    }
    tfcMapAt(arena, &places, islands.data[i].ptr)->number = i;
  }
  for (intptr_t i = 0; i < islands.count; ++i) {
    Path *start = TFC_NEW(arena, Path, 1);
    *start = (Path){islands.data[i], islands.data[i], NULL, 1};
    TFC_FOR_EACH_REVERSED (user, users[i]) {
      c->stepsLeft -= paths[i].entries.count * isIntermediate(start->island);
      if (c->stepsLeft < 0) {
        tfcWarning(graph, "its control edges are not checked: `tf.Identity` and `tf.NoOp` connect "
                          "too many pairs of ops");
        c->stepsLeft = 0;
        return;
      }
      if (!isIntermediate(islands.data[user])) tfcSetAdd(arena, &targets, &paths[user]);
      if (!isIntermediate(start->island)) extend(arena, &paths[user], start, islands.data[user]);
      else
        TFC_FOR_EACH (path, paths[i].entries)
          extend(arena, &paths[user], path.value, islands.data[user]);
    }
  }
  TFC_FOR_EACH (target, targets.entries)
    TFC_FOR_EACH (entry, ((const TfcMap *)target.key)->entries) {
      const Path *path = entry.value;
      const TfcAccesses *a = accessesOf(c, path->source), *b = accessesOf(c, path->island);
      if (!disturbs(a, b) && !disturbs(b, a)) report(c, path);
    }
}

static bool checkDependencies(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (function, tfcCollect(run, module, func_func)) {
    if (tfcCheckExportForm(function)) continue;
    tfcOpError(module, "not suitable for checking control dependencies");
    return true;
  }
  Check c = {run, tfcUnorderedSideEffects(run, module), .stepsLeft = kTfcMaxSpareControlPaths};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) checkGraph(&c, tfcSoleGraph(function));
  return true;
}

const TfcPassDef tfcCheckControlDependenciesPass = {
    .name = "tf-executor-check-control-dependencies",
    .anchor = "builtin.module",
    .summary = "Warn of control edges between ops whose effects do not conflict",
    .description =
        "Changes nothing. Edges are followed through `tf.Identity` and `tf.NoOp`, and each "
        "island on the way gets a warning. A graph in which they connect [too many](limits.md) "
        "pairs gets one warning instead.",
    .run = checkDependencies,
};
