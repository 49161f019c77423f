// Random ops. The stateless ones give the numbers of TensorFlow's kernels: Philox 4x32-10.
#include "rules.h"

enum { kPhilox = 1, kAutomatic = 3, kRounds = 10, kWords = 4 };

static MlirValue lowerStateful(TfcRewriter *rewriter, MlirOperation op) {
  MlirType element = tfcResultElement(op, 0);
  TfcSizes sizes;
  if (!tfcShapeOperand(rewriter, op, 0, &sizes)) return TFC_NO_VALUE;
  bool isBounded = tfcIsOp(op, tf_RandomUniformInt);
  MlirValue a = isBounded ? tfcOperand(op, 1) : tfcNumber(rewriter, element, 0),
            b = isBounded ? tfcOperand(op, 2) : tfcNumber(rewriter, element, 1);
  MlirValue shape = tfcSizesValue(rewriter, sizes);
  MlirAttribute distribution =
      tfcMakeHloEnum(rewriter->run, "rng_distribution",
                     tfcIsOp(op, tf_RandomStandardNormal) ? "NORMAL" : "UNIFORM");
  return TFC_HLO(rewriter, tfcTensorType(element, tfcStaticSizes(rewriter, sizes)), stablehlo_rng,
                 TFC_VALUES(a, b, shape),
                 .attrs = TFC_ATTRS({attr_rng_distribution, distribution}));
}

// The key and the two halves of the counter, each a ui64.
typedef struct {
  MlirValue key, low, high;
} Stream;

#define LOW(x) "ui32(" x ")"
#define HIGH(x) "ui32(shift_right_logical(" x ", 32))"
#define JOINED "low, high: ui64(low) | shift_left(ui64(high), 32)"

static void scramble(TfcRewriter *rewriter, Stream stream, MlirValue *words) {
  MlirValue halves[] = {stream.low, stream.high, stream.key}, all[kWords + 2];
  for (int i = 0; i < kWords + 2; ++i)
    all[i] = TFC_FORMULA(rewriter, i % 2 ? "x: " HIGH("x") : "x: " LOW("x"), halves[i / 2]);
  MlirValue *key = all + kWords;
  for (int round = 0; round < kRounds; ++round) {
    MlirValue a = TFC_FORMULA(rewriter, "c: ui64(c) * 3528531795", all[0]),
              b = TFC_FORMULA(rewriter, "c: ui64(c) * 3449720151", all[2]);
    for (int i = 0; i < kWords; i += 2) {
      all[i] = TFC_FORMULA(rewriter, "product, c, key: " HIGH("product") " ^ c ^ key", i ? a : b,
                           all[i + 1], key[i / 2]);
      all[i + 1] = TFC_FORMULA(rewriter, "product: " LOW("product"), i ? a : b);
      key[i / 2] =
          TFC_FORMULA(rewriter, i ? "key: key + 3144134277" : "key: key + 2654435769", key[i / 2]);
    }
  }
  memcpy(words, all, kWords * sizeof *words);
}

static MlirValue scalarAt(TfcRewriter *rewriter, MlirValue vector, int64_t index) {
  return tfcHloReshape(rewriter,
                       tfcHloSliceAxis(rewriter, vector, 0, tfcKnown(index), tfcKnown(index + 1)),
                       (TfcSizes){0});
}

static Stream streamOfSeed(TfcRewriter *rewriter, MlirValue seed) {
  MlirType u64 = tfcIntegerType(rewriter, 64, true);
  seed = tfcHloBitcast(rewriter, tfcHloConvert(rewriter, seed, tfcI64(rewriter->run)), u64);
  Stream stream = {tfcIntegers(rewriter, u64, (TfcInts){0}, TFC_INTS(0x02461E293EC8F720))};
  stream.low = scalarAt(rewriter, seed, 0);
  stream.high = scalarAt(rewriter, seed, 1);
  MlirValue words[kWords];
  scramble(rewriter, stream, words);
  stream.key = TFC_FORMULA(rewriter, JOINED, words[0], words[1]);
  stream.low = tfcNumber(rewriter, u64, 0);
  stream.high = TFC_FORMULA(rewriter, JOINED, words[2], words[3]);
  return stream;
}

static MlirValue lowerAlgorithm(TfcRewriter *rewriter, MlirOperation op) {
  return tfcNumber(rewriter, tfcResultElement(op, 0), kPhilox);
}

static TfcValues lowerKeyAndCounter(TfcRewriter *rewriter, MlirOperation op) {
  Stream stream = streamOfSeed(rewriter, tfcOperand(op, 0));
  MlirValue key = tfcHloTarget.stack(rewriter, TFC_VALUES(stream.key));
  TfcValues results =
      TFC_RESULTS(rewriter, key, tfcHloTarget.stack(rewriter, TFC_VALUES(stream.low, stream.high)));
  if (results.count && tfcResultCount(op) > 2)
    TFC_PUSH(rewriter->run->arena, results, tfcNumber(rewriter, tfcResultElement(op, 2), kPhilox));
  return results;
}

static bool readStream(TfcRewriter *rewriter, MlirOperation op, Stream *stream) {
  if (!tfcTextEndsWith(tfcOpName(op), "V2")) {
    *stream = streamOfSeed(rewriter, tfcOperand(op, 1));
    return true;
  }
  int64_t algorithm;
  if (!tfcConstantScalar(rewriter, op, 3, &algorithm)) return false;
  stream->key = scalarAt(rewriter, tfcOperand(op, 1), 0);
  stream->low = scalarAt(rewriter, tfcOperand(op, 2), 0);
  stream->high = scalarAt(rewriter, tfcOperand(op, 2), 1);
  return algorithm == kPhilox || algorithm == kAutomatic ||
         tfcRefuse(rewriter, "no rule for it but with the algorithm Philox").ptr;
}

// The low bits of a word are the mantissa of a number from 1 up to 2.
static MlirValue uniformFloat(TfcRewriter *rewriter, MlirValue word, MlirType element) {
  TfcElements kind = tfcElementKind(element);
  const char *bits = kind == kTfcF32   ? "w: w & 8388607 | 1065353216"
                     : kind == kTfcF16 ? "w: ui16(w) & 1023 | 15360"
                                       : "w: ui16(w) & 127 | 16256";
  return TFC_FORMULA(rewriter, "x: x - 1",
                     tfcHloBitcast(rewriter, TFC_FORMULA(rewriter, bits, word), element));
}

static void toNumbers(TfcRewriter *rewriter, MlirOperation op, MlirValue *words) {
  MlirType element = tfcResultElement(op, 0);
  intptr_t last = tfcOperandCount(op) - 1;
  bool isNormal = TFC_IS_ANY_OP(op, tf_StatelessRandomNormal, tf_StatelessRandomNormalV2);
  for (int i = 0; i < kWords; ++i)
    words[i] = tfcHasElements(element, kTfcI32)
                   ? TFC_FORMULA(rewriter, "w, least, limit: least + i32(w % ui32(limit - least))",
                                 words[i], tfcOperand(op, last - 1), tfcOperand(op, last))
                   : uniformFloat(rewriter, words[i], isNormal ? tfcF32(rewriter->run) : element);
  for (int i = 0; isNormal && i < kWords; i += 2) {
    MlirValue radius = TFC_FORMULA(rewriter, "u: sqrt(-2 * log(maximum(u, 0.0000001)))", words[i]),
              angle = TFC_FORMULA(rewriter, "v: 6.283185307179586 * v", words[i + 1]);
    words[i] =
        tfcHloConvert(rewriter, TFC_FORMULA(rewriter, "r, a: r * sine(a)", radius, angle), element);
    words[i + 1] = tfcHloConvert(
        rewriter, TFC_FORMULA(rewriter, "r, a: r * cosine(a)", radius, angle), element);
  }
}

static MlirValue lowerStateless(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes;
  Stream stream;
  bool isBounded = TFC_IS_ANY_OP(op, tf_StatelessRandomUniformInt, tf_StatelessRandomUniformIntV2);
  if (!tfcHasElements(tfcResultType(op, 0), isBounded ? kTfcI32 : kTfcF16 | kTfcBF16 | kTfcF32))
    return tfcRefuse(rewriter, "no rule for it with 64 bits");
  if (!tfcShapeOperand(rewriter, op, 0, &sizes) || !readStream(rewriter, op, &stream))
    return TFC_NO_VALUE;
  TfcSize count = tfcProductOfSizes(rewriter, sizes);
  TfcSize blocks = tfcCombineSizes(
      rewriter, tfcCombineSizes(rewriter, count, '+', tfcKnown(kWords - 1)), '/', tfcKnown(kWords));
  MlirValue steps =
                tfcHloIota(rewriter, tfcElementOf(stream.low), TFC_SIZES(blocks, tfcKnown(1)), 0),
            words[kWords];
  stream.low = TFC_FORMULA(rewriter, "low, steps: low + steps", stream.low, steps);
  stream.high = TFC_FORMULA(rewriter, "high, low, steps: high + ui64(low < steps)", stream.high,
                            stream.low, steps);
  scramble(rewriter, stream, words);
  toNumbers(rewriter, op, words);
  MlirValue all = tfcHloConcatenate(rewriter, (TfcValues){words, kWords}, 1);
  all = tfcHloReshape(rewriter, all,
                      TFC_SIZES(tfcCombineSizes(rewriter, blocks, '*', tfcKnown(kWords))));
  return tfcHloReshape(rewriter, tfcHloSliceAxis(rewriter, all, 0, tfcKnown(0), count), sizes);
}

const TfcPattern tfcRandomToHlo[] = {
    TFC_PATTERN(tf_RandomUniform, lowerStateful),
    TFC_PATTERN(tf_RandomUniformInt, lowerStateful),
    TFC_PATTERN(tf_RandomStandardNormal, lowerStateful),
    TFC_PATTERN(tf_StatelessRandomGetAlg, lowerAlgorithm),
    TFC_PATTERN(tf_StatelessRandomGetKeyCounter, lowerKeyAndCounter),
    TFC_PATTERN(tf_StatelessRandomGetKeyCounterAlg, lowerKeyAndCounter),
    TFC_PATTERN(tf_StatelessRandomUniform, lowerStateless),
    TFC_PATTERN(tf_StatelessRandomUniformV2, lowerStateless),
    TFC_PATTERN(tf_StatelessRandomUniformInt, lowerStateless),
    TFC_PATTERN(tf_StatelessRandomUniformIntV2, lowerStateless),
    TFC_PATTERN(tf_StatelessRandomNormal, lowerStateless),
    TFC_PATTERN(tf_StatelessRandomNormalV2, lowerStateless),
    {0}};
