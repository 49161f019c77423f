#include "format/lite/versions.h"

#include "dialect/tfl/lite.h"

#include <ctype.h>

typedef struct {
  TfcRun *run;
  MlirOperation op;
  MlirType a, b, c, r; // Inputs 0, 1 and 2, and result 0.
} Op;

// It fits if all that it mentions holds. Elements are those of the storage.
typedef struct {
  int version;
  TfcElements a, b, c, r;
  const char *flag; // An attribute that is not zero or false.
  bool (*holds)(const Op *op);
  intptr_t rankAbove; // Of `a`.
} Rule;

static bool isUnscaled(const Op *op) { return !tfcIsUniformQuantized(op->a); }
static bool inputHasScales(const Op *op) { return tfcScaleCount(op->a) > 1; }
static bool resultHasScales(const Op *op) { return tfcScaleCount(op->r) > 1; }
static bool isNotRank4(const Op *op) { return tfcRank(op->a) != 4; }
static bool hasBias(const Op *op) { return tfcIsTensor(tfcOperandType(op->op, 3)); }
static bool hasShortIndices(const Op *op) {
  return tfcStorageKind(tfcResultType(op->op, 1)) == kTfcI16;
}

static bool isOtherThan(const Op *op, const char *name, const char *usual) {
  MlirStringRef value = tfcStringAttr(op->op, name);
  return value.data && !tfcTextIs(value, usual);
}
static bool hasBiasType(const Op *op) {
  return isOtherThan(op, mark_quantized_bias_type, "FLOAT32");
}
static bool isShuffled(const Op *op) { return isOtherThan(op, attr_weights_format, "DEFAULT"); }
static bool hasActivation(const Op *op) {
  return isOtherThan(op, attr_fused_activation_function, "NONE");
}

static bool hasGeneralScale(const Op *op) {
  return !tfcAsBool(tfcAttr(op->op, mark_pot_scale_int16), true);
}

static bool isPerChannel(const Op *op) {
  intptr_t axis = tfcIsOp(op->op, tfl_depthwise_conv_2d) ? 3 : 0;
  return tfcScaleCount(op->b) == tfcDim(op->b, axis);
}
static bool isPerRow(const Op *op) { return tfcScaleCount(op->b) > 1 && isPerChannel(op); }

static bool isGrouped(const Op *op) {
  return tfcRank(op->a) > 0 && tfcDim(op->a, -1) != tfcDim(op->b, -1);
}

static bool isDilated(const Op *op) {
  return tfcIntAttr(op->op, attr_dilation_h_factor) != 1 ||
         tfcIntAttr(op->op, attr_dilation_w_factor) != 1;
}

static bool hasSparseWeights(const Op *op) {
  return TFC_IS_ANY_OP(tfcDefiningOp(tfcOperand(op->op, 1)), tfl_pseudo_sparse_const,
                       tfl_pseudo_sparse_qconst);
}

static bool isWide(const Op *op) {
  return (tfcRank(op->a) > 4 || tfcRank(op->b) > 4) &&
         !tfcIntsEqual(tfcShape(op->run, op->a), tfcShape(op->run, op->b));
}

static bool hasInputOfRank5(const Op *op) {
  return tfcRank(op->a) == 5 || tfcRank(op->b) == 5 || tfcRank(op->c) == 5;
}

static float firstScale(const Op *op, MlirType type) {
  return (float)tfcScalesOf(op->run, type).scales[0];
}

static bool scalesUp(const Op *op) {
  return tfcScaleCount(op->a) && tfcScaleCount(op->b) && tfcScaleCount(op->r) &&
         firstScale(op, op->a) * firstScale(op, op->b) / firstScale(op, op->r) >= 1;
}

#define BOOL kTfcBool
#define I4 kTfcI4
#define I8 kTfcI8
#define I16 kTfcI16
#define I32 kTfcI32
#define I64 kTfcI64
#define U8 kTfcU8
#define U32 kTfcU32
#define F16 kTfcF16
#define F32 kTfcF32
#define STRING kTfcString
#define HYBRID F32, I8, .r = F32
#define HYBRID_LSTM F32, 0, I8, F32
#define ASYM .flag = attr_asymmetric_quantize_inputs
#define RULES(...) ((const Rule[]){__VA_ARGS__, {0}})

static const Rule resizing[] = {{4, I16}, {3, .flag = attr_half_pixel_centers}, {2, I8}, {0}};
static const Rule recurrent[] = {{3, 0, I8, .r = F32, ASYM}, {2, 0, I8, .r = F32}, {0}};
static const Rule extremum[] = {{4, I16}, {3, .holds = isWide}, {2, I8}, {0}};
static const Rule padding[] = {{5, BOOL}, {4, .rankAbove = 4}, {3, I16}, {2, I8}, {0}};
static const Rule joining[] = {{4, U32}, {3, I16}, {2, I8}, {0}};
static const Rule blocks[] = {{4, I16}, {3, .holds = isNotRank4}, {2, I8}, {0}};
static const Rule position[] = {{3, BOOL}, {2, I8}, {0}};
static const Rule shortThenByte[] = {{3, I16}, {2, I8}, {0}};
static const Rule byte[] = {{2, I8}, {0}};
static const Rule shortOrByte[] = {{2, I8 | I16}, {0}};

// The first rule that fits gives the version. Without one it is 1.
static const struct {
  TfcOpKind op;
  const Rule *rules;
} table[] = {
    {tfl_conv_2d,
     RULES({8, I16, .holds = hasBiasType}, {6, .holds = isGrouped}, {4, I16, I16},
           {3, I8, I8, .r = I8}, {7, I8, I4}, {5, HYBRID, .holds = isPerChannel}, {2, HYBRID})},
    {tfl_depthwise_conv_2d, RULES({5, I16, I16}, {6, HYBRID, .holds = isPerChannel}, {4, HYBRID},
                                  {3, I8, I8, .r = I8}, {7, I8, I4}, {2, .holds = isDilated})},
    {tfl_fully_connected,
     RULES({13, I16, I4}, {12, HYBRID, .holds = isPerRow}, {11, I16, .holds = hasBiasType},
           {8, .holds = hasSparseWeights}, {7, I16, I16, .r = I16}, {5, .flag = attr_keep_num_dims},
           {4, I8, I8, .r = I8}, {10, I8, I4}, {9, HYBRID, ASYM}, {3, HYBRID},
           {2, .holds = isShuffled})},
    {tfl_transpose_conv, RULES({5, .c = I16, .holds = hasBiasType}, {4, .holds = hasActivation},
                               {3, .holds = hasBias}, {2, 0, I8})},
    {tfl_batch_matmul, RULES({3, I16}, {2, I8}, {4, HYBRID, ASYM})},
    {tfl_basic_lstm, RULES({2})},
    {tfl_lstm, RULES({5, I16, .c = I8}, {4, HYBRID_LSTM, ASYM}, {3, HYBRID_LSTM})},
    {tfl_unidirectional_sequence_lstm,
     RULES({5, I16, .c = I8}, {4, .flag = attr_diagonal_recurrent_tensors}, {3, HYBRID_LSTM, ASYM},
           {2, HYBRID_LSTM})},
    {tfl_unidirectional_sequence_rnn, recurrent},
    {tfl_bidirectional_sequence_lstm, recurrent},
    {tfl_svdf, RULES({3, I8}, {4, HYBRID, ASYM}, {2, HYBRID})},
    {tfl_embedding_lookup, RULES({4, 0, I4}, {4, .holds = isPerRow})},
    {tfl_gather,
     RULES({7, I4}, {6, 0, I16}, {5, .flag = attr_batch_dims}, {4, I16}, {3, BOOL}, {2, I8})},
    {tfl_gather_nd, RULES({5, BOOL}, {4, 0, I16}, {3, I16}, {2, STRING})},
    {tfl_dequantize, RULES({6, I4}, {3, I16 | F16}, {5, I8, .holds = inputHasScales}, {2, I8})},
    {tfl_quantize, RULES({4, I4}, {4, .r = I4}, {3, .holds = resultHasScales}, {2, .r = I16})},
    {tfl_add,
     RULES({5, I16, .holds = isUnscaled}, {4, I64}, {3, I16, .holds = hasGeneralScale}, {2, I8})},
    {tfl_sub, RULES({5, I16, .holds = hasGeneralScale}, {4, I64}, {3, .holds = isWide}, {2, I8})},
    {tfl_mul, RULES({7, U32}, {7, I16, .holds = isUnscaled}, {6, kTfcC64}, {5, I64}, {4, I16},
                    {3, .holds = scalesUp}, {2, I8})},
    {tfl_div, RULES({2, .holds = isWide})},
    {tfl_maximum, extremum},
    {tfl_minimum, extremum},
    {tfl_abs, RULES({5, I32}, {4, I16, .holds = isUnscaled}, {3, I16}, {2, I8 | U8})},
    {tfl_cast, RULES({7, kTfcBF16}, {7, .r = kTfcBF16}, {6, I4, .r = F32}, {5, kTfcF64 | F16},
                     {5, .r = kTfcF64 | F16}, {4, kTfcU16}, {4, .r = kTfcU16}, {3, I8},
                     {3, .r = I8}, {2, U32}, {2, .r = U32})},
    {tfl_transpose,
     RULES({7, I4}, {6, .rankAbove = 5}, {5, I16}, {4, .rankAbove = 4}, {3, BOOL}, {2, I8})},
    {tfl_slice, RULES({6, U32}, {5, .rankAbove = 4}, {4, I16}, {3, STRING}, {2, I8})},
    {tfl_strided_slice,
     RULES({8, .flag = attr_offset}, {7, U32}, {6, .flag = attr_ellipsis_mask},
           {6, .flag = attr_new_axis_mask}, {5, STRING}, {4, .rankAbove = 4}, {3, BOOL}, {2, I8})},
    {tfl_pad, padding},
    {tfl_padv2, padding},
    {tfl_concatenation, joining},
    {tfl_pack, joining},
    {tfl_unpack, RULES({4, I16}, {3, BOOL}, {2, I8 | U8})},
    {tfl_split, RULES({4, 0, I16}, {3, 0, I32}, {2, 0, I8})},
    {tfl_resize_bilinear, resizing},
    {tfl_resize_nearest_neighbor, RULES({4, I16}, {3, .flag = attr_half_pixel_centers},
                                        {3, .flag = attr_align_corners}, {2, I8})},
    {tfl_space_to_batch_nd, blocks},
    {tfl_batch_to_space_nd, blocks},
    {tfl_select, RULES({4, U32}, {3, .holds = hasInputOfRank5}, {2, I8})},
    {tfl_equal, RULES({4, I16}, {3, STRING}, {2, I8})},
    {tfl_not_equal, RULES({3, STRING}, {2, I8})},
    {tfl_fill, RULES({4, 0, F16}, {3, 0, I8 | I16}, {2, 0, BOOL | STRING})},
    {tfl_sparse_to_dense, RULES({3, .c = I8 | U8}, {2, .c = I64})},
    {tfl_dynamic_update_slice, RULES({4, I16}, {3, F16}, {2, .c = I64})},
    {tfl_topk_v2, RULES({3, I16}, {3, 0, I16}, {3, .holds = hasShortIndices}, {2, I8})},
    {tfl_broadcast_to, RULES({3, I8 | I16}, {2})},
    {tfl_floor_div, RULES({3, I8 | I16}, {2, F32})},
    {tfl_relu, RULES({3, I16}, {2, I8 | U8})},
    {tfl_arg_max, position},
    {tfl_arg_min, position},
    {tfl_reverse_v2, RULES({3, I8}, {2, BOOL})},
    {tfl_tile, RULES({3, I8}, {2, STRING})},
    {tfl_average_pool_2d, shortThenByte},
    {tfl_max_pool_2d, shortThenByte},
    {tfl_tanh, shortThenByte},
    {tfl_logistic, shortThenByte},
    {tfl_softmax, shortThenByte},
    {tfl_mean, shortThenByte},
    {tfl_mirror_pad, shortThenByte},
    {tfl_reduce_max, shortThenByte},
    {tfl_reduce_min, shortThenByte},
    {tfl_relu6, shortThenByte},
    {tfl_rsqrt, shortThenByte},
    {tfl_less, shortThenByte},
    {tfl_greater_equal, shortThenByte},
    {tfl_space_to_depth, byte},
    {tfl_depth_to_space, byte},
    {tfl_split_v, byte},
    {tfl_sum, byte},
    {tfl_log_softmax, byte},
    {tfl_greater, byte},
    {tfl_less_equal, byte},
    {tfl_squared_difference, byte},
    {tfl_l2_normalization, byte},
    {tfl_exp, shortOrByte},
    {tfl_log, shortOrByte},
    {tfl_sqrt, shortOrByte},
    {tfl_reduce_prod, shortOrByte},
    {tfl_floor_mod, shortOrByte},
    {tfl_gelu, RULES({2, I8 | U8})},
    {tfl_leaky_relu, RULES({2, I16})},
    {tfl_range, RULES({2, I64})},
    {tfl_sign, RULES({2, I32})},
    {tfl_select_v2, RULES({2, U32})},
    {tfl_squeeze, RULES({2, STRING})},
    {tfl_where, RULES({2, kTfcAnyElement & ~BOOL})},
    {tfl_fake_quant, RULES({2, .flag = attr_narrow_range})},
};

static bool has(MlirType type, TfcElements wanted) {
  return !wanted || tfcStorageKind(type) & wanted;
}

static bool isSet(MlirAttribute attr) { return tfcAsBool(attr, false) || tfcAsInt(attr, 0); }

static bool fits(const Op *op, const Rule *rule) {
  return has(op->a, rule->a) && has(op->b, rule->b) && has(op->c, rule->c) && has(op->r, rule->r) &&
         (!rule->flag || isSet(tfcAttr(op->op, rule->flag))) &&
         (!rule->rankAbove || tfcRank(op->a) > rule->rankAbove) &&
         (!rule->holds || rule->holds(op));
}

int tfcLiteVersionOf(TfcRun *run, MlirOperation op) {
  TfcOpKind kind = tfcOpKind(op);
  Op facts = {run,
              op,
              tfcOperandType(op, 0),
              tfcOperandType(op, 1),
              tfcOperandType(op, 2),
              tfcResultType(op, 0)};
  for (intptr_t i = 0; i < TFC_COUNT_OF(table); ++i)
    for (const Rule *rule = table[i].rules; table[i].op == kind && rule->version; ++rule)
      if (fits(&facts, rule)) return rule->version;
  return 1;
}

MlirStringRef tfcLiteRuntimeOf(int64_t code, int64_t version) {
  MlirStringRef rest = tfcText(code < kTfcLiteBuiltinCount ? tfcLiteBuiltins[code].runtimes : "");
  for (; version > 1 && rest.length; --version) tfcTextSplit(&rest, ' ');
  MlirStringRef runtime = tfcTextSplit(&rest, ' ');
  return tfcTextIs(runtime, "-") ? tfcText("") : runtime;
}

static int64_t takeNumber(MlirStringRef *runtime) {
  MlirStringRef part = tfcTextSplit(runtime, '.'), digits = {part.data};
  while (digits.length < part.length && isdigit((unsigned char)part.data[digits.length]))
    ++digits.length;
  int64_t number;
  return tfcTextToCount(digits, &number) ? number : 0;
}

MlirStringRef tfcLaterRuntime(MlirStringRef a, MlirStringRef b) {
  for (MlirStringRef left = a, right = b; left.length || right.length;) {
    int64_t first = takeNumber(&left), second = takeNumber(&right);
    if (first != second) return first > second ? a : b;
  }
  return a;
}
