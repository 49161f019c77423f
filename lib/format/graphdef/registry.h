// The declarations of ops: TensorFlow's own, and the custom ones of a model.
#pragma once
#include "format/proto/message.h"
#include "support/text_map.h"

// Each is an OpDef as text that starts with its name. Sorted by name.
extern const char *const tfcOpDeclarations[];
extern const size_t tfcOpDeclarationCount;

// Set `arena` and leave the rest zero.
typedef struct {
  TfcArena *arena;
  TfcTextMap byName;
} TfcRegistry;

bool tfcIsBuiltinOp(MlirStringRef name);
// TensorFlow's own declaration wins, and then the first one given. `ops` may be null.
void tfcDeclareOps(TfcRegistry *registry, const Tfc__OpList *ops);
void tfcDeclareOp(TfcRegistry *registry, Tfc__OpDef *op);
// Null if nothing declares it.
Tfc__OpDef *tfcFindOp(TfcRegistry *registry, MlirStringRef name);
const Tfc__OpDef__AttrDef *tfcFindAttrDef(const Tfc__OpDef *op, MlirStringRef name);

typedef TFC_VECTOR(Tfc__OpDef__ArgDef *) TfcArgList;
static inline TfcArgList tfcInputArgs(const Tfc__OpDef *op) {
  return TFC_LIST_OF(TfcArgList, op, input_arg);
}
static inline TfcArgList tfcOutputArgs(const Tfc__OpDef *op) {
  return TFC_LIST_OF(TfcArgList, op, output_arg);
}
// The attribute that gives the length of a list. Empty for a single value.
static inline MlirStringRef tfcLengthAttr(const Tfc__OpDef__ArgDef *arg) {
  return tfcTextOf(arg->number_attr.len ? arg->number_attr : arg->type_list_attr);
}
