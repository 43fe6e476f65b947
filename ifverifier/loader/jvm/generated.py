"""What the Java loader shares with Python: the store's layout, and each rejection's words."""

import json
from collections.abc import Iterator

from ifverifier.images.reasons import REASONS
from ifverifier.images.records import At, Record, Store
from ifverifier.images.statuses import Status
from ifverifier.loader.verdicts import described


def java_source() -> str:
    """The class `Generated`. An *outcome* is a status in its high byte, and a reason in its low."""
    outcomes = {status << 8 | number: (status, number) for status, number in REASONS}
    statuses = {outcome: status.name for outcome, (status, _) in outcomes.items()}
    words = {outcome: described(*both) for outcome, both in outcomes.items()}
    return "\n".join(
        [
            "package ifverifier.jvm;",
            "final class Generated {",
            *(f"static final int {name} = {value};" for name, value in _constants()),
            *_table("status", statuses),
            *_table("words", words),
            "}",
        ]
    )


def _constants() -> Iterator[tuple[str, int]]:
    for prefix, numbers in (("RECORD", Record), ("AT", At), ("STORE", Store)):
        for name, member in numbers.__members__.items():
            yield f"{prefix}_{name}", int(member)
    yield "OK", int(Status.OK)
    for (status, number), reason in REASONS.items():
        yield f"WHY_{reason.name}", status << 8 | number


def _table(name: str, texts: dict[int, str]) -> Iterator[str]:
    yield f"static String {name}(int outcome) {{ switch (outcome) {{"
    for outcome, text in texts.items():
        yield f"case {outcome}: return {json.dumps(text)};"
    yield 'default: return "outcome " + outcome; } }'
