"""The report of `show`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ifverifier.containers.classfile import method_type
from ifverifier.report.words import Style, classes, count, dump

if TYPE_CHECKING:
    from ifverifier.analyses.flow.section.notation import MethodView


@dataclass(frozen=True)
class ClassView:
    name: str
    methods: list[MethodView]
    size: int
    """Of the annotated class file, in bytes."""
    sizes: dict[str, int]
    """Of the certificate, in bytes by part."""
    access: Sequence[str] = ()
    """Its books of access rules and its claims under them, as lines."""
    package: str | None = None
    """Set if it is from a CAP file. The sizes are then those of that package's load file."""
    exact: Sequence[str] = ()
    """The exact facts that its proofs rely on, as lines."""
    ranges: Sequence[str] = ()
    """Its marks, and the ranges of its signatures, as lines."""


def as_json(views: Sequence[ClassView]) -> str:
    listed = [
        {
            "class": view.name,
            "methods": [
                {"name": m.name, "descriptor": m.descriptor, "flows": m.flows, "proof": m.proof}
                for m in view.methods
            ],
            "access": view.access,
            **({"exact": view.exact} if view.exact else {}),
            **({"ranges": view.ranges} if view.ranges else {}),
            **({"package": view.package} if view.package else {}),
            "size": view.size,
            "sizes": view.sizes,
        }
        for view in views
    ]
    return dump({"classes": listed})


def as_text(views: Sequence[ClassView], sizes: bool, style: Style) -> str:
    blocks = [list(_class(view, sizes, style)) for view in views]
    packages = {view.package: view for view in views if view.package and sizes}
    blocks += ([style(f"package {name}", "bold"), *_sizes([v])] for name, v in packages.items())
    measured = list(packages.values()) or views
    if sizes and len(measured) > 1:
        every = count(len(packages), "package") if packages else classes(len(views))
        blocks.append([style(f"All {every}", "bold"), *_sizes(measured)])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _class(view: ClassView, sizes: bool, style: Style) -> Iterator[str]:
    yield style(f"class {view.name}", "bold")
    for method in view.methods:
        declared = method_type(method.descriptor)
        types = ", ".join(map(str, declared.parameters))
        result = "" if method.name.startswith("<") else f"{declared.result} "
        yield style(f"  {result}{method.name}({types})", "cyan")
        yield from (style(f"    {flow}") for flow in method.flows)
        if not method.flows:
            yield style("    no flows", "dim")
        if method.proof:
            yield "    proof:"
            yield from (style(f"      {line}") for line in method.proof)
    yield from (style(f"  {line}") for line in (*view.access, *view.ranges, *view.exact))
    if sizes and not view.package:
        yield from _sizes([view])


def _sizes(views: Sequence[ClassView]) -> Iterator[str]:
    parts: Counter[str] = Counter()
    for view in views:
        parts.update(view.sizes)
    plain = sum(view.size for view in views) - parts.total()
    yield f"  {'without certificate':<20}{plain:>11,} bytes"
    for part, size in (*parts.items(), ("certificate", parts.total())):
        yield f"  {part.replace('_', ' '):<20}{size:>11,} bytes {size / plain:>7.1%}"
