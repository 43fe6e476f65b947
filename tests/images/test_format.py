"""What Python and C must agree on."""

import re
import subprocess
from pathlib import Path

import pytest

from ifverifier.certificate import format as fmt
from ifverifier.images import generate
from ifverifier.loader.checker import Status

NATIVE = Path(__file__).parents[2] / "native"
HEADER = NATIVE / "include/ifverifier.h"


def test_the_generated_header_is_current():
    committed = (NATIVE / "src/base/generated.h").read_text()
    assert committed == generate.header(), "run `python -m ifverifier.images.generate`"


@pytest.mark.parametrize(("bounds", "flags"), [(fmt.HOST, []), (fmt.SMALL, ["-DIFV_SMALL"])])
def test_the_bounds_are_the_headers(bounds, flags):
    macros = subprocess.check_output(["cc", "-E", "-dM", *flags, HEADER], text=True)
    found = re.findall(r"^#define IFV_(?:MAX_(\w+)|(FLIGHT_BYTES)) (\d+)$", macros, re.MULTILINE)
    assert {(most or flight).lower(): int(n) for most, flight, n in found} == bounds._asdict()


def test_the_statuses_are_the_headers():
    body = re.search(r"enum ifv_status \{(.*?)\}", HEADER.read_text(), re.DOTALL)[1]
    body = re.sub(r"/\*.*?\*/", "", body, flags=re.DOTALL)
    listed = [item.split() for item in body.split(",") if item.strip()]
    assert listed == [[f"IFV_{status.name}", "=", str(status.value)] for status in Status]
