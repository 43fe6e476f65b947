"""Scenarios as APDU scripts, one file each."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ifverifier.atomic import replacing
from ifverifier.errors import InputError
from ifverifier.prover.channels.results import Channel, Scenario
from ifverifier.report.channels import title
from ifverifier.text import printable

_LONGEST_NAME = 150


def _lines(channel: Channel, scenario: Scenario) -> Iterator[str]:
    yield f"# {channel.verdict}: {title(channel)}"
    yield '# Each line is "install AID CLASS PARAMETERS", "reset", or "COMMAND -> RESPONSE".'
    for aid, applet, parameters in scenario.installs:
        yield f"install {aid.hex().upper()} {applet} {parameters.hex().upper()}"
    for each in scenario.exchanges:
        line = f"{each.command.hex().upper()} -> {each.response.hex().upper()}"
        yield line + f"  # {each.note}" * bool(each.note) if each.command else "reset"


def write(channels: Iterable[Channel], folder: Path) -> list[Path]:
    """A file of the same name is replaced, and any other is left."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from error
    written: dict[str, Path] = {}
    for channel in channels:
        if not channel.scenario:
            continue
        stem = name = re.sub(r"[^A-Za-z0-9_.]+", "-", title(channel)).strip("-.")[:_LONGEST_NAME]
        number = 1
        while name.lower() in written:
            number += 1
            name = f"{stem}-{number}"
        written[name.lower()] = path = folder / f"{name}.apdu"
        script = "".join(f"{printable(each)}\n" for each in _lines(channel, channel.scenario))
        with replacing(path) as replace:
            replace(script.encode())
    return list(written.values())
