"""Programs with stacks, tensor arrays, tensor lists and datasets. Each takes an f32 of SHAPE."""

from collections.abc import Callable
from functools import cache
from typing import Any

import tensorflow as tf

Tensor = Any
Program = Callable[[Tensor], list[Tensor]]
ROWS, WIDTH = SHAPE = (4, 3)
ops = tf.raw_ops


def with_gradient(forward: Callable[[Tensor], Tensor], x: Tensor) -> list[Tensor]:
    y = forward(x)
    return [y, tf.gradients(tf.reduce_sum(y * y), x)[0]]


@cache
def built_lstm() -> Any:
    with tf.init_scope():
        layer = tf.keras.layers.LSTM(5, return_sequences=True, seed=0)
        layer.build((1, *SHAPE))
        return (layer, [weight.numpy() for weight in layer.trainable_variables],
                [seed.numpy() for seed in layer.non_trainable_variables])


def keras_lstm(x: Tensor) -> list[Tensor]:
    layer, weights, seeds = built_lstm()
    return with_gradient(lambda x: layer.stateless_call(weights, seeds, x[None])[0], x)


def map_fn(x: Tensor) -> list[Tensor]:
    return with_gradient(lambda x: tf.map_fn(lambda row: tf.tanh(row) * row, x), x)


def scan_with_branch(x: Tensor) -> list[Tensor]:
    def step(state: Tensor, row: Tensor) -> Tensor:
        return tf.cond(row[0] > 0, lambda: state + row, lambda: state * row)
    return [tf.scan(step, x)]


def list_that_is_not_full(x: Tensor) -> list[Tensor]:
    shape = {"element_shape": [WIDTH], "element_dtype": tf.float32}
    handle = ops.EmptyTensorList(max_num_elements=8, **shape)
    for row in tf.unstack(x):
        handle = tf.cond(row[0] > 0,
                         lambda: ops.TensorListPushBack(input_handle=handle, tensor=row),
                         lambda: handle)
    pushed = ops.TensorListPushBack(input_handle=handle, tensor=x[0])
    popped, last = ops.TensorListPopBack(input_handle=pushed, **shape)
    grown = ops.TensorListScatterIntoExistingList(input_handle=handle, tensor=x[:2], indices=[5, 0])
    return [last, *(ops.TensorListLength(input_handle=one) for one in (popped, grown)),
            ops.TensorListGather(input_handle=grown, indices=[5, 0], **shape),
            ops.TensorListStack(input_handle=popped, **shape)]


def list_in_branches(x: Tensor) -> list[Tensor]:
    shape = {"element_shape": [WIDTH], "element_dtype": tf.float32}
    rows = ops.TensorListFromTensor(tensor=x, element_shape=[WIDTH])
    index = tf.cast(x[0, 0] > 0, tf.int32) + tf.cast(x[1, 0] > 0, tf.int32)
    chosen = tf.switch_case(index, [
        lambda: rows, lambda: ops.TensorListSetItem(input_handle=rows, index=1, item=x[0] * x[2]),
        lambda: ops.TensorListScatterIntoExistingList(input_handle=rows, tensor=x[1:3],
                                                      indices=[3, 0])])
    return [ops.TensorListStack(input_handle=chosen, **shape),
            ops.TensorListGather(input_handle=chosen, indices=[2, 2, 0], **shape)]


def list_that_shrinks_and_grows(x: Tensor) -> list[Tensor]:
    shape = {"element_shape": [WIDTH], "element_dtype": tf.float32}
    handle = ops.EmptyTensorList(max_num_elements=8, **shape)
    for row in tf.unstack(x):
        handle = ops.TensorListPushBack(input_handle=handle, tensor=row)
    for _ in range(3):
        handle = ops.TensorListPopBack(input_handle=handle, **shape)[0]
    # Only such a gap holds zeros. TensorFlow leaves that of a scatter undefined.
    grown = ops.TensorListSetItem(input_handle=handle, index=3, item=x[0],
                                  resize_if_index_out_of_bounds=True)
    return [ops.TensorListGetItem(input_handle=grown, index=i, **shape) for i in range(4)]


def new_array() -> Tensor:
    return ops.TensorArrayV3(size=ROWS, dtype=tf.float32, clear_after_read=False)


def gather_all(handle: Tensor, flow: Tensor) -> Tensor:
    return ops.TensorArrayGatherV3(handle=handle, indices=list(range(ROWS)), flow_in=flow,
                                   dtype=tf.float32, element_shape=[WIDTH])


def array_with_gradient(x: Tensor) -> list[Tensor]:
    def forward(x: Tensor) -> Tensor:
        handle, flow = new_array()
        flow = ops.TensorArrayScatterV3(handle=handle, indices=[2, 0], value=x[:2], flow_in=flow)
        flow = ops.TensorArrayWriteV3(handle=handle, index=1, value=x[2] * x[3], flow_in=flow)
        flow = ops.TensorArrayScatterV3(handle=handle, indices=[3], value=x[3:], flow_in=flow)
        rows = [ops.TensorArrayReadV3(handle=handle, index=i, flow_in=flow, dtype=tf.float32)
                for i in (1, 2, 1)]
        return gather_all(handle, flow) * tf.add_n(rows)
    return with_gradient(forward, x)


def array_gradient_in_loop(x: Tensor) -> list[Tensor]:
    handle, flow = new_array()
    flow = ops.TensorArraySplitV3(handle=handle, value=tf.reshape(x, [-1]),
                                  lengths=[WIDTH] * ROWS, flow_in=flow)

    def step(i: Tensor, flow: Tensor) -> tuple[Tensor, Tensor]:
        row = ops.TensorArrayReadV3(handle=handle, index=i % ROWS, flow_in=flow, dtype=tf.float32)
        gradient, flow = ops.TensorArrayGradV3(handle=handle, flow_in=flow, source="g")
        return i + 1, ops.TensorArrayWriteV3(handle=gradient, index=i * i % ROWS, value=row,
                                             flow_in=flow)
    flow = tf.while_loop(lambda i, _: i < 6, step, (0, flow))[1]
    joined = ops.TensorArrayConcatV3(handle=handle, flow_in=flow, dtype=tf.float32)
    return [gather_all(*ops.TensorArrayGradV3(handle=handle, flow_in=flow, source="g")), *joined]


def stacks(x: Tensor) -> list[Tensor]:
    small, large = (ops.StackV2(max_size=size, elem_type=tf.float32) for size in (4, 9))
    push = tf.function(lambda handle, row: ops.StackPushV2(handle=handle, elem=row),
                       autograph=False)

    def step(i: Tensor) -> list[Tensor]:
        row = tf.gather(x, i)
        push(small, row)
        tf.switch_case(i % 2, [lambda: push(large, row), lambda: push(large, -push(large, row))])
        return [i + 1]
    tf.while_loop(lambda i: i < ROWS, step, [0])
    return [ops.StackPopV2(handle=handle, elem_type=tf.float32)
            for handle in [small] * 4 + [large] * 6]


def reduce_rows(x: Tensor) -> list[Tensor]:
    def step(state: tuple[Tensor, Tensor], row: Tensor) -> tuple[Tensor, Tensor]:
        return state[0] + 1, state[1] * x[0] + row
    return list(tf.data.Dataset.from_tensor_slices(x).reduce((0, tf.ones([WIDTH])), step))


def reduce_pairs(x: Tensor) -> list[Tensor]:
    """Of no pairs, for some inputs."""
    pairs = tf.data.Dataset.from_tensor_slices((x, tf.range(ROWS)))
    pairs = pairs.take(3 * tf.cast(x[0, 0] > 0, tf.int64))
    return [pairs.reduce(x[1], lambda total, pair: total - pair[0] * tf.cast(pair[1], x.dtype))]


PROGRAMS: list[Program] = [keras_lstm, map_fn, scan_with_branch, list_that_is_not_full,
                           list_in_branches, list_that_shrinks_and_grows, array_with_gradient,
                           array_gradient_in_loop, stacks]
REDUCTIONS: list[Program] = [reduce_rows, reduce_pairs]


def trace(program: Program) -> tuple[Any, list[str]]:
    """Its GraphDef, and the names of its results."""
    if program is array_with_gradient:  # TensorFlow differentiates it only outside a function.
        tf.compat.v1.disable_control_flow_v2()
        with tf.Graph().as_default() as graph:
            results = program(tf.compat.v1.placeholder(tf.float32, SHAPE, "x"))
            outputs = [tf.identity(result) for result in results]
        tf.compat.v1.enable_control_flow_v2()
    else:
        # Only when it traces for XLA does TensorFlow bound the lists that a gradient needs.
        function = tf.function(program, autograph=False, jit_compile=program in PROGRAMS)
        traced = function.get_concrete_function(tf.TensorSpec(SHAPE))
        graph, outputs = traced.graph, traced.outputs
    return graph.as_graph_def(), [output.name for output in outputs]
