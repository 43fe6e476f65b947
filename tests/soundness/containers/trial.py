"""Random programs of three kinds, in both containers."""

import shutil
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from soundness.access import programs as guarded
from soundness.access import trial as access_trial
from soundness.containers.both import Verdicts, verdicts
from soundness.generated import applets, source, trial

from support.cases import lab
from support.converter import Unconvertible

BATCH = 100
KINDS = ("source", "applets", "access")
_ON_A_CARD = (
    "arrays", "objects", "statics", "hidden", "loops", "switches", "throws", "faults", "first",
    "second", "act",
)  # fmt: skip


def trials(kind, first, count):
    """The seed and the verdicts of each that a card could hold, among so many programs."""
    for start in range(first, first + count, BATCH):
        seeds = range(start, min(start + BATCH, first + count))
        with TemporaryDirectory() as folder:
            work = Path(folder)
            for seed, parts in zip(seeds, built(kind, seeds, work), strict=True):
                try:
                    yield seed, verdicts(parts, work / f"both{seed}", embed=bool(seed % 2))
                except Unconvertible:
                    continue
                except Exception:
                    yield seed, Verdicts(False, False, traceback.format_exc(limit=-3))


def card_sink(work):
    """The class file of an `Out` that converts."""
    lab().compile([Path(__file__).with_name("Out.java")], work / "sink")
    return work / "sink/Out.class"


def built(kind, seeds, work):
    """For each program, its parts."""
    if kind == "access":
        programs = list(map(guarded.generate, seeds))
        access_trial.build(programs, work)
        return [[([work / p.package], work / p.package / "card.policy")] for p in programs]
    if kind == "applets":
        made = trial.build(list(map(applets.generate, seeds)), work, "8")
    else:
        made = trial.build([source.generate(seed, _ON_A_CARD) for seed in seeds], work, "8")
        sink = card_sink(work)
        for folder, _ in made:
            shutil.copy(sink, folder)
    return [[(part.folders, part.policy) for part in parts] for _, parts in made]
