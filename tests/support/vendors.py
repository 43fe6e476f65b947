"""Proving the applets of tests/sharing/programs as their vendors would: each on its own."""

from itertools import count
from pathlib import Path

from ifverifier import prove
from ifverifier.containers.classfile import ACC_INTERFACE, read_inputs
from ifverifier.images.images import NO_FLOOR, policy_image
from ifverifier.loader.checker import HostChecker, Status
from ifverifier.loader.order import supertypes
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy


def classes_in(*folders):
    return list(read_inputs(folders).classes.values())


def interfaces(folder):
    """All that a vendor publishes."""
    return [Path(cls.origin) for cls in classes_in(folder) if cls.access & ACC_INTERFACE]


def ignore(warning):
    pass


class Vendors:
    def __init__(self, plain, folder):
        self.plain, self._folder, self._numbers = plain, folder, count()
        self.directory = self.prove("card/directory", holds=None)

    def fresh(self, name):
        return self._folder / f"{name}-{next(self._numbers)}"

    def policy(self, text):
        path = self.fresh("policy")
        path.write_text(text)
        return path

    def prove(self, packages, policy="", holds=(), *, force=False):
        """The folder of the annotated packages. Unless forced, they must have no finding."""
        output = self.fresh("proved")
        analysis = prove(
            [self.plain / package for package in packages.split()],
            policy=self.policy(policy),
            classpath=[] if holds is None else [self.directory, *holds],
            output=output,
            force=force,
            warn=ignore,
        )
        assert not analysis.refusals, analysis.refusals
        assert force or not analysis.findings, analysis.findings[0].target
        return output

    def answers(self, orders, floor, seeing=()):
        """What the C checker says of each order of classes: its first status that is not OK.
        The floor's names are resolved against `seeing`, as access rules need their classes."""
        image = NO_FLOOR
        if floor is not None:  # As in a store that is made before any of them arrives.
            classes = {cls.name: cls for cls in seeing}
            image = policy_image(
                bind(read_policy([self.policy(floor)]), classes, platform(), strict=False)
            )
        library = classes_in(self.directory)
        return {_answer(HostChecker(image), [*library, *order]) for order in orders}


def _answer(checker, classes):
    for cls in classes:
        if (status := checker.load(cls.data).status) is not Status.OK:
            return status
    return checker.verdict().status


def every_order(classes):
    """Each order in which supertypes come first."""
    names = {cls.name for cls in classes}
    if not classes:
        yield []
    for first in classes:
        if names.isdisjoint(supertypes(first)):
            for rest in every_order([cls for cls in classes if cls is not first]):
                yield [first, *rest]
