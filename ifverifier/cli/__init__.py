"""The `ifverifier` command: arguments in, exit status out."""

import gc
import os
from collections.abc import Sequence

from ifverifier.cli import console
from ifverifier.errors import InputError

FINE, REFUSED, FAILED = 0, 1, 2
_OBJECTS_A_COLLECTION = 200_000
"""Most of what a proof makes lives to its end. At Python's 700, it is searched again and again."""


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        return _run(argv)
    except InputError as error:
        problem = str(error)
    except KeyboardInterrupt:
        problem = "interrupted"
    except MemoryError:
        problem = "out of memory"
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except Exception as error:
        if os.environ.get("IFVERIFIER_DEBUG"):
            raise
        problem = f"internal error: {error!r}; IFVERIFIER_DEBUG=1 shows where"
    console.tell(f"error: {problem}")
    return FAILED


def _run(argv: Sequence[str] | None) -> int:
    from ifverifier.cli.arguments import parse

    try:
        arguments = parse(argv)
    except SystemExit:  # After --help or --version.
        console.emit("")
        return FINE

    from ifverifier.cli.commands import COMMANDS

    ok, report = COMMANDS[arguments.command](arguments)
    console.emit(report)
    return FINE if ok else REFUSED
