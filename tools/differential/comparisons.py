"""Takes one model through the pipelines, and compares what comes out with what went in."""

import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from fingerprints import Fingerprints
from models import proto_file, read_model, write_model
from observers import observe
from pipelines import PIPELINES
from programs import Failure, Form, Observation, Program, Runtime, plan_of
from verdicts import difference, stray_error
from workers import TIMEOUT_SECONDS, Worker

ORIGINAL = "original"
V1_REFUSAL = "not supported for lifting out of tf_executor.graph"


@dataclass
class Bench:
    tool: Path
    worker: Worker
    counts: Counter[str] = field(default_factory=Counter)


@dataclass
class Finding:
    pipeline: str  # Or ORIGINAL, if the model did not work to begin with.
    seed: int | None  # None for the model as a whole.
    text: str


class Comparison:
    def __init__(self, bench: Bench, seeds: range, folder: Path,
                 omitted: frozenset[int] = frozenset()) -> None:
        self.bench, self.seeds, self.folder, self.omitted = bench, seeds, folder, omitted
        self.form, self.runtimes = plan_of(seeds[0])
        self.programs: list[Program] = []
        self.fingerprints = Fingerprints()
        self.versions: dict[bytes, list[bytes]] = {}  # The fingerprints of each file's programs.
        self.seen: dict[tuple[Runtime, bytes], Observation] = {}
        folder.mkdir()

    def path(self, name: str) -> Path:
        return self.folder / (f"{name}.pb" if self.form is Form.FROZEN else name)

    def rewrite(self, pipeline: str, source: str, target: str) -> bool:
        """False if the pipeline refuses the model, as it may."""
        command = [str(self.bench.tool), str(self.path(source)), *PIPELINES[pipeline].flags,
                   "-o", str(self.path(target))]
        try:
            run = subprocess.run(command, capture_output=True, text=True, errors="replace",
                                 timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure("the tool hung") from None
        if (run.returncode == 1 and PIPELINES[pipeline].refuses_v1 and V1_REFUSAL in run.stderr
                and any(program.has_v1_control_flow for program in self.programs)):
            return False
        if run.returncode:
            errors = [line for line in run.stderr.splitlines() if "error" in line]
            raise Failure(f"the tool ended with {run.returncode}: {(errors or [run.stderr])[0]}")
        return True

    def check_settled(self, pipeline: str) -> None:
        again = f"{pipeline}-again"
        self.rewrite(pipeline, pipeline, again)
        first, second = (proto_file(self.path(name)).read_bytes() for name in (pipeline, again))
        if first != second:
            raise Failure("a second run changes the model")

    def observe(self, name: str, runtime: Runtime) -> list[Observation]:
        path = self.path(name)
        try:
            data = proto_file(path).read_bytes()
            if data not in self.versions:
                meta = read_model(path, self.programs)
                self.versions[data] = self.fingerprints.of(meta, self.programs)
        except Exception as error:
            raise Failure(f"the output is no model: {error}") from None
        keys = [(runtime, fingerprint) for fingerprint in self.versions[data]]
        new = {key: program for key, program in zip(keys, self.programs) if key not in self.seen}
        if new:
            try:
                found = self.bench.worker.call(observe, path, list(new.values()), runtime)
            except Failure as failure:
                raise Failure(f"{runtime.value}: {failure}") from None
            self.seen.update(zip(new, found))
            self.bench.counts[f"versions run by {runtime.value}"] += len(new)
        return [self.seen[key] for key in keys]

    def compare(self, pipeline: str) -> list[Finding]:
        if not self.rewrite(pipeline, ORIGINAL, pipeline):
            self.bench.counts["models refused for V1 control flow"] += 1
            return []
        if PIPELINES[pipeline].settles:
            self.check_settled(pipeline)
        rounds = PIPELINES[pipeline].rounds
        findings: dict[int, Finding] = {}
        meant = self.observe(ORIGINAL, Runtime.PLAIN)
        for runtime in self.runtimes:
            optimized = runtime is not Runtime.PLAIN
            for program, plain, before, after in zip(
                    self.programs, meant, self.observe(ORIGINAL, runtime),
                    self.observe(pipeline, runtime)):
                text = difference(program, before, after, rounds, optimized)
                # Where Grappler changes the original, the rewritten model may escape that.
                if text and difference(program, plain, after, rounds, optimized):
                    findings.setdefault(
                        program.seed, Finding(pipeline, program.seed, f"{runtime.value}: {text}"))
        return list(findings.values())

    def run(self, pipelines: list[str]) -> list[Finding]:
        try:
            self.programs = self.bench.worker.call(
                write_model, self.path(ORIGINAL), self.seeds, self.form, self.omitted)
            findings = [Finding(ORIGINAL, program.seed, f"{runtime.value}: {error}")
                        for runtime in self.runtimes
                        for program, seen in zip(self.programs, self.observe(ORIGINAL, runtime))
                        if (error := stray_error(seen))]
        except Failure as failure:
            return [Finding(ORIGINAL, None, str(failure))]
        for pipeline in pipelines:
            try:
                findings += self.compare(pipeline)
            except Failure as failure:
                findings.append(Finding(pipeline, None, str(failure)))
        return findings
