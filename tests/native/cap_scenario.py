"""Scenarios for the checker of load files. Each names the reason for its rejection."""

from native.cap_draft import u2
from native.scenario import Scenario

from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.numbers import encoded_names
from ifverifier.certificate.symbols import encoded_list
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.reasons import REASONS
from ifverifier.images.statuses import Status

OK = None
_STATUSES = {reason.name: status for (status, _), reason in REASONS.items()}


def block(data):
    return u2(len(data)) + data


def rule(role, *members, ports=0, callers=(), sites=()):
    """A rule of the floor about these symbols."""
    names = encoded_list(members) + encoded_names("", "") + encoded_list(callers)
    return bytes((role, ports)) + names + block(u2(*sites)) + encoded_names("")


def general_rule(role, *names):
    return bytes((role, 0)) + b"".join(map(block, (b"", *names, *[b""] * 5)[:6]))


def card(reason, *steps, rules=(), first=Level.FAULTS | 4, floorless=..., **options):
    """With `rules`, the rejection is the floor's unless `floorless` says otherwise. The floor is
    otherwise the default one."""
    if floorless is ...:
        floorless = OK if rules else reason
    options.setdefault("contracts", cap_contracts())
    return Scenario(
        Status.OK if reason is OK else _STATUSES[reason],
        *steps,
        floor=bytes((first,)) + b"".join(rules),
        floorless=Status.OK if floorless is OK else _STATUSES[floorless],
        bounds=["cap"],
        reason=reason,
        **options,
    )


def twins(name, reason, make, honest, lying, **options):
    """`make` gives the steps, or the only one, from either of two arguments."""

    def steps(argument):
        made = make(argument)
        return made if isinstance(made, list) else [made]

    return {
        name: card(reason, *steps(lying), **options),
        f"{name}: its twin": card(OK, *steps(honest), **options | {"floorless": OK}),
    }
