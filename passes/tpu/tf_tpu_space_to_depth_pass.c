// Turns a TPU program's first convolution, of stride b, into one of stride 1 over b x b blocks of
// pixels. The host folds the blocks into the channels, and the filter is rearranged to match.
#include "analysis/call_graph.h"
#include "pass/pass.h"
#include "support/device_name.h"

// Batches and channel counts above this fill the TPU's tiles well enough as they are.
enum { kMaxBatchOrChannels = 8 };
enum { kConvolutions, kGradients };

// The height or the width.
typedef struct {
  int64_t filterBefore, filterAfter; // Zeros around the filter that align it with the blocks.
  int64_t filterBlocks;
  int64_t padBefore, padAfter; // Around the image, in blocks.
} Axis;

typedef struct {
  TfcRun *run;
  MlirOperation call, function, convolution, pad;
  MlirValue parameter;
  TfcOps chain; // The casts and the pad, from the convolution back to the parameter.
  TfcOps gradients;
  TfcUses feeds; // Where the host hands over the images.
  int64_t block;
  TfcInts image, filter;
  Axis axes[2];
} Plan;

static bool isNhwc(MlirOperation op) {
  return tfcTextIs(tfcStringAttr(op, attr_data_format), "NHWC");
}

static bool findConvolution(Plan *plan) {
  TfcRun *run = plan->run;
  TfcMap origins = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(plan->function, 0))) {
    MlirType type = tfcTypeOf(parameter);
    if (tfcRank(type) == 4 && tfcDim(type, 0) <= kMaxBatchOrChannels &&
        tfcDim(type, 3) <= kMaxBatchOrChannels)
      tfcMapSet(run->arena, &origins, parameter.ptr, parameter.ptr);
  }
  TFC_FOR_EACH (op, tfcCollectAll(run, plan->function)) {
    MlirValue origin = {tfcMapGet(&origins, tfcOperand(op, 0).ptr)};
    if (!origin.ptr) continue;
    if (TFC_IS_ANY_OP(op, tf_Pad, tf_Cast))
      tfcMapSet(run->arena, &origins, tfcResult(op, 0).ptr, origin.ptr);
    if (!tfcIsOp(op, tf_Conv2D) || !isNhwc(op)) continue;
    plan->convolution = op;
    plan->parameter = origin;
    return true;
  }
  return false;
}

// Nothing else may see the values whose layout changes.
static bool planChain(Plan *plan) {
  MlirValue value = tfcOperand(plan->convolution, 0);
  while (value.ptr != plan->parameter.ptr) {
    MlirOperation op = tfcDefiningOp(value);
    if (tfcIsOp(op, tf_Pad)) {
      if (plan->pad.ptr) return false;
      plan->pad = op;
    }
    TFC_PUSH(plan->run->arena, plan->chain, op);
    // A Pad verifies whatever batch its result claims.
    int64_t batch = tfcDim(tfcTypeOf(plan->parameter), 0), claimed = tfcDim(tfcTypeOf(value), 0);
    if (batch >= 0 && claimed >= 0 && batch != claimed) return false;
    value = tfcOperand(op, 0);
    if (!tfcSoleUser(value).ptr) return false;
  }
  return tfcSoleUser(value).ptr;
}

static bool hasPlainWindow(const Plan *plan, MlirOperation op) {
  TFC_FOR_EACH (dilation, tfcIntsAttr(plan->run, op, attr_dilations))
    if (dilation != 1) return false;
  return isNhwc(op) && tfcTextIs(tfcStringAttr(op, attr_padding), "VALID") &&
         tfcIntsEqual(tfcIntsAttr(plan->run, op, attr_strides),
                      TFC_INTS(1, plan->block, plan->block, 1));
}

static bool areWithin(TfcInts values, int64_t least) {
  TFC_FOR_EACH (value, values)
    if (value < least || value > INT32_MAX / 4) return false;
  return true;
}

// The zeros before the filter extend the image's own padding to whole blocks. The padding after the
// image is what gives the output its old size.
static Axis planAxis(int64_t block, int64_t filter, int64_t before, int64_t after) {
  Axis axis = {.padBefore = (before + block - 1) / block};
  axis.filterBefore = axis.padBefore * block - before;
  int64_t extent = axis.filterBefore + filter;
  axis.filterBlocks = (extent + block - 1) / block;
  axis.filterAfter = axis.filterBlocks * block - extent;
  axis.padAfter = (after + axis.filterAfter) / block;
  return axis;
}

static bool planGeometry(Plan *plan) {
  TfcRun *run = plan->run;
  TfcInts strides = tfcIntsAttr(run, plan->convolution, attr_strides),
          pads = TFC_SIZED(run->arena, TfcInts, 8);
  plan->block = strides.count == 4 ? strides.data[1] : 0;
  plan->image = tfcShape(run, tfcTypeOf(plan->parameter));
  plan->filter = tfcShape(run, tfcOperandType(plan->convolution, 1));
  if (plan->block < 2 || !hasPlainWindow(plan, plan->convolution) || plan->filter.count != 4 ||
      !areWithin(plan->filter, 1) || !areWithin(TFC_SLICE(plan->image, 1, 4), 1) ||
      plan->filter.data[2] != plan->image.data[3] ||
      !areWithin(TFC_INTS(tfcProduct(TFC_INTS(plan->image.data[3], plan->block, plan->block))), 1))
    return false;
  if (plan->pad.ptr && !tfcConstantInts(run, tfcOperand(plan->pad, 1), &pads)) return false;
  if (pads.count != 8 || !areWithin(pads, 0) || pads.data[0] || pads.data[1] || pads.data[6] ||
      pads.data[7])
    return false;
  TfcInts output = TFC_INTS(plan->image.data[0], 0, 0, plan->filter.data[3]);
  for (intptr_t i = 0; i < 2; ++i) {
    int64_t size = plan->image.data[i + 1], before = pads.data[2 * i + 2],
            after = pads.data[2 * i + 3];
    int64_t padded = before + size + after;
    int64_t declared = tfcDim(tfcOperandType(plan->convolution, 0), i + 1);
    if (size % plan->block || padded < plan->filter.data[i] ||
        (declared != kTfcDynamic && declared != padded))
      return false;
    plan->axes[i] = planAxis(plan->block, plan->filter.data[i], before, after);
    output.data[i + 1] = (padded - plan->filter.data[i]) / plan->block + 1;
  }
  // An unranked value on the way may have hidden that the result claims another shape.
  MlirType result = tfcResultType(plan->convolution, 0);
  return tfcShapesCompatible(result, tfcTensorType(tfcElementType(result), output));
}

// Every other user of the convolution's input has to be the gradient of its filter.
static bool planGradients(Plan *plan) {
  TFC_FOR_EACH_USE (use, tfcOperand(plan->convolution, 0)) {
    MlirOperation user = tfcUser(use);
    if (tfcUseIndex(use) != 0) return false;
    if (user.ptr == plan->convolution.ptr) continue;
    if (!tfcIsOp(user, tf_Conv2DBackpropFilter) || !hasPlainWindow(plan, user)) return false;
    TfcInts sizes;
    if (!tfcConstantInts(plan->run, tfcOperand(user, 1), &sizes))
      sizes = tfcShape(plan->run, tfcResultType(user, 0));
    if (!tfcIntsEqual(sizes, plan->filter) ||
        tfcHasElements(tfcResultType(user, 0), kTfcReference) ||
        !tfcShapesCompatible(tfcResultType(user, 0), tfcOperandType(plan->convolution, 1)))
      return false;
    TFC_PUSH(plan->run->arena, plan->gradients, user);
  }
  return true;
}

static bool addFeed(Plan *plan, MlirOperation user, intptr_t index) {
  MlirValue images = tfcOperand(user, index);
  MlirOperation source = tfcProducer(images, tf_IteratorGetNext);
  TfcDeviceName device;
  if (!source.ptr || !tfcParseFullOrLocalDeviceName(tfcStringAttr(source, mark_device), &device) ||
      !tfcTextIs(device.type, "CPU") || tfcEnclosing(source, tf_device_replicate).ptr ||
      !tfcCastCompatible(plan->run, tfcTypeOf(images), tfcTypeOf(plan->parameter)))
    return false;
  TFC_FOR_EACH_USE (use, images)
    if (tfcUser(use).ptr == user.ptr && tfcUseIndex(use) == index)
      TFC_PUSH(plan->run->arena, plan->feeds, use);
  return true;
}

static bool planFeeds(Plan *plan) {
  intptr_t position = tfcValueIndex(plan->parameter);
  MlirValue operand = tfcOperand(plan->call, position);
  if (!operand.ptr || tfcDefiningOp(operand).ptr) return addFeed(plan, plan->call, position);
  MlirOperation replicate = mlirBlockGetParentOperation(tfcDefiningBlock(operand));
  if (!tfcIsOp(replicate, tf_device_replicate) || !tfcHasAttr(replicate, attr_devices) ||
      !tfcSoleUser(operand).ptr)
    return false;
  intptr_t n = tfcIntAttr(replicate, attr_n), index = tfcValueIndex(operand);
  intptr_t replicated = tfcOperandSpan(tfcOpDef(replicate), replicate, 0).count / n;
  if (index >= replicated) return addFeed(plan, replicate, replicated * n + index - replicated);
  for (intptr_t i = 0; i < n; ++i)
    if (!addFeed(plan, replicate, index * n + i)) return false;
  return true;
}

static MlirType foldedType(const Plan *plan, MlirValue old, bool padded) {
  int64_t sizes[2], block = plan->block;
  for (intptr_t i = 0; i < 2; ++i)
    sizes[i] = plan->image.data[i + 1] / block +
               (padded ? plan->axes[i].padBefore + plan->axes[i].padAfter : 0);
  return tfcTensorType(
      tfcElementType(tfcTypeOf(old)),
      TFC_INTS(plan->image.data[0], sizes[0], sizes[1], plan->image.data[3] * block * block));
}

static void foldOnHost(const Plan *plan) {
  TfcRun *run = plan->run;
  TFC_FOR_EACH (feed, plan->feeds) {
    MlirValue images = mlirOpOperandGetValue(feed);
    TfcBuilder builder = tfcAfter(run, tfcDefiningOp(images));
    builder.location = tfcLocation(plan->call);
    TfcAttrs attrs = TFC_ATTRS({attr_block_size, tfcMakeI64(run, plan->block)},
                               {attr_data_format, tfcMakeString(run, "NHWC")});
    tfcSetUse(run, feed,
              TFC_BUILD_VALUE(&builder, foldedType(plan, images, false), tf_SpaceToDepth,
                              TFC_VALUES(images), .attrs = attrs));
  }
  MlirValue operand = tfcOperand(plan->call, tfcValueIndex(plan->parameter));
  mlirValueSetType(operand, foldedType(plan, operand, false));
}

static MlirValue buildVector(TfcBuilder *builder, MlirType element, TfcInts values) {
  return tfcBuildConst(builder, tfcMakeIntVector(builder->run, element, values));
}

static MlirValue buildPaddings(TfcBuilder *builder, TfcInts values) {
  MlirType type = tfcTensorType(tfcI32(builder->run), TFC_INTS(4, 2));
  return tfcBuildConst(builder, tfcMakeDenseInts(builder->run, type, values));
}

static MlirValue buildWithShape(TfcBuilder *builder, TfcOpKind kind, TfcInts shape,
                                TfcValues operands) {
  return TFC_BUILD_VALUE(builder, tfcTensorType(tfcElementType(tfcTypeOf(operands.data[0])), shape),
                         kind, operands);
}

// Views the value as six axes, swaps the second and the third, and views that as `shape`.
static MlirValue buildRegrouping(TfcBuilder *builder, MlirValue value, TfcInts split,
                                 TfcInts shape) {
  TfcRun *run = builder->run;
  TfcInts order = TFC_INTS(0, 2, 1, 3, 4, 5), swapped = {0};
  TFC_FOR_EACH (axis, order) TFC_PUSH(run->arena, swapped, split.data[axis]);
  value = buildWithShape(builder, tf_Reshape, split,
                         TFC_VALUES(value, buildVector(builder, tfcI64(run), split)));
  value = buildWithShape(builder, tf_Transpose, swapped,
                         TFC_VALUES(value, buildVector(builder, tfcI32(run), order)));
  return buildWithShape(builder, tf_Reshape, shape,
                        TFC_VALUES(value, buildVector(builder, tfcI64(run), shape)));
}

// The filter with its zeros, in cells of `side` x `side` taps: 1 as it is, the block size as
// folded.
static TfcInts filterShape(const Plan *plan, int64_t side) {
  int64_t cells = plan->block / side;
  return tfcIntsCopy(plan->run->arena,
                     TFC_INTS(plan->axes[0].filterBlocks * cells,
                              plan->axes[1].filterBlocks * cells,
                              plan->filter.data[2] * side * side, plan->filter.data[3]));
}

static void foldInput(const Plan *plan) {
  const Axis *y = &plan->axes[0], *x = &plan->axes[1];
  mlirValueSetType(plan->parameter, foldedType(plan, plan->parameter, false));
  tfcSyncSignature(plan->run, plan->function);
  bool padded = false;
  TFC_FOR_EACH_REVERSED (op, plan->chain) {
    padded |= op.ptr == plan->pad.ptr;
    mlirValueSetType(tfcResult(op, 0), foldedType(plan, tfcResult(op, 0), padded));
  }
  if (!plan->pad.ptr) return;
  TfcBuilder builder = tfcBefore(plan->run, plan->pad);
  tfcSetOperand(plan->run, plan->pad, 1,
                buildPaddings(&builder, TFC_INTS(0, 0, y->padBefore, y->padAfter, x->padBefore,
                                                 x->padAfter, 0, 0)));
}

static MlirAttribute unitWindow(TfcRun *run) { return tfcMakeI64Array(run, TFC_INTS(1, 1, 1, 1)); }

static void foldFilter(const Plan *plan) {
  const Axis *y = &plan->axes[0], *x = &plan->axes[1];
  MlirValue filter = tfcOperand(plan->convolution, 1);
  TfcBuilder builder = tfcBefore(plan->run, plan->convolution);
  builder.location = mlirValueGetLocation(filter);
  TfcInts zeros =
      TFC_INTS(y->filterBefore, y->filterAfter, x->filterBefore, x->filterAfter, 0, 0, 0, 0);
  if (!tfcIntsEqual(filterShape(plan, 1), plan->filter))
    filter = buildWithShape(&builder, tf_Pad, filterShape(plan, 1),
                            TFC_VALUES(filter, buildPaddings(&builder, zeros)));
  TfcInts split = TFC_INTS(y->filterBlocks, plan->block, x->filterBlocks, plan->block,
                           plan->filter.data[2], plan->filter.data[3]);
  tfcSetOperand(plan->run, plan->convolution, 1,
                buildRegrouping(&builder, filter, split, filterShape(plan, plan->block)));
  tfcSetAttr(plan->run, plan->convolution, attr_strides, unitWindow(plan->run));
}

// Takes the gradient of the folded filter, and undoes foldFilter on it.
static void foldGradient(const Plan *plan, MlirOperation old) {
  TfcRun *run = plan->run;
  const Axis *y = &plan->axes[0], *x = &plan->axes[1];
  TfcBuilder builder = tfcBefore(run, old);
  TfcInts folded = filterShape(plan, plan->block);
  TfcValues operands = tfcOperands(run, old);
  operands.data[1] = buildVector(&builder, tfcI32(run), folded);
  TfcAttrs attrs =
      TFC_ATTRS({attr_data_format, tfcMakeString(run, "NHWC")}, {attr_dilations, unitWindow(run)},
                {attr_explicit_paddings, tfcMakeI64Array(run, (TfcInts){0})},
                {attr_padding, tfcAttr(old, attr_padding)}, {attr_strides, unitWindow(run)},
                {attr_use_cudnn_on_gpu, tfcMakeBool(run, tfcBoolAttr(old, attr_use_cudnn_on_gpu))});
  MlirValue value =
      TFC_BUILD_VALUE(&builder, tfcTensorType(tfcElementType(tfcResultType(old, 0)), folded),
                      tf_Conv2DBackpropFilter, operands, .attrs = attrs);
  TfcInts split = TFC_INTS(y->filterBlocks, x->filterBlocks, plan->block, plan->block,
                           plan->filter.data[2], plan->filter.data[3]);
  value = buildRegrouping(&builder, value, split, filterShape(plan, 1));
  MlirValue size = buildVector(&builder, tfcI32(run), plan->filter);
  MlirValue begin =
      buildVector(&builder, tfcI64(run), TFC_INTS(y->filterBefore, x->filterBefore, 0, 0));
  value =
      TFC_BUILD_VALUE(&builder, tfcResultType(old, 0), tf_Slice, TFC_VALUES(value, begin, size));
  tfcReplaceOp(run, old, TFC_VALUES(value));
}

static bool isClusterFunc(MlirOperation op) { return tfcIsOp(op, tf_device_cluster_func); }

static bool hasOneCaller(const Plan *plan) {
  const TfcCallNode *node =
      tfcCallNode(tfcCallGraph(plan->run, tfcModuleOf(plan->call)), plan->function);
  return node && node->incoming.count == 1;
}

static bool foldFirstConvolution(TfcRun *run, MlirOperation module) {
  Plan plan = {run, tfcFind(module, isClusterFunc)};
  plan.function = tfcCallee(run, plan.call, attr_func);
  run->unchanged =
      !(plan.function.ptr && findConvolution(&plan) && planChain(&plan) && planGeometry(&plan) &&
        planGradients(&plan) && planFeeds(&plan) && hasOneCaller(&plan));
  if (run->unchanged) return true;
  foldOnHost(&plan);
  foldInput(&plan);
  foldFilter(&plan);
  TFC_FOR_EACH (gradient, plan.gradients) foldGradient(&plan, gradient);
  ++run->counts[kConvolutions];
  run->counts[kGradients] += plan.gradients.count;
  return true;
}

const TfcPassDef tfcTpuSpaceToDepthPass = {
    .name = "tf-tpu-space-to-depth-pass",
    .anchor = "builtin.module",
    .summary = "Fold the stride of a TPU program's first convolution into its input's channels",
    .description =
        "Looks at the first tf_device.cluster_func, and in it at the first NHWC tf.Conv2D of a "
        "parameter with at most 8 images and 8 channels, which may pass through casts and one "
        "constant tf.Pad. If the convolution is VALID, undilated and has one stride of at least 2 "
        "that divides height and width, and the images come from a tf.IteratorGetNext on a CPU, "
        "the host applies tf.SpaceToDepth and the convolution and its filter's gradient run with "
        "stride 1. The filter may gain taps of zero, so an infinite pixel can give NaN in "
        "neighbouring outputs. Anything else is left as it is.",
    .differences = TFC_NAMES(
        "Host and device change together or not at all. TensorFlow changes the device side alone.",
        "The new paddings follow from the old ones, and a convolution that cannot be folded "
        "exactly stays. TensorFlow assumes ResNet's padding and checks neither the padding mode, "
        "the dilations, the sizes nor other users of the padded images.",
        "The filter's gradient is cut from behind the zeros that were put before the filter. "
        "TensorFlow cuts from the corner, which shifts the gradient by a tap.",
        "The old tf.Conv2DBackpropFilter, whose shapes no longer fit, is erased.",
        "A replicated input is found by its position among the operands of the call."),
    .statistics = TFC_STATISTICS({"convolutions", "Convolutions folded"},
                                 {"gradients", "Filter gradients folded"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = foldFirstConvolution,
};
