// Folds each chain of scales and shifts into the weights of its base and one BiasAdd.
#include "chains.h"
#include "steps.h"

#include <math.h>

static bool areAll(const double *numbers, int64_t count, double wanted) {
  for (int64_t i = 0; i < count; ++i)
    if (numbers[i] != wanted) return false;
  return true;
}

static bool scalesWeights(const TfcChain *chain) {
  return !areAll(chain->scale, chain->channels, 1);
}

static bool isFolded(const TfcChain *chain) {
  return !chain->links.count ||
         (chain->links.count == 1 && tfcIsOp(*chain->links.data, tf_BiasAdd) &&
          !areAll(chain->shift, chain->channels, 0));
}

static bool storeFinite(TfcTensor *tensor, int64_t index, double number) {
  tfcStoreFloat(tensor, index, number);
  return isfinite(tfcFloatAt(tensor, index));
}

// Most weights are float32, which gets a loop without calls.
static bool scaleFloat32(const TfcChain *chain, float *scaled) {
  const float *weights = (const float *)chain->weights.bytes;
  bool isFinite = true;
  for (int64_t i = 0; i < chain->weights.count;)
    for (int64_t channel = 0; channel < chain->channels; ++channel)
      for (int64_t end = i + chain->stride; i < end; ++i) {
        scaled[i] = (float)(weights[i] * chain->scale[channel]);
        isFinite &= isfinite(scaled[i]);
      }
  return isFinite;
}

static bool scaleAny(const TfcChain *chain, TfcTensor *scaled) {
  bool isFinite = true;
  for (int64_t i = 0; i < scaled->count;)
    for (int64_t channel = 0; channel < chain->channels; ++channel)
      for (int64_t end = i + chain->stride; i < end; ++i)
        isFinite &= storeFinite(scaled, i, tfcFloatAt(&chain->weights, i) * chain->scale[channel]);
  return isFinite;
}

// These two give null if a number is not finite.
static MlirAttribute scaledWeights(TfcRun *run, const TfcChain *chain, MlirType element) {
  TfcArena scratch = {0};
  TfcTensor scaled = chain->weights;
  scaled.isSplat = false;
  scaled.bytes = tfcAllocateRaw(&scratch, (size_t)scaled.count, (size_t)scaled.width);
  bool isFinite = scaled.kind == kTfcF32 && !chain->weights.isSplat
                      ? scaleFloat32(chain, (float *)scaled.bytes)
                      : scaleAny(chain, &scaled);
  MlirAttribute weights = isFinite ? tfcTensorAttr(run, &scaled, element) : TFC_NO_ATTR;
  tfcArenaFree(&scratch);
  return weights;
}

static MlirAttribute biasOf(TfcRun *run, const TfcChain *chain, MlirType element) {
  TfcTensor bias;
  TfcInts shape = TFC_INTS(chain->channels);
  tfcDescribeTensor(element, shape, &bias);
  bias.bytes = tfcAllocateRaw(run->arena, (size_t)bias.count, (size_t)bias.width);
  for (int64_t i = 0; i < bias.count; ++i)
    if (!storeFinite(&bias, i, chain->shift[i])) return TFC_NO_ATTR;
  return tfcTensorAttr(run, &bias, element);
}

static bool fold(TfcRun *run, const TfcChain *chain) {
  MlirOperation base = chain->base, last = TFC_LAST(chain->links);
  MlirType type = tfcResultType(base, 0), element = tfcElementType(type);
  int64_t declared = tfcDim(type, chain->channelsLead ? 1 : -1);
  if (declared != kTfcDynamic && declared != chain->channels) return false;
  MlirAttribute bias = biasOf(run, chain, element);
  if (!bias.ptr) return false;
  if (scalesWeights(chain)) {
    MlirAttribute weights = scaledWeights(run, chain, element);
    if (!weights.ptr) return false;
    // It gives another value now, which nobody should fetch under its old name.
    mlirOperationSetLocation(base, tfcLocation(last));
    TfcBuilder before = tfcBefore(run, base);
    tfcSetOperand(run, base, 1, tfcBuildConst(&before, weights));
  }
  MlirValue result = tfcResult(base, 0);
  if (!areAll(chain->shift, chain->channels, 0)) {
    TfcBuilder builder = tfcInPlaceOf(run, last);
    MlirValue shift = tfcBuildConst(&builder, bias);
    MlirAttribute format = tfcMakeString(run, chain->channelsLead ? "NCHW" : "NHWC");
    result = TFC_BUILD_VALUE(&builder, tfcTypeOf(result), tf_BiasAdd, TFC_VALUES(result, shift),
                             .attrs = TFC_ATTRS({attr_data_format, format}));
  }
  tfcReplaceOpCasting(run, last, TFC_VALUES(result));
  TFC_FOR_EACH_REVERSED (link, TFC_SLICE(chain->links, 0, chain->links.count - 1))
    tfcErase(run, link);
  return true;
}

typedef TFC_VECTOR(TfcChain) Chains;

static bool scaleAlike(const TfcChain *a, const TfcChain *b) {
  return a->channels == b->channels && a->stride == b->stride &&
         !memcmp(a->scale, b->scale, (size_t)a->channels * sizeof *a->scale);
}

static const void *weightsKey(const TfcChain *chain) {
  return tfcConstantValue(tfcOperand(chain->base, 1)).ptr;
}

// For each large weight, how many of its uses would not take the same new weight as the first.
static TfcMap countOtherUses(TfcRun *run, MlirOperation module, Chains chains) {
  TfcMap uses = tfcCountUsesOfLargeWeights(run, module), firsts = {0};
  for (TfcChain *chain = chains.data; chain != chains.data + chains.count; ++chain) {
    TfcMapEntry *count = tfcMapFind(&uses, weightsKey(chain));
    if (!count) continue;
    TfcMapEntry *first = tfcMapAt(run->arena, &firsts, count->key);
    if (!first->value) first->value = chain;
    count->number -= scaleAlike(first->value, chain);
  }
  return uses;
}

bool tfcFoldScalesAndShifts(TfcRun *run, MlirOperation module) {
  Chains chains = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    TfcChain chain;
    if (tfcFindChain(run, op, &chain) && !isFolded(&chain)) TFC_PUSH(run->arena, chains, chain);
  }
  if (!chains.count) return false;
  TfcMap otherUses = countOtherUses(run, module, chains);
  int64_t folded = 0;
  TFC_FOR_EACH (chain, chains) {
    const TfcMapEntry *others = tfcMapFind(&otherUses, weightsKey(&chain));
    if (others && others->number && scalesWeights(&chain))
      tfcRemark(chain.base, "the scale after this op stays: its weights are shared, and too large "
                            "to copy");
    else folded += fold(run, &chain);
  }
  run->counts[kTfcChainsCount] += folded;
  return folded;
}
