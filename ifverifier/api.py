"""The commands, as functions. Each raises `InputError` if it cannot do its job.

The prover and the checker are imported where they are used, so that each command starts fast.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ifverifier.bridge import PORT
from ifverifier.containers.cap import Package
from ifverifier.containers.cap.output import lay_out
from ifverifier.containers.classfile import Bundle, check_output, read_inputs, write_output
from ifverifier.containers.classfile.inputs import some
from ifverifier.errors import InputError
from ifverifier.gathering import (
    Classes,
    is_proved,
    leave_out_platform,
    libraries_of,
    read_class_path,
    stubs_of,
)
from ifverifier.loader import TARGETS
from ifverifier.migration import is_outdated
from ifverifier.packages import (
    CardBundle,
    are_packages,
    read_packages,
    require_imports,
    reread,
    write_proved,
)
from ifverifier.paths import PathName, Paths, as_class_path, as_path, as_paths, real
from ifverifier.platform import SETS, platform
from ifverifier.policy import Policy, Rules, bind, read_policy
from ifverifier.program.names import java_name
from ifverifier.text import printable

if TYPE_CHECKING:
    from ifverifier.loader.verdicts import StoreVerdict, Verdict
    from ifverifier.prover.channels.results import Channels
    from ifverifier.prover.findings import AccessTable, Analysis
    from ifverifier.report.listing import ClassView
    from ifverifier.report.model import Proved

Progress = Callable[[int, int], None]
Warn = Callable[[str], None]


def prove(
    inputs: Paths,
    *,
    policy: Paths = (),
    output: PathName | None = None,
    classpath: Paths = (),
    force: bool = False,
    embed: bool = False,
    by_command: bool = False,
    target: str = "host",
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> Proved:
    """Analyses classes or CAP files, and writes them annotated to `output` if nothing leaks, or if
    forced. With `embed`, a CAP file carries its certificate among its static fields."""
    from ifverifier.prover.analysis import analyse
    from ifverifier.report.idle import idle_releases
    from ifverifier.report.model import Proved

    _known(target)
    out, path = None if output is None else as_path(output), as_class_path(classpath)
    bundle, found = _program(inputs, warn, path, out, embed=embed)
    statements = read_policy(as_paths(policy), [*bundle.classes.values(), *found.values()])
    stubs = stubs_of({**found, **bundle.classes}, statements) | require_imports(bundle, statements)
    leave_out_platform(bundle, statements, warn)
    libraries = libraries_of(found, bundle.classes, statements)
    if out and isinstance(bundle, CardBundle):
        _keep_policies(policy, lay_out(bundle.packages, out, bundle.other_paths))
    elif out:
        _keep_policies(policy, [out])
        check_output(bundle, out, path)
    rules = _bind(statements, {**libraries, **bundle.classes}, warn, strict=True)
    rules.stubs = stubs
    given = statements if as_paths(policy) else None
    libraries = _current(libraries, given, rules, target, warn)
    if any(map(is_outdated, bundle.classes.values())):
        from ifverifier.migration.proving import rules_for_inputs

        rules = rules_for_inputs(rules, bundle.classes, libraries, given is not None, warn)
    analysis = analyse(
        bundle.classes,
        libraries,
        rules,
        target=target,
        by_command=by_command,
        force=force,
        progress=progress,
    )
    _refuse_stubs(analysis, bundle.classes, libraries, statements)
    for message in idle_releases(analysis):
        warn(printable(message))
    if target != "host":
        _refuse_crowded(analysis, bundle.classes, libraries)
    if out and is_written(analysis, force) and isinstance(bundle, CardBundle):
        write_proved(bundle, analysis.classes, out)
    elif out and is_written(analysis, force):
        removed = write_output(bundle, analysis.classes, out, path, is_proved)
        if removed:
            warn(printable(f"{some(removed)}: removed, as the inputs no longer have it"))
    return Proved(**vars(analysis), inputs=bundle.classes, libraries=libraries, shares=rules.shares)


def _keep_policies(policy: Paths, outputs: Iterable[Path]) -> None:
    policies = set(map(real, as_paths(policy)))
    for path in outputs:
        if real(path) in policies:
            raise InputError(f"{path}: cannot be written (it is a policy); name another output")


def _current(
    libraries: Classes, policy: Policy | None, rules: Rules, target: str, warn: Warn
) -> Classes:
    """The libraries, with a new certificate for each that has format 1."""
    if not any(map(is_outdated, libraries.values())):
        return libraries
    from ifverifier.migration.proving import renewed_libraries

    return renewed_libraries(libraries, policy, rules.level, target, warn)


def _refuse_stubs(analysis: Analysis, inputs: Classes, libraries: Classes, policy: Policy) -> None:
    from ifverifier.stubs import stub_refusals

    if refusals := stub_refusals(inputs, libraries, policy):
        analysis.refusals += refusals
        analysis.classes = {}


def _refuse_crowded(analysis: Analysis, inputs: Classes, libraries: Classes) -> None:
    from ifverifier.loader.fit import crowded_methods
    from ifverifier.prover.findings import Refusal

    proved = reread(analysis.classes, inputs, libraries).values()
    for cls, method, offset in crowded_methods([*proved, *libraries.values()]):
        if cls.name in analysis.classes:
            cause = f"at offset {offset} it has more values in flight than the target allows"
            analysis.refusals.append(Refusal(java_name(cls.name), method, cause))
    if analysis.refusals:
        analysis.classes = {}


def is_written(analysis: Analysis, force: bool) -> bool:
    return not analysis.refusals and (force or not analysis.findings)


def check(
    inputs: Paths,
    *,
    policy: Paths = (),
    target: str = "host",
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> Verdict:
    """Loads annotated classes into a fresh checker, with `policy` as the floor."""
    from ifverifier.loader.batch import check_all
    from ifverifier.loader.outdated import Renewer
    from ifverifier.loader.packages import check_packages
    from ifverifier.loader.survey import survey
    from ifverifier.loader.verdicts import Rejection

    _known(target)
    paths = as_paths(inputs)
    bundle = read_packages(paths, warn=warn) if are_packages(paths) else read_inputs(paths)
    for message in Bundle(dangling=bundle.dangling).warnings():  # The rest are rejections here.
        warn(message)
    statements = _floor(policy, bundle.classes)
    leave_out_platform(bundle, statements, warn)
    compiled = _compiled(statements, bundle.classes, warn)
    if isinstance(bundle, CardBundle):
        return check_packages(bundle, compiled, target, progress)
    renewer = Renewer(compiled, statements, target, warn, progress)
    classes = renewer.inputs(bundle.classes, {})
    verdict = check_all(classes.values(), compiled, target, progress)
    renewer.report(verdict)
    survey(classes, verdict)
    for origin in bundle.unanalysed:
        reason = f"a JVM would run {origin} in place of the class that was checked"
        verdict.rejections.append(Rejection(None, "UNSUPPORTED", reason))
    return verdict


def load(
    inputs: Paths = (),
    *,
    store: PathName,
    policy: Paths = (),
    unload: str | Iterable[str] = (),
    dry_run: bool = False,
    target: str = "host",
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> StoreVerdict:
    """Unloads classes or packages from a store, then loads the inputs: all of it, or nothing."""
    from ifverifier.atomic import replacing
    from ifverifier.loader import storefile
    from ifverifier.loader.outdated import Renewer
    from ifverifier.loader.package_store import change_packages
    from ifverifier.loader.store import floor_of

    _known(target)
    path, names = as_path(store), [unload] if isinstance(unload, str) else list(unload)
    files = as_paths(inputs)
    bundle = _read(files, warn) if files else Bundle()
    statements = _floor(policy, bundle.classes)
    leave_out_platform(bundle, statements, warn)
    arriving, digest = bundle.classes, storefile.digest(statements)
    with nullcontext() if dry_run else replacing(path) as replace:
        before = storefile.read(path)
        if before is None and names:
            raise InputError(f"{path}: there is no store to unload from")
        if before and statements and before.statements != digest:
            made = "another policy" if before.statements else "no policy"
            raise InputError(f"{path}: the store was made with {made}, and that cannot change")
        current = before or storefile.Store(_compiled(statements, arriving, warn), digest)
        if current.card or isinstance(bundle, CardBundle):
            verdict, after = change_packages(current, str(path), bundle, names, target, progress)
        else:
            renewer = Renewer(floor_of(current), statements, target, warn, progress)
            verdict, after = renewer.change(current, str(path), arriving, names)
        if replace and verdict.ok and after != before:
            replace(storefile.encode(after))
            verdict.written = True
    return verdict


def show(
    inputs: Paths, *, additions: bool = False, proofs: bool = False, warn: Warn = warnings.warn
) -> list[ClassView]:
    """What the certificates of annotated classes say. Nothing is checked."""
    from ifverifier.analyses.flow import section
    from ifverifier.analyses.flow.section.notation import describe
    from ifverifier.certificate.envelope import section_size
    from ifverifier.certificate.format import Section
    from ifverifier.report import books, facts, ranges
    from ifverifier.report.listing import ClassView

    views, plain = [], []
    classes: Classes = _read(inputs, warn).classes
    if any(map(is_outdated, classes.values())):
        from ifverifier.migration.showing import to_show

        classes = to_show(classes, proofs, warn)
    for cls in classes.values():
        if section.read(cls) is None:
            plain.append(f"{cls.origin}: has no certificate; `ifverifier prove -o` writes one")
            continue
        methods = describe(cls, additions=additions, proofs=proofs)
        sizes = section.sizes(cls)
        for tag in (Section.ACCESS, Section.RANGES, Section.EXACT):
            if size := section_size(cls, tag):  # The flow section counts every other one as policy.
                sizes |= {"policy": sizes["policy"] - size, tag.name.lower(): size}
        name, rules = java_name(cls.name), books.describe(cls)
        package = java_name(cls.unit.name) if isinstance(cls.unit, Package) else None
        exact, marks = facts.describe(cls), ranges.describe(cls)
        views.append(ClassView(name, methods, len(cls.data), sizes, rules, package, exact, marks))
    if not views:
        raise InputError(plain[0])
    for message in dict.fromkeys(plain):
        warn(message)
    return views


def init(
    inputs: Paths,
    *,
    classpath: Paths = (),
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> str:
    """A commented starter policy, from the classes' fields and from what is found with it."""
    from ifverifier.prover.access.stages import first_look
    from ifverifier.prover.analysis import analyse
    from ifverifier.report import starter

    path = as_class_path(classpath)
    bundle, found = _program(inputs, warn, path)
    require_imports(bundle, Policy())
    leave_out_platform(bundle, None, warn)
    classes = bundle.classes
    libraries = libraries_of(found, classes, Policy())
    everything = {**libraries, **classes}
    annotated = bind(Policy(), everything, platform(), strict=True)
    libraries = _current(libraries, None, annotated, "host", warn)
    usage, offers = first_look(classes, libraries, annotated, progress)
    fields = starter.survey(classes, annotated, usage)
    rules = _bind(starter.guesses(fields), everything, warn, strict=True)
    analysis = analyse(classes, libraries, rules, progress=progress)
    _refuse_stubs(analysis, classes, libraries, Policy())
    return starter.render(fields, analysis, offers)


def access(
    inputs: Paths,
    *,
    policy: Paths = (),
    classpath: Paths = (),
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> AccessTable:
    """For each command of an applet: its sensitive operations, and what always comes first."""
    from ifverifier.prover.access.stages import table_of

    return table_of(*_bound(inputs, policy, classpath, warn), progress)


def channels(
    inputs: Paths,
    *,
    policy: Paths = (),
    classpath: Paths = (),
    scenarios: PathName | None = None,
    everything: bool = False,
    progress: Progress | None = None,
    warn: Warn = warnings.warn,
) -> Channels:
    """What each release can give away, and which applets can signal to each other.

    `scenarios` is a folder for APDU scripts. With `everything`, cryptography is counted too.
    """
    from ifverifier.prover.channels.stages import channels_of
    from ifverifier.report import scripts

    folder = None if scenarios is None else as_path(scenarios)
    program = _bound(inputs, policy, classpath, warn)
    found = channels_of(*program, everything=everything, progress=progress)
    if folder:
        scripts.write(found.channels, folder)
    return found


def _bound(
    inputs: Paths, policy: Paths, classpath: Paths, warn: Warn
) -> tuple[Classes, Classes, Rules]:
    """The inputs, their libraries and their policy."""
    path = as_class_path(classpath)
    bundle, found = _program(inputs, warn, path)
    statements = read_policy(as_paths(policy), [*bundle.classes.values(), *found.values()])
    require_imports(bundle, statements)
    leave_out_platform(bundle, statements, warn)
    libraries = libraries_of(found, bundle.classes, statements)
    rules = _bind(statements, {**libraries, **bundle.classes}, warn, strict=True)
    return bundle.classes, libraries, rules


def images(
    inputs: Paths = (),
    *,
    output: PathName,
    policy: Paths = (),
    contracts: Iterable[str] = SETS,
    jvm: bool = False,
    warn: Warn = warnings.warn,
) -> dict[Path, int]:
    """Writes the contracts and the compiled policy for a port, and returns each file's size.

    The inputs only help to resolve the policy's names, as in `load`. If they are CAP files, the
    images are for a card that is to hold those builds. With `jvm`, the class loader for a JVM is
    built and written beside them.
    """
    from ifverifier.images.pair import PAIR, chosen_contracts, write_pair
    from ifverifier.loader.jvm import build_loader
    from ifverifier.loader.packages import card_images

    bundle = _read(inputs, warn) if as_paths(inputs) else Bundle()
    compiled = _compiled(_floor(policy, bundle.classes), bundle.classes, warn)
    if not isinstance(bundle, CardBundle):
        rom = chosen_contracts(contracts)
    elif jvm or {*contracts} != {*SETS}:
        raise InputError("a card has one set of contracts and no JVM, so give class files for that")
    else:
        rom, compiled = card_images(compiled, bundle.packages, bundle.export_files)
    _keep_policies(policy, (as_path(output) / name for name in PAIR))
    return write_pair(as_path(output), rom, compiled, build_loader() if jvm else {})


def card(
    inputs: Paths = (),
    *,
    policy: Paths = (),
    target: str = "avr",
    port: int = PORT,
    tell: Callable[[str], None] = print,
    warn: Warn = warnings.warn,
) -> NoReturn:
    """Puts an empty simulated card into PC/SC's virtual reader, until it is interrupted.

    The inputs are not loaded. They are the builds that the floor is for, as in `images`.
    """
    from ifverifier.bridge.reader import serve
    from ifverifier.loader.device import CardDevice
    from ifverifier.loader.device.variants import OPTIONAL_SECTIONS
    from ifverifier.loader.packages import card_images

    bundle = _read(inputs, warn) if as_paths(inputs) else CardBundle()
    if not isinstance(bundle, CardBundle):
        raise InputError("a card loads no class files; give CAP files")
    if as_paths(policy) and not bundle.packages:
        raise InputError("a card knows no names, so give the CAP files that the policy is about")
    compiled = _compiled(_floor(policy, bundle.classes), bundle.classes, warn)
    contracts, floor = card_images(compiled, bundle.packages, bundle.export_files)
    with CardDevice(target, floor, sections=OPTIONAL_SECTIONS, contracts=contracts) as device:
        serve(device, port, tell)


def _known(target: str) -> None:
    if target not in TARGETS:
        raise InputError(f"{target}: the targets are {', '.join(TARGETS)}")


def _program(
    inputs: Paths,
    warn: Warn,
    classpath: Sequence[Path],
    output: Path | None = None,
    *,
    embed: bool = False,
) -> tuple[Bundle, Classes]:
    """The inputs, to be analysed, and the classes on the class path."""
    bundle = _read(inputs, warn, classpath, output, embed)
    if isinstance(bundle, CardBundle):
        return bundle, bundle.libraries
    if embed:
        raise InputError("only a CAP file can embed its certificate; a class has an attribute")
    return bundle, read_class_path(classpath)


def _read(
    inputs: Paths,
    warn: Warn,
    classpath: Sequence[Path] = (),
    output: Path | None = None,
    embed: bool | None = None,
) -> Bundle:
    paths = as_paths(inputs)
    bundle = (
        read_packages(paths, classpath, warn, output=output, embed=embed)
        if are_packages(paths)
        else read_inputs(paths, classpath=classpath, output=output, is_proved=is_proved)
    )
    for message in bundle.warnings(writing=output is not None):
        warn(message)
    return bundle


def _bind(statements: Policy, classes: Classes, warn: Warn, *, strict: bool) -> Rules:
    rules = bind(statements, classes, platform(), strict=strict)
    for message in rules.warnings:
        warn(message)
    return rules


def _floor(policy: Paths, classes: Classes) -> Policy | None:
    """No policy sets no floor, whereas an empty one permits no release."""
    files = as_paths(policy)
    return read_policy(files, classes.values()) if files else None


def _compiled(statements: Policy | None, classes: Classes, warn: Warn) -> bytes:
    from ifverifier.images.images import policy_image

    return policy_image(_bind(statements, classes, warn, strict=False) if statements else None)
