"""Builds the checker as cffi extensions. The rest of the metadata is in pyproject.toml."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

BUILDS = ("host", "small", "cap", "cap_small")
FIRMWARE_SOURCES = ("native", "firmware", "CMakeLists.txt")


class BuildWithSources(build_py):
    """Puts the C sources in the wheel, where `--target` cross-builds the firmware from them."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        target = Path(self.build_lib, "ifverifier", "_sources")
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        for source in map(Path, FIRMWARE_SOURCES):
            if source.is_dir():
                litter = shutil.ignore_patterns("__pycache__", "build", "*.o")
                shutil.copytree(source, target / source, ignore=litter)
            else:
                shutil.copy(source, target)


setup(
    cffi_modules=[f"ifverifier/loader/build_checker.py:{build}" for build in BUILDS],
    cmdclass={"build_py": BuildWithSources},
)
