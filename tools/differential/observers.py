"""Runs programs in TensorFlow, and notes their results, errors and variables."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.eager import context

from models import copy_with_call_config, read_model
from programs import TURNS, Failure, Observation, Program, Runtime, Turn
from sessions import Session, configuration


def tensor_names(infos: Any) -> dict[str, str]:
    return {key: infos[key].name for key in sorted(infos)}


def observe_session(path: Path, programs: list[Program], optimize: bool) -> list[Observation]:
    signatures = read_model(path, programs).signature_def
    inputs = {p.seed: tensor_names(signatures[p.name].inputs) for p in programs}
    outputs = {p.seed: tensor_names(signatures[p.name].outputs) for p in programs}
    states = {p.seed: tensor_names(signatures[p.state_signature].outputs) for p in programs}
    # Preparing a request costs far more than running it, so programs that cannot fail share one.
    groups = [[p for p in programs if not p.guarded], *([p] for p in programs if p.guarded)]
    seen: dict[int, Observation] = {p.seed: [] for p in programs}
    with closing(Session(path, optimize)) as session:
        for turn in range(TURNS):
            for group in groups:
                feeds = {inputs[p.seed][key]: value
                         for p in group for key, value in p.turns[turn].items()}
                try:
                    found = session.run(feeds, [n for p in group for n in outputs[p.seed].values()])
                except Failure as error:
                    if len(group) > 1:
                        raise
                    seen[group[0].seed].append(Turn(str(error), {}))
                    continue
                for p in group:
                    results = {key: found[name] for key, name in outputs[p.seed].items()}
                    seen[p.seed].append(Turn(None, results))
            found = session.run({}, [name for names in states.values() for name in names.values()])
            for seed, names in states.items():
                seen[seed][turn].tensors |= {key: found[name] for key, name in names.items()}
    return list(seen.values())


def observe_python(path: Path, programs: list[Program]) -> list[Observation]:
    context._reset_context()  # Batch queues would outlive the model that made them.
    root = tf.saved_model.load(str(path))

    def run(program: Program, turn: int) -> Turn:
        try:
            results = root.signatures[program.name](*map(tf.constant, program.turns[turn].values()))
            seen = Turn(None, {key: np.asarray(x) for key, x in zip(program.outputs, results)})
        except tf.errors.OpError as error:
            seen = Turn(error.message, {})
        seen.tensors |= {name: getattr(root, name).numpy() for name in program.variables}
        return seen

    return [[run(program, turn) for turn in range(TURNS)] for program in programs]


def observe(path: Path, programs: list[Program], runtime: Runtime) -> list[Observation]:
    if runtime is Runtime.PYTHON:
        return observe_python(path, programs)
    if runtime is Runtime.DEFAULT:
        return observe_session(path, programs, optimize=True)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        copy_with_call_config(path, copy, configuration(optimize=False))
        return observe_session(copy, programs, optimize=False)
