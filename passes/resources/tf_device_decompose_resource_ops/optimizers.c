// The ops that update variables by a formula. Operands have the names that their rows give them.
#include "formula.h"

static bool assignAdd(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  tfcAssignAdd(&f, OPERAND(0), OPERAND(1));
  return tfcEndFormula(&f);
}

static bool assignSub(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  tfcAssignSub(&f, OPERAND(0), OPERAND(1));
  return tfcEndFormula(&f);
}

static bool applyGradientDescent(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *alpha = OPERAND(1), *delta = OPERAND(2);
  tfcAssign(&f, var, SUB(READ(var), MUL(alpha, delta)));
  return tfcEndFormula(&f);
}

static bool applyMomentum(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *accum = OPERAND(1), *lr = OPERAND(2), *grad = OPERAND(3),
          *momentum = OPERAND(4);
  TfcTerm *newAccum = ADD(MUL(READ(accum), momentum), grad);
  tfcAssign(&f, accum, newAccum);
  tfcAssignSub(&f, var,
               tfcBoolAttr(op, attr_use_nesterov)
                   ? ADD(MUL(grad, lr), MUL(newAccum, MUL(momentum, lr)))
                   : MUL(newAccum, lr));
  return tfcEndFormula(&f);
}

static bool applyKerasMomentum(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *accum = OPERAND(1), *lr = OPERAND(2), *grad = OPERAND(3),
          *momentum = OPERAND(4);
  TfcTerm *step = MUL(grad, lr), *newAccum = SUB(MUL(READ(accum), momentum), step);
  tfcAssign(&f, accum, newAccum);
  tfcAssignAdd(&f, var,
               tfcBoolAttr(op, attr_use_nesterov) ? SUB(MUL(newAccum, momentum), step) : newAccum);
  return tfcEndFormula(&f);
}

static bool applyAdagrad(TfcRewriter *rewriter, MlirOperation op) {
  if (!tfcBoolAttr(op, attr_update_slots)) return false;
  TfcFormula f = tfcBeginFormula(rewriter, op);
  bool hasEpsilon = tfcIsOp(op, tf_ResourceApplyAdagradV2);
  TfcTerm *var = OPERAND(0), *accum = OPERAND(1), *lr = OPERAND(2), *epsilon = OPERAND(3),
          *grad = OPERAND(3 + hasEpsilon);
  TfcTerm *newAccum = tfcLet(&f, ADD(READ(accum), MUL(grad, grad)));
  tfcAssignSub(&f, var,
               DIV(MUL(lr, grad), hasEpsilon ? ADD(SQRT(newAccum), epsilon) : SQRT(newAccum)));
  tfcAssign(&f, accum, newAccum);
  return tfcEndFormula(&f);
}

static bool applyAdam(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *m = OPERAND(1), *v = OPERAND(2), *beta1Power = OPERAND(3),
          *beta2Power = OPERAND(4), *lr = OPERAND(5), *beta1 = OPERAND(6), *beta2 = OPERAND(7),
          *epsilon = OPERAND(8), *grad = OPERAND(9);
  TfcTerm *rate = tfcLet(&f, MUL(lr, DIV(SQRT(ONE_MINUS(beta2Power)), ONE_MINUS(beta1Power))));
  TfcTerm *newM = tfcLet(&f, ADD(MUL(beta1, READ(m)), MUL(ONE_MINUS(beta1), grad)));
  TfcTerm *newV = tfcLet(&f, ADD(MUL(beta2, READ(v)), MUL(ONE_MINUS(beta2), SQUARE(grad))));
  TfcTerm *direction = tfcBoolAttr(op, attr_use_nesterov)
                           ? ADD(MUL(newM, beta1), MUL(ONE_MINUS(beta1), grad))
                           : newM;
  tfcAssignSub(&f, var, DIV(MUL(rate, direction), ADD(SQRT(newV), epsilon)));
  tfcAssign(&f, m, newM);
  tfcAssign(&f, v, newV);
  return tfcEndFormula(&f);
}

static bool applyRmsProp(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *ms = OPERAND(1), *mom = OPERAND(2), *lr = OPERAND(3),
          *rho = OPERAND(4), *momentum = OPERAND(5), *epsilon = OPERAND(6), *grad = OPERAND(7);
  TfcTerm *newMs = ADD(MUL(READ(ms), rho), MUL(SQUARE(grad), ONE_MINUS(rho)));
  TfcTerm *newMom = ADD(MUL(momentum, READ(mom)), DIV(MUL(lr, grad), SQRT(ADD(newMs, epsilon))));
  tfcAssign(&f, ms, newMs);
  tfcAssign(&f, mom, newMom);
  tfcAssignSub(&f, var, newMom);
  return tfcEndFormula(&f);
}

static bool applyCenteredRmsProp(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *mg = OPERAND(1), *ms = OPERAND(2), *mom = OPERAND(3),
          *lr = OPERAND(4), *rho = OPERAND(5), *momentum = OPERAND(6), *epsilon = OPERAND(7),
          *grad = OPERAND(8);
  TfcTerm *newMs = ADD(MUL(MUL(grad, grad), ONE_MINUS(rho)), MUL(READ(ms), rho));
  TfcTerm *newMg = ADD(MUL(grad, ONE_MINUS(rho)), MUL(READ(mg), rho));
  TfcTerm *deviation = SQRT(ADD(SUB(newMs, SQUARE(newMg)), epsilon));
  TfcTerm *newMom = ADD(MUL(momentum, READ(mom)), DIV(MUL(lr, grad), deviation));
  tfcAssign(&f, ms, newMs);
  tfcAssign(&f, mg, newMg);
  tfcAssign(&f, mom, newMom);
  tfcAssignSub(&f, var, newMom);
  return tfcEndFormula(&f);
}

static bool applyProximalAdagrad(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  TfcTerm *var = OPERAND(0), *accum = OPERAND(1), *lr = OPERAND(2), *l1 = OPERAND(3),
          *l2 = OPERAND(4), *grad = OPERAND(5);
  TfcTerm *newAccum = ADD(READ(accum), SQUARE(grad));
  TfcTerm *rate = tfcLet(&f, MUL(lr, OP(tf_Rsqrt, newAccum)));
  TfcTerm *moved = SUB(READ(var), MUL(grad, rate));
  TfcTerm *shrunk =
      tfcLet(&f, MUL(OP(tf_Sign, moved),
                     OP(tf_Maximum, SUB(OP(tf_Abs, moved), MUL(rate, l1)), NUMBER(0))));
  tfcAssign(&f, var,
            DIV(OP(tf_SelectV2, OP(tf_Greater, l1, NUMBER(0)), shrunk, moved),
                OP(tf_Add, NUMBER(1), MUL(rate, l2))));
  tfcAssign(&f, accum, newAccum);
  return tfcEndFormula(&f);
}

static bool applyFtrl(TfcRewriter *rewriter, MlirOperation op) {
  TfcFormula f = tfcBeginFormula(rewriter, op);
  bool shrinks = tfcIsOp(op, tf_ResourceApplyFtrlV2);
  bool timesLr = tfcBoolAttr(op, attr_multiply_linear_by_lr);
  TfcTerm *var = OPERAND(0), *accum = OPERAND(1), *linear = OPERAND(2), *grad = OPERAND(3),
          *lr = OPERAND(4), *l1 = OPERAND(5), *l2 = OPERAND(6),
          *shrinkage = shrinks ? OPERAND(7) : NUMBER(0), *lrPower = OPERAND(7 + shrinks);
  TfcTerm *shrunkGrad = tfcLet(&f, ADD(grad, MUL(NUMBER(2), MUL(shrinkage, READ(var)))));
  TfcTerm *newAccum = ADD(READ(accum), SQUARE(grad));
  TfcTerm *growth = tfcLet(&f, SUB(OP(tf_Pow, newAccum, OP(tf_Neg, lrPower)),
                                   OP(tf_Pow, READ(accum), OP(tf_Neg, lrPower))));
  tfcAssignAdd(&f, linear,
               timesLr ? SUB(MUL(shrunkGrad, lr), MUL(growth, READ(var)))
                       : SUB(shrunkGrad, MUL(DIV(growth, lr), READ(var))));
  TfcTerm *power = OP(tf_Pow, newAccum, OP(tf_Neg, lrPower)), *twiceL2 = MUL(NUMBER(2), l2);
  TfcTerm *quadratic =
      tfcLet(&f, timesLr ? ADD(power, MUL(twiceL2, lr)) : ADD(DIV(power, lr), twiceL2));
  TfcTerm *bound = timesLr ? MUL(l1, lr) : l1, *lowerBound = tfcLet(&f, OP(tf_Neg, bound));
  tfcAssign(&f, var,
            DIV(SUB(OP(tf_ClipByValue, READ(linear), lowerBound, bound), READ(linear)), quadratic));
  tfcAssign(&f, accum, newAccum);
  return tfcEndFormula(&f);
}

const TfcPattern tfcOptimizerDecompositions[] = {
    TFC_PATTERN(tf_AssignAddVariableOp, assignAdd),
    TFC_PATTERN(tf_AssignSubVariableOp, assignSub),
    TFC_PATTERN(tf_ResourceApplyAdagrad, applyAdagrad),
    TFC_PATTERN(tf_ResourceApplyAdagradV2, applyAdagrad),
    TFC_PATTERN(tf_ResourceApplyAdam, applyAdam),
    TFC_PATTERN(tf_ResourceApplyCenteredRMSProp, applyCenteredRmsProp),
    TFC_PATTERN(tf_ResourceApplyFtrl, applyFtrl),
    TFC_PATTERN(tf_ResourceApplyFtrlV2, applyFtrl),
    TFC_PATTERN(tf_ResourceApplyGradientDescent, applyGradientDescent),
    TFC_PATTERN(tf_ResourceApplyKerasMomentum, applyKerasMomentum),
    TFC_PATTERN(tf_ResourceApplyMomentum, applyMomentum),
    TFC_PATTERN(tf_ResourceApplyProximalAdagrad, applyProximalAdagrad),
    TFC_PATTERN(tf_ResourceApplyRMSProp, applyRmsProp),
    {0}};
