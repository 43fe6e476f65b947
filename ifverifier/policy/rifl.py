"""Reads RIFL, the XML format for information-flow requirements, in its two Java dialects."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ifverifier.containers.classfile import is_method_descriptor, method_type
from ifverifier.errors import InputError
from ifverifier.policy.statements import MAX_NAME_PARTS, MAX_TEXT, Name, Policy, Port

_MAX_DEPTH = 100
_GROUPS = ("category", "source", "sink")
_KINDS: dict[str, Literal["field", "parameter", "returnvalue"]] = {
    "field": "field",
    "parameter": "parameter",
    "returnvalue": "returnvalue",
}
_CHILDREN = {
    "": ("riflspec",),
    "riflspec": ("interfacespec", "domains", "flowrelation", "domainassignment", "hatches"),
    "interfacespec": ("assignable",),
    "assignable": _GROUPS,
    "category": _GROUPS,
    "source": tuple(_KINDS),
    "sink": tuple(_KINDS),
    "domains": ("domain",),
    "flowrelation": ("flow",),
    "domainassignment": ("assign",),
}

_CLASS = r"[\w$]+(?:[./][\w$]+)*"
_JAVA_TYPE = rf"{_CLASS}(?:\[\])*"
_METHOD = r"([\w$]+|<init>|<clinit>)"
_BYTECODE_METHOD = rf"{_METHOD}(\([\w$./;\[]*\)[\w$./;\[]+)"
_SOURCE_METHOD = rf"{_METHOD}\(({_JAVA_TYPE}(?:,{_JAVA_TYPE})*)?\)"


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    children: list["_Element"]
    file: str
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {cause}")

    def get(self, attribute: str) -> str:
        value = self.attributes.get(attribute, "").strip()
        if not value:
            raise self.error(f"<{self.tag}> has no {attribute!r}")
        if len(value) > MAX_TEXT:
            raise self.error(f"{attribute!r} has over {MAX_TEXT} characters")
        return value

    def find(self, *tags: str) -> Iterator["_Element"]:
        for child in self.children:
            if child.tag in tags:
                yield child
            yield from child.find(*tags)


def parse_rifl(text: str, file: str, policy: Policy) -> None:
    """Adds the sources and sinks of one file to `policy`."""
    root = _parse_xml(text, file)
    is_high = _levels(root)
    assignables = list(root.find("assignable"))
    handles = {assignable.get("handle") for assignable in assignables}
    domains: dict[str, str] = {}
    for assign in root.find("assign"):
        handle, domain = assign.get("handle"), _domain(assign, "domain", list(is_high))
        if handle not in handles:
            raise assign.error(f"no <assignable> has the handle {handle!r}")
        if domains.setdefault(handle, domain) != domain:
            raise assign.error(f"the handle {handle!r} is assigned to two domains")
    policy.ports = policy.ports or []
    for assignable in assignables:
        handle = assignable.get("handle")
        if handle not in domains:
            raise assignable.error(f"the handle {handle!r} is assigned to no domain")
        for end in assignable.find("source", "sink"):
            policy.ports += [
                _port(element, end.tag == "source", is_high[domains[handle]])
                for element in end.children
            ]


def _parse_xml(text: str, file: str) -> _Element:
    """Expat reads no external DTD, and entities are refused where they are declared."""
    from xml.parsers import expat  # Few runs need it.

    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()
    path = [_Element("", {}, [], file, 1)]

    def here(tag: str = "") -> _Element:
        return _Element(tag, {}, [], file, parser.CurrentLineNumber + skipped)

    def start(tag: str, attributes: dict[str, str]) -> None:
        element, parent = here(tag)._replace(attributes=attributes), path[-1]
        if not parent.tag and tag != "riflspec":
            raise element.error(f"not a RIFL file: it starts with <{tag}>, not <riflspec>")
        if tag not in _CHILDREN.get(parent.tag, ()):
            raise element.error(f"<{tag}> inside <{parent.tag}> is not supported")
        if len(path) > _MAX_DEPTH:
            raise element.error(f"elements are nested more than {_MAX_DEPTH} deep")
        parent.children.append(element)
        path.append(element)

    def refuse_entity(*_: object) -> None:
        raise here().error("XML entities are not allowed in a policy")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{file}:{error.lineno + skipped}: bad XML: {cause}") from None
    return path[0].children[0]


def _levels(root: _Element) -> dict[str, bool]:
    """Whether each domain is the high one."""
    elements = {domain.get("name"): domain for domain in root.find("domain")}
    names = list(elements)
    if len(names) != 2:
        blamed = elements[names[2]] if len(names) > 2 else root
        raise blamed.error(f"exactly two domains are supported, and this file has {names}")
    flows = {(_domain(f, "from", names), _domain(f, "to", names)) for f in root.find("flow")}
    upward = [(low, high) for low, high in flows if low != high]
    if len(upward) != 1:
        raise next(root.find("flowrelation"), root).error(
            f"exactly one of {names[0]!r} and {names[1]!r} must be allowed to flow to the other"
        )
    low, high = upward[0]
    return {low: False, high: True}


def _domain(element: _Element, attribute: str, names: list[str]) -> str:
    name = element.get(attribute)
    if name not in names:
        raise element.error(f"no <domain> has the name {name!r}")
    return name


def _port(element: _Element, is_source: bool, is_high: bool) -> Port:
    written = element.get("class")
    owner = written[1:-1] if written.startswith("L") and written.endswith(";") else written
    parts = re.split("[./]", owner)
    if not re.fullmatch(_CLASS, owner) or len(parts) >= MAX_NAME_PARTS:
        raise element.error(f"{written!r} is not the name of a class")
    member, types = (element.get("name"), None) if element.tag == "field" else _method(element)
    position = 0
    if element.tag == "parameter":
        number = element.get("parameter")
        if not number.isdecimal() or int(number) > len(types or ()):
            raise element.error(f"{member} has no parameter {number!r}")
        position = int(number)
    name = Name((*parts, member), types, element.file, element.line)
    return Port(_KINDS[element.tag], name, position, is_source, is_high)


def _method(element: _Element) -> tuple[str, tuple[str, ...]]:
    """The name and parameter types of `f(I[B)V`, or of `f(int, byte[])`."""
    written = element.get("method")
    compact = "".join(written.split())
    match = re.fullmatch(_BYTECODE_METHOD, compact.replace(".", "/"))
    if match and is_method_descriptor(match[2]):
        return match[1], tuple(map(str, method_type(match[2]).parameters))
    if match := re.fullmatch(_SOURCE_METHOD, compact):
        return match[1], tuple(match[2].split(",")) if match[2] else ()
    raise element.error(f"{written!r} is not a method with its parameter types")
