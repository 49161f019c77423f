// The state of one run of a pass or a hook. Runs on different functions are concurrent.
#pragma once
#include "support/map.h"
#include "support/text.h"
#include "table/op_def.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>

typedef struct TfcRun {
  TfcArena *arena;
  MlirContext context;
  const void *options; // The pass's own options struct.
  int64_t *counts;     // One for each statistic of the pass.
  bool unchanged;      // A pass that changed nothing may say so, and MLIR then verifies nothing.

  // The rest belongs to lib/ir, lib/rewrite and the bridge.
  const struct TfcPattern *const *patterns; // The pass's, and how often each has applied.
  int64_t *patternCounts;
  TfcMap watched;            // Ops to a number, which tfcErase clears.
  MlirRewriterBase rewriter; // Only under MLIR's greedy driver, which must hear of every change.
  TfcSymbolTables *symbols;
  bool isOnFunction;
  TfcMap constants;
  MlirAttribute *plainData; // Some attributes that are known to name no symbol.
  MlirType control;         // Once an island has needed it.
  void *pass;
} TfcRun;

typedef TFC_VECTOR(MlirValue) TfcValues;
typedef TFC_VECTOR(MlirType) TfcTypes;
typedef TFC_VECTOR(MlirOperation) TfcOps;
typedef TFC_VECTOR(MlirOpOperand) TfcUses;
typedef TFC_VECTOR(MlirAttribute) TfcAttrValues;
typedef TFC_VECTOR(TfcAttr) TfcAttrs;

// These live until the end of the enclosing block: never return one. C leaves the order of the
// arguments open, so at most one of them may build an op.
#define TFC_VALUES(...) ((TfcValues)TFC_ITEMS(MlirValue, __VA_ARGS__))
#define TFC_TYPES(...) ((TfcTypes)TFC_ITEMS(MlirType, __VA_ARGS__))
#define TFC_OPS(...) ((TfcOps)TFC_ITEMS(MlirOperation, __VA_ARGS__))
#define TFC_ATTR_VALUES(...) ((TfcAttrValues)TFC_ITEMS(MlirAttribute, __VA_ARGS__))
#define TFC_ATTRS(...) ((TfcAttrs)TFC_ITEMS(TfcAttr, __VA_ARGS__))

#define TFC_NO_OP ((MlirOperation){0})
#define TFC_NO_VALUE ((MlirValue){0})
#define TFC_NO_TYPE ((MlirType){0})
#define TFC_NO_ATTR ((MlirAttribute){0})
