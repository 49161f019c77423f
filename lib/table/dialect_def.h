// A dialect as one constant descriptor.
#pragma once
#include "table/op_def.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfcPattern TfcPattern;

// Adds traits and hooks to rows written elsewhere. An op has at most one hook of each kind.
typedef struct {
  const TfcOpKind *ops;
  TfcOpHooks hooks;
  uint32_t traits;
  const char *prefix; // Stands for every modelled op whose name starts so.
} TfcHookRow;

// `#dialect.keyword...`. What follows the keyword is held as a builtin attribute, its payload.
typedef struct {
  const char *keyword;
  MlirAttribute (*parse)(TfcRun *run, TfcParser *parser); // Null after an error.
  void (*print)(TfcRun *run, TfcPrinter *printer, MlirAttribute payload);
  bool hasTensorType;
} TfcAttrSyntax;

typedef struct {
  const char *name;
  // Null-terminated lists of tables, each of which ends in a zeroed row.
  const TfcOpDef *const *ops;
  const TfcHookRow *const *hooks;
  const TfcPattern *const *patterns; // For `canonicalize`.
  const TfcAttrSyntax *attrs;        // Ends in a zeroed row.
  const char *const *dialects;       // Those whose ops, types or attributes its hooks make.
  bool allowsUnknownOps;
  bool keepsUnknownSyntax; // A type or an attribute with another keyword stays as text.
  // An earlier release lacked it. Both of the above then hold where unregistered dialects are
  // allowed.
  bool wasUnknown;
  const struct TfcEncoding *encoding; // In bytecode, if not as text: see bridge/shims/bytecode.h.
  // Fills in a row of its own from others. It is called once for each, before any is used.
  void (*completeRow)(TfcOpDef *row);
  // The op that holds a constant which one of the dialect's ops folded to, or kTfcUnknownOp.
  TfcOpKind (*constantOp)(MlirAttribute value, MlirType type);
  // For attributes named with the dialect's prefix.
  bool (*verifyOpAttr)(MlirOperation op, MlirNamedAttribute attr);
  bool (*verifyArgumentAttr)(MlirOperation op, MlirNamedAttribute attr);
  bool (*verifyResultAttr)(MlirOperation op, MlirNamedAttribute attr);
  // What stands before the keyword in the errors, if not the usual words.
  const char *unknownType, *unknownAttr;
} TfcDialectDef;

// These are defined in lib/dialect. The lists are null-terminated.
extern const TfcDialectDef *const tfcDialects[];
// The ops of MLIR's own dialects that we name.
extern const TfcOpDef tfcMlirOps[];
// What the dialects do differently from TensorFlow's on purpose.
extern const char *const tfcDialectDifferences[];

// Whether the text of a type or an attribute, after `dialect.`, begins with a keyword of ours.
bool tfcKnowsKeyword(const TfcDialectDef *dialect, MlirStringRef text, bool isType);
// The dialect of a row; null for one of MLIR's own.
const TfcDialectDef *tfcDialectOf(const TfcOpDef *def);
// The op or the prefix of a hook that is given twice or finds no row; null if there is none.
const char *tfcOpTableMistake(void);

#ifdef __cplusplus
}
#endif
