#include "data_formats.h"

#include "support/device_name.h"

#define CONVOLUTION TFC_NAMES(attr_strides, attr_dilations, attr_explicit_paddings)
#define NO_LISTS TFC_NAMES(NULL)

static const TfcFormattedOp formattedOps[] = {
    {tf_Conv2D, kTfcPrefersByFilter, 1 << 0, true, CONVOLUTION},
    {tf_Conv2DBackpropInput, kTfcPrefersByTensorCores, 1 << 2, true, CONVOLUTION},
    {tf_Conv2DBackpropFilter, kTfcPrefersByTensorCores, 1 << 0 | 1 << 2, false, CONVOLUTION},
    {tf_DepthwiseConv2dNative, kTfcNoPreference, 1 << 0, true, CONVOLUTION},
    {tf_FusedBatchNorm, kTfcNoPreference, 1 << 0, true, NO_LISTS},
    {tf_FusedBatchNormV2, kTfcPrefersInTraining, 1 << 0, true, NO_LISTS},
    {tf_FusedBatchNormV3, kTfcPrefersInTraining, 1 << 0, true, NO_LISTS},
    {tf_FusedBatchNormGradV3, kTfcPrefersByTensorCores, 1 << 0 | 1 << 1, true, NO_LISTS},
    {tf_BiasAdd, kTfcPrefersNhwc, 1 << 0, true, NO_LISTS},
    {tf_MaxPool, kTfcPrefersNchw, 1 << 0, true,
     TFC_NAMES(attr_strides, attr_ksize, attr_explicit_paddings)},
    {tf_AvgPool, kTfcNoPreference, 1 << 0, true, TFC_NAMES(attr_strides, attr_ksize)},
};

static TfcInts readList(TfcRun *run, MlirOperation op, const char *name) {
  if (!strcmp(name, attr_dilations) && !tfcHasAttr(op, name))
    return tfcIntsCopy(run->arena, TFC_INTS(1, 1, 1, 1));
  return tfcIntsAttr(run, op, name);
}

// Those of all axes, or of height and width.
static bool mayBeSizes(MlirType type) {
  int64_t count = tfcDim(type, 0);
  return !tfcIsRanked(type) ||
         (tfcRank(type) == 1 && (count == kTfcDynamic || count == 2 || count == kTfcImageRank));
}

static bool isFit(TfcRun *run, MlirOperation op, const TfcFormattedOp *row) {
  if (!tfcDataFormatOf(op)) return false;
  if (row->kind == tf_Conv2DBackpropInput && !mayBeSizes(tfcOperandType(op, 0))) return false;
  // The others take no other rank in these formats.
  if (row->kind == tf_BiasAdd && !tfcIsRanked(tfcOperandType(op, 0)) &&
      !tfcIsRanked(tfcResultType(op, 0)))
    return false;
  for (intptr_t i = 0; row->images >> i; ++i)
    if (row->images >> i & 1 && !tfcMayHaveRank(tfcOperandType(op, i), kTfcImageRank)) return false;
  for (const char *const *name = row->lists; *name; ++name)
    if (readList(run, op, *name).count % kTfcImageRank) return false;
  return !row->givesImage || tfcMayHaveRank(tfcResultType(op, 0), kTfcImageRank);
}

static const TfcFormattedOp *rowOf(MlirOperation op) {
  TfcOpKind kind = tfcOpKind(op);
  for (intptr_t i = 0; i < TFC_COUNT_OF(formattedOps); ++i)
    if (formattedOps[i].kind == kind) return &formattedOps[i];
  return NULL;
}

const TfcFormattedOp *tfcFormattedOp(TfcRun *run, MlirOperation op) {
  const TfcFormattedOp *row = rowOf(op);
  return row && isFit(run, op, row) ? row : NULL;
}

TfcDataFormat tfcDataFormatNamed(MlirStringRef name) {
  if (tfcTextIs(name, "NHWC")) return kTfcNhwc;
  return tfcTextIs(name, "NCHW") ? kTfcNchw : kTfcNoFormat;
}

MlirAttribute tfcDataFormatAttr(TfcRun *run, TfcDataFormat format) {
  return tfcMakeString(run, format == kTfcNhwc ? "NHWC" : "NCHW");
}

TfcDataFormat tfcDataFormatOf(MlirOperation op) {
  MlirAttribute format = tfcAttr(op, attr_data_format);
  return format.ptr ? tfcDataFormatNamed(tfcAsString(format)) : kTfcNhwc;
}

TfcInts tfcOrderInto(TfcDataFormat format) {
  static int64_t intoNhwc[] = {0, 2, 3, 1}, intoNchw[] = {0, 3, 1, 2};
  return (TfcInts){format == kTfcNhwc ? intoNhwc : intoNchw, kTfcImageRank};
}

bool tfcMayRunOnGpu(MlirOperation op) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  TfcDeviceName name;
  return !device.length || (tfcParseFullOrLocalDeviceName(device, &name) &&
                            (!name.type.length || tfcTextIs(name.type, "GPU")));
}

void tfcSwitchFormat(TfcRun *run, MlirOperation op, bool writesAbsentLists) {
  TfcDataFormat format = tfcOtherFormat(tfcDataFormatOf(op));
  tfcSetAttr(run, op, attr_data_format, tfcDataFormatAttr(run, format));
  for (const char *const *name = rowOf(op)->lists; *name; ++name) {
    if (!writesAbsentLists && !tfcHasAttr(op, *name)) continue;
    TfcInts list = tfcPermuteInts(run, readList(run, op, *name), tfcOrderInto(format));
    tfcSetAttr(run, op, *name, tfcMakeI64Array(run, list));
  }
}
