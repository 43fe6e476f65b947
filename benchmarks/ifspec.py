"""Runs the core samples of IFSpec: `python -m benchmarks.ifspec FOLDER [SAMPLE...]`."""

import argparse
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ifverifier
from ifverifier.containers.classfile import java_type, parameters
from ifverifier.errors import InputError
from ifverifier.text import printable


class Result(NamedTuple):
    name: str
    secure: bool
    verdict: str
    """`accepted`; or `finding` or `refused` by the prover; or `rejected` by the checker."""
    reason: str = ""


def core_samples(folder: Path, names: Collection[str] = ()) -> list[Path]:
    """`folder` is a checkout of IFSpec, or its `JavaBytecode`."""
    root = folder / "JavaBytecode" if (folder / "JavaBytecode").is_dir() else folder
    found = (policy.parent for policy in root.glob("*/rifl.xml"))
    samples = {each.name: each for each in found if not each.name.startswith("SecuriBench-")}
    if not samples:
        raise InputError(f"{folder}: holds no sample of IFSpec (a folder with a rifl.xml)")
    for name in names:
        if name not in samples:
            raise InputError(f"{folder}: has no core sample named {name}")
    return [samples[name] for name in sorted(names or samples)]


def judge(sample: Path) -> Result:
    """A sample is accepted if the prover finds nothing and the checker agrees."""
    name, secure = sample.name, _is_secure(sample / "ground-truth.txt")
    with TemporaryDirectory() as scratch:
        entries, proved = Path(scratch, f"{name}.policy"), Path(scratch, "proved.jar")
        entries.write_text("".join(_entries(sample / "analysis-scope.txt")), "utf-8")
        policy = [sample / "rifl.xml", entries]
        jar = sample / "program" / "program.jar"
        analysis = ifverifier.prove(jar, policy=policy, output=proved, warn=_ignore)
        if analysis.refusals:
            refusal = analysis.refusals[0]
            return Result(name, secure, "refused", f"{refusal.class_name}: {refusal.reason}")
        if analysis.findings:
            first = analysis.findings[0]
            place = f"{first.place.class_name}.{first.place.method}:{first.place.line}"
            reason = f"{first.kind}, {first.secret} -> {first.target} at {place}"
            return Result(name, secure, "finding", reason)
        verdict = ifverifier.check(proved, policy=policy, warn=_ignore)
    if verdict.ok:
        return Result(name, secure, "accepted")
    reasons = [f"{each.status}: {each.reason}" for each in verdict.rejections]
    return Result(name, secure, "rejected", (reasons or verdict.pending)[0])


def totals(results: Collection[Result]) -> dict[str, int]:
    leaks = [each.verdict for each in results if not each.secure]
    secure = [each.verdict for each in results if each.secure]
    return {
        "leaks": len(leaks),
        "missed": leaks.count("accepted"),
        "leaks_refused": leaks.count("refused"),
        "secure": len(secure),
        "accepted": secure.count("accepted"),
        "secure_refused": secure.count("refused"),
        "rejected_by_checker": (leaks + secure).count("rejected"),
    }


def _is_secure(path: Path) -> bool:
    match _text(path).split()[:1]:
        case ["SECURE"]:
            return True
        case ["INSECURE"]:
            return False
    raise InputError(f"{path}: starts with neither SECURE nor INSECURE")


def _entries(path: Path) -> Iterator[str]:
    """`INTERFACE LMain;->f(I)I` becomes `entry Main.f(int);`."""
    for line in _text(path).splitlines():
        match line.split():
            case [] | ["ENVIRONMENT", _]:
                continue
            case ["INTERFACE", method] if "->" in method and "(" in method:
                owner, _, rest = method.partition("->")
                name, _, descriptor = rest.partition("(")
                types = ", ".join(map(java_type, parameters(f"({descriptor}")))
                yield f"entry {java_type(owner)}.{name}({types});\n"
            case _:
                raise InputError(f"{path}: cannot read the line {line.strip()!r}")


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _ignore(_warning: str) -> None:
    pass


def _line(result: Result) -> str:
    right = result.secure == (result.verdict == "accepted")
    mark = "ok" if right else "false alarm" if result.secure else "MISSED"
    truth = "secure" if result.secure else "leaks"
    return f"{mark:<12}{result.name:<48}{truth:<8}{result.verdict:<10}{result.reason}".rstrip()


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.ifspec", description="Exits with 1 if a leak is missed."
    )
    parser.add_argument("folder", type=Path, help="a checkout of statycc/ifspec")
    parser.add_argument("samples", nargs="*", help="run only these")
    arguments = parser.parse_args()
    results = []
    try:
        for sample in core_samples(arguments.folder, arguments.samples):
            results.append(judge(sample))
            print(printable(_line(results[-1])), flush=True)
    except InputError as error:
        print(printable(f"ifspec: {error}"), file=sys.stderr)
        return 2
    print(
        "\nMissed {missed} of {leaks} leaks. Accepted {accepted} of {secure} secure programs.\n"
        "The prover refused {leaks_refused} leaking and {secure_refused} secure programs; "
        "the checker rejected {rejected_by_checker} that the prover passed.".format(
            **totals(results)
        )
    )
    return 1 if totals(results)["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
