// How rows and hooks are written down. cmake/Names.cmake reads the rows in the files
// lib/dialect/*/*ops*.c, and op_table.c joins them with their hooks.
#pragma once
#include "support/text.h"
#include "table/dialect_def.h"

#define TFC_DEFS(Def, ...) {(const Def[]){__VA_ARGS__}, TFC_COUNT_OF(((const Def[]){__VA_ARGS__}))}
#define TFC_ARGS(...) TFC_DEFS(TfcArgDef, __VA_ARGS__)
#define TFC_ATTR_DEFS(...) TFC_DEFS(TfcAttrDef, __VA_ARGS__)
#define TFC_DEFAULTS(...) ((const TfcAttrDefault[]){__VA_ARGS__, {0}})
// A list of operands or results of any type.
#define TFC_ANY_LIST(name) {name, .isList = true}
#define TFC_FLOW(...) (&(const TfcFlowDef){__VA_ARGS__})
#define TFC_SYNTAX(...) (&(const TfcSyntax){__VA_ARGS__})
// A null-terminated list of tables whose rows are of this type.
#define TFC_TABLES(Row, ...) ((const Row *const[]){__VA_ARGS__, NULL})

// Rules for hand-written rows.
extern const TfcTypeRule tfcAnyTensor, tfcTfTensor, tfcBoolTensor, tfcI32Tensor;
extern const TfcAttrRule tfcBoolRule, tfcI32Rule, tfcI64Rule, tfcF32Rule, tfcStringRule,
    tfcUnitRule, tfcTypeAttrRule, tfcElementsRule, tfcFlatSymbolRule, tfcDictionariesRule;

// TFC_HOOKS(.verify = verifyCall, tf_PartitionedCall, tf_StatefulPartitionedCall)
#define TFC_HOOKS(hook, ...)                                                                       \
  {                                                                                                \
    TFC_OP_KINDS(__VA_ARGS__), { hook }                                                            \
  }
#define TFC_FORM_VERIFIER(hook, ...)                                                               \
  {TFC_OP_KINDS(__VA_ARGS__), {.verify = (hook)}, .traits = kTfcOpVerifiedByForm}
#define TFC_TRAITS(bits, ...) {TFC_OP_KINDS(__VA_ARGS__), .traits = (bits)}
