// Turns the facts into types, as far as the verifier allows. An op that can never run, such as one
// in a branch that is not taken, may reject what is true of its operands. Those keep their types.
#include "network.h"

// Giving up one type rarely troubles another op. After this many tries everything is given up.
enum { kMaxTries = 8 };

static void pinCells(const TfcSite *site) {
  TFC_FOR_EACH (cell, site->cells) tfcTiedRoot(cell)->isPinned = true;
}

static void gatherAtRoots(TfcNetwork *network) {
  TFC_FOR_EACH (cell, network->cells) {
    TfcCell *root = tfcTiedRoot(cell);
    root->isPinned |= cell->isPinned;
    if (root != cell) tfcWidenCell(network->run, root, cell->fact);
  }
  TFC_FOR_EACH (site, network->sites)
    if (site->isRuledOut) pinCells(site);
}

static MlirType typeFor(const TfcCell *root) {
  const TfcFact *fact = root->fact, *declared = root->declared;
  bool isNew = fact->element.ptr != declared->element.ptr ||
               fact->shape.count != declared->shape.count ||
               (fact->shape.count > 0 && !tfcIntsEqual(fact->shape, declared->shape));
  return isNew && !root->isPinned ? tfcTypeOfShape(fact->shape, fact->element) : root->original;
}

static TfcTypes typesOf(TfcRun *run, TfcCells cells) {
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, cells.count);
  for (intptr_t i = 0; i < cells.count; ++i) types.data[i] = cells.data[i]->type;
  return types;
}

static int64_t applyTypes(TfcNetwork *network) {
  TfcRun *run = network->run;
  int64_t refined = 0;
  TFC_FOR_EACH (cell, network->cells)
    if (!cell->tiedTo) cell->type = typeFor(cell);
  TFC_FOR_EACH (cell, network->cells) {
    cell->type = tfcTiedRoot(cell)->type;
    if (!cell->value.ptr) continue;
    mlirValueSetType(cell->value, cell->type);
    refined += cell->type.ptr != cell->original.ptr;
  }
  TFC_FOR_EACH (signature, network->signatures)
    tfcSetSignature(run, signature->op, typesOf(run, signature->parameters),
                    typesOf(run, signature->results));
  return refined;
}

static bool isAffected(const TfcSite *site) {
  TFC_FOR_EACH (cell, site->cells)
    if (cell->type.ptr != cell->original.ptr) return true;
  return false;
}

// Returns whether there was nothing to pin.
static bool pinRejected(TfcNetwork *network) {
  bool allVerify = true;
  TFC_FOR_EACH (site, network->sites) {
    if (!isAffected(site) || tfcVerifiesQuietly(network->run, site->op)) continue;
    pinCells(site);
    allVerify = false;
  }
  return allVerify;
}

int64_t tfcRetypeNetwork(TfcNetwork *network) {
  gatherAtRoots(network);
  for (int tries = 0; tries < kMaxTries; ++tries) {
    int64_t refined = applyTypes(network);
    if (!refined || pinRejected(network)) return refined;
  }
  TFC_FOR_EACH (cell, network->cells) cell->isPinned = true;
  return applyTypes(network);
}
