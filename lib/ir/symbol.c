#include "ir/symbol.h"

#include "ir/attr.h"
#include "ir/function.h"
#include "ir/op.h"

MlirOperation tfcModuleOf(MlirOperation op) {
  while (op.ptr && !tfcShimIsSymbolTable(op)) op = tfcParent(op);
  return op;
}

TfcOps tfcModules(TfcRun *run, MlirOperation root) {
  TfcOps modules = {0};
  TFC_PUSH(run->arena, modules, root);
  for (intptr_t i = 0; i < modules.count; ++i)
    TFC_FOR_EACH_OP (op, tfcBody(modules.data[i], 0))
      if (tfcIsOp(op, builtin_module)) TFC_PUSH(run->arena, modules, op);
  return modules;
}

MlirStringRef tfcSymbolName(MlirOperation symbol) { return tfcStringAttr(symbol, attr_sym_name); }

MlirAttribute tfcSymbolRef(TfcRun *run, MlirOperation symbol) {
  return mlirFlatSymbolRefAttrGet(run->context, tfcSymbolName(symbol));
}

bool tfcIsSymbolRef(MlirAttribute attr) { return attr.ptr && mlirAttributeIsASymbolRef(attr); }

MlirStringRef tfcReferencedName(MlirAttribute reference) {
  return tfcIsSymbolRef(reference) ? mlirSymbolRefAttrGetLeafReference(reference)
                                   : (MlirStringRef){0};
}

bool tfcIsPublic(MlirOperation symbol) {
  MlirStringRef visibility = tfcStringAttr(symbol, attr_sym_visibility);
  return !visibility.data || tfcTextIs(visibility, "public");
}

void tfcSetPrivate(TfcRun *run, MlirOperation symbol) {
  tfcSetAttr(run, symbol, attr_sym_visibility, tfcMakeString(run, "private"));
}

static TfcSymbolTables *tables(TfcRun *run) {
  if (!run->symbols) {
    run->symbols = tfcShimSymbolTablesCreate();
    tfcArenaDefer(run->arena, tfcShimSymbolTablesDestroy, run->symbols);
  }
  return run->symbols;
}

// Each run on a function would build the table of the whole module anew, and callees mostly stand
// near their callers.
static MlirOperation findNearby(MlirOperation top, MlirAttribute reference) {
  enum { kReach = 64 };
  if (!mlirAttributeIsAFlatSymbolRef(reference)) return TFC_NO_OP;
  MlirOperation before = top, after = tfcNextOp(top);
  for (int step = 0; step < kReach && (before.ptr || after.ptr); ++step) {
    TFC_FOR_EACH (op, TFC_OPS(before, after))
      if (tfcIsFunction(op) && tfcTextEqual(tfcSymbolName(op), tfcReferencedName(reference)))
        return op;
    before = tfcPreviousOp(before);
    after = tfcNextOp(after);
  }
  return TFC_NO_OP;
}

MlirOperation tfcResolve(TfcRun *run, MlirOperation user, MlirAttribute reference) {
  if (!tfcIsSymbolRef(reference)) return TFC_NO_OP;
  MlirOperation module = tfcModuleOf(user);
  if (!module.ptr) return module;
  MlirOperation nearby = run->isOnFunction && !run->symbols
                             ? findNearby(tfcAncestorIn(tfcBody(module, 0), user), reference)
                             : TFC_NO_OP;
  return nearby.ptr ? nearby : tfcShimLookup(tables(run), module, reference);
}

MlirOperation tfcCallee(TfcRun *run, MlirOperation user, const char *attrName) {
  MlirOperation callee = tfcResolve(run, user, tfcAttr(user, attrName));
  return tfcIsFunction(callee) ? callee : TFC_NO_OP;
}

MlirOperation tfcLookup(TfcRun *run, MlirOperation module, MlirStringRef name) {
  return mlirSymbolTableLookup(tfcShimSymbolTable(tables(run), module), name);
}

void tfcInsertSymbol(TfcRun *run, MlirOperation module, MlirOperation before,
                     MlirOperation symbol) {
  MlirSymbolTable table = tfcShimSymbolTable(tables(run), module);
  mlirBlockInsertOwnedOperationBefore(tfcBody(module, 0), before, symbol);
  mlirSymbolTableInsert(table, symbol);
}

void tfcRenameSymbol(TfcRun *run, MlirOperation symbol, MlirStringRef name) {
  MlirSymbolTable table = tfcShimSymbolTable(tables(run), tfcParent(symbol));
  tfcShimForgetSymbol(table, symbol);
  tfcSetAttr(run, symbol, attr_sym_name, tfcMakeText(run, name));
  mlirSymbolTableInsert(table, symbol);
}

void tfcEraseSymbol(TfcRun *run, MlirOperation symbol) {
  run->constants = (TfcMap){0};
  mlirSymbolTableErase(tfcShimSymbolTable(tables(run), tfcParent(symbol)), symbol);
}

typedef struct {
  TfcRun *run;
  TfcAttrValues found;
} Gathering;

static MlirAttribute gather(MlirAttribute reference, void *data) {
  Gathering *gathering = data;
  TFC_PUSH(gathering->run->arena, gathering->found, reference);
  return reference;
}

// Most ops share their dictionaries with many others.
static bool isPlainData(TfcRun *run, MlirAttribute attr) {
  enum { kSlotBits = 8 };
  if (!run->plainData) run->plainData = TFC_NEW(run->arena, MlirAttribute, 1 << kSlotBits);
  MlirAttribute *slot =
      &run->plainData[(uintptr_t)attr.ptr * 0x9E3779B97F4A7C15 >> (64 - kSlotBits)];
  if (slot->ptr != attr.ptr && tfcShimIsPlainData(attr)) *slot = attr;
  return slot->ptr == attr.ptr;
}

// MLIR visits equal parts once, but a Case that names a branch twice calls it twice.
static void gatherFromValue(MlirAttribute value, Gathering *gathering) {
  if (!tfcIsArray(value)) {
    tfcShimMapSymbols(value, gather, gathering);
    return;
  }
  if (isPlainData(gathering->run, value)) return;
  TfcMap seen = {0};
  for (intptr_t i = 0, count = mlirArrayAttrGetNumElements(value); i < count; ++i) {
    MlirAttribute item = mlirArrayAttrGetElement(value, i);
    if (tfcIsSymbolRef(item) || tfcSetAdd(gathering->run->arena, &seen, item.ptr))
      tfcShimMapSymbols(item, gather, gathering);
  }
}

static void gatherFrom(MlirAttribute dictionary, Gathering *gathering) {
  if (!dictionary.ptr || isPlainData(gathering->run, dictionary) ||
      !mlirAttributeIsADictionary(dictionary))
    return;
  for (intptr_t i = 0, count = mlirDictionaryAttrGetNumElements(dictionary); i < count; ++i)
    gatherFromValue(mlirDictionaryAttrGetElement(dictionary, i).attribute, gathering);
}

TfcAttrValues tfcSymbolRefs(TfcRun *run, MlirOperation op) {
  Gathering gathering = {run};
  if (tfcIsFunction(op)) {
    // A dictionary of its inherent attributes would have to be made, and only these can refer.
    TFC_FOR_EACH (attr, TFC_ATTR_VALUES(tfcAttr(op, attr_arg_attrs), tfcAttr(op, attr_res_attrs)))
      if (attr.ptr) gatherFromValue(attr, &gathering);
  } else {
    gatherFrom(tfcShimInherentAttrs(op), &gathering);
  }
  gatherFrom(tfcShimDiscardableAttrs(op), &gathering);
  return gathering.found;
}

static MlirAttribute remap(MlirAttribute reference, void *mapping) {
  const void *replacement = tfcMapGet(mapping, reference.ptr);
  return replacement ? (MlirAttribute){replacement} : reference;
}

void tfcRemapSymbolRefs(TfcRun *run, MlirOperation op, const TfcMap *mapping) {
  TFC_FOR_EACH (attr, tfcAttrs(run, op)) {
    MlirAttribute remapped = tfcShimMapSymbols(attr.value, remap, (void *)mapping);
    if (remapped.ptr != attr.value.ptr) tfcSetAttr(run, op, attr.name, remapped);
  }
}

void tfcReplaceSymbolRef(TfcRun *run, MlirOperation op, MlirAttribute old,
                         MlirAttribute replacement) {
  TfcMap mapping = {0};
  tfcMapSet(run->arena, &mapping, old.ptr, replacement.ptr);
  tfcRemapSymbolRefs(run, op, &mapping);
}

MlirStringRef tfcModuleAsText(TfcRun *run, MlirModule module) {
  TfcTextBuffer text = {run->arena};
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  mlirOpPrintingFlagsElideLargeElementsAttrs(flags, INTPTR_MAX);
  mlirOpPrintingFlagsElideLargeResourceString(flags, INTPTR_MAX);
  mlirOpPrintingFlagsAssumeVerified(flags);
  tfcShimPrintBuffered(mlirModuleGetOperation(module), flags, tfcTextAppend, &text);
  mlirOpPrintingFlagsDestroy(flags);
  return tfcTextFinish(&text);
}
