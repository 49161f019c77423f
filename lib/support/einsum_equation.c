#include "support/einsum_equation.h"

// Reads up to the next "," or "->", or the end.
static const char *parseTerm(TfcArena *arena, MlirStringRef *text, TfcInts *term) {
  bool hasEllipsis = false;
  while (text->length && text->data[0] != ',' && !tfcTextStartsWith(*text, "->")) {
    if (tfcTextConsume(text, "...")) {
      if (hasEllipsis) return "a term has two ellipses";
      hasEllipsis = true;
      TFC_PUSH(arena, *term, kTfcEllipsis);
      continue;
    }
    if (text->data[0] == '.') return "a period is not part of an ellipsis";
    TFC_PUSH(arena, *term, (unsigned char)text->data[0]);
    *text = mlirStringRefCreate(text->data + 1, text->length - 1);
  }
  return NULL;
}

static bool inputsCoverOutput(const TfcEinsumEquation *equation) {
  bool seen[kTfcFirstUnnamedLabel] = {0};
  for (intptr_t i = 0; i < equation->inputCount; ++i)
    TFC_FOR_EACH (label, equation->inputs[i])
      if (label != kTfcEllipsis) seen[label] = true;
  TFC_FOR_EACH (label, equation->output)
    if (label != kTfcEllipsis && !seen[label]) return false;
  return true;
}

const char *tfcParseEinsum(TfcArena *arena, MlirStringRef text, TfcEinsumEquation *equation) {
  *equation = (TfcEinsumEquation){0};
  do {
    if (equation->inputCount == 2) return "it has more than two inputs";
    const char *problem = parseTerm(arena, &text, &equation->inputs[equation->inputCount++]);
    if (problem) return problem;
  } while (tfcTextConsume(&text, ","));
  if (!tfcTextConsume(&text, "->")) return "it has no '->'";
  const char *problem = parseTerm(arena, &text, &equation->output);
  if (problem) return problem;
  if (text.length) return "it has more than one output";
  return inputsCoverOutput(equation) ? NULL : "a label of the output is in no input";
}

intptr_t tfcEinsumTermRank(TfcInts term) {
  TFC_FOR_EACH (label, term)
    if (label == kTfcEllipsis) return -1;
  return term.count;
}

static void expandTerm(TfcArena *arena, TfcInts *term, intptr_t covered) {
  if (tfcEinsumTermRank(*term) >= 0) return;
  TfcInts expanded = {0};
  TFC_FOR_EACH (label, *term) {
    if (label != kTfcEllipsis) TFC_PUSH(arena, expanded, label);
    else
      for (intptr_t i = covered - 1; i >= 0; --i)
        TFC_PUSH(arena, expanded, kTfcFirstUnnamedLabel + i);
  }
  *term = expanded;
}

const char *tfcExpandEinsum(TfcArena *arena, TfcEinsumEquation *equation, const intptr_t *ranks) {
  const char *tooHigh = "a rank exceeds TensorFlow's limit";
  intptr_t widest = 0;
  for (intptr_t i = 0; i < equation->inputCount; ++i) {
    TfcInts *term = &equation->inputs[i];
    if (ranks[i] > kTfcMaxRank) return tooHigh;
    intptr_t covered = tfcEinsumTermRank(*term) < 0 ? ranks[i] - (term->count - 1) : 0;
    expandTerm(arena, term, covered);
    if (term->count != ranks[i]) return "a term does not fit the rank of its operand";
    if (covered > widest) widest = covered;
  }
  if (widest && tfcEinsumTermRank(equation->output) >= 0)
    return "an ellipsis covers axes, but the output has none";
  expandTerm(arena, &equation->output, widest);
  return equation->output.count > kTfcMaxRank ? tooHigh : NULL;
}

const char *tfcEinsumSizes(const TfcEinsumEquation *equation, const TfcInts *shapes,
                           int64_t *sizes) {
  for (intptr_t i = 0; i < equation->inputCount; ++i)
    TFC_FOR_EACH (label, equation->inputs[i]) sizes[label] = label < kTfcFirstUnnamedLabel ? -1 : 1;
  for (intptr_t i = 0; i < equation->inputCount; ++i)
    for (intptr_t axis = 0; axis < shapes[i].count; ++axis) {
      int64_t label = equation->inputs[i].data[axis], size = shapes[i].data[axis];
      bool broadcasts = label >= kTfcFirstUnnamedLabel;
      if (broadcasts && size == 1) continue;
      if (sizes[label] < 0 || (broadcasts && sizes[label] == 1)) sizes[label] = size;
      else if (size >= 0 && size != sizes[label])
        return broadcasts ? "the ellipses do not broadcast" : "a label has two sizes";
    }
  return NULL;
}
