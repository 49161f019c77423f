#include "analysis/effect_order.h"

#include "ops/hooks.h"

// The recent accesses to one resource. Times are the numbers of ops.
typedef struct {
  TfcInts writes, reads; // The last write, or one for each parallel branch; the reads since.
  int64_t writtenAt, accessedAt;
  intptr_t branchesWriting; // While a group is merged: those that have a history of their own.
} History;

// The histories that the block, or one parallel branch, has added to those of its parent.
typedef struct Scope {
  struct Scope *parent;
  TfcParallelLabel label;
  TfcMap ordinary, rendezvous;
  TfcMap written;  // The part of `ordinary` that has writes.
  TfcMap unknown;  // With one key, so that it is inherited and merged like the others.
  bool hasBarrier; // An unknown write has made the parent's ordinary histories obsolete.
  TFC_VECTOR(struct Scope *) finished; // The branches so far of the group that is open within it.
} Scope;

struct TfcEffectOrder {
  TfcArena *arena;
  Scope *scope;
  intptr_t depth;
  int64_t now;
  int64_t boundary; // The first op since a branch began or ended.
  int64_t lastRendezvousBarrier;
  TfcInts found;
  int64_t followed; // All that `found` has held.
};

typedef enum { kOrdinary, kRendezvous, kUnknown } Class;

static TfcMap *historiesOf(Scope *scope, Class class) {
  if (class == kOrdinary) return &scope->ordinary;
  return class == kRendezvous ? &scope->rendezvous : &scope->unknown;
}

static Scope *inheritedFrom(Scope *scope, Class class) {
  return class == kOrdinary && scope->hasBarrier ? NULL : scope->parent;
}

// Across a boundary, the pending reads take the place of the write.
static History *settled(const TfcEffectOrder *order, History *history) {
  if (history && history->reads.count && history->accessedAt < order->boundary) {
    history->writes = history->reads;
    history->reads = (TfcInts){0};
  }
  return history;
}

static History *findHistory(const TfcEffectOrder *order, Scope *scope, Class class,
                            const TfcMapEntry *resource) {
  for (; scope; scope = inheritedFrom(scope, class)) {
    TfcMapEntry *entry =
        tfcMapFindPair(historiesOf(scope, class), resource->key, resource->secondKey);
    if (entry) return settled(order, entry->value);
  }
  return NULL;
}

static const TfcMapEntry anyResource = {0};

static History *unknownHistory(const TfcEffectOrder *order) {
  return findHistory(order, order->scope, kUnknown, &anyResource);
}

static void followFrontier(TfcEffectOrder *order, const History *history, unsigned access) {
  if (history)
    TFC_PUSH_ALL(order->arena, order->found,
                 access == kTfcWrites && history->reads.count ? history->reads : history->writes);
}

// Whether following this history already orders an access after the unknown ones before it.
static bool coversUnknown(const TfcEffectOrder *order, const History *history, unsigned access) {
  const History *unknown = unknownHistory(order);
  if (!history || !unknown) return false;
  if (access == kTfcReads) return history->writtenAt >= order->boundary;
  return history->accessedAt >= order->boundary &&
         (!unknown->reads.count || history->writtenAt >= unknown->accessedAt);
}

// Follows every history of a class. Returns whether one of them covers the unknown accesses.
static bool followAll(TfcEffectOrder *order, Class class, unsigned access) {
  bool covered = false;
  for (Scope *scope = order->scope; scope; scope = inheritedFrom(scope, class)) {
    bool onlyWritten = class == kOrdinary && access == kTfcReads && !order->boundary;
    TFC_FOR_EACH (resource, (onlyWritten ? &scope->written : historiesOf(scope, class))->entries) {
      const History *history = findHistory(order, order->scope, class, &resource);
      followFrontier(order, history, access);
      covered |= coversUnknown(order, history, access);
    }
  }
  return covered;
}

static Class classOf(const TfcMapEntry *resource) {
  return tfcIsRendezvous(resource) ? kRendezvous : kOrdinary;
}

// An unknown access stands for the known ones that are no stronger.
static bool isSubsumed(const TfcMapEntry *resource, unsigned unknown) {
  return classOf(resource) == kOrdinary && (unknown == kTfcWrites || unknown == resource->number);
}

static void findPredecessors(TfcEffectOrder *order, const TfcAccesses *accesses, unsigned unknown) {
  if (unknown && !followAll(order, kOrdinary, unknown))
    followFrontier(order, unknownHistory(order), unknown);
  bool meets = accesses->anyRendezvous;
  if (meets) followAll(order, kRendezvous, kTfcWrites);
  TFC_FOR_EACH (resource, accesses->known.entries) {
    if (isSubsumed(&resource, unknown)) continue;
    const History *history = findHistory(order, order->scope, classOf(&resource), &resource);
    followFrontier(order, history, resource.number);
    if (classOf(&resource) == kRendezvous) meets = true;
    else if (!coversUnknown(order, history, resource.number))
      followFrontier(order, unknownHistory(order), resource.number);
  }
  if (meets && order->lastRendezvousBarrier >= 0)
    TFC_PUSH(order->arena, order->found, order->lastRendezvousBarrier);
}

// The current scope's own history, which starts from the inherited one.
static History *ownHistory(TfcEffectOrder *order, Class class, const TfcMapEntry *resource) {
  const History *current = findHistory(order, order->scope, class, resource);
  TfcMapEntry *entry = tfcMapAtPair(order->arena, historiesOf(order->scope, class), resource->key,
                                    resource->secondKey);
  if (!entry->value) {
    History *history = entry->value = TFC_NEW(order->arena, History, 1);
    *history =
        (History){current ? current->writes : (TfcInts){0}, .writtenAt = -1, .accessedAt = -1};
  }
  return entry->value;
}

static void record(TfcEffectOrder *order, Class class, const TfcMapEntry *resource,
                   unsigned access) {
  History *history = ownHistory(order, class, resource);
  history->accessedAt = order->now;
  if (access == kTfcReads) {
    TFC_PUSH(order->arena, history->reads, order->now);
    return;
  }
  *history = (History){tfcIntsCopy(order->arena, TFC_INTS(order->now)), .writtenAt = order->now,
                       .accessedAt = order->now};
  if (class == kOrdinary)
    tfcMapAtPair(order->arena, &order->scope->written, resource->key, resource->secondKey);
}

static void forgetOrdinary(Scope *scope) {
  scope->ordinary = scope->written = (TfcMap){0};
  scope->hasBarrier = true;
}

// After a group, the last writes of a resource are those of all branches together.
static void mergeBranches(TfcEffectOrder *order, Class class) {
  Scope *scope = order->scope;
  TfcMap merged = {0};
  intptr_t inheriting = 0;
  TFC_FOR_EACH (branch, scope->finished) {
    bool inherits = inheritedFrom(branch, class) != NULL;
    inheriting += inherits;
    TFC_FOR_EACH (resource, historiesOf(branch, class)->entries) {
      TfcMapEntry *entry = tfcMapAtPair(order->arena, &merged, resource.key, resource.secondKey);
      if (!entry->value) entry->value = TFC_NEW(order->arena, History, 1);
      History *history = entry->value;
      history->branchesWriting += inherits;
      TFC_PUSH_ALL(order->arena, history->writes, settled(order, resource.value)->writes);
    }
  }
  if (!inheriting) forgetOrdinary(scope);
  TFC_FOR_EACH (resource, merged.entries) {
    History *history = resource.value, *own = ownHistory(order, class, &resource);
    if (history->branchesWriting < inheriting)
      TFC_PUSH_ALL(order->arena, history->writes, own->writes);
    tfcIntsSortUnique(&history->writes);
    *own = (History){history->writes, .writtenAt = -1, .accessedAt = -1};
  }
}

static void closeGroup(TfcEffectOrder *order) {
  if (!order->scope->finished.count) return;
  for (Class class = kOrdinary; class <= kUnknown; ++class) mergeBranches(order, class);
  order->scope->finished.count = 0;
}

static bool isInBranches(const TfcEffectOrder *order, TfcParallelLabels labels) {
  if (order->depth > labels.count) return false;
  const Scope *scope = order->scope;
  for (intptr_t i = order->depth - 1; i >= 0; --i, scope = scope->parent)
    if (scope->label.group.ptr != labels.data[i].group.ptr ||
        scope->label.branch.ptr != labels.data[i].branch.ptr)
      return false;
  return true;
}

static void moveToBranches(TfcEffectOrder *order, TfcParallelLabels labels) {
  if (labels.count > kTfcMaxNesting) labels.count = kTfcMaxNesting;
  while (!isInBranches(order, labels)) {
    order->boundary = order->now;
    closeGroup(order);
    TFC_PUSH(order->arena, order->scope->parent->finished, order->scope);
    order->scope = order->scope->parent;
    --order->depth;
  }
  Scope *scope = order->scope;
  if (order->depth == labels.count || !scope->finished.count ||
      scope->finished.data[0]->label.group.ptr != labels.data[order->depth].group.ptr)
    closeGroup(order);
  for (; order->depth < labels.count; ++order->depth) {
    order->boundary = order->now;
    Scope *branch = TFC_NEW(order->arena, Scope, 1);
    *branch = (Scope){order->scope, labels.data[order->depth]};
    order->scope = branch;
  }
}

TfcEffectOrder *tfcEffectOrder(TfcArena *arena) {
  TfcEffectOrder *order = TFC_NEW(arena, TfcEffectOrder, 1);
  *order = (TfcEffectOrder){arena, TFC_NEW(arena, Scope, 1), .lastRendezvousBarrier = -1};
  return order;
}

// Many ops that each follow the same many others. One of them then counts as an unknown write, so
// that the rest can follow it alone.
static bool isGrowingQuadratically(const TfcEffectOrder *order) {
  return order->found.count > kTfcMaxEdgesPerEffect &&
         order->followed > kTfcMaxEdgesPerEffect * (order->now + kTfcMaxTrackedResources);
}

TfcInts tfcOrderNext(TfcEffectOrder *order, const TfcAccesses *accesses, TfcParallelLabels labels) {
  moveToBranches(order, labels);
  unsigned unknown = accesses->guessedUnknown ? kTfcWrites : accesses->unknown;
  order->found.count = 0;
  findPredecessors(order, accesses, unknown);
  order->followed += order->found.count;
  if (isGrowingQuadratically(order)) findPredecessors(order, accesses, unknown = kTfcWrites);
  tfcIntsSortUnique(&order->found);

  if (unknown == kTfcWrites) forgetOrdinary(order->scope);
  if (unknown) record(order, kUnknown, &anyResource, unknown);
  if (accesses->anyRendezvous) {
    order->scope->rendezvous = (TfcMap){0};
    order->lastRendezvousBarrier = order->now;
  }
  TFC_FOR_EACH (resource, accesses->known.entries)
    if (!isSubsumed(&resource, unknown))
      record(order, classOf(&resource), &resource, resource.number);
  ++order->now;
  return order->found;
}
