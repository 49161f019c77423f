// Evaluates the formulas of the rules. They are our own text, so a mistake in one aborts.
#include "conversion.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  bool isNumber;
  double number;
  MlirValue value;
} Term;

enum { kMaxNames = 24, kMaxOperands = 3 };

typedef struct {
  TfcRewriter *rewriter;
  const TfcTargetDialect *target;
  const char *next;
  int count;
  MlirStringRef names[kMaxNames];
  Term terms[kMaxNames];
} Formula;

static bool accept(Formula *formula, const char *token) {
  formula->next += strspn(formula->next, " ");
  if (strncmp(formula->next, token, strlen(token)) != 0) return false;
  formula->next += strlen(token);
  return true;
}

static void expect(Formula *formula, const char *token) {
  if (!accept(formula, token)) abort();
}

static MlirStringRef takeWord(Formula *formula) {
  accept(formula, "");
  const char *start = formula->next;
  while (isalnum((unsigned char)*formula->next) || *formula->next == '_') ++formula->next;
  return mlirStringRefCreate(start, (size_t)(formula->next - start));
}

// strtod would go by the host's locale.
static Term takeNumber(Formula *formula) {
  double digits = 0, scale = 0;
  for (; isdigit((unsigned char)*formula->next) || *formula->next == '.'; ++formula->next) {
    if (*formula->next != '.') digits = 10 * digits + (*formula->next - '0');
    scale = *formula->next == '.' ? 1 : 10 * scale;
  }
  return (Term){true, scale ? digits / scale : digits};
}

static Term apply(Formula *formula, MlirStringRef name, const Term *terms, intptr_t count) {
  MlirType element = tfcElementOf(formula->terms->value);
  for (intptr_t i = tfcTextIs(name, "?"); i < count; ++i)
    if (!terms[i].isNumber) element = tfcElementOf(terms[i].value);
  MlirValue operands[kMaxOperands];
  for (intptr_t i = 0; i < count; ++i) {
    operands[i] =
        terms[i].isNumber ? tfcNumber(formula->rewriter, element, terms[i].number) : terms[i].value;
    if (!operands[i].ptr) return (Term){0};
  }
  if (tfcTextIs(name, "like"))
    return (Term){.value = formula->target->convert(formula->rewriter, *operands, element)};
  for (const TfcTypeDef *def = tfcTypeDefs; count == 1 && name.length <= 4 && def->kind; ++def)
    if (!def->dialect && tfcTextIs(name, def->keyword))
      return (Term){.value = formula->target->convert(formula->rewriter, *operands,
                                                      tfcTypeOfDef(formula->rewriter->run, def))};
  return (Term){.value =
                    formula->target->apply(formula->rewriter, name, (TfcValues){operands, count})};
}

static Term takeExpression(Formula *formula);

static Term takeAtom(Formula *formula) {
  Term terms[kMaxOperands];
  if (accept(formula, "(")) {
    *terms = takeExpression(formula);
    expect(formula, ")");
    return *terms;
  }
  bool negates = accept(formula, "-");
  if (negates || accept(formula, "!")) {
    *terms = takeAtom(formula);
    return terms->isNumber ? (Term){true, -terms->number}
                           : apply(formula, tfcText(negates ? "-" : "!"), terms, 1);
  }
  if (isdigit((unsigned char)*formula->next)) return takeNumber(formula);
  MlirStringRef word = takeWord(formula);
  if (accept(formula, "(")) {
    intptr_t count = 0;
    do terms[count++] = takeExpression(formula);
    while (accept(formula, ","));
    expect(formula, ")");
    return apply(formula, word, terms, count);
  }
  for (int i = formula->count - 1; i >= 0; --i)
    if (tfcTextEqual(word, formula->names[i])) return formula->terms[i];
  if (!tfcTextIsAny(word, TFC_NAMES("inf", "nan", "pi"))) abort();
  return (Term){true, *word.data == 'i' ? INFINITY : *word.data == 'n' ? NAN : M_PI};
}

// From the loosest to the tightest. A longer sign comes before one that begins it.
static const char *const *const levels[] = {TFC_NAMES("|"),
                                            TFC_NAMES("^"),
                                            TFC_NAMES("&"),
                                            TFC_NAMES("==", "!="),
                                            TFC_NAMES("<=", ">=", "<", ">"),
                                            TFC_NAMES("+", "-"),
                                            TFC_NAMES("*", "/", "%")};

static Term takeLevel(Formula *formula, intptr_t level) {
  if (level == TFC_COUNT_OF(levels)) return takeAtom(formula);
  Term terms[2] = {takeLevel(formula, level + 1)};
  for (const char *const *sign = levels[level]; *sign;) {
    if (!accept(formula, *sign++)) continue;
    terms[1] = takeLevel(formula, level + 1);
    *terms = apply(formula, tfcText(sign[-1]), terms, 2);
    sign = levels[level];
  }
  return *terms;
}

static Term takeExpression(Formula *formula) {
  Term terms[3] = {takeLevel(formula, 0)};
  if (!accept(formula, "?")) return *terms;
  terms[1] = takeExpression(formula);
  expect(formula, ":");
  terms[2] = takeExpression(formula);
  return apply(formula, tfcText("?"), terms, 3);
}

static void define(Formula *formula, MlirStringRef name, Term term) {
  if (formula->count == kMaxNames) abort();
  formula->names[formula->count] = name;
  formula->terms[formula->count++] = term;
}

MlirValue tfcEvaluateFormula(TfcRewriter *rewriter, const char *formula, TfcValues inputs) {
  Formula state = {rewriter, ((const TfcConversion *)rewriter->data)->target, formula};
  do {
    if (state.count == inputs.count || !inputs.data[state.count].ptr) return TFC_NO_VALUE;
    define(&state, takeWord(&state), (Term){.value = inputs.data[state.count]});
  } while (accept(&state, ","));
  expect(&state, ":");
  while (strchr(state.next, ';')) {
    MlirStringRef name = takeWord(&state);
    expect(&state, "=");
    Term term = takeExpression(&state);
    define(&state, name, term);
    expect(&state, ";");
  }
  MlirValue result = takeExpression(&state).value;
  if (*state.next) abort();
  return result;
}
