// An op as a row of a table. The bridge turns each modelled row into a registered MLIR op.
#pragma once
#include "ir/element.h"

#include <mlir-c/IR.h>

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
  // A call to MLIR's call graph and inliner. It needs an entry in calls.c.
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
};

// A tensor of some elements. For kTfcControl and kTfcToken, that type itself.
typedef struct {
  const char *description;
  TfcElements elements;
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
} TfcAttrKind;

typedef struct {
  const char *description;
  TfcAttrKind kind;
  bool isArray;
  bool hasMinimum;
  int minimum; // The least value of an integer, or the least length of an array.
  const char *const *choices;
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

// Hand-written knowledge of an op. Every hook may rely on what the row itself promises.
typedef struct {
  // Before the ops in its regions are verified; after them; and with symbol tables at hand.
  bool (*verify)(TfcRun *run, MlirOperation op);
  bool (*verifyRegions)(TfcRun *run, MlirOperation op);
  bool (*verifySymbols)(TfcRun *run, MlirOperation op);
  // Fills in every result and returns true, or returns false. Changes no IR.
  // `constants` has the value of each constant operand, and null for the others.
  bool (*fold)(TfcRun *run, MlirOperation op, const MlirAttribute *constants, TfcFolded *results);
  // A TfcRewriteFn for MLIR's canonicalize.
  bool (*canonicalize)(TfcRun *run, MlirOperation op);
  void (*inferShapes)(TfcInference *inference);
  const TfcEffect *effect;
  // Whether its results print as numbers, although there are several and they have names.
  bool (*numbersResults)(MlirOperation op);
} TfcOpHooks;

typedef struct TfcOpDef {
  const char *name;
  uint32_t traits;
  TfcArgDefs operands, results;
  TfcAttrDefs attrs;          // Sorted by name.
  const char *const *regions; // Their names. Each has exactly one block.
  const char *const *parents; // If set, the op must stand directly in one of these.
  TfcOpHooks hooks;
} TfcOpDef;

// What the dialects do differently from TensorFlow's on purpose. Null-terminated.
extern const char *const tfcDialectDifferences[];

// Every row of every dialect, with its hooks. Built once, and then constant.
const TfcOpDef *tfcAllOpDefs(intptr_t *count);
// Null for an op that we know nothing about.
const TfcOpDef *tfcOpDefNamed(MlirStringRef name);
const TfcOpDef *tfcOpDef(MlirOperation op);
// Whether the op has any of these traits.
bool tfcHasTrait(MlirOperation op, uint32_t traits);
// Whether the attribute is inherent to the op.
bool tfcDeclaresAttr(const TfcOpDef *def, const char *name);
// Whether the op was registered from its row, rather than by a host or not at all.
bool tfcIsTableOp(MlirOperation op);
bool tfcIsRowId(MlirTypeID id);

typedef struct {
  intptr_t begin, count;
} TfcSpan;

// Where a declared operand or result stands among the op's. For an op that is not modelled, and so
// not verified, the span may lie outside them.
TfcSpan tfcOperandSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared);
TfcSpan tfcResultSpan(const TfcOpDef *def, MlirOperation op, intptr_t declared);

#ifdef __cplusplus
}
#endif
