"""The prover's stages, in order."""

from __future__ import annotations

from collections.abc import Mapping

from ifverifier.analyses.flow.lattice import Label
from ifverifier.certificate.format import HOST, SMALL
from ifverifier.containers.classfile import ClassFile
from ifverifier.images.records import Name
from ifverifier.policy import Rules
from ifverifier.prover.certify import annotated
from ifverifier.prover.explain.summary import summarise
from ifverifier.prover.findings import Analysis
from ifverifier.prover.infer.inference import Labels, Search
from ifverifier.prover.infer.sharing import choose_readers
from ifverifier.prover.link import channels
from ifverifier.prover.link.domains import Readers
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.fixpoint import Fixpoint, Progress


def analyse(
    classes: Mapping[str, ClassFile],
    libraries: Mapping[str, ClassFile],
    rules: Rules,
    *,
    target: str = "host",
    progress: Progress | None = None,
) -> Analysis:
    bounds = HOST if target == "host" else SMALL

    def solve(labels: Labels) -> Program:
        def with_readers(readers: Readers, program: Program | None = None) -> Program:
            program = program or Program(classes, libraries, rules, labels, readers)
            if not program.refusals:
                Fixpoint(program, bounds).run(progress)
            return program

        plain = Program(classes, libraries, rules, labels, {})
        bare_keys = [key for key, label in labels.items() if label is Label.PUBLIC]
        if bare_keys and plain.exposes_keys:
            return solve({**labels, **dict.fromkeys(bare_keys, Label.CONTENTS)})
        readers = choose_readers(plain, with_readers)
        program = with_readers(readers, None if readers else plain)
        program.assumed.judge()
        return program

    attempt = Search(rules, solve).run()
    program = attempt.program
    if not program.refusals:
        channels.check_sources(program)
    if program.has_secrets:
        _refuse_hidden_calls(program)
    if not attempt.leaks:
        channels.refuse_wrappers(program)
    # The checker takes this for a leak. It has no trace, so those that have one come first.
    if not attempt.leaks and program.entries.is_open():
        for member in program.entries.platform_sources:
            reason = "it is a source, and a platform method with no contract may call it"
            program.refuse(member.owner.name, member.name, reason)
    analysis = Analysis(rules.level, attempt.findings(), classes=annotated(program, bounds))
    analysis.refusals = list(program.refusals)
    summarise(program, analysis)
    return analysis


def _refuse_hidden_calls(program: Program) -> None:
    """The VM runs these where no signature shows it, so they cannot be allowed beside secrets."""
    for cls, name in program.entries.finalisers:
        program.refuse(cls.name, name, "a finaliser can show any object's secrets")
    for member in program.entries.unboxers:
        program.refuse(member.owner.name, member.name, "unboxing can call it unseen")
    for cls in program.classes:
        names = {each.name for each in cls.supertypes}
        if any(name.startswith((Name.ATOMICS.value, Name.BIG_NUMBERS.value)) for name in names):
            program.refuse(cls.name, None, "unboxing can call its overrides unseen")
        if Name.CLONEABLE.value in names and any(
            map(program.domains.has_strict_secret, cls.chain())
        ):
            program.refuse(
                cls.name, None, "it is strict secret, and a clone would share its secrets"
            )
