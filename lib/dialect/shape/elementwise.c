// Shape functions of the ops that work element by element, with or without broadcasting.
#include "dialect/shape/terms.h"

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
  fact.shape = tfcSameShape(in, fact.shape, tfcShapeOfAttr(in, tfcAttr(in->op, "shape")));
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
    TFC_SHAPES(inferIdentity, "tf.Identity", "tf.IdentityN", "tf.StopGradient", "tf.Snapshot",
               "tf.PreventGradient", "tf.DeepCopy", "tf.GuaranteeConst", "tf.XlaSharding"),
    TFC_SHAPES(inferCast, "tf.Cast"),
    TFC_SHAPES(inferEnsureShape, "tf.EnsureShape"),
    TFC_SHAPES(
        tfcInferLikeFirst, "tf.Abs", "tf.Acos", "tf.Acosh", "tf.Angle", "tf.Asin", "tf.Asinh",
        "tf.Atan", "tf.Atanh", "tf.BesselI0e", "tf.BesselI1e", "tf.Bucketize", "tf.Ceil",
        "tf.CheckNumerics", "tf.ClipByValue", "tf.ComplexAbs", "tf.Conj", "tf.Cos", "tf.Cosh",
        "tf.Digamma", "tf.Elu", "tf.Erf", "tf.Erfc", "tf.Erfinv", "tf.Exp", "tf.Expm1", "tf.Floor",
        "tf.Imag", "tf.Inv", "tf.Invert", "tf.IsFinite", "tf.IsInf", "tf.IsNan", "tf.LeakyRelu",
        "tf.Lgamma", "tf.Log", "tf.Log1p", "tf.LogicalNot", "tf.Ndtri", "tf.PopulationCount",
        "tf.Real", "tf.Reciprocal", "tf.Relu", "tf.Relu6", "tf.Rint", "tf.Round", "tf.Rsqrt",
        "tf.Selu", "tf.Sigmoid", "tf.Sign", "tf.Sin", "tf.Sinh", "tf.Softplus", "tf.Softsign",
        "tf.Sqrt", "tf.Square", "tf.Tan", "tf.Tanh", "tf.BesselI0", "tf.BesselI1", "tf.BesselJ0",
        "tf.BesselJ1", "tf.BesselK0", "tf.BesselK0e", "tf.BesselK1", "tf.BesselK1e", "tf.BesselY0",
        "tf.BesselY1", "tf.CheckNumericsV2", "tf.Dawsn", "tf.Expint", "tf.FresnelCos",
        "tf.FresnelSin", "tf.Spence", "tf.FakeQuantWithMinMaxArgs", "tf.FakeQuantWithMinMaxVars",
        "tf.FakeQuantWithMinMaxVarsPerChannel", "tf.QuantizeAndDequantizeV2",
        "tf.QuantizeAndDequantizeV3", "tf.QuantizeAndDequantizeV4"),
    TFC_SHAPES(inferAllAlike, "tf.AddN", "tf.ApproximateEqual", "tf.EluGrad", "tf.InvGrad",
               "tf.LeakyReluGrad", "tf.ReciprocalGrad", "tf.Relu6Grad", "tf.ReluGrad",
               "tf.RsqrtGrad", "tf.SeluGrad", "tf.SigmoidGrad", "tf.SoftplusGrad",
               "tf.SoftsignGrad", "tf.SqrtGrad", "tf.TanhGrad",
               "tf.FakeQuantWithMinMaxArgsGradient"),
    TFC_SHAPES(tfcInferBroadcast, "tf.Atan2", "tf.BitwiseAnd", "tf.BitwiseOr", "tf.BitwiseXor",
               "tf.Complex", "tf.DivNoNan", "tf.Igamma", "tf.Igammac", "tf.LeftShift", "tf.Mod",
               "tf.MulNoNan", "tf.Polygamma", "tf.Pow", "tf.RealDiv", "tf.RightShift",
               "tf.SquaredDifference", "tf.TruncateDiv", "tf.TruncateMod", "tf.Xdivy", "tf.Xlog1py",
               "tf.Xlogy", "tf.Zeta", "tf.Betainc", "tf.IgammaGradA", "tf.NextAfter",
               "tf.RandomGammaGrad", "tf.Div"),
    TFC_SHAPES(inferSelect, "tf.Select"),
    {0}};
