"""Usage: check_branches.py SEEDS FLAG...

Runs tfc-opt with the flags on random graphs with Switch and Merge. For every value of the
predicates, the same ops have to run before and after, and the result has to be as live as it was.
"""

import itertools
import random
import re
import subprocess
import sys

FLOAT = "tensor<f32>"
PREDICATES = ("%arg0", "%arg1")


def graph_text(seed: int) -> str:
    chance = random.Random(seed)
    values, lines = ["%x"], []
    controls: list[str] = []
    for i in range(chance.randint(2, 14)):
        a, b = chance.choices(values + values[-3:] * 2, k=2)
        waits = ", ".join(chance.sample(controls, min(len(controls), chance.choice([0, 0, 1]))))
        kind = chance.choice(["Switch", "Switch", "Merge", "ControlTrigger"] + ["island"] * 6)
        name = chance.choice(["tf.AddV2", "tf.Unknown"])
        spellings: dict[str, tuple[list[str], str]] = {
            "Switch": ([f"%no{i}", f"%yes{i}"], f" {a}, {chance.choice(PREDICATES)} : {FLOAT}"),
            "Merge": ([f"%v{i}", f"%which{i}"], f" {a}, {b} : {FLOAT}"),
            "ControlTrigger": ([], f" {waits} {{}}"),
            "island": ([f"%v{i}"], f'({waits}) wraps "{name}"({a}, {b}) {{number = {i}}} '
                       f": ({FLOAT}, {FLOAT}) -> {FLOAT}"),
        }
        results, rest = spellings[kind]
        lines.append(f"{', '.join(results + [f'%c{i}'])} = tf_executor.{kind}{rest}")
        values += results[:1] if kind == "Merge" else results
        controls.append(f"%c{i}")
    body = "\n".join(lines)
    return f"""func.func @f{seed}(%arg0: tensor<i1>, %arg1: tensor<i1>, %x: {FLOAT}) -> {FLOAT} {{
%result = tf_executor.graph {{
{body}
tf_executor.fetch {chance.choice(values)}, {chance.choice(controls)} : {FLOAT}, !tf_executor.control
}}
return %result : {FLOAT}
}}
"""


def execute(function: str, true_predicates: set[str]) -> set[str]:
    """The numbers of the ops that run, and "result" if that is live."""
    dead: set[str] = set()
    ran: set[str] = set()
    for text in re.split(r"\n {6}(?=[%t])", function)[1:]:
        before, after = text.split("tf_executor.", 1)
        results, inputs = re.findall(r"%\w+", before), re.findall(r"%\w+", after)
        if after.startswith("fetch"):
            return ran if inputs[0] in dead else ran | {"result"}
        if after.startswith("Merge"):
            runs = not dead.issuperset(inputs[:2])
        else:
            runs = after.startswith("ControlTrigger") or dead.isdisjoint(inputs)
        if not runs:
            dead.update(results)
        elif after.startswith("Switch"):
            dead.add(results[0] if inputs[1] in true_predicates else results[1])
        else:
            ran.update(re.findall(r"number = (\d+)", after))
    raise ValueError("no fetch")


def printed_functions(source: str, flags: list[str]) -> list[str]:
    return subprocess.run(["tfc-opt", *flags], input=source, text=True, stdout=subprocess.PIPE,
                          check=True).stdout.split("func.func")[1:]


def main() -> int:
    source = "".join(graph_text(seed) for seed in range(int(sys.argv[1])))
    pairs = list(zip(printed_functions(source, []), printed_functions(source, sys.argv[2:]),
                     strict=True))
    for (before, after), count in itertools.product(pairs, range(len(PREDICATES) + 1)):
        for chosen in itertools.combinations(PREDICATES, count):
            if execute(before, set(chosen)) != execute(after, set(chosen)):
                print(f"differs if just {chosen} hold:", before, after, file=sys.stderr)
                return 1
    print(f"{sum(before != after for before, after in pairs)} graphs rewritten, all alike")
    return 0


if __name__ == "__main__":
    sys.exit(main())
