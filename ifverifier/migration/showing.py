"""What `show` makes of format 1, whose signatures can still be read, and whose proofs cannot."""

from collections.abc import Callable, Mapping

from ifverifier.containers.classfile import ClassFile
from ifverifier.containers.classfile.inputs import some
from ifverifier.migration import is_outdated
from ifverifier.text import printable

Classes = Mapping[str, ClassFile]


def to_show(classes: Classes, proofs: bool, warn: Callable[[str], None]) -> Classes:
    if not proofs:
        origins = some([cls.origin for cls in classes.values() if is_outdated(cls)])
        warn(printable(f"{origins}: has certificate format 1; these are the signatures it holds"))
        return classes
    from ifverifier.migration.renewal import Terms, renew

    renewal = renew(classes, {}, Terms())
    if renewal.classes:
        warn(renewal.notice("these are the new signatures, proofs and sizes"))
    for name, reason in renewal.refused.items():
        cause = f"has certificate format 1, and is shown with no proof: {reason}"
        warn(printable(f"{classes[name].origin}: {cause}"))
    return {**classes, **renewal.classes}
