"""Runs generated programs on a JVM, through the prover and through the checker, and compares."""

import shutil
import traceback
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from soundness.generated import applets, bytecode, fresh, hierarchies, source
from soundness.generated.project import LIBRARY, RIG, Project
from soundness.generated.verdicts import Part, judge

from support.cases import OUT, lab
from support.java import jcardsim_jar
from support.lab import LabError, differing

SECRETS = (0, 1, 2, -3, 42)
COMMANDS = ((0, 2, 1), (3, 1, 0))
BATCH = 50
KINDS = {
    "source": source,
    "bytecode": bytecode,
    "hierarchies": hierarchies,
    "applets": applets,
    "fresh": fresh,
}
MIX = ("bytecode", "source", "hierarchies", "source", "applets", "source", "hierarchies")
CARD_RIG = Path(__file__).with_name("CardRig.java")


@dataclass(frozen=True)
class Result:
    program: object
    leaks: bool
    """Runs with different secrets were seen to differ."""
    accepted: bool
    fault: str | None = None
    """What the product got wrong."""
    detail: str = ""


def generate(seed, kinds=MIX):
    return KINDS[kinds[seed % len(kinds)]].generate(seed)


def release_of(seed):
    return "17" if seed // BATCH % 2 else "8"


def trials(first, count, kinds=MIX):
    """A result for each of so many seeds."""
    end = first + count
    for start in range(first - first % BATCH, end, BATCH):
        seeds = range(max(start, first), min(start + BATCH, end))
        yield from try_programs([generate(seed, kinds) for seed in seeds], release_of(start))


def try_programs(programs, release):
    with TemporaryDirectory() as work:
        built = build(programs, Path(work), release)
        return [_try(program, *files) for program, files in zip(programs, built, strict=True)]


def shrink(program, keeps):
    """A program from which nothing more can be taken without `keeps` becoming false."""
    tried = {program.listing()}
    while True:
        for candidate in program.smaller():
            if (listing := candidate.listing()) not in tried:
                tried.add(listing)
                if keeps(candidate):
                    program = candidate
                    break
        else:
            return program


def shrink_result(result, release):
    """The result of a smallest program that goes wrong in the same way."""

    def keeps(program):
        try:
            (other,) = try_programs([program], release)
        except LabError:  # A `break` has lost its loop, or a variable its declaration.
            return False
        return (other.fault, other.leaks) == (result.fault, result.leaks)

    return try_programs([shrink(result.program, keeps)], release)[0]


def write_regression(result, folder):
    """Write a program where the tests look for it, if `folder` is tests/programs/regressions."""
    program = result.program
    path = folder / ("leak" if result.leaks else "safe") / f"{program.name}{program.suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(program, Project):
        program.write(path)
        shutil.rmtree(path / program.name / RIG, ignore_errors=True)
        (path / "case.policy").write_text(program.listing().partition("package ")[0])
    else:
        path.write_text(program.listing())
    return path


def observed_leak(program, folder):
    """Only outputs are compared, unless it is known which static fields are public."""
    is_project = isinstance(program, Project)
    main, state = (program.main, False) if is_project else (program.name, not program.infer)
    return any(
        differing(lab().observe(folder, main, SECRETS, inputs, state=state), faults=program.faults)
        for inputs in COMMANDS
    )


def _try(program, folder, parts):
    leaks = observed_leak(program, folder)
    try:
        return Result(program, leaks, *judge(parts, leaks=leaks))
    except Exception:
        return Result(program, leaks, False, "crash", traceback.format_exc(limit=-2))


def build(programs, work, release):
    """For each program, the folder to run it from and the parts to prove. Runs javac once."""
    together, sources, classpath = work / "together", [OUT], []
    for program in programs:
        if isinstance(program, Project):
            sources += program.write(work / "sources")
        elif isinstance(program, source.SourceProgram):
            sources.append(work / f"{program.name}.java")
            sources[-1].write_text(program.text)
        else:
            bytecode.assemble(program.name, program.listing()).write(together)
    if any(isinstance(program, Project) and program.on_card for program in programs):
        sources.append(CARD_RIG)
        classpath.append(jcardsim_jar())
        lab().use_simulator(jcardsim_jar())
    lab().compile(sources, together, release, classpath)
    return [
        (_project if isinstance(program, Project) else _single)(program, together, work)
        for program in programs
    ]


def _single(program, together, work):
    folder = work / program.name
    folder.mkdir()
    for pattern in ("Out.class", f"{program.name}.class", f"{program.name}$*"):
        for file in together.glob(pattern):
            shutil.copy(file, folder)
    return folder, [_part([folder], work / f"{program.name}.policy", program.policy)]


def _project(program, together, work):
    root, policy = together / program.name, work / f"{program.name}.policy"
    packages = [folder for folder in sorted(root.glob("*")) if folder.name != RIG]
    if not (program.apart and root / LIBRARY in packages):
        return together, [_part(packages, policy, program.policy)]
    packages.remove(root / LIBRARY)
    library = _part([root / LIBRARY], policy.with_suffix(".library"), program.library_policy)
    return together, [library, _part(packages, policy, program.policy)]


def _part(folders, path, policy):
    path.write_text(policy)
    return Part(folders, path)
