// The ops of stablehlo. Those of mhlo have the same rows, and an artifact holds them as vhlo.
#pragma once
#include "dialect/hlo/attrs.h"

// Of stablehlo, mhlo or chlo.
bool tfcIsHloOp(MlirOperation op);
// The op of this name in another of the dialects, or kTfcUnknownOp.
TfcOpKind tfcHloKindIn(const char *dialect, MlirStringRef name);
// The op's kind, but for an op of mhlo that of stablehlo.
TfcOpKind tfcHloKind(MlirOperation op);
// Null unless the row declares it.
const TfcHloForm *tfcHloFormIn(const TfcOpDef *def, const char *name);

static inline TfcInts tfcHloList(TfcRun *run, MlirOperation op, const char *name) {
  return tfcHloInts(run, tfcAttr(op, name));
}
// The same, but `count` times `absent` if the op lacks it.
TfcInts tfcHloListOr(TfcRun *run, MlirAttribute list, intptr_t count, int64_t absent);
bool tfcIsCustomCall(MlirOperation op, const char *target);
// The op of the body `a, b -> op(a, b)`, if the region is just that. Or else null.
MlirOperation tfcSoleOpOfRegion(MlirOperation op, intptr_t region);
// Whether it may go if nothing uses it.
bool tfcIsRemovableHloOp(MlirOperation op);
// Erases those, and unused constants, in the block and within it.
void tfcEraseDeadHloOps(TfcRun *run, MlirBlock block);

// An op that need not exist yet.
typedef struct {
  TfcRun *run;
  TfcOpKind kind; // Of stablehlo or chlo.
  TfcValues operands;
  TfcAttrs attrs;
  TfcTypes results;    // As declared. They may be unranked.
  const char *problem; // Why it is invalid.
} TfcHloOutline;

MlirAttribute tfcOutlineAttr(const TfcHloOutline *outline, const char *name);
TfcHloOutline tfcOutlineOfHloOp(TfcRun *run, MlirOperation op);
// Makes `results` as precise as the operands and attributes allow, or sets `problem` and fails.
// With an unranked operand it does nothing.
bool tfcRefineHloResults(TfcHloOutline *outline);

// Old text of mhlo and chlo has such ops. Their shapes and lists are not verified.
bool tfcHasUnrankedHloValue(MlirOperation op);
// Whether one value could have both types.
bool tfcAreCompatibleHloTypes(MlirType a, MlirType b);

// The dimension numbers of a gather or, key for key, of a scatter.
typedef struct {
  TfcInts window;              // The axes of the result, or of the updates, that run over a slice.
  TfcInts collapsed, batching; // The axes of the operand that a slice does not have.
  TfcInts indicesBatching, startMap;
  int64_t vectorAxis;
} TfcHloIndexing;
TfcHloIndexing tfcHloIndexing(TfcRun *run, MlirAttribute numbers);

// What an op gives whose operands are few constant integers, or for get_dimension_size a static
// size. Null if that is not known. The outline is refined.
MlirAttribute tfcEvaluateHloOp(const TfcHloOutline *outline);
// Makes it the static op that a dynamic one amounts to, if its sizes are constants.
void tfcMakeHloOpStatic(TfcHloOutline *outline);

// Rewrites all of mhlo within `root` in stablehlo, or the other way round. Fails with an error at
// each op that has no such spelling, and with nothing changed.
bool tfcRespellHlo(TfcRun *run, const char *dialect, MlirOperation root);

// The hooks of the rows.
bool tfcVerifyHloOp(TfcRun *run, MlirOperation op);
bool tfcVerifyHloRegions(TfcRun *run, MlirOperation op);
bool tfcParseHloOp(TfcRun *run, TfcParser *parser);
void tfcPrintHloOp(TfcRun *run, TfcPrinter *printer, MlirOperation op);
bool tfcFitsHloSyntax(TfcRun *run, MlirOperation op);
extern const TfcSyntax tfcHloReduceSyntax, tfcHloWhileSyntax;

// A list of words, which syntax.c explains.
typedef struct {
  TfcSyntax hooks;
  const char *words;
} TfcHloSyntax;
