"""Loads packages into the checker of load files, and says in their names why one is rejected."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ifverifier.certificate.format import Section
from ifverifier.containers.cap import Package
from ifverifier.containers.cap.api import api_packages
from ifverifier.containers.cap.exports import Exports
from ifverifier.containers.classfile import decode_name, java_name
from ifverifier.images.cap.contracts import cap_contracts
from ifverifier.images.cap.floor import cap_floor
from ifverifier.images.cap.nameless import require_names
from ifverifier.images.images import compiled_rules
from ifverifier.images.statuses import Status
from ifverifier.loader.batch import Checker, Progress, sections_of
from ifverifier.loader.checker import CapChecker
from ifverifier.loader.floor import read_floor
from ifverifier.loader.package_verdicts import package_rejection
from ifverifier.loader.survey import survey
from ifverifier.loader.verdicts import AN_ENTRY, Verdict, advised, rejection
from ifverifier.packages import CardBundle
from ifverifier.platform import platform


def card_images(
    by_names: bytes,
    packages: Sequence[Package],
    export_files: Sequence[Exports],
    *,
    has_ranges: bool = True,
) -> tuple[bytes, bytes]:
    """The contracts and the floor of a card that is to hold these packages."""
    require_names(by_names, packages)
    contracts = cap_contracts(_built_in(by_names, export_files), has_ranges=has_ranges)
    return contracts, cap_floor(by_names, packages, export_files)


def _built_in(by_names: bytes, export_files: Sequence[Exports]) -> list[Exports]:
    """Those of the packages that the floor calls `outside`."""
    rules = compiled_rules(by_names)
    named = [decode_name(each[1]) for role, ports, each in rules if not (role or ports or each[0])]
    is_outside = platform().with_outside(named).is_platform
    vendors = (each for each in export_files if is_outside(f"{each.name}/"))
    return [*{each.aid: each for each in vendors if each.aid not in api_packages()}.values()]


@contextmanager
def open_card(
    verdict: Verdict, by_names: bytes, packages: Sequence[Package], export_files: Sequence[Exports]
) -> Iterator[Checker]:
    """An empty card of the verdict's target. The verdict gets a device's usage."""
    if verdict.target == "host":
        contracts, floor = card_images(by_names, packages, export_files)
        yield CapChecker(floor, contracts=contracts)
        return
    from ifverifier.loader.device import CardDevice
    from ifverifier.loader.device.variants import smallest

    sections = sections_of(next(iter(each.classes.values())) for each in packages)
    has_ranges = Section.RANGES in smallest(by_names, sections).sections
    contracts, floor = card_images(by_names, packages, export_files, has_ranges=has_ranges)
    with CardDevice(verdict.target, floor, sections=sections, contracts=contracts) as device:
        yield device
        verdict.usage = device.usage()


def check_packages(
    bundle: CardBundle, by_names: bytes, target: str, progress: Progress | None = None
) -> Verdict:
    load_packages(
        bundle.packages, by_names, bundle.export_files, verdict := Verdict(target), progress
    )
    return verdict


def load_packages(
    packages: Sequence[Package],
    by_names: bytes,
    export_files: Sequence[Exports],
    verdict: Verdict,
    progress: Progress | None = None,
) -> list[Package]:
    """Offers each to an empty card, in this order, and notes what it says. `by_names` is the
    floor for class files. Returns those that are accepted."""
    verdict.floor, loaded = read_floor(by_names), list[Package]()
    with open_card(verdict, by_names, packages, export_files) as checker:
        for done, package in enumerate(packages, 1):
            outcome = checker.load(package.load_file)
            if outcome.status is Status.OK:
                loaded.append(package)
                verdict.accepted += map(java_name, package.classes)
            else:
                image = checker.image() if outcome.record else b""
                rejected = package_rejection(outcome, image, package)
                verdict.rejections.append(advised(rejected, verdict.floor))
            if progress:
                progress(done, len(packages))
        outcome = checker.verdict()
    verdict.complete = outcome.status is Status.OK
    if outcome.status is Status.LEAK:  # A library that was loaded before its applet.
        verdict.pending.append(AN_ENTRY)
    elif not verdict.complete:
        verdict.rejections.append(rejection(outcome, b""))
    survey({name: cls for each in packages for name, cls in each.classes.items()}, verdict)
    return loaded
