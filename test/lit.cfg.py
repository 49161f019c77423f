import os

import lit.formats

config.name = "tfpasses"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test", ".c", ".cpp"]
config.excludes = ["Inputs", "upstream"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join(
    [config.tfpasses_bin_dir, config.llvm_bin_dir, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.substitutions += [
    ("%python", config.python),
    ("%plugin", config.plugin),
    ("%build", config.build_dir),
    ("%root", os.path.dirname(config.test_source_root)),
]
if os.path.exists(config.plugin):
    config.available_features.add("plugin")
