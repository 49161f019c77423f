// Gives ops another data format, between Transposes that keep the layout of all their values.
#include "analysis/devices.h"
#include "dialect/tf_executor/model_form.h"
#include "steps.h"

enum { kFirstWithTensorCores = 7 };

typedef struct {
  MlirStringRef format;
} Options;

typedef struct {
  bool exist, haveTensorCores;
} Gpus;

static bool findGpus(TfcRun *run, MlirOperation module, Gpus *gpus) {
  TfcDevices devices;
  if (!tfcModuleDevices(run, module, &devices)) return false;
  TfcAttrs described = tfcAsDictionary(run, tfcAttr(module, mark_tf_devices));
  *gpus = (Gpus){.haveTensorCores = described.count > 0};
  for (intptr_t i = 0; i < devices.count; ++i) {
    if (!tfcTextIs(devices.data[i].type, "GPU")) continue;
    gpus->exist = true;
    if (!gpus->haveTensorCores) continue;
    TfcInts capability = tfcAsInts(
        run, tfcShimAttrPayload(described.data[i].value, dialect_tf_type, "gpu_device_metadata"));
    gpus->haveTensorCores = capability.count && capability.data[0] >= kFirstWithTensorCores;
  }
  return true;
}

static bool areAllOne(TfcInts items) {
  TFC_FOR_EACH (item, items)
    if (item != 1) return false;
  return true;
}

// A convolution that is one matrix product needs its channels last.
static TfcDataFormat formatForFilter(TfcRun *run, MlirOperation conv) {
  MlirType filter = tfcOperandType(conv, 1);
  if (!tfcHasElements(tfcOperandType(conv, 0), kTfcF32 | kTfcF16) || !tfcIsRanked(filter))
    return kTfcNoFormat;
  bool isProduct = tfcDim(filter, 0) == 1 && tfcDim(filter, 1) == 1 &&
                   areAllOne(tfcIntsAttr(run, conv, attr_strides)) &&
                   areAllOne(tfcIntsAttr(run, conv, attr_dilations));
  return isProduct ? kTfcNhwc : kTfcNchw;
}

static TfcDataFormat preferredFormat(TfcRun *run, MlirOperation op, const TfcFormattedOp *row,
                                     Gpus gpus) {
  if (!tfcMayRunOnGpu(op)) return kTfcNoFormat;
  bool usesTensorCores = gpus.haveTensorCores && tfcHasElements(tfcResultType(op, 0), kTfcF16);
  TfcDataFormat byTensorCores = usesTensorCores ? kTfcNhwc : kTfcNchw;
  switch (row->preference) {
  case kTfcPrefersNhwc: return kTfcNhwc;
  case kTfcPrefersNchw: return kTfcNchw;
  case kTfcPrefersByTensorCores: return byTensorCores;
  case kTfcPrefersInTraining:
    return tfcBoolAttr(op, attr_is_training) ? byTensorCores : kTfcNoFormat;
  case kTfcPrefersByFilter: return usesTensorCores ? kTfcNhwc : formatForFilter(run, op);
  default: return kTfcNoFormat;
  }
}

static void convert(TfcRun *run, MlirOperation op, const TfcFormattedOp *row) {
  TfcDataFormat from = tfcDataFormatOf(op), to = tfcOtherFormat(from);
  TfcBuilder builder = tfcBeside(run, op);
  if (row->kind == tf_Conv2DBackpropInput) {
    MlirValue sizes = tfcOperand(op, 0);
    sizes = TFC_BUILD_VALUE(&builder, tfcDereference(tfcTypeOf(sizes)), tf_DataFormatVecPermute,
                            TFC_VALUES(sizes),
                            .attrs = TFC_ATTRS({attr_src_format, tfcDataFormatAttr(run, from)},
                                               {attr_dst_format, tfcDataFormatAttr(run, to)}));
    tfcSetOperand(run, op, 0, sizes);
  }
  TfcPermutation there = tfcBuildPermutation(&builder, tfcOrderInto(to));
  for (intptr_t i = 0; row->images >> i; ++i)
    if (row->images >> i & 1)
      tfcSetOperand(run, op, i, tfcBuildTranspose(&builder, tfcOperand(op, i), there));
  tfcSwitchFormat(run, op, true);
  if (!row->givesImage) return;
  builder.before = tfcNextOp(op);
  tfcRestoreResult(&builder, op, tfcBuildPermutation(&builder, tfcOrderInto(from)));
}

bool tfcAssignLayouts(TfcRun *run, MlirOperation function, MlirStringRef format) {
  TfcDataFormat forced = tfcDataFormatNamed(format);
  if (format.length && !forced)
    return tfcError(function, "force-data-format must be NHWC or NCHW, not '%.*s'",
                    TFC_FMT(format));
  Gpus gpus = {0};
  if (!forced && !findGpus(run, tfcParent(function), &gpus)) return false;
  if ((!forced && !gpus.exist) || tfcIsModelGraph(function)) return true;
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
    const TfcFormattedOp *row = tfcFormattedOp(run, op);
    if (!row) continue;
    TfcDataFormat target = forced ? forced : preferredFormat(run, op, row, gpus);
    if (target && target != tfcDataFormatOf(op)) convert(run, op, row);
  }
  return true;
}

static bool assignLayouts(TfcRun *run, MlirOperation function) {
  return tfcAssignLayouts(run, function, ((const Options *)run->options)->format);
}

const TfcPassDef tfcLayoutAssignmentPass = {
    .name = "tf-layout-assignment",
    .anchor = "func.func",
    .summary = "Convert ops between NHWC and NCHW, with Transposes around them",
    .description =
        "Converts Conv2D and its two gradients, FusedBatchNormV2, FusedBatchNormV3 and its "
        "gradient, BiasAdd and MaxPool. Values keep their layout, since each op gets a Transpose "
        "before and after it; `tf-layout-optimization` also removes most of those.\n\nUnless a "
        "format is forced, only ops that may run on a GPU of `tf.devices` change. They become "
        "NCHW, but NHWC for f16 on tensor cores, for a 1x1 convolution and for BiasAdd. Batch "
        "norms change only in training. The graph of a model's `@main` stays as it is.",
    .differences = TFC_NAMES(
        "The filter sizes of Conv2DBackpropFilter are not permuted, since they have no format.",
        "A BiasAdd whose rank is not known to be 4 is left alone.",
        "A result keeps its declared type, and an op loses its outdated `_output_shapes`.",
        "A forced format also converts AvgPool, DepthwiseConv2dNative and FusedBatchNorm.",
        "New ops get the marks of compilation and replication of the op that they serve.",
        "A format other than NHWC and NCHW is an error."),
    .options = TFC_OPTIONS(TFC_FORMAT_OPTION(Options, format)),
    .dialects = TFC_NAMES(dialect_tf),
    .run = assignLayouts,
};
