// The attributes of stablehlo, mhlo and chlo, which differ only in their prefix and in how they
// write a list.
#pragma once
#include "ir/ir.h"
#include "support/bounds.h"
#include "table/dialect_def.h"

typedef enum {
  kTfcHloPlain,   // The same in every spelling.
  kTfcHloList,    // `array<i64>`, or in mhlo a dense vector.
  kTfcHloFlags,   // The same of i1.
  kTfcHloSymbols, // One or an array, which an artifact holds as strings.
  kTfcHloEnum,
  kTfcHloEnums,
  kTfcHloStruct,
  kTfcHloApiVersion,
} TfcHloAttrKind;

// What an absent attribute of a window stands for, for each axis of the window.
typedef enum { kTfcHloNoWindow, kTfcHloOnes, kTfcHloZeroPairs, kTfcHloFalses } TfcHloWindowDefault;

// The rule of every attribute in a row of these dialects is one of these.
typedef struct {
  TfcAttrRule rule;
  TfcHloAttrKind kind;
  const char *keyword; // Of an enum or a struct.
  const char *absent;  // What an artifact has in place of an absent one, as MLIR spells it.
  TfcHloWindowDefault window;
} TfcHloForm;

static inline const TfcHloForm *tfcHloFormOf(const TfcAttrDef *attr) {
  return (const TfcHloForm *)attr->rule;
}

typedef struct {
  const char *keyword;
  const char *const *cases;
  int code, firstCase; // In an artifact.
} TfcHloEnum;

typedef enum {
  kTfcHloListKey,
  kTfcHloIntKey,
  kTfcHloFloatKey,
  kTfcHloTypeKey,
  kTfcHloAttrKey
} TfcHloKeyKind;

typedef struct {
  const char *name;
  TfcHloKeyKind kind;
  bool isNewer; // Only the second version of an op has it.
} TfcHloKey;

// Its payload is a dictionary that has every key.
typedef struct {
  const char *keyword;
  const TfcHloKey *keys; // In the order in which they print.
  bool printsEmptyKeys;
} TfcHloStruct;

// These end in a zeroed row.
extern const TfcHloEnum tfcHloEnums[];
extern const TfcAttrSyntax tfcHloAttrSyntax[];
const TfcHloEnum *tfcHloEnumNamed(const char *keyword);
const TfcHloStruct *tfcHloStructNamed(const char *keyword);

// What follows the keyword, in any of the three dialects. Null for another attribute.
MlirAttribute tfcHloPayload(MlirAttribute attr, const char *keyword);
// Null text unless it is that enum.
static inline MlirStringRef tfcHloCase(MlirAttribute attr, const char *keyword) {
  return tfcAsString(tfcHloPayload(attr, keyword));
}
// A list in either spelling, also of flags or of pairs. Empty for anything else.
TfcInts tfcHloInts(TfcRun *run, MlirAttribute list);
bool tfcIsHloList(MlirAttribute attr);
// A list in a struct.
static inline TfcInts tfcHloKeyInts(TfcRun *run, MlirAttribute payload, const char *key) {
  return tfcAsInts(run, tfcEntry(payload, key));
}
static inline int64_t tfcHloKeyInt(MlirAttribute payload, const char *key) {
  return tfcAsInt(tfcEntry(payload, key), 0);
}

// The axes of a convolution's input (0), kernel (1) or result (2): batch and feature, or input and
// output feature, then the spatial ones.
TfcInts tfcHloLayout(TfcRun *run, MlirAttribute payload, int which);

// These make attributes of stablehlo.
MlirAttribute tfcMakeHloList(TfcRun *run, TfcInts values);
// `padding`, from the amounts before and after each axis in turn.
MlirAttribute tfcMakeHloPairs(TfcRun *run, TfcInts amounts);
MlirAttribute tfcMakeHloEnum(TfcRun *run, const char *keyword, const char *name);
// A missing list is empty, and a missing number 0.
MlirAttribute tfcMakeHloStruct(TfcRun *run, const char *keyword, TfcAttrs keys);

// Null for a key that has to be given.
MlirAttribute tfcEmptyHloKey(TfcRun *run, const TfcHloKey *key);

// A list, or flags, as the dialect spells them.
MlirAttribute tfcSpellHloList(TfcRun *run, const char *dialect, TfcHloAttrKind kind,
                              TfcInts values);
// The enum or struct, or an array of them, under another prefix. Anything else stays.
MlirAttribute tfcRespellHloAttr(TfcRun *run, const char *dialect, MlirAttribute attr);

// The pieces that the syntax of ops shares. They give and take payloads.
bool tfcParseHloInts(TfcRun *run, TfcParser *parser, TfcInts *values);
void tfcPrintHloInts(TfcPrinter *printer, TfcInts values);
MlirAttribute tfcParseHloCase(TfcRun *run, TfcParser *parser, const char *keyword);
// The entries and the closing `>`.
MlirAttribute tfcParseHloKeys(TfcRun *run, TfcParser *parser, const char *keyword);
void tfcPrintHloKeys(TfcRun *run, TfcPrinter *printer, const char *keyword, MlirAttribute payload);
// [b, 0, f]x[0, i, o]->[b, 0, f]
MlirAttribute tfcParseHloLayouts(TfcRun *run, TfcParser *parser);
bool tfcAreHloLayouts(TfcRun *run, MlirAttribute payload);
void tfcPrintHloLayouts(TfcRun *run, TfcPrinter *printer, MlirAttribute payload);
