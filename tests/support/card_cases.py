"""The programs in tests/programs that a card could hold, as CAP files."""

import shutil
from dataclasses import dataclass
from functools import cache, cached_property

from ifverifier.errors import InputError
from ifverifier.images.cap.floor import cap_floor
from ifverifier.images.images import policy_image
from ifverifier.packages import read_packages, reread
from ifverifier.policy.annotations import PACKAGE
from support.cases import Program, lab, work_folder
from support.converter import UNNAMED, Unconvertible, convert


@dataclass(frozen=True)
class CardProgram(Program):
    """CAP files and their policy."""

    @cached_property
    def bundle(self):
        return read_packages([self.folder])

    @property
    def classes(self):
        return self.bundle.classes

    @cached_property
    def floor(self):
        return cap_floor(policy_image(self.rules()), self.bundle.packages)

    @cached_property
    def proved(self):
        """Its classes, with certificates even if they leak."""
        return reread(self.analysis.classes, self.classes, {})


@cache
def _silent_out():
    """A card cannot print, so `Out.put` writes a public field."""
    (folder := work_folder() / "card").mkdir()
    source = "public class Out { static int last; public static void put(int v) { last = v; } }"
    (folder / "Out.java").write_text(source)
    lab().compile([folder / "Out.java"], folder, "8")
    return folder / "Out.class"


@cache
def on_card(case):
    """None if it does not convert, or its policy or its code is then refused. Annotations would be
    lost, and with them its secrets."""
    program = case.compiled()
    if any(cls.mentions(PACKAGE) for cls in program.classes.values()):
        return None
    folder = program.folder.with_name(f"{case.name}.caps")
    classes = shutil.copytree(program.folder, folder.with_suffix(".classes"))
    if (classes / "Out.class").exists():
        shutil.copy(_silent_out(), classes)
    try:
        imported = f"import {UNNAMED}.*;\n" * (UNNAMED in convert([classes], folder))
        (policy := folder.with_suffix(".caps-policy")).write_text(imported + case.policy_text)
        converted = CardProgram(folder, policy)
        return converted if converted.floor and converted.analysis.classes else None
    except (Unconvertible, InputError):
        return None
