# A lit suite on an installed tfc-opt. With tfc-opt and FileCheck on PATH:
#   lit examples/lit
import os
import tempfile

import lit.formats

config.name = "my-model-checks"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_exec_root = os.path.join(tempfile.gettempdir(), config.name)
config.test_source_root = os.path.dirname(__file__)
# Tests that were written for TensorFlow run unchanged.
config.substitutions.append((r"\btf-opt\b", "tfc-opt"))
