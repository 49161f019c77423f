"""Has CMake build the library and the drivers, and puts them into the Python package.

TFPASSES_BUILD_DIR names a configured build to use, which spares compiling everything again.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
# Not build/, where setuptools' lib/ would meet that of a developer's build.
SCRATCH = "build-wheel"


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def build_binaries() -> Path:
    given = os.environ.get("TFPASSES_BUILD_DIR")
    build = Path(given or ROOT / SCRATCH)
    if not given:
        cmake("-S", ROOT, "-B", build, "-G", "Ninja", "-DTFPASSES_BUILD_TESTS=OFF",
              "-DTFPASSES_INSTALL=OFF")
    cmake("--build", build, "--target", "tfpasses_wheel_files")
    return build / "wheel"


class BuildWithBinaries(build_py):  # type: ignore[misc]
    def run(self) -> None:
        if self.editable_mode:
            shutil.copytree(build_binaries(), ROOT / "python/tfpasses/native", dirs_exist_ok=True)
            return
        package = Path(self.build_lib, "tfpasses")
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        shutil.copytree(build_binaries(), package / "native")


setup(
    version=re.findall(r"tfpasses VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithBinaries},
    # With ctypes, one wheel serves every Python of a platform.
    options={"build": {"build_base": f"{SCRATCH}/setuptools"},
             "bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
