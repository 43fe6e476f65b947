"""The policy's `bounded` and `isolated from` rules."""

from collections.abc import Iterator

from ifverifier.containers.classfile import method_type
from ifverifier.errors import InputError
from ifverifier.policy import Rules
from ifverifier.policy.rules import dotted
from ifverifier.policy.statements import Name
from ifverifier.program.hierarchy import Member
from ifverifier.prover.channels.results import Channel, Channels, Ruling

_PIN_CHECKS = ("PIN.check", "OwnerPIN.check", "OwnerPINx.check")


def names_method(name: Name, method: Member) -> bool:
    """By the class that declares it, by a subclass, or by a supertype that it overrides."""
    owner, named = method.owner, dotted(".".join(name.parts[:-1]))
    related = (*owner.supertypes, *owner.subtypes)
    if name.parts[-1] != method.name or all(dotted(each.name) != named for each in related):
        return False
    types = [dotted(str(each)) for each in method_type(method.descriptor).parameters]
    return name.types is None or (
        len(name.types) == len(types)
        and all(f".{e}".endswith(f".{dotted(w)}") for e, w in zip(types, name.types, strict=True))
    )


def names_channel(name: Name, channel: Channel) -> bool:
    """A PIN by its field or by the check, and a field that is released where it is read."""
    text = dotted(str(name))
    if channel.sort != "pin":
        return text == dotted(channel.release or "")
    is_check = text.removeprefix("javacard.framework.") in _PIN_CHECKS or text == channel.release
    held = dotted(channel.object or "")
    return is_check or held == text or held.startswith(f"{text}[")


def rulings(rules: Rules, found: Channels, named: dict[Name, list[Channel]]) -> Iterator[Ruling]:
    """`named` has the channels of each `bounded` rule."""
    for name in rules.bounded:
        if not named[name]:
            raise InputError(
                f"{name.where}: {name} is no release of these applets; "
                "name a method that is declassified, or a PIN's field"
            )
        worst = next((e for e in named[name] if e.verdict in ("unbounded", "unknown")), None)
        yield Ruling(f"bounded {name}", name.where, not worst, _why(worst) if worst else None)
    for pair in rules.isolated:
        for each in (name for name in pair if str(name) not in found.applets):
            raise InputError(
                f"{each.where}: {each} is not the package of an applet that was given; "
                f"those are {', '.join(found.applets)}"
            )
        why = next(_contacts(found, {str(each) for each in pair}), None)
        yield Ruling(f"{pair[0]} isolated from {pair[1]}", pair[0].where, not why, why)


def undecided(rules: Rules, reason: str) -> Iterator[Ruling]:
    for name in rules.bounded:
        yield Ruling(f"bounded {name}", name.where, False, f"it is not decided: {reason}")
    for first, second in rules.isolated:
        rule = f"{first} isolated from {second}"
        yield Ruling(rule, first.where, False, f"it is not decided: {reason}")


def _why(channel: Channel) -> str:
    subject = channel.object or "it"
    if channel.verdict == "unknown":
        return f"{subject} is not decided: {channel.reason}"
    return f"{subject} is unbounded"


def _contacts(found: Channels, pair: set[str]) -> Iterator[str]:
    for each in found.channels:
        if {each.sender, each.receiver} == pair and each.verdict == "unknown":
            yield f"{each.sender} to {each.receiver} is not decided: {each.reason}"
        elif {each.sender, each.receiver} == pair and each.verdict != "closed":
            yield f"{each.sender} can signal to {each.receiver}"
    for call in found.calls:
        if {call.caller, call.server} == pair:
            yield f"{call.caller} calls {call.method} of {call.server}"
