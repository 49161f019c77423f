// What a module that holds a whole model keeps for those who use the model.
#pragma once
#include "ir/ir.h"

// It holds many programs at once, of which a session runs only what its fetches need.
static inline bool tfcIsModelGraph(MlirOperation function) {
  return tfcHasAttr(function, "tfc.graph");
}

// Something outside the module calls it.
static inline bool tfcHasFixedSignature(MlirOperation function) {
  return tfcIsModelGraph(function) ||
         (tfcIsPublic(function) && tfcHasAttr(tfcParent(function), "tfc.model"));
}
