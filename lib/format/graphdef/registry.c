#include "format/graphdef/registry.h"

#include "format/proto/text_format.h"

#include <stdlib.h>

static int compareWithDeclaration(const void *name, const void *declaration) {
  const char *declared = *(const char *const *)declaration + strlen("name: \"");
  return tfcTextCompare(*(const MlirStringRef *)name,
                        mlirStringRefCreate(declared, strcspn(declared, "\"")));
}

static const char *const *findDeclaration(MlirStringRef name) {
  // A graph asks for each node, and has few kinds of them.
  static _Atomic(const char *const *) recent[256];
  _Atomic(const char *const *) *slot = &recent[tfcTextHash(name) % TFC_COUNT_OF(recent)];
  const char *const *guess = *slot;
  if (guess && !compareWithDeclaration(&name, (const void *)guess)) return guess;
  return *slot = (const char *const *)bsearch(&name, (const void *)tfcOpDeclarations,
                                              tfcOpDeclarationCount, sizeof *tfcOpDeclarations,
                                              compareWithDeclaration);
}

bool tfcIsBuiltinOp(MlirStringRef name) { return findDeclaration(name); }

void tfcDeclareOp(TfcRegistry *registry, Tfc__OpDef *op) {
  if (tfcIsBuiltinOp(tfcTextOf(op->name))) return;
  TfcTextEntry *entry = tfcTextMapAt(registry->arena, &registry->byName, tfcTextOf(op->name));
  if (!entry->value) entry->value = op;
}

void tfcDeclareOps(TfcRegistry *registry, const Tfc__OpList *ops) {
  TFC_FOR_EACH_IN (op, ops, op) tfcDeclareOp(registry, op);
}

Tfc__OpDef *tfcFindOp(TfcRegistry *registry, MlirStringRef name) {
  Tfc__OpDef *op = tfcTextMapGet(&registry->byName, name);
  const char *const *declaration = op ? NULL : findDeclaration(name);
  if (!declaration) return op;
  op = tfcParseText(registry->arena, TFC_KIND(op_def), tfcText(*declaration), NULL);
  tfcTextMapAt(registry->arena, &registry->byName, tfcTextOf(op->name))->value = op;
  return op;
}

const Tfc__OpDef__AttrDef *tfcFindAttrDef(const Tfc__OpDef *op, MlirStringRef name) {
  TFC_FOR_EACH_IN (attr, op, attr)
    if (tfcTextEqual(tfcTextOf(attr->name), name)) return attr;
  return NULL;
}
