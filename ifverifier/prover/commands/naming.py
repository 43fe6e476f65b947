"""Commands and their handlers, in words."""

from collections.abc import Sequence

from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.prover.commands.dispatch import is_process
from ifverifier.prover.commands.values import EVERY_COMMAND, SELECTING, members

_FEW = 24
"""So few commands have been picked out by a dispatch. More are what a gate before it has left."""
_LIFE_CYCLE = ("install", "select", "deselect", "uninstall", "getShareableInterfaceObject")


def is_dispatched(commands: int) -> bool:
    return commands.bit_count() <= _FEW


def names_of(entry: Member, commands: int) -> tuple[str, ...]:
    """Such as `INS 2A`, one for each; or what the entry is, if it is not `process`."""
    if not is_process(entry):
        return (_entry_name(entry),)
    if commands and is_dispatched(commands):
        return tuple(map(_name, members(commands)))
    others = members(EVERY_COMMAND & ~commands & ~(1 << SELECTING))
    if 0 < len(others) <= _FEW:
        return (f"any command but {listed([_name(each) for each in others])}",)
    return ("any command" if not commands or not others else "many commands",)


def listed(names: Sequence[str]) -> str:
    """`INS 2A, 88` for `INS 2A` and `INS 88`."""
    numbers = [name.removeprefix("INS ") for name in names if name.startswith("INS ")]
    others = [name for name in names if not name.startswith("INS ")]
    return ", ".join([f"INS {', '.join(numbers)}"] * bool(numbers) + others)


def short_name(method: Member) -> str:
    """Without the package."""
    return f"{method.owner.name.rpartition('/')[2]}.{method.name}"


def _name(command: int) -> str:
    return "SELECT" if command == SELECTING else f"INS {command:02X}"


def _entry_name(entry: Member) -> str:
    if entry.owner.flags & Is.APPLET and entry.name in _LIFE_CYCLE:
        return entry.name
    if entry.owner.flags & Is.SHAREABLE and entry.name not in (CONSTRUCTOR, INITIALISER):
        return f"another applet's call of {short_name(entry)}"
    return short_name(entry)
