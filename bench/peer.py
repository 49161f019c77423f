"""Measures real TensorFlow for run.py, in a Python that has it.

Reads lines of JSON [file, pipeline, limit in seconds], and answers each with a line of JSON
[CPU seconds, peak bytes], or with a string that says why there is no measurement. Each runs in a
child process after the import, whose time and memory are not counted. It first prints its version.
"""

import ctypes
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# TensorFlow's library holds these passes but does not register their names.
REGISTER = """
#include <functional>
#include <memory>
namespace mlir {
class Pass { public: virtual ~Pass(); };
using Owned = std::unique_ptr<Pass>;
void registerPass(const std::function<Owned()> &);
namespace TFDevice {
Owned CreateEmbeddingPipeliningPass(), CreateEmbeddingSequencingPass();
}}
namespace tensorflow::tf2xla::internal {
mlir::Owned CreateXlaClusterFormationPass(), CreateTPUClusterFormationPass(bool);
}
namespace tensorflow::tfrt_compiler { void RegisterTPULowerClusterToRuntimeOpsPassPipeline(); }
extern "C" void registerAll() {
  tensorflow::tfrt_compiler::RegisterTPULowerClusterToRuntimeOpsPassPipeline();
  using namespace mlir::TFDevice;
  using namespace tensorflow::tf2xla::internal;
  for (auto create : {CreateEmbeddingPipeliningPass, CreateEmbeddingSequencingPass,
                      CreateXlaClusterFormationPass})
    mlir::registerPass(create);
  mlir::registerPass([] { return CreateTPUClusterFormationPass(false); });
}
"""


def register_hidden_passes() -> None:
    library = os.path.join(sys.prefix, "lib/libtensorflow_cc.so")
    with tempfile.NamedTemporaryFile(suffix=".so") as shim:
        command = ["c++", "-std=c++17", "-shared", "-fPIC", "-xc++", "-", "-xnone", library]
        subprocess.run([*command, "-o", shim.name], input=REGISTER, text=True, check=True)
        ctypes.CDLL(shim.name).registerAll()


def memory(field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 if found else 0


def measure(tf: Any, path: str, pipeline: str) -> tuple[float, int] | str:
    run = tf.mlir.experimental.run_pass_pipeline
    try:
        run("", pipeline)
    except tf.errors.OpError:
        return "absent"
    # Forgets the peak so far.
    Path("/proc/self/clear_refs").write_text("5")
    before, start = memory("VmRSS"), time.process_time()
    try:
        run(Path(path).read_text(), pipeline)
    except tf.errors.OpError:
        return "fails"
    return time.process_time() - start, memory("VmHWM") - before


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow as tf

    register_hidden_passes()
    print(json.dumps(tf.__version__), flush=True)
    for line in sys.stdin:
        path, pipeline, limit = json.loads(line)
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
            print(json.dumps(measure(tf, path, pipeline)), flush=True)
            os._exit(0)
        status = os.waitpid(child, 0)[1]
        if status:
            stopped = os.WTERMSIG(status) in (signal.SIGKILL, signal.SIGXCPU)
            print(json.dumps(f"over {limit} s" if stopped else "crashes"), flush=True)


if __name__ == "__main__":
    main()
