"""What `prove` makes of format 1, among its inputs and on its class path."""

from collections.abc import Callable, Mapping

from ifverifier.analyses.flow.lattice import Level
from ifverifier.containers.classfile import ClassFile
from ifverifier.containers.classfile.inputs import some
from ifverifier.errors import InputError
from ifverifier.migration import is_outdated
from ifverifier.migration.carried import with_carried
from ifverifier.migration.claimant import Claimant
from ifverifier.migration.renewal import Terms, renew
from ifverifier.policy import Policy, Rules
from ifverifier.prover.analysis import analyse
from ifverifier.text import printable

Classes = Mapping[str, ClassFile]


def renewed_libraries(
    libraries: Classes,
    policy: Policy | None,
    level: Level,
    target: str,
    warn: Callable[[str], None],
) -> Classes:
    """The old claims rest on contracts and rules that have since been corrected, so none is
    believed. A library keeps its own releases and readers, as any proved one does."""
    renewal = renew(libraries, {}, Terms(policy, level, target, keeps_permissions=True))
    for name, reason in renewal.refused.items():
        cause = f"has certificate format 1, and cannot be proved again: {reason}"
        raise InputError(f"{libraries[name].origin}: {cause}")
    advice = "the library is not rewritten, so give it to `ifverifier prove -o` for a device"
    warn(renewal.notice(advice))
    return {**libraries, **renewal.classes}


def rules_for_inputs(
    rules: Rules, inputs: Classes, libraries: Classes, has_policy: bool, warn: Callable[[str], None]
) -> Rules:
    """With no policy given, the inputs' own is kept. Else they would come out with no secrets."""
    old = [cls for cls in inputs.values() if is_outdated(cls)]
    said = f"{some([cls.origin for cls in old])}: has certificate format 1, and is proved again"
    if has_policy:
        warn(printable(f"{said} under the given policy"))
        return rules
    claimants = list(map(Claimant, old))
    rules = with_carried(rules, claimants, {**libraries, **inputs}, permissions=True)
    level = max(each.certificate.level for each in claimants)
    # `flows implicit` was the default, and the default floor now asks for `flows faults`.
    was_default = level is Level.IMPLICIT and rules.observed is None
    if not (was_default and analyse(inputs, libraries, rules).ok):
        rules.level = level
    flows = f"`flows {rules.level.name.lower()}`"
    warn(printable(f"{said} under the policy that it carries, at {flows}"))
    return rules
