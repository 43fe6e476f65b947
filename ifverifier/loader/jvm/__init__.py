"""Builds the class loader for a JVM: a jar, and the C checker as the native library behind it."""

import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ifverifier import __version__
from ifverifier.errors import InputError
from ifverifier.loader.jvm.generated import java_source
from ifverifier.loader.sources import SOURCES

JAR = "ifverifier-loader.jar"
LIBRARY = "libifverifier-loader" + (".dylib" if sys.platform == "darwin" else ".so")

_HERE = Path(__file__).parent
_MANIFEST = f"""\
Manifest-Version: 1.0
Main-Class: ifverifier.jvm.Launcher
Implementation-Version: {__version__}
Automatic-Module-Name: ifverifier.jvm
Enable-Native-Access: ALL-UNNAMED
"""


def build_loader() -> dict[str, bytes]:
    """The two files, by name. It takes `javac` from the path, and `$CC` or `cc`."""
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        java_home = _compile_java(work)
        return {JAR: _jar(work / "classes"), LIBRARY: _library(work, java_home)}


def _compile_java(work: Path) -> Path:
    """Also writes the header of the native methods. Returns where the JDK is."""
    generated = work / "Generated.java"
    generated.write_text(java_source(), "ascii")
    sources = [generated, *sorted((_HERE / "java").rglob("*.java"))]
    options = ["-J-XshowSettings:properties", "--release", "11", "-proc:none", "-encoding", "UTF-8"]
    said = _run(
        "a JDK 11 or later", "javac", *options, "-h", work, "-d", work / "classes", *sources
    )
    if not (home := re.search(r"java\.home = (.*)", said)):
        raise InputError("javac does not say where its JDK is")
    return Path(home[1])


def _jar(classes: Path) -> bytes:
    entries = {"META-INF/MANIFEST.MF": _MANIFEST.encode()}
    for file in sorted(classes.rglob("*.class")):
        entries[file.relative_to(classes).as_posix()] = file.read_bytes()
    with ZipFile(buffer := io.BytesIO(), "w") as jar:
        for name, data in entries.items():
            jar.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return buffer.getvalue()


def _library(work: Path, java_home: Path) -> bytes:
    native, jni = SOURCES / "native", java_home / "include"
    includes = [f"-I{each}" for each in (work, native / "include", jni, jni / sys.platform)]
    options = ["-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-o", os.fspath(work / LIBRARY)]
    sources = [_HERE / "binding.c", native / "src" / "ifverifier.c"]
    _run("a C compiler", *shlex.split(os.environ.get("CC") or "cc"), *options, *includes, *sources)
    return (work / LIBRARY).read_bytes()


def _run(tool: str, *command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise InputError(f"--jvm needs {tool}: {command[0]}: {error.strerror}") from error
    if done.returncode:
        errors = (line for line in done.stderr.splitlines() if re.search(r"\berror\b", line))
        cause = next(errors, f"status {done.returncode}")
        raise InputError(f"--jvm needs {tool}: {command[0]} failed: {cause}")
    return done.stderr
