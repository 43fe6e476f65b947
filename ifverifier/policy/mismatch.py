"""Says that a name matches nothing, and what is nearest to it."""

from collections.abc import Iterable, Mapping, Sequence

from ifverifier.policy.lookup import Lookup, simple_name
from ifverifier.policy.names import conventional_class, nearest, splits, suggestion
from ifverifier.policy.rules import MethodName
from ifverifier.policy.statements import Name
from ifverifier.program.names import java_name

_NEAR_CLASS, _NEAR_MEMBER = 0.7, 0.65
"""The least share of letters in common. A class is picked from many more names than a member."""


def no_field(lookup: Lookup, name: Name) -> str:
    parts, suffix = name.parts, ""
    if len(parts) > 2 and parts[-1] == "length" and not any(map(lookup.knows, splits(parts[:-1]))):
        parts, suffix = parts[:-1], ".length"
    if lookup.is_platform(conventional_class(parts[:-1])):
        return f"{name} is in a platform class, whose fields cannot be labelled"
    message = f"no field matches {name}"
    owner = _nearest_class(parts[:-1], lookup.class_names)
    field = owner and nearest(parts[-1], (key[1] for key in lookup.fields(owner)), _NEAR_MEMBER)
    if not owner or not field:
        return message
    return message + _offer(name, f"{java_name(owner)}.{field}", suffix)


def no_method(lookup: Lookup, name: Name) -> str:
    message = f"no method matches {name}"
    in_platform = lookup.is_platform(conventional_class(name.parts[:-1]))
    classes = lookup.platform_names if in_platform else lookup.class_names
    owner = _nearest_class(name.parts[:-1], classes)
    methods = list(lookup.methods(owner)) if owner else []
    method = nearest(name.parts[-1], (method.name for method in methods), _NEAR_MEMBER)
    if not owner or not method:
        return message
    offer = str(MethodName(owner, method))
    if name.types is not None:
        overloads = (MethodName(owner, method, m.parameters) for m in methods if m.name == method)
        offer = nearest(f"{offer}({', '.join(name.types)})", map(str, overloads)) or offer
    return message + _offer(name, offer)


def no_domain(lookup: Lookup, name: Name) -> str:
    domain = _nearest_class(name.parts, lookup.class_names) or _nearest_package(
        name, lookup.packages
    )
    return f"no class or package matches {name}{_offer(name, java_name(domain)) if domain else ''}"


def no_import(lookup: Lookup, name: Name, packages: Iterable[str], *, is_package: bool) -> str:
    if is_package:
        kind, meant = "package", _nearest_package(name, packages)
    else:
        kind, meant = "class", _nearest_class(name.parts, lookup.class_names)
    return f"no {kind} matches {name}{_offer(name, java_name(meant)) if meant else ''}"


def no_contract(lookup: Lookup, name: Name, owner: str) -> str:
    meant = _nearest_class(owner.split("/"), lookup.platform_names)
    hint = suggestion(owner, [java_name(meant)] if meant else [], cutoff=0.93)
    return f"{java_name(owner)} has no contract, so {name} is taken as written{hint}"


def _nearest_class(parts: Sequence[str], by_simple_name: Mapping[str, list[str]]) -> str | None:
    """Only the simple name must be near. A forgotten package is the commonest slip, and a long one
    in common would make any two classes look alike."""
    simple = simple_name(parts[-1])
    word = simple if simple in by_simple_name else nearest(simple, by_simple_name, _NEAR_CLASS)
    return nearest(".".join(parts), by_simple_name[word]) if word else None


def _nearest_package(name: Name, packages: Iterable[str]) -> str | None:
    by_last_part: dict[str, list[str]] = {}
    for package in (each.rstrip("/") for each in packages):
        by_last_part.setdefault(package.rpartition("/")[2], []).append(package)
    return _nearest_class(name.parts, by_last_part)


def _offer(name: Name, offer: str, suffix: str = "") -> str:
    return f"; did you mean {offer if offer + suffix == str(name) else offer + suffix}?"
