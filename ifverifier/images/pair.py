"""The two images that a port of the checker needs, written together so that they match."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from ifverifier.atomic import is_read_only, replacing
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image
from ifverifier.platform import SETS

PAIR = ("contracts.bin", "policy.bin")


def chosen_contracts(sets: Iterable[str]) -> bytes:
    chosen = {"core", *sets}
    if unknown := chosen.difference(SETS):
        raise InputError(f"{min(unknown)}: the sets of contracts are {', '.join(SETS)}")
    return contracts_image(name for name in SETS if name in chosen)


def write_pair(
    folder: Path, contracts: bytes, policy: bytes, port: Mapping[str, bytes]
) -> dict[Path, int]:
    """With the files of a `port`. Returns each size. None is replaced unless all can be."""
    files = {**dict(zip(PAIR, (contracts, policy), strict=True)), **port}
    images = {folder / name: data for name, data in files.items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error
    with ExitStack() as stack:
        writers = {path: stack.enter_context(replacing(path)) for path in images}
        for path in filter(is_read_only, images):
            raise InputError(f"{path}: cannot be written: it is read-only")
        for path, image in images.items():
            writers[path](image)
    return {path: len(image) for path, image in images.items()}
