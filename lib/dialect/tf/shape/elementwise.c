// Shape functions of the ops that work element by element, with or without broadcasting.
#include "ops/shape/terms.h"

static void inferIdentity(TfcInference *in) {
  for (intptr_t i = 0; i < in->results.count; ++i) tfcSetFact(in, i, *tfcInputFact(in, i));
}

static void inferCast(TfcInference *in) {
  TfcFact fact = *tfcInputFact(in, 0);
  // Nothing says that a list survives being cast to other subtypes.
  fact.itemsKind = kTfcAnyItems;
  tfcSetFact(in, 0, fact);
}

static void inferEnsureShape(TfcInference *in) {
  TfcFact fact = *tfcInputFact(in, 0);
  fact.shape = tfcSameShape(in, fact.shape, tfcShapeOfAttr(in, tfcAttr(in->op, attr_shape)));
  tfcSetFact(in, 0, fact);
}

static void inferAllAlike(TfcInference *in) {
  TfcShape shape = TFC_UNRANKED;
  TFC_FOR_EACH (operand, in->operands) shape = tfcSameShape(in, shape, operand.shape);
  // A sum of tensor lists has the element shape of each.
  tfcSetFact(in, 0, (TfcFact){shape, tfcInputFact(in, 0)->element});
}

// The condition may also be a scalar, or a vector that picks rows.
static void inferSelect(TfcInference *in) {
  TfcShape condition = tfcInputShape(in, 0);
  TfcShape shape = tfcSameShape(in, tfcInputShape(in, 1), tfcInputShape(in, 2));
  if (condition.count > 1) shape = tfcSameShape(in, shape, condition);
  else if (condition.count == 1 && shape.count > 0)
    shape = tfcWithSize(in, shape, 0, tfcSameSize(in, shape.data[0], condition.data[0]));
  tfcSetShape(in, 0, shape);
}

const TfcHookRow tfcElementwiseShapes[] = {
    TFC_SHAPES(inferIdentity, tf_Identity, tf_IdentityN, tf_StopGradient, tf_Snapshot,
               tf_PreventGradient, tf_DeepCopy, tf_GuaranteeConst, tf_XlaSharding),
    TFC_SHAPES(inferCast, tf_Cast),
    TFC_SHAPES(inferEnsureShape, tf_EnsureShape),
    TFC_SHAPES(tfcInferLikeFirst, tf_Abs, tf_Acos, tf_Acosh, tf_Angle, tf_Asin, tf_Asinh, tf_Atan,
               tf_Atanh, tf_BesselI0e, tf_BesselI1e, tf_Bucketize, tf_Ceil, tf_CheckNumerics,
               tf_ClipByValue, tf_ComplexAbs, tf_Conj, tf_Cos, tf_Cosh, tf_Digamma, tf_Elu, tf_Erf,
               tf_Erfc, tf_Erfinv, tf_Exp, tf_Expm1, tf_Floor, tf_Imag, tf_Inv, tf_Invert,
               tf_IsFinite, tf_IsInf, tf_IsNan, tf_LeakyRelu, tf_Lgamma, tf_Log, tf_Log1p,
               tf_LogicalNot, tf_Ndtri, tf_PopulationCount, tf_Real, tf_Reciprocal, tf_Relu,
               tf_Relu6, tf_Rint, tf_Round, tf_Rsqrt, tf_Selu, tf_Sigmoid, tf_Sign, tf_Sin, tf_Sinh,
               tf_Softplus, tf_Softsign, tf_Sqrt, tf_Square, tf_Tan, tf_Tanh, tf_BesselI0,
               tf_BesselI1, tf_BesselJ0, tf_BesselJ1, tf_BesselK0, tf_BesselK0e, tf_BesselK1,
               tf_BesselK1e, tf_BesselY0, tf_BesselY1, tf_CheckNumericsV2, tf_Dawsn, tf_Expint,
               tf_FresnelCos, tf_FresnelSin, tf_Spence, tf_FakeQuantWithMinMaxArgs,
               tf_FakeQuantWithMinMaxVars, tf_FakeQuantWithMinMaxVarsPerChannel,
               tf_QuantizeAndDequantizeV2, tf_QuantizeAndDequantizeV3, tf_QuantizeAndDequantizeV4),
    TFC_SHAPES(inferAllAlike, tf_AddN, tf_ApproximateEqual, tf_EluGrad, tf_InvGrad,
               tf_LeakyReluGrad, tf_ReciprocalGrad, tf_Relu6Grad, tf_ReluGrad, tf_RsqrtGrad,
               tf_SeluGrad, tf_SigmoidGrad, tf_SoftplusGrad, tf_SoftsignGrad, tf_SqrtGrad,
               tf_TanhGrad, tf_FakeQuantWithMinMaxArgsGradient),
    TFC_SHAPES(tfcInferBroadcast, tf_Atan2, tf_BitwiseAnd, tf_BitwiseOr, tf_BitwiseXor, tf_Complex,
               tf_DivNoNan, tf_Igamma, tf_Igammac, tf_LeftShift, tf_Mod, tf_MulNoNan, tf_Polygamma,
               tf_Pow, tf_RealDiv, tf_RightShift, tf_SquaredDifference, tf_TruncateDiv,
               tf_TruncateMod, tf_Xdivy, tf_Xlog1py, tf_Xlogy, tf_Zeta, tf_Betainc, tf_IgammaGradA,
               tf_NextAfter, tf_RandomGammaGrad, tf_Div),
    TFC_SHAPES(inferSelect, tf_Select),
    {0}};
