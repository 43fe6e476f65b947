"""Whole processes on one applet: `javac`, `prove` and FlowDroid."""

from collections.abc import Iterator, Mapping

from benchmarks.bench import Bench, Figures, bytecode_bytes, javac, joined, prove, run
from benchmarks.programs import Program, Sources
from benchmarks.tables import bound
from ifverifier.containers.classfile import ClassFile, java_name, java_type, parameters, returns
from ifverifier.policy import Rules
from ifverifier.prover.analysis import analyse


def measure(bench: Bench, applet: Sources, libraries: str, *, flowdroid: bool = True) -> Figures:
    out, classpath = bench.folder(), joined(bench.classpath("javacard"), libraries)
    row: Figures = {"name": applet.name, "javac": bench.best(javac(applet.folders, out, classpath))}
    row["prove"] = bench.best(prove(out, applet.policies, bench.folder() / "proved.jar"), (0, 1))
    classes, rules = bound(Program(applet.name, out, applet.policies))
    row["bytecode_bytes"] = bytecode_bytes(classes.values())
    if flowdroid and rules.labels:
        secrets = ",".join(f"{java_name(owner)}.{name}" for owner, name, _ in rules.labels)
        command = bench.peer("FlowDroid", bench.classpath("flowdroid"))
        result = run([*command, out, classpath, secrets, *_entries(classes, rules)])
        row["flowdroid"] = {
            "seconds": result.seconds,
            "cpu_seconds": result.cpu_seconds,
            "flows": int(result.output.split()[-1]),
        }
    return row


def _entries(classes: Mapping[str, ClassFile], rules: Rules) -> Iterator[str]:
    """The prover's entries, as Soot writes methods."""
    entries = {entry.partition("(")[0] for entry in analyse(classes, {}, rules).entries}
    for cls in classes.values():
        for method in cls.methods:
            if f"{java_name(cls.name)}.{method.name}" in entries:
                types = ",".join(map(java_type, parameters(method.descriptor)))
                result = java_type(returns(method.descriptor))
                yield f"<{java_name(cls.name)}: {result} {method.name}({types})>"
