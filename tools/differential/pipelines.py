"""The pipelines that must keep a model's meaning. A new pass joins with one line."""

from programs import Rounding


class Pipeline:
    def __init__(self, passes: str, *rounds: Rounding, refuses_v1: bool = False,
                 settles: bool = False) -> None:
        self.flags = [f"--pass-pipeline=builtin.module({passes})"] if passes else []
        self.rounds = frozenset(rounds)  # All other results must keep every bit.
        self.refuses_v1 = refuses_v1  # Switch, Merge and Enter have no functional form.
        self.settles = settles  # A second run changes nothing.


COARSEN = "func.func(tf-executor-island-coarsening)"
BREAK_UP = "tf-executor-break-up-islands"
PRUNE = "func.func(tf-executor-graph-pruning)"
DISSOLVE = "func.func(tf-executor-to-functional-conversion)"
# Some programs write to a reference variable in a branch or a loop, which has no functional form.
FUNCTIONALIZE = "tfc-functionalize-control-flow{keep-refused=true}"
REGIONS = "tf-functional-control-flow-to-regions"
SHAPES = "tf-shape-inference"
ONE_USE = "tf-guarantee-all-funcs-one-use"
STANDARD = "tf-standard-pipeline"
INLINING = "tf-standard-pipeline{enable-inliner=true}"
COMPOSITES = "func.func(tfc-lower-composite-ops)"
BATCHING = ("tfc-tune-batching{tfrt-num-batch-threads=2 tfrt-max-batch-size=16 "
            "tfrt-allowed-batch-sizes=8,16 tfrt-batch-timeout-micros=0 "
            "tfrt-max-enqueued-batches=4}")
# A CPU cannot run NCHW, so each pipeline ends in NHWC.
TO_NCHW = "func.func(tf-layout-optimization{force-data-format=NCHW})"
TO_NHWC = "func.func(tf-layout-optimization{force-data-format=NHWC})"
JOBS = f"tfc-tpu-to-cpu,tfc-lower-einsum,{BATCHING},tfc-outline-xla-launch"

PIPELINES = {
    "none": Pipeline(""),
    "lower-einsum": Pipeline("tfc-lower-einsum", Rounding.EINSUM),
    "outline-xla-launch": Pipeline("tfc-outline-xla-launch"),
    "tune-batching": Pipeline(BATCHING),
    "tpu-to-cpu": Pipeline("tfc-tpu-to-cpu", Rounding.BF16),
    "prepare-tpu-embedding": Pipeline("tfc-prepare-tpu-embedding"),
    "optimize-for-inference": Pipeline("tfc-optimize-for-inference", Rounding.SCALES, settles=True),
    "canonicalize": Pipeline("canonicalize"),
    "cse": Pipeline("cse"),
    "inline": Pipeline("inline"),
    "symbol-dce": Pipeline("symbol-dce"),
    "shape-inference": Pipeline(SHAPES),
    "standard": Pipeline(STANDARD),
    "standard-inlining": Pipeline(INLINING),
    "coarsen-break-up": Pipeline(f"{COARSEN},{BREAK_UP}"),
    "prune": Pipeline(PRUNE),
    "to-functional": Pipeline(DISSOLVE, refuses_v1=True),
    "functionalize": Pipeline(FUNCTIONALIZE),
    "functionalize-standard": Pipeline(f"{FUNCTIONALIZE},{INLINING}"),
    "to-regions": Pipeline(REGIONS),
    "one-use": Pipeline(ONE_USE),
    "unused-arguments": Pipeline(f"{STANDARD},tf-remove-unused-arguments"),
    "tidy-loops": Pipeline(f"{STANDARD},{REGIONS},inline,func.func(tf-hoist-loop-invariant,"
                           "loop-invariant-code-motion,tf-remove-unused-while-results)"),
    "lower-composites": Pipeline(f"{SHAPES},{COMPOSITES}", Rounding.COMPOSITE),
    "decompose-resources": Pipeline("func.func(tf-device-decompose-resource-ops)"),
    # They must not harm a model. What they rewrite is in compare_lowerings.py.
    "lowerings": Pipeline("tf-tensor-list-ops-decomposition,tf-stack-ops-decomposition,"
                          "tf-tensor-array-ops-decomposition,tf-resource-op-lifting,"
                          "tf-resource-op-lifting-for-main-function"),
    "resource-devices": Pipeline("tf-resource-device-inference"),
    "localize-handles": Pipeline("tf-localize-var-handles"),
    "localize-in-regions": Pipeline(f"{STANDARD},{REGIONS},tf-localize-var-handles"),
    "layout": Pipeline(f"{INLINING},{TO_NCHW},{TO_NHWC}"),
    "layout-in-islands": Pipeline(f"{COARSEN},{TO_NCHW},{TO_NHWC}"),
    "move-transposes": Pipeline(f"{INLINING},func.func(tf-move-transposes,tf-move-transposes"
                                "{direction=end},tf-layout-assignment{force-data-format=NHWC})"),
    "place": Pipeline(f"{STANDARD},func.func(tf-device-assignment-by-func-attr,"
                      "tf-simple-device-assignment{default-device=/device:CPU:0}),"
                      "constant-op-device-assignment"),
    "device-copy": Pipeline("func.func(tf-tensor-device-copy)"),
    "order-by-dialect": Pipeline(f"{STANDARD},tf-order-by-dialect"),
    "group-by-dialect": Pipeline(f"{STANDARD},tf-group-by-dialect,inline"),
    "strip-noinline": Pipeline("tf-strip-noinline-attribute,inline"),
    "regions-inlined": Pipeline(f"{STANDARD},{REGIONS},inline,{SHAPES},canonicalize,cse"),
    "everything": Pipeline(f"{ONE_USE},{INLINING},{COMPOSITES},{JOBS},symbol-dce", *Rounding),
}
