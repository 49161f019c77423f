"""Instances of linear algebra, Fourier transforms, detection ops and feature preprocessing."""

from typing import Any

import numpy as np
import tensorflow as tf

from instances import Dice, Op, Shape, draws, ints, ones, op


def identities(batch: Shape, rows: int, columns: int) -> Any:
    return ones([*batch, rows, columns]) * np.eye(rows, columns, dtype="float32")


def strings(shape: Shape, text: bytes) -> Any:
    array = np.empty(shape, object)
    array.fill(text)
    return array


def floats(*values: float) -> list[Any]:
    return [np.array(value, "float32") for value in values]


def row_splits(d: Dice, total: int) -> Any:
    return ints([0, *sorted(d.randint(0, total) for _ in range(d.size())), total], "int64")


@draws("MatrixDeterminant LogMatrixDeterminant MatrixSquareRoot Lu SelfAdjointEigV2 Eig")
def square_matrices(d: Dice, name: str) -> Op:
    order = d.size()
    attrs: dict[str, Any] = {"compute_v": d.flip()} if "Eig" in name else {}
    if name == "Eig":
        attrs["Tout"] = tf.complex64
    return op(name, identities(d.shape(0, 2), order, order), **attrs)


@draws("Qr Svd")
def decomposition(d: Dice, name: str) -> Op:
    attrs = {"compute_uv": d.flip()} if name == "Svd" else {}
    return op(name, identities(d.shape(0, 2), *d.sizes(2)), full_matrices=d.flip(), **attrs)


@draws("MatrixSolve MatrixSolveLs MatrixTriangularSolve")
def solve(d: Dice, name: str) -> Op:
    batch, rows = d.shape(0, 2), d.size()
    sides = ones([*(d.broadcasting_to(batch) if "Triangular" in name else batch), rows, d.size()])
    if name == "MatrixSolveLs":
        return op(name, identities(batch, rows, d.size()), sides, np.array(1.0))
    return op(name, identities(batch, rows, rows), sides, adjoint=d.flip())


@draws("Diag DiagPart")
def diagonal(d: Dice, name: str) -> Op:
    return op(name, ones(d.shape(1, 2) * (1 if name == "Diag" else 2)))


@draws("Cross")
def cross(d: Dice, name: str) -> Op:
    return op(name, *[ones([*d.shape(0, 2), 3])] * 2)


@draws("FFT FFT2D FFT3D IFFT IFFT2D IFFT3D RFFT RFFT2D RFFT3D IRFFT IRFFT2D IRFFT3D")
def fourier(d: Dice, name: str) -> Op:
    lengths = d.sizes(int(name[-2]) if name.endswith("D") else 1)
    shape = d.shape(0, 2) + [length + d.flip() for length in lengths]
    signal = ones(shape, "float32" if name.startswith("R") else "complex64")
    return op(name, signal, ints(lengths)) if "R" in name else op(name, signal)


@draws("DecodeJpeg DecodeAndCropJpeg DecodePng")
def decode_image(d: Dice, name: str) -> Op:
    image = strings([], tf.io.encode_jpeg(ones([*d.sizes(2), 3], "uint8")).numpy())
    window = [ints([0, 0, 1, 1])] if "Crop" in name else []
    return op(name, image, *window, channels=d.choice([0, 1, 3]))


@draws("NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5")
def suppression(d: Dice, name: str) -> Op:
    count, version = d.size(), int(name[-1])
    thresholds = floats(0.5, 0, 0)[:{2: 1, 5: 3}.get(version, 2)]
    attrs = {"pad_to_max_output_size": d.flip()} if version > 3 else {}
    return op(name, ones([count, 4]), ones([count]), ints(d.size()), *thresholds, **attrs)


@draws("CombinedNonMaxSuppression")
def combined_suppression(d: Dice, name: str) -> Op:
    batch, count, classes = d.sizes(3)
    return op(name, ones([batch, count, 1, 4]), ones([batch, count, classes]), ints(d.size()),
              ints(d.size()), *floats(0.5, 0), pad_per_class=d.flip())


@draws("CropAndResizeGradBoxes CropAndResizeGradImage")
def crop_gradient(d: Dice, name: str) -> Op:
    image, count = d.sizes(4), d.size()
    gradient = ones([count, *d.sizes(2), image[3]])
    boxes = ones([count, 4]), ints([0] * count)
    if name.endswith("Boxes"):
        return op(name, gradient, ones(image), *boxes)
    return op(name, gradient, *boxes, ints(image), T=tf.float32)


@draws("LogUniformCandidateSampler UniformCandidateSampler ComputeAccidentalHits")
def candidates(d: Dice, name: str) -> Op:
    classes = d.integers(d.sizes(2), 0, 9, "int64")
    if name == "ComputeAccidentalHits":
        return op(name, classes, d.integers(d.sizes(1), 0, 9, "int64"), num_true=classes.shape[1])
    return op(name, classes, num_true=classes.shape[1], num_sampled=d.size(), unique=d.flip(),
              range_max=9)


@draws("CTCLoss CTCGreedyDecoder CTCBeamSearchDecoder")
def label_sequences(d: Dice, name: str) -> Op:
    steps, batch = d.size() + 1, d.size()
    logits, lengths = ones([steps, batch, 3]), ints([steps] * batch)
    if name == "CTCLoss":
        positions = ints([[row, 0] for row in range(batch)], "int64")
        return op(name, logits, positions, ints([0] * batch), lengths)
    attrs = {"beam_width": 4, "top_paths": d.randint(1, 2)} if "Beam" in name else {}
    return op(name, logits, lengths, **attrs)


@draws("ParseExampleV2")
def parse_example(d: Dice, name: str) -> Op:
    sparse, dense, ragged = (d.randint(least, 2) for least in (0, 1, 0))
    shapes = [d.shape(0, 2) for _ in range(dense)]
    keys = [np.array([f"{kind}{i}".encode() for i in range(count)], object)
            for kind, count in zip("sdr", (sparse, dense, ragged))]
    return op(name, strings(d.shape(0, 1), b""), strings([0], b""), *keys,
              [ones(shape) for shape in shapes], num_sparse=sparse, dense_shapes=shapes,
              sparse_types=[tf.float32] * sparse, ragged_value_types=[tf.float32] * ragged,
              ragged_split_types=[tf.int64] * ragged)


@draws("""DecodeBase64 DecodeCSV DecodeRaw EncodeBase64 RegexFullMatch RegexReplace SerializeTensor
    StringFormat StringToHashBucket StringUpper Substr UnicodeDecode UnicodeDecodeWithOffsets""")
def text(d: Dice, name: str) -> Op:
    words, pattern = strings(d.shape(0, 2), b"1234"), strings([], b"2")
    bounds = ones(d.broadcasting_to(list(words.shape)), "int32")
    return {
        "DecodeCSV": op(name, words, [ones([1])]),
        "DecodeRaw": op(name, words, out_type=tf.uint8),
        "RegexFullMatch": op(name, words, pattern),
        "RegexReplace": op(name, words, pattern, pattern),
        "StringFormat": op(name, [words]),
        "StringToHashBucket": op(name, words, num_buckets=3),
        "Substr": op(name, words, bounds, bounds),
    }.get(name, op(name, words, **{"input_encoding": "UTF-8"} if "Unicode" in name else {}))


@draws("StringNGrams UnicodeEncode UnicodeScript RaggedRange")
def rows(d: Dice, name: str) -> Op:
    count = d.size()
    numbers, splits = d.integers([count], 1, 9), row_splits(d, count)
    return {
        "StringNGrams": op(name, strings([count], b"a"), splits, separator="-", ngram_widths=[2],
                           left_pad="", right_pad="", pad_width=0, preserve_short_sequences=False),
        "UnicodeEncode": op(name, numbers, splits, output_encoding="UTF-8"),
        "UnicodeScript": op(name, numbers),
        "RaggedRange": op(name, ints(0), numbers, ints(1)),
    }[name]


@draws("RaggedGather RaggedTensorToSparse RaggedTensorToTensor")
def ragged_tensor(d: Dice, name: str) -> Op:
    values = ones(d.shape(1, 3))
    splits = [row_splits(d, len(values))]
    if d.flip():
        splits.insert(0, row_splits(d, len(splits[0]) - 1))
    if name == "RaggedGather":
        return op(name, splits, values, ints([0] * d.size()), OUTPUT_RAGGED_RANK=len(splits))
    if name == "RaggedTensorToSparse":
        return op(name, splits, values)
    kinds = ["ROW_SPLITS"] * len(splits)
    shape = [d.choice([-1, d.size()]) for _ in range(len(splits) + 1)] + list(values.shape[1:])
    if len(splits) == 1 and d.flip():
        splits = [ints(1, "int64"), ints([0] * len(values), "int64")]
        kinds = ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]
    return op(name, ints(shape if d.flip() else -1, "int64"), values, *floats(0), splits,
              row_partition_types=kinds)
