#include "chains.h"

#include "steps.h"

#include <math.h>

static bool loadConstant(TfcRun *run, MlirValue value, TfcTensor *tensor) {
  MlirAttribute constant = tfcConstantValue(value);
  if (!tfcIsDense(constant)) return false;
  MlirType type = mlirAttributeGetType(constant);
  if (!tfcHasElements(type, kTfcF32 | kTfcF64) ||
      !tfcDescribeTensor(tfcElementType(type), tfcShape(run, type), tensor) || !tensor->count)
    return false;
  tfcLoadTensor(run, constant, tensor);
  return true;
}

static bool channelsLead(MlirOperation op) {
  return tfcTextIsAny(tfcStringAttr(op, attr_data_format), TFC_NAMES("NCHW", "NCDHW"));
}

static bool describeBase(TfcRun *run, TfcChain *chain) {
  MlirOperation op = chain->base;
  bool isProduct = TFC_IS_ANY_OP(op, tf_MatMul, tf_BatchMatMulV2);
  if (!isProduct && !TFC_IS_ANY_OP(op, tf_Conv2D, tf_Conv3D, tf_DepthwiseConv2dNative))
    return false;
  chain->rank = isProduct ? 2 : tfcIsOp(op, tf_Conv3D) ? 5 : 4;
  if (!loadConstant(run, tfcOperand(op, 1), &chain->weights) ||
      chain->weights.shape.count != chain->rank ||
      chain->weights.kind != tfcElementKind(tfcResultType(op, 0)))
    return false;
  const int64_t *lastTwo = chain->weights.shape.data + chain->rank - 2;
  bool isTransposed =
      isProduct && tfcBoolAttr(op, tfcIsOp(op, tf_MatMul) ? attr_transpose_b : attr_adj_y);
  chain->channels =
      tfcIsOp(op, tf_DepthwiseConv2dNative) ? lastTwo[0] * lastTwo[1] : lastTwo[!isTransposed];
  chain->stride = isTransposed ? lastTwo[1] : 1;
  chain->channelsLead = !isProduct && channelsLead(op);
  if (tfcIsOp(op, tf_BatchMatMulV2) && tfcIsRanked(tfcResultType(op, 0)))
    chain->rank = tfcRank(tfcResultType(op, 0));
  // A splat of any size is a few bytes, but what is computed for each channel is not.
  return !chain->weights.isSplat ||
         chain->weights.count * chain->weights.width < kTfcMaxCopiedWeightBytes;
}

// A constant that varies only along the channels, and does not enlarge the result.
static bool loadBroadcast(TfcRun *run, const TfcChain *chain, MlirValue value, TfcTensor *tensor) {
  if (!loadConstant(run, value, tensor) || tensor->shape.count > chain->rank) return false;
  intptr_t axis = tensor->shape.count - (chain->channelsLead ? chain->rank - 1 : 1);
  tensor->isSplat |= tensor->count == 1;
  return tensor->count == 1 || (tensor->count == chain->channels && axis >= 0 &&
                                tensor->shape.data[axis] == chain->channels);
}

// An operand of a BiasAdd or a batch norm, which has an element for each channel of its own layout.
static bool loadVector(TfcRun *run, const TfcChain *chain, MlirOperation op, intptr_t operand,
                       TfcTensor *tensor) {
  bool sameAxis = channelsLead(op) == chain->channelsLead || tfcIsOp(chain->base, tf_MatMul);
  return sameAxis && loadConstant(run, tfcOperand(op, operand), tensor) &&
         tfcIntsEqual(tensor->shape, TFC_INTS(chain->channels));
}

static void apply(TfcChain *chain, int64_t channel, double scale, double shift) {
  chain->scale[channel] *= scale;
  chain->shift[channel] = chain->shift[channel] * scale + shift;
}

static bool takeArithmetic(TfcRun *run, TfcChain *chain, MlirOperation op, bool isLeft) {
  TfcTensor constant;
  if (tfcIsOp(op, tf_BiasAdd) ? !isLeft || !loadVector(run, chain, op, 1, &constant)
                              : !loadBroadcast(run, chain, tfcOperand(op, isLeft), &constant))
    return false;
  if (tfcIsOp(op, tf_RealDiv) && !isLeft) return false;
  for (int64_t i = 0; i < chain->channels; ++i) {
    double number = tfcFloatAt(&constant, i);
    if (tfcIsOp(op, tf_Mul)) apply(chain, i, number, 0);
    else if (tfcIsOp(op, tf_RealDiv)) apply(chain, i, 1 / number, 0);
    else if (tfcIsOp(op, tf_Sub)) apply(chain, i, isLeft ? 1 : -1, isLeft ? -number : number);
    else apply(chain, i, 1, number);
  }
  return true;
}

static bool takeBatchNorm(TfcRun *run, TfcChain *chain, MlirOperation op) {
  enum { kScale, kOffset, kMean, kVariance, kCount };
  if (tfcBoolAttr(op, attr_is_training)) return false;
  for (intptr_t i = 1; i < tfcResultCount(op); ++i)
    if (tfcIsUsed(tfcResult(op, i))) return false;
  TfcTensor parts[kCount];
  for (intptr_t i = 0; i < kCount; ++i)
    if (!loadVector(run, chain, op, i + 1, &parts[i])) return false;
  double epsilon = tfcFloatAttr(op, attr_epsilon);
  for (int64_t i = 0; i < chain->channels; ++i) {
    double scale = tfcFloatAt(&parts[kScale], i) / sqrt(tfcFloatAt(&parts[kVariance], i) + epsilon);
    apply(chain, i, scale, tfcFloatAt(&parts[kOffset], i) - tfcFloatAt(&parts[kMean], i) * scale);
  }
  return true;
}

static bool takeLink(TfcRun *run, TfcChain *chain, MlirValue value) {
  MlirOperation op = tfcSoleUser(value);
  if (!op.ptr || mlirOperationGetBlock(op).ptr != mlirOperationGetBlock(chain->base).ptr ||
      tfcElementKind(tfcResultType(op, 0)) != chain->weights.kind || tfcIsInCluster(op) ||
      !tfcTextEqual(tfcStringAttr(op, mark_device), tfcStringAttr(chain->base, mark_device)))
    return false;
  bool isLeft = tfcOperand(op, 0).ptr == value.ptr;
  if (TFC_IS_ANY_OP(op, tf_BiasAdd, tf_Add, tf_AddV2, tf_Sub, tf_Mul, tf_RealDiv))
    return takeArithmetic(run, chain, op, isLeft);
  return TFC_IS_ANY_OP(op, tf_FusedBatchNorm, tf_FusedBatchNormV2, tf_FusedBatchNormV3) && isLeft &&
         takeBatchNorm(run, chain, op);
}

bool tfcFindChain(TfcRun *run, MlirOperation op, TfcChain *chain) {
  *chain = (TfcChain){op};
  if (!describeBase(run, chain) || tfcIsInIsland(op) || tfcIsInCluster(op)) return false;
  chain->scale = TFC_NEW(run->arena, double, chain->channels);
  chain->shift = TFC_NEW(run->arena, double, chain->channels);
  for (int64_t i = 0; i < chain->channels; ++i) chain->scale[i] = 1;
  for (MlirValue value = tfcResult(op, 0); takeLink(run, chain, value);
       value = tfcResult(TFC_LAST(chain->links), 0))
    TFC_PUSH(run->arena, chain->links, tfcSoleUser(value));
  return true;
}
