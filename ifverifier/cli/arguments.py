"""What users may type."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ifverifier import __version__
from ifverifier.bridge import PORT
from ifverifier.errors import InputError
from ifverifier.loader import TARGETS

_STATUS = """\
exit status: 0 fine; 1 a leak, a broken rule, a rejected class, or code that cannot be analysed;
2 the command could not do its job"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="ifverifier",
        description="Proves, and checks, that the secrets of Java classes stay secret.",
        epilog=_STATUS,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ifverifier {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {}
    for name, (summary, add_options) in _COMMANDS.items():
        parsers[name] = command = commands.add_parser(
            name, help=summary, description=summary, epilog=_STATUS, allow_abbrev=False
        )
        command.add_argument(
            "inputs",
            metavar="INPUT",
            nargs="*" if name in ("load", "images", "card") else "+",
            type=_path,
            help="a .class file, a .jar, a .cap or .ijc file, or a folder of them",
        )
        add_options(command)

    arguments, rest = parser.parse_known_args(argv)
    command = parsers[arguments.command]
    for word in rest:  # argparse leaves the inputs that follow an option.
        if word.startswith("-") or not word:
            command.error(f"unrecognised argument: {word!r}")
        arguments.inputs.append(Path(word))
    if arguments.command == "load" and not (
        arguments.inputs or arguments.unload or os.path.exists(arguments.store)
    ):
        command.error("give an INPUT to load, or --unload")
    return arguments


def _prove(command: argparse.ArgumentParser) -> None:
    _policy(command, "a policy file; several add up")
    command.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=_path,
        help="where to write the proved code: a .jar, .zip, .cap or .ijc file, or else a folder",
    )
    command.add_argument(
        "--force", action="store_true", help="write them despite leaks; `check` will reject them"
    )
    command.add_argument(
        "--embed",
        action="store_true",
        help="put a CAP file's certificate among its static fields, so that any loader sends it",
    )
    _classpath(command)
    _target(command, "fit the proofs to this checker's bounds")
    _format(command, "sarif", "html")
    _search_path(command, "--source-path", "folders of Java sources, the only ones to quote from")
    command.add_argument(
        "--baseline", metavar="FILE", type=_path, help="fail only on findings that FILE lacks"
    )
    command.add_argument(
        "--write-baseline", metavar="FILE", type=_path, help="accept today's findings, in FILE"
    )


def _check(command: argparse.ArgumentParser) -> None:
    _policy(command, "reject classes proved under a weaker policy; several add up")
    _target(command, "where the checker runs; devices are simulated")
    _format(command)


def _load(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--store", metavar="PATH", type=_path, required=True, help="the store; made if absent"
    )
    _policy(command, "the store's policy, fixed when it is made; several add up")
    command.add_argument(
        "--unload",
        metavar="NAME",
        action="append",
        default=[],
        help="first remove this class or package; may be repeated",
    )
    command.add_argument("--dry-run", action="store_true", help="give the verdict, change nothing")
    _target(command, "where the checker runs; devices are simulated")
    _format(command)


def _show(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--all", action="store_true", help="include the roots that the talk's notation lacks"
    )
    command.add_argument("--proofs", action="store_true", help="print the proofs beside the code")
    command.add_argument("--sizes", action="store_true", help="print certificate sizes by part")
    _format(command)


def _images(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        type=_path,
        required=True,
        help="where to write contracts.bin and policy.bin",
    )
    _policy(command, "the floor; several add up; the INPUTs help to resolve its names")
    command.add_argument(
        "--contracts",
        metavar="SETS",
        action="extend",
        type=lambda names: names.split(","),
        help="only these of core, java and javacard, separated by ','; core is always included",
    )
    command.add_argument(
        "--jvm", action="store_true", help="also build a class loader that checks inside a JVM"
    )


def _card(command: argparse.ArgumentParser) -> None:
    _policy(command, "the card's floor, for the builds that the INPUTs are; several add up")
    command.add_argument("--target", choices=TARGETS[1:], default="avr", help="its processor")
    command.add_argument(
        "--port", type=_port, default=PORT, help="of the virtual reader, on this machine"
    )


def _access(command: argparse.ArgumentParser) -> None:
    _policy(command, "also show its conditions, and fail if it has a broken access rule")
    _classpath(command)
    _format(command)


def _channels(command: argparse.ArgumentParser) -> None:
    _policy(command, "its releases; fail unless its `bounded` and `isolated from` rules hold")
    command.add_argument(
        "--scenarios", metavar="FOLDER", type=_path, help="where to write each as an APDU script"
    )
    command.add_argument(
        "--all", action="store_true", help="also count ciphers, signatures and their like"
    )
    _classpath(command)
    _format(command, "html")


def _policy(command: argparse.ArgumentParser, text: str) -> None:
    command.add_argument("-p", "--policy", action="append", default=[], type=_path, help=text)


def _classpath(command: argparse.ArgumentParser) -> None:
    _search_path(
        command, "--classpath", "libraries that are analysed but not written; 'lib/*' is its jars"
    )


def _target(command: argparse.ArgumentParser, text: str) -> None:
    command.add_argument("--target", choices=TARGETS, default="host", help=text)


def _format(command: argparse.ArgumentParser, *more: str) -> None:
    choices = ("text", "json", *more)
    command.add_argument("--format", choices=choices, default="text", help="of the report")


def _search_path(command: argparse.ArgumentParser, option: str, text: str) -> None:
    command.add_argument(
        option,
        metavar="PATH",
        action="extend",
        default=[],
        type=lambda path: [Path(entry) for entry in path.split(os.pathsep) if entry],
        help=f"{text}; separate with '{os.pathsep}', or repeat",
    )


def _path(word: str) -> Path:
    if not word:  # An unset shell variable must not come to mean the current folder.
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(word)


def _port(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) <= 0xFFFF):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(word)


_COMMANDS = {
    "prove": ("Analyse classes, report leaks, and write annotated classes.", _prove),
    "check": ("Verify annotated classes with the C checker.", _check),
    "load": ("Verify annotated classes against dictionaries that persist.", _load),
    "show": ("Print the signatures of annotated classes.", _show),
    "access": ("List each command's sensitive operations, and what guards them.", _access),
    "channels": ("Say how much each release can give away, and who can signal.", _channels),
    "init": ("Print a starter policy.", _classpath),
    "images": ("Write the contracts and the compiled policy for a device or a JVM.", _images),
    "card": ("Put a simulated card behind PC/SC, for a loader to install into.", _card),
}
