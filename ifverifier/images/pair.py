"""The two images that a port of the checker needs, written together so that they match."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ifverifier.atomic import is_read_only, replacing
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image
from ifverifier.platform import SETS


def write_pair(folder: Path, sets: Iterable[str], policy: bytes) -> dict[Path, int]:
    """Returns the size of each file. Neither is replaced unless both can be."""
    chosen = {"core", *sets}
    if unknown := chosen.difference(SETS):
        raise InputError(f"{min(unknown)}: the sets of contracts are {', '.join(SETS)}")
    images = {
        folder / "contracts.bin": contracts_image(name for name in SETS if name in chosen),
        folder / "policy.bin": policy,
    }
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
