"""Steps that hold other steps: calls, branches and loops, functional and V1."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import tensorflow as tf

from functions import Function, Interface, apply, call, mark
from scopes import PROGRESS, WIDTH, Can, Kind, Order, Scope, ops, step

NESTING = Can.NEST | Can.MIX_ROWS


def grown(scope: Scope, kind: Kind) -> Any:
    scope.grow(scope.dice.randint(1, 3))
    return scope.gather(kind)


def predicate(scope: Scope) -> Any:
    return scope.dice.build_one(
        lambda: ops.Less(x=scope.index, y=2), lambda: ops.Less(x=scope.index, y=2),
        lambda: ops.Greater(x=scope.pick(Kind.SCALAR).tensor, y=0.25),
        lambda: ops.Greater(x=ops.Size(input=scope.pick().tensor), y=WIDTH),
        lambda: tf.constant(scope.dice.chance(0.5)))


def trip_count(scope: Scope) -> Any:
    return scope.index if scope.dice.chance(0.6) else tf.constant(scope.dice.randint(0, 2))


def add_size(scope: Scope, tensor: Any) -> None:
    scope.add(ops.Cast(x=ops.Size(input=tensor), DstT=tf.float32), Kind.SCALAR)


def maybe_lower(scope: Scope, result: Any) -> None:
    if Can.HOST in scope.can and scope.dice.chance(0.4):
        mark(result.op, "_lower_using_switch_merge")


@step(4, NESTING)
def plain_call(scope: Scope) -> None:
    kind = scope.dice.choice(list(Kind))
    interface = Interface(scope, scope.inner_can())
    function = interface.define("callee", lambda inner, _: [grown(inner, kind)])
    for _ in range(scope.dice.one_of(1, 1, 2)):
        result, = call(scope, function, interface.arguments())
        if scope.dice.chance(0.85):  # Otherwise only its effects keep the call.
            scope.add(result, kind)


@step(0.3, NESTING)  # Rare, since XLA takes as long as dozens of other programs.
def compiled_call(scope: Scope) -> None:
    kind = scope.dice.choice(list(Kind))
    interface = Interface(scope, scope.inner_can() & NESTING)
    function = interface.define("compiled", lambda inner, _: [grown(inner, kind)])
    function.definition.attr["_XlaMustCompile"].b = True
    function.definition.attr["_noinline"].b = True
    result, = call(scope, function, interface.arguments())
    mark(result.op, "_XlaMustCompile")
    scope.add(result, kind)


@step(1.5, Can.SHOW)  # Runs once a request, so that no two calls share a batch.
def batched_call(scope: Scope) -> None:
    def body(inner: Scope, parameters: list[Any]) -> list[Any]:
        return [ops.Mul(x=grown(inner, Kind.ROWS), y=parameters[len(Kind)])]

    interface = Interface(scope, Can.HOST, [tf.constant(scope.dice.reals(WIDTH))])
    function = interface.define("batched", body)
    rows, *captured = interface.arguments()
    rows = ops.Pad(input=rows, paddings=[[1, 0], [0, 0]])  # A batch cannot be empty.
    result, = apply(scope, [function], lambda: ops.BatchFunction(
        in_tensors=[rows], captured_tensors=captured, f=function.name, Tout=[tf.float32],
        num_batch_threads=1, max_batch_size=8, batch_timeout_micros=0, shared_name=function.name,
        allowed_batch_sizes=scope.dice.one_of([], [4, 8])))
    scope.add(result[1:], Kind.ROWS)


def branches(scope: Scope, count: int, build: Callable[[list[Function], list[Any]], Any]) -> None:
    kind = scope.dice.choice(list(Kind))
    interface = Interface(scope, scope.inner_can())
    # The shape of the second result differs between branches.
    functions = [interface.define("branch", lambda s, _: [grown(s, kind), s.pick().tensor])
                 for _ in range(count)]
    arguments = interface.arguments()
    result, other = apply(scope, functions, lambda: build(functions, arguments))
    maybe_lower(scope, result)
    add_size(scope, other)
    scope.add(result, kind)


@step(2, NESTING | Can.HOST)
def functional_if(scope: Scope) -> None:
    condition = predicate(scope)

    def build(functions: list[Function], arguments: list[Any]) -> Any:
        op = ops.If if any(function.stateful for function in functions) else ops.StatelessIf
        return op(cond=condition, input=arguments, Tout=functions[0].result_types,
                  then_branch=functions[0].name, else_branch=functions[1].name)

    branches(scope, 2, build)


@step(1, NESTING | Can.HOST)
def functional_case(scope: Scope) -> None:
    index = scope.index if scope.dice.chance(0.7) else tf.constant(scope.dice.randint(-1, 3))

    def build(functions: list[Function], arguments: list[Any]) -> Any:
        op = ops.Case if any(function.stateful for function in functions) else ops.StatelessCase
        return op(branch_index=index, input=arguments, Tout=functions[0].result_types,
                  branches=[function.name for function in functions])

    branches(scope, scope.dice.randint(1, 3), build)


@step(2, NESTING)
def functional_while(scope: Scope) -> None:
    kind = scope.dice.choice(list(Kind))
    carried, counter, limit, log = 2 - kind, len(Kind), len(Kind) + 1, len(Kind) + 2
    lengthens = Can.HOST in scope.can and scope.dice.chance(0.3)

    def body(inner: Scope, parameters: list[Any]) -> list[Any]:
        results = list(parameters)
        results[carried] = grown(inner, kind)
        results[counter] = ops.AddV2(x=parameters[counter], y=1)
        if lengthens:
            results[log] = ops.ConcatV2(values=[parameters[log]] * 2, axis=0)
        return results

    extras = [tf.constant(0), trip_count(scope), scope.pick(Kind.VECTOR).tensor]
    interface = Interface(scope, scope.inner_can(), extras)
    test = interface.define("test", lambda _, given: [ops.Less(x=given[counter], y=given[limit])])
    function, arguments = interface.define("body", body), interface.arguments()
    shapes = [argument.shape for argument in arguments]
    shapes[log] = tf.TensorShape([None])
    op = ops.While if function.stateful else ops.StatelessWhile
    results = apply(scope, [function], lambda: op(
        input=arguments, cond=test.name, body=function.name, parallel_iterations=1,
        output_shapes=shapes if lengthens else []))
    maybe_lower(scope, results[0])
    add_size(scope, results[log])
    scope.add(results[carried], kind)


def v1_scope(outer: Scope, order: Order) -> Scope:
    outer.context.has_v1_control_flow = True
    return replace(outer, can=outer.inner_can(), values=list(outer.values), order=order,
                   depth=outer.depth + 1)


@step(6, NESTING | Can.V1)
def v1_cond(scope: Scope) -> None:
    kind = scope.dice.choice(list(Kind))

    def branch() -> Any:
        inner = v1_scope(scope, Order())
        result = grown(inner, kind) if scope.dice.chance(0.7) else inner.pick(kind).tensor
        if kind == Kind.SCALAR and scope.dice.chance(0.4):  # Folds, yet must stay in its branch.
            result = scope.dice.build_one(
                lambda: tf.constant(scope.dice.reals()),
                lambda: ops.Cast(x=ops.Size(input=inner.pick().tensor), DstT=tf.float32))
        return inner.after_effects(result) if inner.order.pending() else result

    result = tf.compat.v1.cond(scope.after_effects(predicate(scope)), branch, branch)
    scope.order.record(result.op, [], [PROGRESS])
    scope.add(result, kind)


@step(4, NESTING | Can.V1)
def v1_while(scope: Scope) -> None:
    kind, limit = scope.dice.choice(list(Kind)), trip_count(scope)

    def body(counter: Any, carried: Any) -> list[Any]:
        # The counter takes the order of effects from each iteration to the next.
        inner = v1_scope(scope, Order([counter.op]))
        inner.add(carried, kind)
        result = grown(inner, kind)
        return [inner.after_effects(ops.AddV2(x=counter, y=1)), result]

    # A call that ignores an argument leaves an Enter without users. If that is the last to run,
    # TensorFlow's executor silently abandons a loop whose next iteration had to wait.
    parallel = 10 if Can.NEST in scope.inner_can() else scope.dice.one_of(1, 10)
    counter, result = tf.compat.v1.while_loop(
        lambda counter, _: ops.Less(x=counter, y=limit), body,
        [scope.after_effects(tf.constant(0)), scope.pick(kind).tensor],
        [tf.TensorShape([]), tf.TensorShape(None)], parallel, back_prop=False)
    scope.order.record(ops.Identity(input=counter).op, [], [PROGRESS])
    scope.add(result, kind)
