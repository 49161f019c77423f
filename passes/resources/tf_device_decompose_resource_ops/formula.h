// Formulas over the operands of an op that uses variables. C leaves the order of arguments open, so
// a term only describes ops. Statements emit them as the formula reads: left to right, each once.
#pragma once
#include "rewrite/expressions.h"

typedef enum { kTfcOperandTerm, kTfcNumberTerm, kTfcReadTerm, kTfcOpTerm } TfcTermKind;

typedef struct TfcTerm {
  TfcTermKind kind;
  TfcOpKind op;
  struct TfcTerm *parts[3];
  double number;
  MlirValue value; // Once it is emitted.
} TfcTerm;

typedef struct {
  TfcRewriter *rewriter;
  MlirOperation op;
  MlirType element; // Of numbers, and of variables whose handles have no subtype.
  bool failed;
} TfcFormula;

// Terms live until the end of the enclosing block.
#define OPERAND(index) (&(TfcTerm){kTfcOperandTerm, .value = tfcOperand(op, index)})
#define NUMBER(x) (&(TfcTerm){kTfcNumberTerm, .number = (x)})
#define READ(variable) (&(TfcTerm){kTfcReadTerm, .parts = {variable}})
#define OP(kind, ...) (&(TfcTerm){kTfcOpTerm, kind, {__VA_ARGS__}})
#define ADD(x, y) OP(tf_AddV2, x, y)
#define SUB(x, y) OP(tf_Sub, x, y)
#define MUL(x, y) OP(tf_Mul, x, y)
#define DIV(x, y) OP(tf_Div, x, y)
#define SQRT(x) OP(tf_Sqrt, x)
#define SQUARE(x) OP(tf_Square, x)
#define ONE_MINUS(x) SUB(NUMBER(1), x)

// Its elements are those of the op's last operand.
TfcFormula tfcBeginFormula(TfcRewriter *rewriter, MlirOperation op);
// Emits the term now, and returns it.
TfcTerm *tfcLet(TfcFormula *formula, TfcTerm *term);
// variable := value
void tfcAssign(TfcFormula *formula, TfcTerm *variable, TfcTerm *value);
// variable += value and variable -= value, where the value comes before the read.
void tfcAssignAdd(TfcFormula *formula, TfcTerm *variable, TfcTerm *value);
void tfcAssignSub(TfcFormula *formula, TfcTerm *variable, TfcTerm *value);
// Erases the op, unless something could not be emitted.
bool tfcEndFormula(TfcFormula *formula);

// It has the subtype of the handle, or else any shape. Null if that has other elements.
MlirValue tfcEmitRead(TfcRewriter *rewriter, MlirValue handle, MlirType element);
bool tfcEmitAssign(TfcRewriter *rewriter, MlirValue handle, MlirValue value);

extern const TfcPattern tfcOptimizerDecompositions[], tfcAccessDecompositions[];
