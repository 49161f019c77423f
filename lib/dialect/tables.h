// How rows and hooks are written down. op_table.c joins them.
#pragma once
#include "dialect/op_def.h"
#include "ir/ir.h"

#define TFC_DEFS(Def, ...) {(const Def[]){__VA_ARGS__}, TFC_COUNT_OF(((const Def[]){__VA_ARGS__}))}
#define TFC_ARGS(...) TFC_DEFS(TfcArgDef, __VA_ARGS__)
#define TFC_ATTR_DEFS(...) TFC_DEFS(TfcAttrDef, __VA_ARGS__)
// A list of operands or results of any type.
#define TFC_ANY_LIST(name) {name, .isList = true}

// Rules for hand-written rows.
extern const TfcTypeRule tfcAnyTensor, tfcTfTensor, tfcBoolTensor, tfcI32Tensor;
extern const TfcAttrRule tfcBoolRule, tfcI32Rule, tfcI64Rule, tfcStringRule, tfcUnitRule,
    tfcTypeAttrRule, tfcElementsRule, tfcFlatSymbolRule, tfcDictionariesRule;

// Each table ends in a zeroed row.
extern const TfcOpDef tfcGeneratedTfOps[], tfcTfRegionOps[], tfcExecutorOps[], tfcDeviceOps[],
    tfcSavedModelOps[], tfcLiteOps[], tfcModelFormOps[];

// Adds traits and hooks to rows written elsewhere. An op has at most one hook of each kind.
// A name that ends in `*` stands for every modelled op that starts so.
typedef struct {
  const char *const *ops;
  TfcOpHooks hooks;
  uint32_t traits;
} TfcHookRow;

// TFC_HOOKS(.verify = verifyCall, "tf.PartitionedCall", "tf.StatefulPartitionedCall")
#define TFC_HOOKS(hook, ...)                                                                       \
  {                                                                                                \
    TFC_NAMES(__VA_ARGS__), { hook }                                                               \
  }
#define TFC_TRAITS(bits, ...) {TFC_NAMES(__VA_ARGS__), .traits = (bits)}

// Null-terminated lists of hook tables, each of which ends in a zeroed row.
extern const TfcHookRow *const tfcVerifierTables[],
    *const tfcFolderTables[], *const tfcCanonicalizerTables[], *const tfcShapeTables[],
                                                                   *const tfcEffectTables[];

// A name in a hook table that has no row, or a hook given twice; null if there is none.
const char *tfcOpTableMistake(void);
