#include "dialect/tf/fold/identities.h"

#include <math.h>

// Whether broadcasting against `constant` leaves every tensor of `type` its shape.
static bool absorbsShape(MlirType type, MlirType constant) {
  intptr_t rank = tfcRank(constant);
  if (rank && rank > tfcRank(type)) return false;
  for (intptr_t i = -rank; i < 0; ++i)
    if (tfcDim(constant, i) != 1 && tfcDim(constant, i) != tfcDim(type, i)) return false;
  return true;
}

// Whether the operand is a splat of `neutral`, sign and all, which cannot enlarge a `type`.
static bool isNeutral(const TfcFolding *folding, intptr_t operand, double neutral, MlirType type) {
  MlirAttribute constant = folding->constants[operand];
  double value;
  return tfcReadSplat(constant, &value) && value == neutral &&
         !signbit(value) == !signbit(neutral) && absorbsShape(type, mlirAttributeGetType(constant));
}

static bool dropNeutral(TfcFolding *folding, intptr_t operand, double neutral) {
  MlirValue other = tfcOperand(folding->op, 1 - operand);
  return isNeutral(folding, operand, neutral, tfcTypeOf(other)) && tfcFoldTo(folding, other);
}

// The sum of -0 and +0 is +0, so of floats only x + (-0) and x - (+0) are x.
static double neutralTerm(const TfcFolding *folding) {
  return tfcHasElements(tfcResultType(folding->op, 0), kTfcInts) ? 0 : -0.0;
}

bool tfcDropZeroTerm(TfcFolding *folding) {
  if (tfcIsOp(folding->op, tf_Sub)) return dropNeutral(folding, 1, 0);
  return dropNeutral(folding, 1, neutralTerm(folding)) ||
         dropNeutral(folding, 0, neutralTerm(folding));
}

bool tfcDropZeroTerms(TfcFolding *folding) {
  intptr_t count = tfcOperandCount(folding->op);
  if (count == 1) return tfcFoldToInput(folding);
  MlirType type = tfcResultType(folding->op, 0);
  if (!count || !tfcIsStatic(type)) return false;
  MlirValue term = {0};
  for (intptr_t i = 0; i < count; ++i) {
    if (isNeutral(folding, i, neutralTerm(folding), type)) continue;
    if (term.ptr) return false;
    term = tfcOperand(folding->op, i);
  }
  return term.ptr ? tfcFoldTo(folding, term)
                  : tfcFoldToSplatOf(folding, tfcShape(folding->run, type), neutralTerm(folding));
}

bool tfcDropUnitDivisor(TfcFolding *folding) { return dropNeutral(folding, 1, 1); }

bool tfcDropUnitFactor(TfcFolding *folding) {
  return dropNeutral(folding, 1, 1) || dropNeutral(folding, 0, 1);
}

static MlirOperation sameProducer(const TfcFolding *folding) {
  return tfcProducer(tfcOperand(folding->op, 0), tfcOpKind(folding->op));
}

// f(f(x)) = x
bool tfcCancelInvolution(TfcFolding *folding) {
  return tfcFoldTo(folding, tfcOperand(sameProducer(folding), 0));
}

// 1 / (1 / x) rounds twice. TensorFlow has no kernel for i32, so there no result can change.
bool tfcCancelReciprocal(TfcFolding *folding) {
  return tfcHasElements(tfcResultType(folding->op, 0), kTfcI32) && tfcCancelInvolution(folding);
}

// f(f(x)) = f(x)
bool tfcDropRepetition(TfcFolding *folding) {
  return sameProducer(folding).ptr && tfcFoldToInput(folding);
}

// f(x, x) = x
bool tfcDropTwin(TfcFolding *folding) {
  return tfcOperand(folding->op, 0).ptr == tfcOperand(folding->op, 1).ptr &&
         tfcFoldToInput(folding);
}

bool tfcDropTrivialPower(TfcFolding *folding) {
  MlirType type = tfcResultType(folding->op, 0);
  double exponent;
  if (tfcIsStatic(type) && tfcReadSplat(folding->constants[1], &exponent) && exponent == 0)
    return tfcFoldToSplatOf(folding, tfcShape(folding->run, type), 1);
  return dropNeutral(folding, 1, 1);
}

bool tfcDropUnitSlope(TfcFolding *folding) {
  return tfcFloatAttr(folding->op, attr_alpha) == 1 && tfcFoldToInput(folding);
}

bool tfcDecideLogic(TfcFolding *folding) {
  bool decisive = tfcIsOp(folding->op, tf_LogicalOr);
  for (intptr_t i = 0; i < 2; ++i) {
    MlirAttribute constant = folding->constants[i];
    double value;
    // TensorFlow's tests insist that an "and" with true stays.
    if (decisive && dropNeutral(folding, i, 0)) return true;
    if (tfcReadSplat(constant, &value) && (value != 0) == decisive &&
        mlirAttributeGetType(constant).ptr == tfcResultType(folding->op, 0).ptr) {
      folding->results[0].constant = constant;
      return true;
    }
  }
  return tfcDropTwin(folding);
}
