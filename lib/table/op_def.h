// An op as a row of a table. The bridge turns each modelled row into a registered MLIR op.
#pragma once
#include "bridge/shims/ir.h"
#include "bridge/shims/syntax.h"
#include "table/element.h"
#include "table/marks.h"

#include <op_names.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcRun TfcRun;
typedef struct TfcInference TfcInference;
typedef struct TfcEffect TfcEffect;

enum {
  // Registered and verified. Other rows only tell what TensorFlow's op registry knows.
  kTfcOpModelled = 1 << 0,
  // Has no effects of its own. Those of the functions it names are a separate matter.
  kTfcOpPure = 1 << 1,
  kTfcOpTerminator = 1 << 2,
  kTfcOpConstant = 1 << 3,
  kTfcOpCommutative = 1 << 4,
  // A call to MLIR's call graph and inliner. Its flow names one callee.
  kTfcOpCall = 1 << 5,
  kTfcOpSymbol = 1 << 6,
  // Folding leaves constants in its region instead of hoisting them further.
  kTfcOpHoldsConstants = 1 << 7,
  // Has any number of regions, all called by the one name in `regions`.
  kTfcOpRegionList = 1 << 8,
  // Is never deleted or pruned, although it orders nothing.
  kTfcOpMustExecute = 1 << 9,
  // Its handle aliases no other.
  kTfcOpUniqueAllocation = 1 << 10,
  // The inliner may move it but not copy it.
  kTfcOpNotDuplicable = 1 << 11,
  // Has an inherent attribute that names a function. Derived from the row.
  kTfcOpNamesFunctions = 1 << 12,
  // Is in TensorFlow's registry, but runs only on an accelerator or in code that XLA compiles.
  kTfcOpLacksCpuKernel = 1 << 13,
  // Has a row only so that it has a kind. tfcOpDef does not give it.
  kTfcOpNameOnly = 1 << 14,
  // Its regions use no value from outside.
  kTfcOpIsolated = 1 << 15,
  // A region may have no block.
  kTfcOpAllowsEmptyRegions = 1 << 16,
  // With kTfcOpPure: it has the effects of the ops in its regions.
  kTfcOpHasEffectsOfRegions = 1 << 17,
  // An earlier release had no row for it. So that its files stay readable, bytecode goes on storing
  // the properties as it does for an unregistered op. Every new row needs this.
  kTfcOpWasUnknown = 1 << 18,
  // Its `verify` hook reads only types and inherent attributes, so ops equal in those pass alike.
  kTfcOpVerifiedByForm = 1 << 19,
};

// A tensor of some elements. For kTfcControl and kTfcToken, that type itself.
typedef struct {
  const char *description;
  TfcElements elements;
  // With a keyword it is one type that is no tensor: `!dialect.keyword`, or the one of `elements`.
  const char *dialect, *keyword;
} TfcTypeRule;

typedef enum {
  kTfcAttrAny,
  kTfcAttrBool,
  kTfcAttrI32,
  kTfcAttrI64,
  kTfcAttrF32,
  kTfcAttrString,
  kTfcAttrShape,
  kTfcAttrType,
  kTfcAttrElements,
  kTfcAttrSymbol,
  kTfcAttrFlatSymbol,
  kTfcAttrUnit,
  kTfcAttrDictionary,
  kTfcAttrOwn,
} TfcAttrKind;

typedef struct {
  const char *description;
  TfcAttrKind kind;
  bool isArray;
  bool hasMinimum;
  int minimum; // The least value of an integer, or the least length of an array.
  const char *const *choices;
  const char *dialect, *keyword; // Of kTfcAttrOwn.
} TfcAttrRule;

// A declared operand or result.
typedef struct {
  const char *name;
  const TfcTypeRule *rule; // Null accepts any type.
  const char *typeAttr;    // The derived attribute that names its element type, such as "T".
  bool isList;
} TfcArgDef;

// An inherent attribute.
typedef struct {
  const char *name;
  const TfcAttrRule *rule; // Null accepts any attribute.
  bool required;
  const char *filledWith; // The value that a new op starts with, as MLIR spells it.
} TfcAttrDef;

typedef struct {
  const TfcArgDef *data;
  intptr_t count;
} TfcArgDefs;

typedef struct {
  const TfcAttrDef *data;
  intptr_t count;
} TfcAttrDefs;

// What a result folds to: an existing value or else a constant.
typedef struct {
  MlirValue value;
  MlirAttribute constant;
} TfcFolded;

// How values pass through an op. Its bodies are its regions, or else the functions that it names.
typedef enum {
  kTfcNoFlow,
  kTfcRunsBody,     // Once, and what the body gives are the op's results.
  kTfcRunsBatched,  // The same, on and for several callers' values joined along dimension 0.
  kTfcRunsBranch,   // One of its bodies.
  kTfcRunsLoop,     // A condition and a body. Position i carries one variable throughout.
  kTfcRunsAll,      // Each body, and their results follow each other.
  kTfcRunsReplicas, // One body `n` times, with an operand and a result for each replica.
  kTfcRoutes,    // The first operand may come out at any result but the last, which is a control.
  kTfcMerges,    // Any operand before the controls may come out at the first result.
  kTfcFeedsBack, // The second operand comes out at the op that gave it its first.
} TfcFlowKind;

typedef struct {
  TfcFlowKind kind;
  const char *callees[2];             // Attributes, each with a function or an array of them.
  intptr_t skippedFirst, skippedLast; // Operands that no body receives.
  bool keepsTypes;                    // Types that are equal along the way have to stay so.
} TfcFlowDef;

// Custom syntax: a format, which ops/syntax/format.h explains, or else two functions.
typedef struct {
  const char *format;
  bool (*parse)(TfcRun *run, TfcParser *parser);
  void (*print)(TfcRun *run, TfcPrinter *printer, MlirOperation op);
  // Whether the syntax can express the op. Null for always.
  bool (*fits)(TfcRun *run, MlirOperation op);
} TfcSyntax;

// Hand-written knowledge of an op. Every hook may rely on what the row itself promises.
typedef struct {
  // Before the ops in its regions are verified; after them; and with symbol tables at hand.
  bool (*verify)(TfcRun *run, MlirOperation op);
  bool (*verifyRegions)(TfcRun *run, MlirOperation op);
  bool (*verifySymbols)(TfcRun *run, MlirOperation op);
  // Fills in every result and returns true, or returns false. Changes no IR.
  // `constants` has the value of each constant operand, and null for the others.
  bool (*fold)(TfcRun *run, MlirOperation op, const MlirAttribute *constants, TfcFolded *results);
  void (*inferShapes)(TfcInference *inference);
  const TfcEffect *effect;
  const TfcFlowDef *flow;
  const TfcSyntax *syntax;
  // Whether its results print as numbers, although there are several and they have names.
  bool (*numbersResults)(MlirOperation op);
  // The name that its first result prints with, or null for a number.
  const char *(*nameResult)(MlirOperation op);
  const char *argumentName; // What the arguments of its regions print as, if not `arg`.
} TfcOpHooks;

// What an absent attribute means, where that is not zero, false or empty.
typedef struct {
  const char *attr;
  const char *value; // A string, a number, or integers with commas between them. True is 1.
} TfcAttrDefault;

typedef struct TfcOpDef {
  const char *name;
  uint32_t traits;
  TfcArgDefs operands, results;
  TfcAttrDefs attrs;          // Sorted by name.
  const char *const *regions; // Their names. Each has exactly one block.
  const TfcOpKind *parents;   // If set, the op must stand directly in one of these.
  const TfcAttrDefault *defaults;
  TfcOpHooks hooks;
} TfcOpDef;

typedef struct {
  intptr_t begin, count;
} TfcSpan;

// A list that ends in kTfcUnknownOp.
#define TFC_OP_KINDS(...) ((const TfcOpKind[]){__VA_ARGS__, kTfcUnknownOp})

// The rows of all dialects with their hooks, by kind. Only tfcRowOf fills them in.
extern TfcOpDef tfcRows[kTfcOpKindCount];
const TfcOpDef *tfcRowOf(TfcOpKind kind);
static inline const char *tfcNameOf(TfcOpKind kind) { return tfcRowOf(kind)->name; }
TfcOpKind tfcOpKindNamed(MlirStringRef name);

// The bridge makes the address of its row the TypeID of each op that it registers.
static inline bool tfcIsRowId(MlirTypeID id) {
  return (uintptr_t)id.ptr - (uintptr_t)tfcRows < sizeof tfcRows;
}
// Whether the op was registered from its row, rather than by MLIR, by a host or not at all.
static inline bool tfcIsTableOp(MlirOperation op) {
  return op.ptr && tfcIsRowId(mlirOperationGetTypeID(op));
}

// Any other op is known by its name, so passes also work on a host's own dialects.
TfcOpKind tfcOpKind(MlirOperation op);
bool tfcIsNamedAs(MlirOperation op, TfcOpKind kind);
static inline bool tfcIsOp(MlirOperation op, TfcOpKind kind) {
  if (!op.ptr) return false;
  MlirTypeID id = mlirOperationGetTypeID(op);
  return tfcIsRowId(id) ? id.ptr == &tfcRows[kind] : tfcIsNamedAs(op, kind);
}
static inline bool tfcIsKindAmong(TfcOpKind kind, const TfcOpKind *kinds) {
  while (*kinds && *kinds != kind) ++kinds;
  return *kinds;
}
#define TFC_IS_ANY_OP(op, ...) tfcIsKindAmong(tfcOpKind(op), TFC_OP_KINDS(__VA_ARGS__))

// Null for an op of which we know at most the name.
const TfcOpDef *tfcOpDefNamed(MlirStringRef name);
const TfcOpDef *tfcOpDef(MlirOperation op);
// Whether the op has any of these traits.
bool tfcHasTrait(MlirOperation op, uint32_t traits);
// Whether the attribute is inherent to the op.
bool tfcDeclaresAttr(const TfcOpDef *def, const char *name);
// As TfcAttrDefault spells it, or null.
const char *tfcAttrDefault(MlirOperation op, const char *name);

#ifdef __cplusplus
}
#endif
