// What the MLIR C API lacks, in its own style. Passes use the wrappers in lib/ir.
#pragma once
#include <mlir-c/IR.h>
#include <mlir-c/Rewrite.h>

#ifdef __cplusplus
extern "C" {
#endif

MlirStringRef tfcShimOpName(MlirOperation op);
MlirOperation tfcShimPreviousOp(MlirOperation op);
MlirOperation tfcShimLastOp(MlirBlock block);
bool tfcShimIsSymbolTable(MlirOperation op);
bool tfcShimIsIsolated(MlirOperation op);
bool tfcShimIsTerminator(MlirOperation op);
bool tfcShimHasNoEffects(MlirOperation op);
// Unused, and without effects that matter, as MLIR's dead code removal sees it.
bool tfcShimIsTriviallyDead(MlirOperation op);
// Calls `visit` for the ops within `root`, or for those of a `name` that is not empty, until it
// returns false. Half the cost of the C API's walk, and less with a name.
void tfcShimWalk(MlirOperation root, MlirWalkOrder order, MlirStringRef name,
                 bool (*visit)(MlirOperation op, void *data), void *data);
// As mlirOperationPrintWithFlags, which calls `write` for every token.
void tfcShimPrintBuffered(MlirOperation op, MlirOpPrintingFlags flags, MlirStringCallback write,
                          void *data);
void tfcShimEraseArguments(MlirBlock block, const bool *isErased);
void tfcShimAppendOperand(MlirOperation op, MlirValue value);
// Puts the callee's ops behind the call, which is left without uses. False, with nothing changed,
// if a dialect objects.
bool tfcShimInlineCall(MlirOperation call, MlirOperation callee, bool copies);
// A tensor type in one call, where the C API looks up an interface for each part.
typedef struct {
  MlirType element; // Null for any other type, and for null.
  intptr_t rank;    // -1 unless it is a ranked tensor.
  const int64_t *sizes;
} TfcTensorParts;
TfcTensorParts tfcShimTensor(MlirType type);
// False unless it is an integer of at most 64 bits and no boolean. `attr` may be null.
bool tfcShimReadInt(MlirAttribute attr, int64_t *value);
MlirAttribute tfcShimResizeSplat(MlirAttribute splat, MlirType type);
MlirAttribute tfcShimInherentAttrs(MlirOperation op);
MlirAttribute tfcShimDiscardableAttrs(MlirOperation op);
void tfcShimSetInherentAttrs(MlirOperation op, MlirAttribute dictionary);
void tfcShimSetDiscardableAttrs(MlirOperation op, MlirAttribute dictionary);

// An attribute with its name: `name`, or `id` where that is not null.
typedef struct {
  const char *name;
  MlirAttribute value;
  MlirIdentifier id;
} TfcAttr;

// A later attribute replaces an earlier one of its name; one with a null value removes it.
MlirAttribute tfcShimDictionary(MlirContext context, intptr_t count, const TfcAttr *attrs);

// A detached op with empty regions. Attributes combine as in a dictionary. `isRow` tells the ops
// whose properties are one dictionary.
MlirOperation tfcShimCreateOp(MlirStringRef name, bool (*isRow)(MlirTypeID id),
                              MlirLocation location, intptr_t operandCount,
                              const MlirValue *operands, intptr_t resultCount,
                              const MlirType *results, intptr_t attrCount, const TfcAttr *attrs,
                              intptr_t regionCount);
// A detached copy of an op without regions, with as many other operands.
MlirOperation tfcShimCloneWithOperands(MlirOperation op, const MlirValue *operands);

typedef enum { kTfcError, kTfcOpError, kTfcWarning, kTfcRemark } TfcSeverity;
// `noteAt` may be null. Printing the op in a note costs as much as its function.
void tfcShimEmit(TfcSeverity severity, MlirOperation op, bool showsOp, MlirStringRef message,
                 MlirLocation noteAt, MlirStringRef note);

// The same without an op, so not kTfcOpError.
void tfcShimEmitAt(TfcSeverity severity, MlirLocation location, MlirStringRef message,
                   intptr_t noteCount, const MlirStringRef *notes);

// Symbol tables, each built on first use.
typedef struct TfcSymbolTables TfcSymbolTables;
TfcSymbolTables *tfcShimSymbolTablesCreate(void);
void tfcShimSymbolTablesDestroy(void *tables);
MlirSymbolTable tfcShimSymbolTable(TfcSymbolTables *tables, MlirOperation owner);
// Takes the op out of the table, and leaves it in its block.
void tfcShimForgetSymbol(MlirSymbolTable table, MlirOperation symbol);
MlirOperation tfcShimLookup(TfcSymbolTables *tables, MlirOperation owner, MlirAttribute symbol);

// A quick look: if true, `attr` holds no symbol reference.
bool tfcShimIsPlainData(MlirAttribute attr);
// Visits the symbol references in `attr`, at any depth, and returns `attr` with each replaced by
// what `visit` returns for it.
MlirAttribute tfcShimMapSymbols(MlirAttribute attr,
                                MlirAttribute (*visit)(MlirAttribute symbol, void *data),
                                void *data);

// The bytes of a dense_resource attribute; null data if its blob is elided.
MlirStringRef tfcShimResourceBytes(MlirAttribute attr);
MlirStringRef tfcShimResourceName(MlirAttribute attr);
// A dense_resource attribute that owns `size` uninitialized bytes, for the caller to fill.
MlirAttribute tfcShimResourceCreate(MlirType type, MlirStringRef name, size_t size, void **bytes);

// The types and attributes of our own dialects. Each returns null for those of a host's dialect.
typedef struct TfcTypeDef TfcTypeDef;
MlirType tfcShimTypeGet(MlirContext context, const TfcTypeDef *def, intptr_t count,
                        const MlirType *subtypes);
const TfcTypeDef *tfcShimTypeDef(MlirType type, intptr_t *count, const MlirType **subtypes);
// What follows the keyword, as the dialect's TfcAttrSyntax holds it.
// With no dialect, that of any attribute of ours.
MlirAttribute tfcShimAttrPayload(MlirAttribute attr, const char *dialect, const char *keyword);
// `type` is null unless the attribute has one.
MlirAttribute tfcShimAttrGet(const char *dialect, const char *keyword, MlirAttribute payload,
                             MlirType type);

// A pointer that goes with an op without being part of the IR. The context holds it until null is
// attached in its place. Attaching must not overlap with a pass.
void tfcShimAttach(MlirOperation op, void *data);
void *tfcShimAttached(MlirOperation op);

// Runs a pipeline from within the running pass `pass`.
bool tfcShimRunPipeline(void *pass, MlirOperation op, MlirStringRef pipeline);

#ifdef __cplusplus
}
#endif
