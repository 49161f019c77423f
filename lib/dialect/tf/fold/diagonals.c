// Folds of ops that fill or keep diagonals. Diagonal d has the elements with column - row = d.
#include "ops/fold/folder.h"

static bool evaluateDiag(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  if (!input->shape.count || !tfcKeepsElements(folding, 0, 1)) return false;
  TfcTensor *output =
      tfcOutput(folding, 0, tfcSpliceShape(folding->run, input->shape, 0, 0, input->shape), false);
  for (int64_t i = 0; output && i < input->count; ++i)
    tfcCopyElements(output, i * (input->count + 1), input, i, 1);
  return output;
}

// A negative count keeps all diagonals on its side.
static bool evaluateBandPart(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  int64_t below, above;
  if (input->shape.count < 2 || !tfcScalarOperand(folding, 1, &below) ||
      !tfcScalarOperand(folding, 2, &above) || !tfcKeepsElements(folding, 0, 1))
    return false;
  int64_t rows = input->shape.data[input->shape.count - 2], columns = TFC_LAST(input->shape);
  if (below > rows || above > columns) return false;
  TfcTensor *output = tfcOutput(folding, 0, input->shape, false);
  for (int64_t i = 0; output && i < input->count; ++i) {
    int64_t diagonal = i % columns - i / columns % rows;
    if ((below < 0 || -diagonal <= below) && (above < 0 || diagonal <= above))
      tfcCopyElements(output, i, input, i, 1);
  }
  return output;
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

// The diagonals from `lower` to `upper` of some matrices. The longest has `length` elements.
typedef struct {
  TfcInts batch;
  int64_t lower, upper, length, rows, columns;
} Band;

static bool findBand(const TfcFolding *folding, Band *band) {
  TfcInts from = folding->inputs[0].shape;
  const TfcTensor *k = &folding->inputs[1];
  int64_t rows, columns;
  if (k->shape.count > 1 || k->count < 1 || k->count > 2 || !tfcScalarOperand(folding, 2, &rows) ||
      !tfcScalarOperand(folding, 3, &columns))
    return false;
  int64_t lower = tfcIntAt(k, 0), upper = tfcIntAt(k, k->count - 1);
  intptr_t batchRank = from.count - (lower == upper ? 1 : 2);
  if (lower > upper || batchRank < 0 ||
      (lower < upper && from.data[batchRank] != upper - lower + 1))
    return false;
  int64_t length = TFC_LAST(from);
  int64_t leastRows = length - least(upper, 0), leastColumns = length + most(lower, 0);
  if (rows == -1 && columns == -1) rows = columns = most(leastRows, leastColumns);
  if (rows == -1) rows = leastRows;
  if (columns == -1) columns = leastColumns;
  *band = (Band){TFC_SLICE(from, 0, batchRank), lower, upper, length, rows, columns};
  return rows >= leastRows && columns >= leastColumns &&
         (rows == leastRows || columns == leastColumns);
}

// `align` says at which end of its row a short diagonal stands, first for those above the main one.
static bool evaluateMatrixDiag(TfcFolding *folding) {
  Band band;
  if (!findBand(folding, &band) || !tfcKeepsElements(folding, 0, 1)) return false;
  MlirStringRef align = tfcStringAttr(folding->op, attr_align);
  bool leftAbove = tfcTextStartsWith(align, "LEFT"), leftBelow = tfcTextEndsWith(align, "LEFT");
  TfcInts shape = tfcSpliceShape(folding->run, band.batch, band.batch.count, 0,
                                 TFC_INTS(band.rows, band.columns));
  TfcTensor *output = tfcFilledOutput(folding, shape, &folding->inputs[4]);
  for (int64_t i = 0; output && i < output->count; ++i) {
    int64_t column = i % band.columns, row = i / band.columns % band.rows, diagonal = column - row;
    if (diagonal < band.lower || diagonal > band.upper) continue;
    int64_t length = least(band.rows + least(diagonal, 0), band.columns - most(diagonal, 0));
    bool isLeft = (diagonal >= 0 && leftAbove) || (diagonal <= 0 && leftBelow);
    int64_t matrix = i / band.columns / band.rows;
    int64_t source = matrix * (band.upper - band.lower + 1) + band.upper - diagonal;
    tfcCopyElements(output, i, &folding->inputs[0],
                    source * band.length + least(row, column) + (isLeft ? 0 : band.length - length),
                    1);
  }
  return output;
}

TFC_FOLDER(foldDiag, NULL, evaluateDiag)
TFC_FOLDER(foldBandPart, NULL, evaluateBandPart)
TFC_FOLDER(foldMatrixDiag, NULL, evaluateMatrixDiag)

const TfcHookRow tfcDiagonalFolders[] = {TFC_HOOKS(.fold = foldDiag, tf_Diag),
                                         TFC_HOOKS(.fold = foldBandPart, tf_MatrixBandPart),
                                         TFC_HOOKS(.fold = foldMatrixDiag, tf_MatrixDiagV3),
                                         {0}};
