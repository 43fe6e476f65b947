"""CAP files for tests: those that a real converter made, and edited copies of them."""

from pathlib import Path

from ifverifier.images.images import NO_FLOOR
from ifverifier.loader.checker import CapChecker, Status
from ifverifier.packages import read_packages
from support.converter import archive, files_of

CONVERTED = Path(__file__).parents[1] / "containers/cap/converted"


def quiet(warning):
    pass


def copied(source, out, without=(), **changes):
    """A CAP file less some components. Each change is a function of a component's bytes."""
    components = {name: data for name, data in files_of(source).items() if name not in without}
    components |= {name: change(components[name]) for name, change in changes.items()}
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(archive(source.stem, components))
    return out


def answer(*paths, floor=NO_FLOOR):
    """What the checker says of proved packages: its first outcome that is not OK, or its last."""
    checker = CapChecker(floor)
    outcomes = [checker.load(each.load_file) for each in read_packages(paths).packages]
    return next((each for each in outcomes if each.status is not Status.OK), checker.verdict())
