"""Runs the signatures of two models, and prints what it finds."""

from __future__ import annotations

import statistics
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .inputs import Inputs
from .model import Array, Model, Outcome, Problem, Signature
from .outputs import Tolerance, judge, type_text


def say(line: str) -> None:
    # Names come from the model, and must not steer the terminal.
    print("".join(c if c.isprintable() else "?" for c in line), flush=True)


def _found(outcome: Outcome, text: str, subject: str = "") -> Outcome:
    say(f"  {subject}{outcome}: {text}")
    return outcome


def _interface_change(old: Signature, new: Signature) -> str | None:
    for name in sorted({*old.inputs, *new.inputs}):
        if name not in old.inputs or name not in new.inputs:
            return f"only {'OLD' if name in old.inputs else 'NEW'} has the input '{name}'"
        before, after = old.inputs[name].dtype, new.inputs[name].dtype
        if before != after:
            return f"input '{name}' takes {before} in OLD and {after} in NEW"
    return None


class Comparison(NamedTuple):
    inputs: Inputs
    tolerance: Tolerance
    runs: int

    def _outputs(self, old: Mapping[str, Array], new: Mapping[str, Array]) -> Outcome:
        outcomes = []
        for name in sorted({*old, *new}):
            subject = f"output {name} {type_text(old[name] if name in old else new[name])}: "
            if name in old and name in new:
                outcome, text = judge(old[name], new[name], self.tolerance)
            else:
                outcome, text = Outcome.DIFFERENT, f"only {'OLD' if name in old else 'NEW'} has it"
            outcomes.append(_found(outcome, text, subject))
        return max(outcomes) if outcomes else _found(Outcome.NOT_COMPARED, "it has no outputs")

    def _repeat(self, old: Signature, new: Signature, values: Mapping[str, Array],
                first: Mapping[str, Array], outcome: Outcome) -> Outcome:
        """Takes turns, so that both models see the same load and go through the same states."""
        seconds: dict[str, list[float]] = {"OLD": [], "NEW": []}
        latest = {}
        for _ in range(self.runs):
            for label, signature in (("OLD", old), ("NEW", new)):
                start = time.perf_counter()
                try:
                    latest[label] = signature.run(values)
                except Problem as problem:
                    failure = Outcome.NOT_COMPARED if label == "OLD" else Outcome.DIFFERENT
                    return _found(failure, f"{label} fails when it runs again: {problem}")
                seconds[label].append(time.perf_counter() - start)
        say("  latency: " + ", ".join(f"{label} {statistics.median(times) * 1000:.3f} ms"
                                      for label, times in seconds.items()))

        def differ(one: Mapping[str, Array], other: Mapping[str, Array]) -> bool:
            return any(judge(one[name], other[name], self.tolerance)[0] is Outcome.DIFFERENT
                       for name in one)

        if outcome is Outcome.DIFFERENT:
            if differ(first, latest["OLD"]):
                say("  note: OLD also differs from itself between runs: it is random, or has state")
        elif differ(latest["OLD"], latest["NEW"]):
            return _found(Outcome.DIFFERENT, f"the outputs of run {self.runs + 1} do not agree")
        return outcome

    def _signature(self, key: str, old: Signature, new: Signature) -> Outcome:
        change = _interface_change(old, new)
        if change:
            return _found(Outcome.DIFFERENT, change)
        values = {}
        for name, wanted in sorted(old.inputs.items()):
            try:
                values[name], origin = self.inputs.value(key, name, wanted)
            except Problem as problem:
                return _found(Outcome.NOT_COMPARED, str(problem))
            say(f"  input {name} {type_text(values[name])}: {origin}")
        try:
            before = old.run(values)
        except Problem as problem:
            return _found(Outcome.NOT_COMPARED, f"OLD does not run here on these inputs: {problem}")
        try:
            after = new.run(values)
        except Problem as problem:
            return _found(Outcome.DIFFERENT, f"OLD runs, and NEW fails: {problem}")
        outcome = self._outputs(before, after)
        if not self.runs:
            return outcome
        return max(outcome, self._repeat(old, new, values, before, outcome))

    def run(self, old: Model, new: Model, chosen: Sequence[str] = ()) -> Outcome:
        keys = sorted({*old, *new})
        for key in chosen:
            if key not in keys:
                raise Problem(f"neither model has the signature '{key}'. They have: "
                              f"{', '.join(keys)}")
        if not keys:
            raise Problem("the models have no signatures. Name tensors with --feed and --fetch")
        self.inputs.check_names({**new, **old})
        outcomes = []
        for key in chosen or keys:
            say(f"signature {key}")
            outcomes.append(
                self._signature(key, old[key], new[key]) if key in old and key in new
                else _found(Outcome.DIFFERENT, f"only {'OLD' if key in old else 'NEW'} has it"))
        counts = ", ".join(f"{outcomes.count(each)} {each}" for each in Outcome if each in outcomes)
        say(f"signatures: {counts} "
            f"(--atol {self.tolerance.absolute:g} --rtol {self.tolerance.relative:g})")
        return max(outcomes)
