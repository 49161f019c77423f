// The result types of each op, from operands and attributes that are checked on the way.
#include "dialect/hlo/hlo.h"

typedef TfcHloOutline Op;

static bool expect(Op *op, bool holds, const char *problem) {
  if (!holds && !op->problem) op->problem = problem;
  return !op->problem;
}

MlirAttribute tfcOutlineAttr(const TfcHloOutline *outline, const char *name) {
  TFC_FOR_EACH_REVERSED (attr, outline->attrs)
    if (!strcmp(attr.name, name)) return attr.value;
  return TFC_NO_ATTR;
}

static MlirAttribute attrOf(const Op *op, const char *name) { return tfcOutlineAttr(op, name); }
static TfcInts listOf(const Op *op, const char *name) {
  return tfcHloInts(op->run, attrOf(op, name));
}
static int64_t intOf(const Op *op, const char *name) { return tfcAsInt(attrOf(op, name), 0); }
static MlirType typeOf(const Op *op, intptr_t operand) {
  return tfcTypeOf(op->operands.data[operand]);
}
static TfcInts shapeOf(const Op *op, intptr_t operand) {
  return tfcShape(op->run, typeOf(op, operand));
}
static bool agree(int64_t a, int64_t b) { return a == b || a == kTfcDynamic || b == kTfcDynamic; }
static int64_t known(int64_t a, int64_t b) { return a == kTfcDynamic ? b : a; }

static bool meet(Op *op, TfcInts *shape, TfcInts other, const char *problem) {
  for (intptr_t i = 0; expect(op, shape->count == other.count, problem) && i < other.count; ++i)
    if (expect(op, agree(shape->data[i], other.data[i]), problem))
      shape->data[i] = known(shape->data[i], other.data[i]);
  return !op->problem;
}

// Keeps the declared type, with any bounds, unless the shape says more.
static void give(Op *op, intptr_t result, TfcInts shape) {
  if (!expect(op, result < op->results.count, "has too few results")) return;
  MlirType *type = &op->results.data[result];
  TfcInts declared = tfcShape(op->run, *type), both = tfcIntsCopy(op->run->arena, shape);
  if (tfcIsRanked(*type) &&
      !meet(op, &both, declared, "has a result whose shape does not follow from the operands"))
    return;
  if (!tfcIsRanked(*type) || !tfcIntsEqual(both, declared))
    *type = tfcTensorType(tfcElementType(*type), both);
}

static bool areAxes(Op *op, TfcInts axes, intptr_t rank) {
  bool *isSeen = TFC_NEW(op->run->arena, bool, rank);
  TFC_FOR_EACH (axis, axes)
    if (expect(op, axis >= 0 && axis < rank, "names a dimension that is out of range") &&
        expect(op, !isSeen[axis], "names a dimension twice"))
      isSeen[axis] = true;
  return !op->problem;
}

static TfcInts joined(const Op *op, TfcInts a, TfcInts b) {
  return tfcIntsJoined(op->run->arena, a, b);
}

static TfcInts picked(const Op *op, TfcInts shape, TfcInts axes) {
  return tfcIntsAt(op->run->arena, shape, axes);
}
static TfcInts others(const Op *op, TfcInts shape, TfcInts axes) {
  return picked(op, shape, tfcIntsWithout(op->run->arena, shape.count, axes));
}

static bool fitsRank(Op *op, TfcInts list, intptr_t rank) {
  return expect(op, list.count == rank, "needs one entry for each dimension");
}

// So that no arithmetic on sizes overflows.
static bool areWithin(Op *op, TfcInts values, int64_t least) {
  TFC_FOR_EACH (value, values)
    expect(op, value >= least && value <= INT32_MAX, "has a size or a step that is out of range");
  return !op->problem;
}

static bool haveSameElements(MlirType a, MlirType b) {
  return tfcElementType(a).ptr == tfcElementType(b).ptr ||
         (tfcElementKind(a) | tfcElementKind(b)) & kTfcQuantized;
}

static void keepElements(Op *op, intptr_t begin, intptr_t end) {
  for (intptr_t i = begin; i < end; ++i)
    expect(op, haveSameElements(typeOf(op, i), *op->results.data),
           "requires the same element type for its operands and its result");
}

// The shape of operands that must have the same one.
static TfcInts commonShape(Op *op, intptr_t begin, intptr_t end) {
  TfcInts shape = shapeOf(op, begin);
  for (intptr_t i = begin + 1; i < end; ++i)
    meet(op, &shape, shapeOf(op, i), "requires operands of the same shape");
  return shape;
}

static void converts(Op *op) {
  expect(op, haveSameElements(typeOf(op, 0), typeOf(op, op->operands.count - 1)),
         "requires operands of the same element type");
  give(op, 0, commonShape(op, 0, op->operands.count));
}

static void elementwise(Op *op) {
  keepElements(op, 0, op->operands.count);
  give(op, 0, commonShape(op, 0, op->operands.count));
}

static void likeFirst(Op *op) { give(op, 0, shapeOf(op, 0)); }

// Select and clamp, some of whose operands may be scalars.
static void choose(Op *op) {
  bool selects = op->kind == stablehlo_select;
  TfcInts shape = shapeOf(op, 1);
  keepElements(op, selects, 3);
  for (intptr_t i = 0; i < 3; i += 2)
    if (tfcRank(typeOf(op, i)) || (selects && i))
      meet(op, &shape, shapeOf(op, i), "requires operands of the same shape");
  give(op, 0, shape);
}

static void constant(Op *op) {
  MlirType held = mlirAttributeGetType(attrOf(op, attr_value));
  if (expect(op, tfcIsRanked(held) && haveSameElements(held, *op->results.data),
             "has a value of another type"))
    give(op, 0, tfcShape(op->run, held));
}

static void bitcast(Op *op) {
  if (tfcRank(typeOf(op, 0)) == tfcRank(*op->results.data)) likeFirst(op);
  else if (tfcRank(typeOf(op, 0)) == tfcRank(*op->results.data) + 1)
    give(op, 0, TFC_SLICE(shapeOf(op, 0), 0, tfcRank(*op->results.data)));
  else give(op, 0, joined(op, shapeOf(op, 0), TFC_INTS(kTfcDynamic)));
}

// For the ops whose last operand is the shape of their result.
static void takeShape(Op *op) {
  TfcInts sizes;
  MlirValue shape = TFC_LAST(op->operands);
  expect(op,
         tfcRank(tfcTypeOf(shape)) == 1 &&
             agree(tfcDim(tfcTypeOf(shape), 0), tfcRank(*op->results.data)),
         "needs a size for each dimension of its result");
  if (tfcConstantInts(op->run, shape, &sizes) && areWithin(op, sizes, 0)) give(op, 0, sizes);
}

static void reshape(Op *op) {
  if (op->kind == stablehlo_dynamic_reshape) takeShape(op);
  keepElements(op, 0, 1);
  expect(op, agree(tfcElementCount(typeOf(op, 0)), tfcElementCount(*op->results.data)),
         "changes the number of elements");
}

static void iota(Op *op) {
  if (op->operands.count) takeShape(op);
  areAxes(op, TFC_INTS(intOf(op, attr_iota_dimension)), tfcRank(*op->results.data));
}

static void broadcastInDim(Op *op) {
  if (op->operands.count > 1) takeShape(op);
  keepElements(op, 0, 1);
  TfcInts axes = listOf(op, attr_broadcast_dimensions), from = shapeOf(op, 0);
  if (!fitsRank(op, axes, from.count) || !areAxes(op, axes, tfcRank(*op->results.data))) return;
  for (intptr_t i = 0; i < from.count; ++i)
    expect(op, from.data[i] == 1 || agree(from.data[i], tfcDim(*op->results.data, axes.data[i])),
           "has an operand that does not broadcast to its result");
}

static void broadcast(Op *op) {
  keepElements(op, 0, 1);
  if (areWithin(op, listOf(op, attr_broadcast_sizes), 0))
    give(op, 0, joined(op, listOf(op, attr_broadcast_sizes), shapeOf(op, 0)));
}

static void transpose(Op *op) {
  TfcInts order = listOf(op, attr_permutation), shape = shapeOf(op, 0);
  keepElements(op, 0, 1);
  if (fitsRank(op, order, shape.count) && areAxes(op, order, shape.count))
    give(op, 0, picked(op, shape, order));
}

static void reverse(Op *op) {
  if (areAxes(op, listOf(op, attr_dimensions), tfcRank(typeOf(op, 0)))) elementwise(op);
}

static void dimensionSize(Op *op) {
  areAxes(op, TFC_INTS(intOf(op, attr_dimension)), tfcRank(typeOf(op, 0)));
  if (op->kind == stablehlo_get_dimension_size) give(op, 0, (TfcInts){0});
}

static void concatenate(Op *op) {
  int64_t axis = intOf(op, attr_dimension), total = 0;
  if (!expect(op, op->operands.count, "needs an operand") ||
      !areAxes(op, TFC_INTS(axis), tfcRank(typeOf(op, 0))))
    return;
  keepElements(op, 0, op->operands.count);
  TfcInts shape = shapeOf(op, 0);
  for (intptr_t i = 0; i < op->operands.count; ++i) {
    int64_t size = tfcDim(typeOf(op, i), axis);
    if (size < 0 || total < 0 || __builtin_add_overflow(total, size, &total)) total = kTfcDynamic;
    shape.data[axis] = kTfcDynamic;
    meet(op, &shape, shapeOf(op, i), "requires operands that agree in the other dimensions");
  }
  shape.data[axis] = total;
  give(op, 0, shape);
}

static void slice(Op *op) {
  TfcInts shape = shapeOf(op, 0), starts = listOf(op, attr_start_indices),
          limits = listOf(op, attr_limit_indices), strides = listOf(op, attr_strides);
  keepElements(op, 0, 1);
  if (!fitsRank(op, starts, shape.count) || !fitsRank(op, limits, shape.count) ||
      !fitsRank(op, strides, shape.count) || !areWithin(op, strides, 1))
    return;
  for (intptr_t i = 0; i < shape.count; ++i) {
    if (!expect(op,
                starts.data[i] >= 0 && starts.data[i] <= limits.data[i] &&
                    limits.data[i] <= known(shape.data[i], INT64_MAX),
                "has a range that lies outside its operand"))
      return;
    int64_t span = limits.data[i] - starts.data[i];
    shape.data[i] = span / strides.data[i] + (span % strides.data[i] != 0);
  }
  give(op, 0, shape);
}

static bool fitWithin(Op *op, TfcInts sizes, TfcInts shape, int64_t least) {
  for (intptr_t i = 0; fitsRank(op, sizes, shape.count) && i < shape.count; ++i)
    expect(op, sizes.data[i] >= least && sizes.data[i] <= known(shape.data[i], INT64_MAX),
           "has a slice that is larger than its operand");
  return !op->problem;
}

static void dynamicSlice(Op *op) {
  intptr_t first = op->kind == stablehlo_dynamic_slice ? 1 : 2;
  TfcInts sizes = first == 1 ? listOf(op, attr_slice_sizes) : shapeOf(op, 1);
  keepElements(op, 0, first);
  expect(op, op->operands.count - first == tfcRank(typeOf(op, 0)),
         "needs a start for each dimension");
  for (intptr_t i = first; i < op->operands.count; ++i)
    expect(op, !tfcRank(typeOf(op, i)) && tfcHasElements(typeOf(op, i), kTfcInts),
           "needs scalar integers as starts");
  if (fitWithin(op, sizes, shapeOf(op, 0), 1 - first))
    give(op, 0, first == 1 ? sizes : shapeOf(op, 0));
}

// The ops whose last three operands have a number for each dimension.
static void keepRank(Op *op) {
  intptr_t rank = tfcRank(typeOf(op, 0));
  keepElements(op, 0, op->operands.count - 3);
  for (intptr_t i = op->operands.count - 3; i < op->operands.count; ++i)
    expect(op, tfcRank(typeOf(op, i)) == 1 && agree(tfcDim(typeOf(op, i), 0), rank),
           "needs one entry for each dimension");
  give(op, 0, tfcIntsRepeated(op->run->arena, rank, kTfcDynamic));
}

static int64_t dilated(int64_t size, int64_t dilation) {
  return size > INT32_MAX ? kTfcDynamic : size > 0 ? (size - 1) * dilation + 1 : size;
}

static void pad(Op *op) {
  TfcInts shape = shapeOf(op, 0), low = listOf(op, attr_edge_padding_low),
          high = listOf(op, attr_edge_padding_high), inner = listOf(op, attr_interior_padding);
  keepElements(op, 0, 2);
  if (!expect(op, !tfcRank(typeOf(op, 1)), "pads with a value that is no scalar") ||
      !fitsRank(op, low, shape.count) || !fitsRank(op, high, shape.count) ||
      !fitsRank(op, inner, shape.count) || !areWithin(op, inner, 0) ||
      !areWithin(op, joined(op, low, high), INT32_MIN))
    return;
  for (intptr_t i = 0; i < shape.count; ++i) {
    shape.data[i] = dilated(shape.data[i], inner.data[i] + 1);
    if (shape.data[i] == kTfcDynamic) continue;
    shape.data[i] += low.data[i] + high.data[i];
    expect(op, shape.data[i] >= 0, "cuts off more than there is");
  }
  give(op, 0, shape);
}

static void dot(Op *op) {
  TfcInts a = shapeOf(op, 0), b = shapeOf(op, 1);
  if (expect(op, a.count && a.count < 3 && b.count && b.count < 3 && agree(TFC_LAST(a), *b.data),
             "needs vectors or matrices that fit"))
    give(op, 0, joined(op, TFC_SLICE(a, 0, a.count - 1), TFC_SLICE(b, 1, b.count)));
}

static void dotGeneral(Op *op) {
  TfcRun *run = op->run;
  MlirAttribute numbers = tfcHloPayload(attrOf(op, attr_dot_dimension_numbers), "dot");
  TfcInts batch = tfcHloKeyInts(run, numbers, attr_lhs_batching_dimensions), a = shapeOf(op, 0),
          b = shapeOf(op, 1);
  TfcInts otherBatch = tfcHloKeyInts(run, numbers, attr_rhs_batching_dimensions);
  TfcInts left = joined(op, batch, tfcHloKeyInts(run, numbers, attr_lhs_contracting_dimensions));
  TfcInts right =
      joined(op, otherBatch, tfcHloKeyInts(run, numbers, attr_rhs_contracting_dimensions));
  const char *problem = "has batching or contracting dimensions that do not match";
  if (!areAxes(op, left, a.count) || !areAxes(op, right, b.count) ||
      !expect(op, batch.count == otherBatch.count, problem))
    return;
  TfcInts shared = picked(op, a, left);
  if (meet(op, &shared, picked(op, b, right), problem))
    give(op, 0,
         joined(op, joined(op, TFC_SLICE(shared, 0, batch.count), others(op, a, left)),
                others(op, b, right)));
}

// How many windows fit along each of the axes.
static TfcInts windowCounts(Op *op, TfcInts sizes, TfcInts window, const char *baseDilations,
                            const char *windowDilations) {
  intptr_t rank = sizes.count;
  TfcInts pads = tfcHloListOr(op->run, attrOf(op, attr_padding), 2 * rank, 0), steps[3];
  const char *names[] = {attr_window_strides, baseDilations, windowDilations};
  for (int i = 0; i < 3; ++i) {
    steps[i] = tfcHloListOr(op->run, attrOf(op, names[i]), rank, 1);
    if (fitsRank(op, steps[i], rank)) areWithin(op, steps[i], 1);
  }
  if (!fitsRank(op, window, rank) || !fitsRank(op, pads, 2 * rank) ||
      !areWithin(op, pads, INT32_MIN))
    return sizes;
  for (intptr_t i = 0; i < rank; ++i) {
    int64_t size = dilated(sizes.data[i], steps[1].data[i]),
            extent = dilated(window.data[i], steps[2].data[i]);
    int64_t room = size + pads.data[2 * i] + pads.data[2 * i + 1] - extent;
    bool isKnown = size >= 0 && extent >= 0 && op->kind != stablehlo_dynamic_conv;
    sizes.data[i] = !isKnown ? kTfcDynamic : room < 0 ? 0 : room / steps[0].data[i] + 1;
  }
  return sizes;
}

static void convolution(Op *op) {
  MlirAttribute numbers = tfcHloPayload(attrOf(op, attr_dimension_numbers), "conv");
  TfcInts layouts[3], input = shapeOf(op, 0), kernel = shapeOf(op, 1);
  intptr_t rank = input.count;
  for (int i = 0; i < 3; ++i) {
    layouts[i] = tfcHloLayout(op->run, numbers, i);
    if (!fitsRank(op, layouts[i], rank) || !areAxes(op, layouts[i], kernel.count)) return;
  }
  int64_t groups = intOf(op, attr_feature_group_count),
          batchGroups = intOf(op, attr_batch_group_count);
  TfcInts reversal = listOf(op, attr_window_reversal);
  if (!fitsRank(op, kernel, rank) || !areWithin(op, TFC_INTS(groups, batchGroups), 1) ||
      (reversal.count && !fitsRank(op, reversal, rank - 2)))
    return;
  input = picked(op, input, layouts[0]);
  kernel = picked(op, kernel, layouts[1]);
  expect(op,
         (groups == 1 || batchGroups == 1) &&
             known(kernel.data[1], 0) % (groups * batchGroups) == 0 &&
             known(input.data[0], 0) % batchGroups == 0 &&
             (input.data[1] < 0 ||
              (input.data[1] % groups == 0 && agree(input.data[1] / groups, kernel.data[0]))),
         "has features or a batch that do not fit its kernel and its groups");
  TfcInts sizes = joined(
      op, TFC_INTS(input.data[0] < 0 ? kTfcDynamic : input.data[0] / batchGroups, kernel.data[1]),
      windowCounts(op, TFC_SLICE(input, 2, rank), TFC_SLICE(kernel, 2, rank), attr_lhs_dilation,
                   attr_rhs_dilation));
  give(op, 0, picked(op, sizes, tfcIntsInverse(op->run->arena, layouts[2])));
}

// The common shape of the inputs of a reduction, which has a scalar start for each.
static TfcInts reducedShape(Op *op) {
  intptr_t count = op->results.count;
  if (!expect(op, count && op->operands.count == 2 * count,
              "needs an input and a start value for each result"))
    return (TfcInts){0};
  for (intptr_t i = count; i < 2 * count; ++i)
    expect(op, !tfcRank(typeOf(op, i)), "needs scalars as start values");
  return commonShape(op, 0, count);
}

static void giveAll(Op *op, TfcInts shape) {
  for (intptr_t i = 0; i < op->results.count; ++i) give(op, i, shape);
}

static void reduce(Op *op) {
  TfcInts shape = reducedShape(op), axes = listOf(op, attr_dimensions);
  if (areAxes(op, axes, shape.count)) giveAll(op, others(op, shape, axes));
}

static void reduceWindow(Op *op) {
  TfcInts shape = reducedShape(op), window = listOf(op, attr_window_dimensions);
  if (areWithin(op, window, 1))
    giveAll(op, windowCounts(op, shape, window, attr_base_dilations, attr_window_dilations));
}

static void selectAndScatter(Op *op) {
  TfcInts window = listOf(op, attr_window_dimensions), source = shapeOf(op, 1);
  if (areWithin(op, window, 1) &&
      expect(op, !tfcRank(typeOf(op, 2)), "needs scalars as start values") &&
      meet(op, &source,
           windowCounts(op, shapeOf(op, 0), window, attr_base_dilations, attr_window_dilations),
           "needs a source element for each window"))
    likeFirst(op);
}

static void sortOrMap(Op *op) {
  if (!expect(op,
              op->operands.count &&
                  (op->kind == stablehlo_map || op->operands.count == op->results.count),
              "needs a result for each operand"))
    return;
  TfcInts shape = commonShape(op, 0, op->operands.count);
  int64_t axis = tfcAsInt(attrOf(op, attr_dimension), -1);
  if (op->kind == stablehlo_map ||
      areAxes(op, TFC_INTS(axis < 0 ? axis + shape.count : axis), shape.count))
    giveAll(op, shape);
}

// The sizes of the indices, without the axis of an index vector. Checks what gather and scatter
// share: the keys of both come in the same order.
static TfcInts checkIndexing(Op *op, TfcHloIndexing keys, intptr_t indicesOperand) {
  TfcInts operand = shapeOf(op, 0), indices = shapeOf(op, indicesOperand);
  if (!expect(op,
              keys.vectorAxis >= 0 && keys.vectorAxis <= indices.count &&
                  tfcHasElements(typeOf(op, indicesOperand), kTfcInts),
              "has indices without that index_vector_dim") ||
      !areAxes(op, joined(op, keys.collapsed, keys.batching), operand.count) ||
      !areAxes(op, joined(op, keys.startMap, keys.batching), operand.count) ||
      !areAxes(op, joined(op, keys.indicesBatching, TFC_INTS(keys.vectorAxis)),
               indices.count + (keys.vectorAxis == indices.count)))
    return indices;
  TfcInts batch = picked(op, operand, keys.batching);
  meet(op, &batch, picked(op, indices, keys.indicesBatching),
       "has batching dimensions that do not match");
  expect(op,
         agree(keys.vectorAxis < indices.count ? indices.data[keys.vectorAxis] : 1,
               keys.startMap.count),
         "has index vectors of another length than their map");
  expect(op, keys.window.count + keys.collapsed.count + keys.batching.count == operand.count,
         "does not account for each dimension of its operand");
  indices = others(op, indices, TFC_INTS(keys.vectorAxis));
  areAxes(op, keys.window, indices.count + keys.window.count);
  for (intptr_t i = 1; i < keys.window.count; ++i)
    expect(op, keys.window.data[i - 1] < keys.window.data[i],
           "needs its window dimensions in order");
  return indices;
}

TfcHloIndexing tfcHloIndexing(TfcRun *run, MlirAttribute numbers) {
  const TfcHloStruct *def =
      tfcHloStructNamed(tfcHloPayload(numbers, "gather").ptr ? "gather" : "scatter");
  MlirAttribute payload = tfcHloPayload(numbers, def->keyword);
  TfcInts lists[5];
  for (int i = 0; i < 5; ++i) lists[i] = tfcHloKeyInts(run, payload, def->keys[i].name);
  return (TfcHloIndexing){lists[0], lists[1], lists[2],
                          lists[3], lists[4], tfcHloKeyInt(payload, attr_index_vector_dim)};
}

static void gather(Op *op) {
  TfcHloIndexing keys = tfcHloIndexing(op->run, attrOf(op, attr_dimension_numbers));
  TfcInts batch = checkIndexing(op, keys, 1), operand = shapeOf(op, 0),
          sizes = listOf(op, attr_slice_sizes);
  bool isDynamic = op->kind == stablehlo_dynamic_gather;
  if (isDynamic) sizes = tfcIntsRepeated(op->run->arena, operand.count, kTfcDynamic);
  keepElements(op, 0, 1);
  if (!fitWithin(op, sizes, operand, -isDynamic)) return;
  TfcInts dropped = joined(op, keys.collapsed, keys.batching);
  TFC_FOR_EACH (size, picked(op, sizes, dropped))
    expect(op, size <= 1, "collapses a dimension of which it takes several elements");
  intptr_t rank = batch.count + keys.window.count;
  TfcInts order = joined(op, tfcIntsWithout(op->run->arena, rank, keys.window), keys.window);
  give(op, 0,
       picked(op, joined(op, batch, others(op, sizes, dropped)),
              tfcIntsInverse(op->run->arena, order)));
}

static void scatter(Op *op) {
  intptr_t count = op->results.count;
  if (!expect(op, count && op->operands.count == 2 * count + 1,
              "needs an input and updates for each result"))
    return;
  TfcHloIndexing keys = tfcHloIndexing(op->run, attrOf(op, attr_scatter_dimension_numbers));
  TfcInts batch = checkIndexing(op, keys, count),
          updates = commonShape(op, count + 1, 2 * count + 1), shape = commonShape(op, 0, count);
  const char *problem = "has updates that do not fit its indices";
  if (expect(op, updates.count == batch.count + keys.window.count, problem) &&
      meet(op, &batch, others(op, updates, keys.window), problem) &&
      fitWithin(op, picked(op, updates, keys.window),
                others(op, shape, joined(op, keys.collapsed, keys.batching)), kTfcDynamic))
    giveAll(op, shape);
}

static void indexSelect(Op *op) {
  TfcInts shape = shapeOf(op, 0), index = shapeOf(op, 1);
  int64_t axis = intOf(op, attr_dim), batch = intOf(op, attr_batch_dims);
  axis += axis < 0 ? shape.count : 0;
  batch += batch < 0 ? index.count : 0;
  if (areAxes(op, TFC_INTS(axis), shape.count) &&
      expect(op, batch >= 0 && batch <= axis && batch <= index.count,
             "has too many batch dimensions"))
    give(op, 0,
         joined(op, joined(op, TFC_SLICE(shape, 0, axis), TFC_SLICE(index, batch, index.count)),
                TFC_SLICE(shape, axis + 1, shape.count)));
}

static void batchNorm(Op *op) {
  TfcInts shape = shapeOf(op, 0), axis = TFC_INTS(intOf(op, attr_feature_index));
  if (!areAxes(op, axis, shape.count)) return;
  TfcInts features = picked(op, shape, axis);
  for (intptr_t i = 1; i < op->operands.count; ++i)
    meet(op, op->kind == stablehlo_batch_norm_grad && i == 4 ? &shape : &features, shapeOf(op, i),
         "needs a number for each feature");
  keepElements(op, 0, op->operands.count);
  for (intptr_t i = 0; i < op->results.count; ++i) give(op, i, i ? features : shape);
}

static void topK(Op *op) {
  TfcInts shape = shapeOf(op, 0);
  int64_t k = intOf(op, attr_k);
  if (!expect(op, shape.count && k >= 0 && k <= known(TFC_LAST(shape), INT64_MAX),
              "takes more elements than there are"))
    return;
  TFC_LAST(shape) = k;
  giveAll(op, shape);
}

static void passOn(Op *op) {
  expect(op, op->operands.count == op->results.count, "needs a result for each operand");
  for (intptr_t i = 0; !op->problem && i < op->results.count; ++i)
    if (expect(op, tfcAreCompatibleHloTypes(typeOf(op, i), op->results.data[i]),
               "has a result of another type than its operand") &&
        tfcIsRanked(typeOf(op, i)) && op->kind != stablehlo_while)
      give(op, i, shapeOf(op, i));
}

static void tupleElement(Op *op) {
  MlirType tuple = typeOf(op, 0);
  int64_t index = intOf(op, attr_index);
  expect(op,
         mlirTypeIsATuple(tuple) && index >= 0 && index < mlirTupleTypeGetNumTypes(tuple) &&
             tfcAreCompatibleHloTypes(mlirTupleTypeGetType(tuple, index), *op->results.data),
         "takes an element that the tuple does not have");
}

static void tuple(Op *op) {
  MlirType type = *op->results.data;
  expect(op, mlirTypeIsATuple(type) && mlirTupleTypeGetNumTypes(type) == op->operands.count,
         "needs a tuple of its operands' types");
  for (intptr_t i = 0; !op->problem && i < op->operands.count; ++i)
    expect(op, tfcAreCompatibleHloTypes(mlirTupleTypeGetType(type, i), typeOf(op, i)),
           "needs a tuple of its operands' types");
}

static void branch(Op *op) {
  expect(op, !tfcRank(typeOf(op, 0)), "chooses by a value that is no scalar");
}

static void checkBits(Op *op) {
  if (expect(op, intOf(op, attr_exponent_bits) > 0 && intOf(op, attr_mantissa_bits) >= 0,
             "has too few bits"))
    elementwise(op);
}

static void broadcasting(Op *op) {
  MlirAttribute axes = attrOf(op, attr_broadcast_dimensions);
  intptr_t lower = tfcRank(typeOf(op, 1)) < tfcRank(typeOf(op, 0));
  TfcInts small = shapeOf(op, lower), large = shapeOf(op, !lower), shape;
  if (axes.ptr && small.count < large.count) {
    TfcInts places = tfcHloInts(op->run, axes),
            placed = tfcIntsRepeated(op->run->arena, large.count, 1);
    if (!fitsRank(op, places, small.count) || !areAxes(op, places, large.count)) return;
    for (intptr_t i = 0; i < small.count; ++i) placed.data[places.data[i]] = small.data[i];
    small = placed;
  }
  expect(op, haveSameElements(typeOf(op, 0), typeOf(op, 1)),
         "requires operands of the same element type");
  if (expect(op, tfcBroadcastShapes(op->run, small, large, &shape),
             "has operands that do not broadcast"))
    give(op, 0, shape);
}

static void keepDeclared(Op *op) { (void)op; }

typedef void Rule(Op *op);

static Rule *ruleOf(TfcOpKind kind) {
  switch (kind) {
  case stablehlo_abs:
  case stablehlo_compare:
  case stablehlo_complex:
  case stablehlo_convert:
  case stablehlo_imag:
  case stablehlo_is_finite:
  case stablehlo_real:
  case stablehlo_uniform_dequantize:
  case stablehlo_uniform_quantize: return converts;
  case stablehlo_after_all:
  case stablehlo_composite:
  case stablehlo_create_token:
  case stablehlo_custom_call:
  case stablehlo_fft:
  case stablehlo_partition_id:
  case stablehlo_replica_id:
  case stablehlo_return:
  case stablehlo_rng_bit_generator:
  case stablehlo_triangular_solve: return keepDeclared;
  case stablehlo_batch_norm_grad:
  case stablehlo_batch_norm_inference:
  case stablehlo_batch_norm_training: return batchNorm;
  case stablehlo_bitcast_convert: return bitcast;
  case stablehlo_broadcast: return broadcast;
  case stablehlo_broadcast_in_dim:
  case stablehlo_dynamic_broadcast_in_dim: return broadcastInDim;
  case stablehlo_case:
  case stablehlo_if: return branch;
  case stablehlo_clamp:
  case stablehlo_select: return choose;
  case stablehlo_concatenate: return concatenate;
  case stablehlo_constant: return constant;
  case stablehlo_convolution:
  case stablehlo_dynamic_conv: return convolution;
  case stablehlo_dot: return dot;
  case stablehlo_dot_general: return dotGeneral;
  case stablehlo_dynamic_gather:
  case stablehlo_gather: return gather;
  case stablehlo_dynamic_iota:
  case stablehlo_iota: return iota;
  case stablehlo_dynamic_pad:
  case stablehlo_real_dynamic_slice: return keepRank;
  case stablehlo_dynamic_reshape:
  case stablehlo_reshape: return reshape;
  case stablehlo_dynamic_slice:
  case stablehlo_dynamic_update_slice: return dynamicSlice;
  case stablehlo_get_dimension_size:
  case stablehlo_set_dimension_size: return dimensionSize;
  case stablehlo_get_tuple_element: return tupleElement;
  case stablehlo_map:
  case stablehlo_sort: return sortOrMap;
  case stablehlo_optimization_barrier:
  case stablehlo_while: return passOn;
  case stablehlo_pad: return pad;
  case stablehlo_reduce: return reduce;
  case stablehlo_reduce_precision: return checkBits;
  case stablehlo_reduce_window: return reduceWindow;
  case stablehlo_reverse: return reverse;
  case stablehlo_rng: return takeShape;
  case stablehlo_scatter: return scatter;
  case stablehlo_select_and_scatter: return selectAndScatter;
  case stablehlo_slice: return slice;
  case stablehlo_torch_index_select: return indexSelect;
  case stablehlo_transpose: return transpose;
  case stablehlo_tuple: return tuple;
  case chlo_top_k:
  case mhlo_topk: return topK;
  default:
    return tfcTextStartsWith(tfcText(tfcNameOf(kind)), "chlo.broadcast_") ? broadcasting
                                                                          : elementwise;
  }
}

bool tfcAreCompatibleHloTypes(MlirType a, MlirType b) {
  if (tfcIsTensor(a) && tfcIsTensor(b)) return haveSameElements(a, b) && tfcShapesCompatible(a, b);
  return a.ptr == b.ptr || (mlirTypeIsATuple(a) && mlirTypeIsATuple(b) &&
                            mlirTupleTypeGetNumTypes(a) == mlirTupleTypeGetNumTypes(b));
}

TfcHloOutline tfcOutlineOfHloOp(TfcRun *run, MlirOperation op) {
  return (TfcHloOutline){run, tfcHloKind(op), tfcOperands(run, op), tfcAttrs(run, op),
                         tfcResultTypes(run, op)};
}

bool tfcRefineHloResults(TfcHloOutline *outline) {
  Rule *rule = ruleOf(outline->kind);
  TFC_FOR_EACH (operand, outline->operands)
    if (tfcIsTensor(tfcTypeOf(operand)) && !tfcIsRanked(tfcTypeOf(operand))) return true;
  rule(outline);
  return !outline->problem;
}
