#!/usr/bin/env python3
"""Generates modules of any size for measuring passes.

    workloads.py NAME N

N counts `tf.*` ops; islands, functions and terminators come on top. For `bf16-weights`, N counts
constant elements instead, and for `bridge-replicas` ops times replicas.
The same NAME and N always give the same text.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ir_text import (
    ACTIVATION, BATCH, BIAS, CONTROL, CPU, IDS, INT, KERNEL, SCALAR, WIDTH, Attrs, Function, Op,
    Value, dictionary, entry, handle, module, names, quote, tensor, types,
)

# Pieces of models


def matmul(fn: Function, a: Value, b: Value, type_: str, transpose_a: bool = False) -> Value:
    flag = "true" if transpose_a else "false"
    return fn.op("MatMul", [a, b], type_, transpose_a=flag, transpose_b="false")


def dense(fn: Function, x: Value, kernel: Value, bias: Value) -> Value:
    """A residual dense layer."""
    y = matmul(fn, x, kernel, x.type)
    y = fn.op("BiasAdd", [y, bias], x.type, data_format='"NHWC"')
    return fn.op("AddV2", [x, fn.op("Relu", [y], x.type)], x.type)


def frozen_dense(fn: Function, x: Value, of: str = "f32") -> Value:
    weight = f"{(len(fn) % 61 + 1) / 64:.6f}"
    kernel = fn.const(weight, tensor(WIDTH, WIDTH, of=of))
    return dense(fn, x, kernel, fn.const(weight, tensor(WIDTH, of=of)))


def variable_dense(fn: Function, x: Value, kernel: Value, bias: Value) -> Value:
    read_kernel = fn.op("ReadVariableOp", [kernel], KERNEL)
    return dense(fn, x, read_kernel, fn.op("ReadVariableOp", [bias], BIAS))


def trained_dense(fn: Function, x: Value, kernel: Value, bias: Value) -> tuple[Value, Value]:
    """A layer that updates its kernel; returns the output and the update's token."""
    y = variable_dense(fn, x, kernel, bias)
    computed = fn.ops[-1].control
    gradient = matmul(fn, x, y, KERNEL, transpose_a=True)
    step = fn.op("Mul", [gradient, fn.const("0.001", SCALAR)], KERNEL)
    return y, fn.effect("AssignSubVariableOp", [kernel, step], [computed])


def training_graph(n: int, summaries: bool = False) -> tuple[Function, Value, Value]:
    """A training step; returns it with its output and the token of its train op.

    With `summaries`, each layer also has statistics that nothing fetches.
    """
    fn = Function("main", {"tf.entry_function": '{inputs = "x", outputs = "y"}'}, public=True)
    fn.common = {"device": quote(CPU)}
    x = fn.arg(ACTIVATION)
    updates: list[Value] = []
    while len(fn) < n:
        x, update = trained_dense(fn, x, fn.variable(KERNEL), fn.variable(BIAS))
        updates.append(update)
        if summaries:
            axes = fn.const("[0, 1]", tensor(2, of="i32"))
            square = fn.op("Square", [x], ACTIVATION)
            fn.op("Sqrt", [fn.op("Mean", [square, axes], SCALAR, keep_dims="false")], SCALAR)
        if len(updates) % 8 == 0:
            # An assertion has unknown side effects, so it orders all variables.
            finite = fn.op("IsFinite", [x], tensor(BATCH, WIDTH, of="i1"))
            axes = fn.const("[0, 1]", tensor(2, of="i32"))
            ok = fn.op("All", [finite, axes], tensor(of="i1"), keep_dims="false")
            updates[-1] = fn.effect("Assert", [ok, x], [update], summarize="3 : i64")
    return fn, x, fn.effect("NoOp", [], updates)


def on_tpu(cluster: str) -> Attrs:
    return {"_replication_info": quote(cluster), "_xla_compile_device_type": '"TPU"'}


def tpu_preamble(fn: Function, cluster: str, marks: Attrs, replicas: int) -> None:
    fn.effect("TPUReplicateMetadata", [], num_replicas=f"{replicas} : i64", **marks)
    status = tensor(of="!tf_type.string")
    fn.op("TPUCompilationResult", [], status, _tpu_compilation_status=quote(cluster))


def packed(fn: Function, value: Value) -> Value:
    """One value shared by all replicas."""
    common, fn.common = fn.common, {}
    result = fn.op("TPUReplicatedInput", [value], value.type, is_packed="true")
    fn.common = common
    return result


# Workloads


def imported_graph(n: int) -> str:
    fn, y, train = training_graph(n)
    return module(fn.island_per_op(y, [train]))


def graph_with_dead_nodes(n: int) -> str:
    fn, y, train = training_graph(n, summaries=True)
    return module(fn.island_per_op(y, [train]))


def graph_before_export(n: int) -> str:
    fn, y, _ = training_graph(n)
    return module(fn.one_island(y))


def attention_stack(n: int) -> str:
    """Transformer blocks written with einsum."""
    batch, length, heads, depth = 4, 16, 8, WIDTH // 8
    tokens = tensor(batch, length, WIDTH)
    per_head = tensor(batch, length, heads, depth)
    scores = tensor(batch, heads, length, length)
    fn = entry()
    x = fn.arg(tokens)
    projections = [fn.arg(tensor(WIDTH, heads, depth)) for _ in range(3)]
    merge, feed_forward = fn.arg(tensor(heads, depth, WIDTH)), fn.arg(KERNEL)

    def einsum(equation: str, a: Value, b: Value, type_: str) -> Value:
        return fn.op("Einsum", [a, b], type_, equation=quote(equation))

    while len(fn) < n:
        query, key, value = (einsum("btd,dhk->bthk", x, w, per_head) for w in projections)
        weights = fn.op("Softmax", [einsum("bshk,bthk->bhts", key, query, scores)], scores)
        context = einsum("bhts,bshk->bthk", weights, value, per_head)
        x = fn.op("AddV2", [x, einsum("bthk,hkd->btd", context, merge, tokens)], tokens)
        hidden = fn.op("Relu", [einsum("...d,df->...f", x, feed_forward, tokens)], tokens)
        x = fn.op("AddV2", [x, hidden], tokens)
    return module(fn.functional(x))


def bf16_network(n: int) -> str:
    """A frozen network that computes in bf16 between f32 ends."""
    fn = entry()
    x = fn.op("Cast", [fn.arg(ACTIVATION)], tensor(BATCH, WIDTH, of="bf16"), Truncate="false")
    while len(fn) <= n:
        x = frozen_dense(fn, x, of="bf16")
    return module(fn.functional(fn.op("Cast", [x], ACTIVATION, Truncate="false")))


def bf16_literal(elements: int, seed: int) -> str:
    """Hex data of pseudo-random finite values, of magnitude 1/128 to 1/32."""
    data = bytearray(hashlib.shake_128(str(seed).encode()).digest(2 * elements))
    sign_and_exponent = bytes(byte & 0x80 | 0x3C for byte in range(256))
    data[1::2] = data[1::2].translate(sign_and_exponent)
    return quote("0x" + data.hex().upper())


def bf16_weights(n: int) -> str:
    """A few layers whose square kernels hold about n elements in all."""
    layers = 8
    width = max(2, round((n / layers) ** 0.5))
    fn = entry()
    outer, inner = tensor(BATCH, width), tensor(BATCH, width, of="bf16")
    x = fn.op("Cast", [fn.arg(outer)], inner, Truncate="false")
    for layer in range(layers):
        kernel = fn.const(bf16_literal(width * width, layer), tensor(width, width, of="bf16"))
        x = fn.op("Relu", [matmul(fn, x, kernel, inner)], inner)
    return module(fn.functional(fn.op("Cast", [x], outer, Truncate="false")))


def compiled_layers(n: int) -> str:
    """One jit-compiled call per layer, with resources before the data operand."""
    main = entry()
    x = main.arg(ACTIVATION)
    callees: list[str] = []
    in_callees = 0
    while len(main) + in_callees < n:
        layer = Function(f"layer_{len(callees)}")
        kernel, bias = layer.arg(handle(KERNEL)), layer.arg(handle(BIAS))
        y = variable_dense(layer, layer.arg(ACTIVATION), kernel, bias)
        callees.append(layer.functional(y))
        in_callees += len(layer)
        operands = [main.variable(KERNEL), main.variable(BIAS), x]
        x = main.call(layer, operands, ACTIVATION, _xla_compile_device_type='"CPU"')
    return module(main.functional(x), *callees)


def placed_layers(n: int) -> str:
    """A model-parallel network that moves to the next of four GPUs every four layers."""
    fn = entry()
    x = fn.arg(ACTIVATION)
    layer = 0
    while len(fn) < n:
        fn.common = {"device": quote(f"/job:worker/replica:0/task:0/device:GPU:{layer // 4 % 4}")}
        x = frozen_dense(fn, x)
        layer += 1
    return module(fn.functional(x))


def embedding_steps(n: int) -> str:
    """Many step functions, each receiving activations and sending gradients."""
    steps: list[str] = []
    total = 0
    while total < n:
        fn = Function(f"step_{len(steps)}", public=True)
        config = quote(f"tables_{len(steps) % 16}")
        x = fn.op("RecvTPUEmbeddingActivations", [], ACTIVATION, config=config)
        for _ in range(3):
            x = frozen_dense(fn, x)
        segments = "array<i32: 1, 0>"
        fn.effect("SendTPUEmbeddingGradients", [x], config=config, operandSegmentSizes=segments)
        steps.append(fn.functional(x))
        total += len(fn)
    return module(*steps)


def embedding_loop(n: int) -> str:
    """A recommender's training loop: table lookups, a dense tower, table updates.

    The number of tables and the depth of the tower both grow with n.
    """
    cluster, table_type = "train", tensor(1024, WIDTH)
    tables, layers = max(1, n // 100), max(1, n // 16)
    state = [table_type] * tables + [KERNEL, BIAS] * layers

    body = Function("train_body")
    step = body.arg(INT)
    handles = [body.arg(handle(stored)) for stored in state]
    tpu_preamble(body, cluster, on_tpu(cluster), replicas=2)
    next_step = body.op("AddV2", [step, body.const("1", INT)], INT)
    batch = body.op("Fill", [body.const(f"[{BATCH}]", tensor(1, of="i32")), step], IDS)
    ids = packed(body, batch)

    body.common = on_tpu(cluster)
    forward = {"_embedding_pipelining": '"forward"'}
    backward = {"_embedding_pipelining": '"backward"'}
    table_handles = [packed(body, table) for table in handles[:tables]]
    lookups = []
    for table in table_handles:
        rows = body.op("ReadVariableOp", [table], table_type)
        operands = [rows, ids, body.const("0", INT)]
        lookups.append(body.op("GatherV2", operands, ACTIVATION, batch_dims="0 : i64", **forward))
    x = body.op("AddN", lookups, ACTIVATION)
    for kernel, bias in zip(handles[tables::2], handles[tables + 1::2]):
        x, _ = trained_dense(body, x, packed(body, kernel), packed(body, bias))
    for table in table_handles:
        gradient = body.op("Neg", [x], ACTIVATION)
        rows = body.op("ReadVariableOp", [table], table_type, **backward)
        operands = [gradient, ids, body.const("1024", INT)]
        change = body.op("UnsortedSegmentSum", operands, table_type, **backward)
        updated = body.op("AddV2", [rows, change], table_type, **backward)
        body.effect("AssignVariableOp", [table, updated], **backward)

    cond = Function("train_cond")
    counter, *_ = [cond.arg(arg.type) for arg in body.args]
    more = cond.op("Less", [counter, cond.const("1000", INT)], tensor(of="i1"))

    main = entry()
    initial = [main.const("0", INT), *(main.variable(stored) for stored in state)]
    loop_attrs = {"body": "@train_body", "cond": "@train_cond", "is_stateless": "false"}
    loop = (
        f'%loop:{len(initial)} = "tf.While"({names(initial)}) {dictionary(loop_attrs)}'
        f" : ({types(initial)}) -> ({types(initial)})"
    )
    main.ops.append(Op(loop, None, Value("%loop_done", CONTROL), ()))
    return module(
        main.functional(Value("%loop#0", INT)),
        body.functional(next_step, *handles),
        cond.functional(more),
    )


def replicated_step(n: int) -> str:
    """One training step on two TPU replicas, with its variables on the host."""
    fn = entry()
    shards = [fn.arg(ACTIVATION), fn.arg(ACTIVATION)]
    tpu_preamble(fn, "train", on_tpu("train"), replicas=len(shards))
    x = fn.op("TPUReplicatedInput", shards, ACTIVATION)
    while True:
        kernel, bias = packed(fn, fn.variable(KERNEL)), packed(fn, fn.variable(BIAS))
        fn.common = on_tpu("train")
        x, _ = trained_dense(fn, x, kernel, bias)
        fn.common = {}
        if len(fn) >= n:
            break
    outputs = [Value(f"%replica{i}", ACTIVATION) for i in range(len(shards))]
    gather = (
        f'{names(outputs)} = "tf.TPUReplicatedOutput"({x.name}) : ({x.type}) -> ({types(outputs)})'
    )
    fn.ops.append(Op(gather, None, Value("%gathered", CONTROL), ()))
    return module(fn.functional(*outputs))


def imported_tpu_step(n: int, replicas: int) -> str:
    """A training step as the bridge receives it. Each replica has its own copy of each kernel."""
    fn = entry()
    marks = {"_tpu_replicate": '"train"'}
    tpus = [f"/job:worker/replica:0/task:0/device:TPU:{i}" for i in range(replicas)]
    defaults = {"num_cores_per_replica": "1", "topology": '""', "device_assignment": "[]",
                "step_marker_location": '""', "use_spmd_for_xla_partitioning": "false"}
    tpu_preamble(fn, "train", marks | defaults, replicas)
    x = fn.op("TPUReplicatedInput", [fn.arg(ACTIVATION) for _ in tpus], ACTIVATION)
    updates: list[Value] = []
    while not updates or len(fn) < n:
        copies = [fn.arg(handle(KERNEL)) for _ in tpus]
        kernel = fn.op("TPUReplicatedInput", copies, handle(KERNEL), is_mirrored_variable="true")
        fn.common = marks
        x, update = trained_dense(fn, x, kernel, fn.arg(handle(BIAS)))
        updates.append(update)
        fn.common = {}
    outputs = [Value(f"%replica{i}", ACTIVATION) for i in range(replicas)]
    gather = f'"tf.TPUReplicatedOutput"({x.name}) : ({x.type}) -> ({types(outputs)})'
    fn.ops.append(Op(gather, Value(names(outputs), ""), Value("%gathered", CONTROL), ()))
    host = [f"/job:worker/replica:0/task:0/device:{kind}:0" for kind in ("CPU", "TPU_SYSTEM")]
    return module(fn.island_per_op(outputs[0], updates), devices=[*host, *tpus])


def tpu_serving(n: int) -> str:
    """A serving function that runs each stage through a TPU call."""
    main = entry()
    x = main.arg(ACTIVATION)
    stages: list[str] = []
    in_stages = 0
    while len(main) + in_stages < n:
        stage = Function(f"stage_{len(stages)}")
        marks = {"_tpu_replicate": quote(stage.name)}
        tpu_preamble(stage, stage.name, marks, replicas=1)
        y = stage.op("TPUReplicatedInput", [stage.arg(ACTIVATION)], ACTIVATION)
        stage.common = marks
        for _ in range(2):
            y = stage.op("Identity", [frozen_dense(stage, y)], ACTIVATION)
        stage.common = {}
        stages.append(stage.functional(stage.op("TPUReplicatedOutput", [y], ACTIVATION)))
        in_stages += len(stage)
        ordinal = main.op("TPUOrdinalSelector", [], tensor("?", of="i32"))
        x = main.op("TPUPartitionedCall", [x, ordinal], ACTIVATION, f=f"@{stage.name}")
    return module(main.functional(x), *stages)


def batched_serving(n: int) -> str:
    """Serving signatures; each four share a queue and own a copy of its function."""
    functions: list[str] = []
    total = 0
    while total < n:
        index = len(functions) // 2
        queue = index // 4
        batched = Function(f"batched_{index}")
        y = batched.arg(ACTIVATION)
        kernel, bias = batched.arg(handle(KERNEL)), batched.arg(BIAS)
        for _ in range(3):
            y = dense(batched, y, batched.op("ReadVariableOp", [kernel], KERNEL), bias)

        serve = Function(f"serve_{index}", public=True)
        shared_name = quote(f"model_{queue}/kernel")
        captured = [
            serve.op("VarHandleOp", [], handle(KERNEL), container='""', shared_name=shared_name),
            serve.const("0.5", BIAS),
        ]
        result = serve.op(
            "BatchFunction",
            [serve.arg(ACTIVATION), *captured],
            ACTIVATION,
            allowed_batch_sizes=f"[{BATCH}]",
            batch_timeout_micros="5000 : i64",
            f=f"@{batched.name}",
            max_batch_size=f"{BATCH} : i64",
            max_enqueued_batches="2 : i64",
            num_batch_threads="1 : i64",
            operandSegmentSizes="array<i32: 1, 2>",
            shared_name=quote(f"model_{queue}/batch"),
        )
        functions += [batched.functional(y), serve.functional(result)]
        total += len(batched) + len(serve)
    return module(*functions)


def wide_call(n: int) -> str:
    """One call and one sum, each with n / 2 bf16 operands whose shapes have to be inferred."""
    known, unknown = tensor(WIDTH, of="bf16"), tensor("*", of="bf16")
    total = Function("total")
    terms = [total.arg(unknown) for _ in range(max(2, n // 2))]
    main = entry()
    x = main.arg(known)
    parts = [main.op("Neg", [main.op("Tanh", [x], unknown)], unknown) for _ in terms]
    return module(
        main.functional(main.call(total, parts, unknown)),
        total.functional(total.op("AddN", terms, unknown)),
    )


def call_chain(n: int) -> str:
    """A variable and an activation passed down n / 4 nested calls."""
    unknown, stored = tensor("*"), handle(BIAS)
    functions = [entry(), *(Function(f"level_{i}") for i in range(max(1, n // 4)))]
    printed = []
    for fn, callee in zip(functions, [*functions[1:], None]):
        variable, x = fn.arg(stored), fn.arg(ACTIVATION if fn.public else unknown)
        x = fn.op("AddV2", [x, fn.op("ReadVariableOp", [variable], unknown)], unknown)
        x = fn.op("Tanh", [x], unknown)
        printed.append(fn.functional(fn.call(callee, [variable, x], unknown) if callee else x))
    return module(*printed)


def repeated_calls(n: int) -> str:
    """n calls of one small function."""
    callee, fn = Function("step"), entry()
    printed = callee.functional(callee.op("Tanh", [callee.arg(ACTIVATION)], ACTIVATION))
    x = fn.arg(ACTIVATION)
    for _ in range(n):
        x = fn.call(callee, [x], ACTIVATION)
    return module(fn.functional(x), printed)


def reads_then_writes(n: int) -> str:
    """n / 3 reads of a handle that may be any variable, then as many writes of distinct ones."""
    fn = entry()
    x = fn.arg(BIAS)
    unknown = fn.op("Unknown", [], handle(BIAS))
    for _ in range(max(1, n // 3)):
        x = fn.op("ReadVariableOp", [unknown], BIAS)
    for _ in range(max(1, n // 3)):
        fn.effect("AssignVariableOp", [fn.variable(BIAS), x])
    return module(fn.one_island(fn.op("Einsum", [x], SCALAR, equation='"a->"')))


def idle_chain(n: int) -> str:
    """n / 2 products with 1 in a row, whose end has as many users."""
    fn = entry()
    x, one = fn.arg(BIAS), fn.const("1.0", SCALAR)
    total = fn.op("Einsum", [x, x], BIAS, equation='"a,a->a"')
    for _ in range(n // 2):
        x = fn.op("Mul", [x, one], BIAS)
    for _ in range(n // 2):
        total = fn.op("AddV2", [total, x], BIAS)
    return module(fn.functional(total))


@dataclass(frozen=True)
class Workload:
    generate: Callable[[int], str]
    pipeline: str


TPU_BRIDGE = (
    "tf-replicated-clustering-bridge-v2,tfrt-lower-cluster-to-runtime-ops-tpu,"
    "tf-dialect-to-executor-v2"
)
WORKLOADS: Mapping[str, Workload] = {
    "roundtrip": Workload(imported_graph, ""),
    "einsum": Workload(attention_stack, "func.func(tf-einsum)"),
    "bf16-ops": Workload(bf16_network, "quant-cast-bf16-ops-to-f32"),
    "bf16-weights": Workload(bf16_weights, "quant-cast-bf16-ops-to-f32"),
    "xla-launch": Workload(
        compiled_layers, "tf-xla-cluster-formation,tf-device-cluster-outlining,tf-xla-rewrite"
    ),
    "device-clusters": Workload(placed_layers, "tf-device-cluster-formation"),
    "embedding-ops": Workload(embedding_steps, "func.func(tf-rewrite-tpu-embedding-ops)"),
    "break-up-islands": Workload(graph_before_export, "tf-executor-break-up-islands"),
    "split-islands": Workload(
        graph_before_export,
        "func.func(tf-executor-split-into-island-per-op),tf-executor-update-control-dependencies",
    ),
    "coarsen-islands": Workload(imported_graph, "func.func(tf-executor-island-coarsening)"),
    "prune-and-lift": Workload(
        graph_with_dead_nodes,
        "func.func(tf-executor-graph-pruning,tf-executor-to-functional-conversion)",
    ),
    "embedding-sequencing": Workload(embedding_loop, "tf-embedding-sequencing"),
    "embedding-pipelining": Workload(embedding_loop, "tf-embedding-pipelining"),
    "tpu-clusters": Workload(replicated_step, "tf-tpu-cluster-formation"),
    "bridge-layers": Workload(lambda n: imported_tpu_step(n, 2), TPU_BRIDGE),
    "bridge-replicas": Workload(lambda n: imported_tpu_step(100, max(n // 100, 2)), TPU_BRIDGE),
    "tpu-to-cpu": Workload(tpu_serving, "quant-convert-tpu-model-to-cpu"),
    # Sinking goes first: it only enters functions that have a single caller.
    "batch-functions": Workload(
        batched_serving,
        "tfrt-sink-in-invariant-ops,tfrt-deduplicate-functions-invoked-by-batch-function,"
        "tfrt-reconfig-batch-op{tfrt-min-num-batch-threads=4 tfrt-min-max-enqueued-batches=8}",
    ),
    "tfrt-ops": Workload(imported_graph, "tf-executor-to-tfrt-pipeline"),
    "tfrt-functions": Workload(batched_serving, "tf-executor-to-tfrt-pipeline"),
    "mlrt-ops": Workload(imported_graph, "tfc-lower-to-mlrt"),
    "mlrt-functions": Workload(batched_serving, "tfc-lower-to-mlrt"),
    "wide-op": Workload(wide_call, "tf-shape-inference"),
    "call-depth": Workload(
        call_chain,
        "tf-shape-inference,func.func(tf-functional-to-executor-conversion),"
        "tf-executor-break-up-islands",
    ),
    "inline-chain": Workload(call_chain, "inline"),
    "inline-many": Workload(repeated_calls, "inline"),
    "wide-order": Workload(reads_then_writes, "tf-executor-break-up-islands"),
    "wide-order-job": Workload(reads_then_writes, "tfc-lower-einsum"),
    "idle-chain": Workload(idle_chain, "tfc-lower-einsum"),
}


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in WORKLOADS or not sys.argv[2].isdecimal():
        sys.exit(f"{__doc__}\nnames: {', '.join(WORKLOADS)}")
    print(WORKLOADS[sys.argv[1]].generate(int(sys.argv[2])))
