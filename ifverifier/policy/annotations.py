"""`@Secret`, `@Public` and `@Declassify`, for those who keep the policy in the source."""

from pathlib import Path

from ifverifier.containers.classfile import Annotation
from ifverifier.errors import InputError
from ifverifier.policy.statements import MAX_TEXT

PACKAGE = "ifverifier/annotations/"
SECRET, PUBLIC, DECLASSIFY = (PACKAGE + name for name in ("Secret", "Public", "Declassify"))


def annotation_sources() -> Path:
    """The folder to give `javac` as a source path: it holds `ifverifier/annotations/*.java`."""
    return Path(__file__).with_name("java")


def reason_of(annotation: Annotation, where: str) -> str:
    reason = annotation.values.get("value")
    if not isinstance(reason, str) or not 0 < len(reason.strip()) <= MAX_TEXT:
        raise InputError(f"{where} needs a reason, of at most {MAX_TEXT} characters")
    return reason.strip()
