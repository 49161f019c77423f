"""Learns how TensorFlow models an op by feeding its parser instances and reading the errors."""

import os
import re
from dataclasses import dataclass, field

from rules import ELEMENTS, AttrRule, TypeRule
from signatures import UNREGISTERED_ATTRS, Signature

# No simple instance of these verifies, so their purity cannot be observed.
PURE_UNOBSERVED = {
    "Conv2D", "Conv2DBackpropInput", "EmptyTensorList", "TensorListReserve", "XlaReduceWindow",
    "XlaSelectAndScatter",
}
CALLEE = """func.func private @callee(%a: tensor<*xf32>) -> tensor<*xf32> {
  return %a : tensor<*xf32>
}"""


def submit(text: str, pipeline: str = "") -> str:
    """What TensorFlow prints for a module, or its errors."""
    import tensorflow as tf

    try:
        return str(tf.mlir.experimental.run_pass_pipeline(text, pipeline))
    except tf.errors.OpError as error:
        return str(error.message)


def submit_isolated(text: str, pipeline: str = "") -> str:
    """The same for an instance that reaches the op's own verifier, which may crash."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        os.write(writer, submit(text, pipeline).encode())
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return answer or "error: crashed"


@dataclass
class Model:
    """One modelled op. `rules` has an entry for each operand and then each result."""

    op: Signature
    attrs: dict[str, AttrRule] = field(default_factory=dict)
    required: dict[str, str] = field(default_factory=dict)
    filled: dict[str, str] = field(default_factory=dict)
    segments: list[str] = field(default_factory=list)
    rules: list[TypeRule | None] = field(default_factory=list)
    pure: bool = False

    def instance(self, types: list[str], copies: int = 1, used: bool = False) -> str:
        """A function that holds the op, whose operands and results have `types`, else `none`."""
        args = self.op.operands + self.op.results
        lists = [[type] * arg.min_count for arg, type in zip(args, types + ["none"] * len(args))]
        operands: list[str] = sum(lists[:len(self.op.operands)], [])
        results: list[str] = sum(lists[len(self.op.operands):], [])
        attrs = dict(self.required)
        for name in self.segments:
            side = self.op.operands if name.startswith("operand") else self.op.results
            attrs[name] = f"array<i32: {', '.join(str(arg.min_count) for arg in side)}>"
        names = [f"%a{i}" for i in range(len(operands))]
        lines = [f"func.func @main({', '.join(map(': '.join, zip(names, operands)))}) {{"]
        for copy in range(copies):
            lines.append(
                (f"%r{copy}:{len(results)} = " if results else "")
                + f'"tf.{self.op.name}"({", ".join(names)}) '
                + f"{{{', '.join(map(' = '.join, attrs.items()))}}}"
                + f" : ({', '.join(operands)}) -> ({', '.join(results)})")
            if used and results:
                lines.append(f'"tf.Unknown"(%r{copy}#0) : ({results[0]}) -> ()')
        return "\n".join([*lines, "return }", CALLEE])

    def complaint(self, types: list[str]) -> str:
        """The constraint that the last of `types` violates, if it does."""
        args, count = self.op.operands + self.op.results, len(self.op.operands)
        slot = len(types) - 1
        side, first = ("operand", 0) if slot < count else ("result", count)
        position = sum(arg.min_count for arg in args[first:slot])
        answer = (submit_isolated if len(types) == len(args) else submit)(self.instance(types))
        found = re.search(f"{side} #{position} must be (?:variadic of )?(.*), but got", answer)
        return found[1] if found else ""


class Prober:
    def __init__(self) -> None:
        self.type_rules: dict[str, TypeRule] = {}
        self.unobserved: list[str] = []

    def probe(self, op: Signature) -> Model | None:
        # The stray bracket stops the parser before anything is verified.
        if "expected operation name" in submit(f'"tf.{op.name}"() <1> : () -> () ]'):
            return None
        model = Model(op)
        self.find_attrs(model)
        self.find_purity(model, self.find_types(model))
        return model

    def find_attrs(self, model: Model) -> None:
        start = f'"tf.{model.op.name}"()'
        for name in sorted({*model.op.attrs, *UNREGISTERED_ATTRS}):
            answer = submit(f"{start} {{{name} = affine_map<() -> ()>}} : () -> () ]")
            if found := re.search("failed to satisfy constraint: (.*)", answer):
                model.attrs[name] = AttrRule(found[1])
        # The note of a rejected op shows what the parser filled in.
        answer = submit(start + " ({}, {}, {}, {}) : () -> ()")
        model.filled = dict(re.findall(r'(\w+) = ("[^"]*"|false|true)', answer))
        model.segments = re.findall(r"(\w+SegmentSizes) = ", answer)
        send = submit if model.op.operands + model.op.results else submit_isolated
        while found := re.search(r"requires attribute '(\w+)'", send(model.instance([]))):
            if found[1] not in model.attrs:
                break
            model.required[found[1]] = model.attrs[found[1]].example()

    def find_types(self, model: Model) -> list[str]:
        """Fills in the rules, and returns types that satisfy them."""
        types: list[str] = []
        for arg in model.op.operands + model.op.results:
            description = model.complaint(types + ["none"])
            if description and description not in self.type_rules:
                self.type_rules[description] = TypeRule(description, tuple(
                    dtype for dtype, (element, _) in ELEMENTS.items()
                    if not model.complaint(types + [f"tensor<{element}>"])))
            rule = self.type_rules.get(description)
            model.rules.append(rule)
            allowed = rule.dtypes if rule else tuple(ELEMENTS)
            wanted = arg.dtype or model.op.default_dtypes.get(arg.type_attr, "")
            element = ELEMENTS[wanted if wanted in allowed else allowed[0]][0]
            types.append(f"tensor<{'' if description.startswith('0D') else '*x'}{element}>")
        return types

    def find_purity(self, model: Model, types: list[str]) -> None:
        """A pure op is deleted when unused, and merged across an unknown op when used."""
        quoted = f'"tf.{model.op.name}"'
        unused = submit_isolated(model.instance(types), "cse")
        if "error: " in unused:
            self.unobserved.append(model.op.name)
            model.pure = model.op.name in PURE_UNOBSERVED
        elif quoted not in unused:
            model.pure = submit_isolated(model.instance(types, 2, True), "cse").count(quoted) < 2
