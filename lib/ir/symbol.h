// Symbols and references to them. The tables are built once in a run, so add, rename and erase
// symbols only through these. Not for function passes, whose neighbours change concurrently.
#pragma once
#include "ir/run.h"

// The nearest symbol table that is `op` or holds it.
MlirOperation tfcModuleOf(MlirOperation op);
// `root` and the modules within it, outer ones first.
TfcOps tfcModules(TfcRun *run, MlirOperation root);

MlirStringRef tfcSymbolName(MlirOperation symbol);
// The attribute `@name`.
MlirAttribute tfcSymbolRef(TfcRun *run, MlirOperation symbol);
bool tfcIsSymbolRef(MlirAttribute attr);
// The last name in a reference.
MlirStringRef tfcReferencedName(MlirAttribute reference);
bool tfcIsPublic(MlirOperation symbol);
void tfcSetPrivate(TfcRun *run, MlirOperation symbol);

// What a reference on `user` means.
MlirOperation tfcResolve(TfcRun *run, MlirOperation user, MlirAttribute reference);
// The func.func that an attribute of `user` names.
MlirOperation tfcCallee(TfcRun *run, MlirOperation user, const char *attrName);
MlirOperation tfcLookup(TfcRun *run, MlirOperation module, MlirStringRef name);

// Puts a detached symbol into `module` before the op `before`, or last for null. If its name is
// taken it becomes NAME_N, with one counter for the module and the run.
void tfcInsertSymbol(TfcRun *run, MlirOperation module, MlirOperation before, MlirOperation symbol);
// The name gets a suffix in the same way. References are the caller's to change.
void tfcRenameSymbol(TfcRun *run, MlirOperation symbol, MlirStringRef name);
void tfcEraseSymbol(TfcRun *run, MlirOperation symbol);

// The references in the attributes of this one op, at any depth of arrays and dictionaries.
TfcAttrValues tfcSymbolRefs(TfcRun *run, MlirOperation op);
// Replaces references on this one op by `mapping` (reference to reference).
void tfcRemapSymbolRefs(TfcRun *run, MlirOperation op, const TfcMap *mapping);
void tfcReplaceSymbolRef(TfcRun *run, MlirOperation op, MlirAttribute old,
                         MlirAttribute replacement);
// A module for an attribute to hold, whatever the flags for printing say.
MlirStringRef tfcModuleAsText(TfcRun *run, MlirModule module);
