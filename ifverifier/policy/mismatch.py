"""Says that a name matches nothing, and what is nearest to it."""

from collections.abc import Iterable, Sequence

from ifverifier.policy.lookup import Lookup, simple_name
from ifverifier.policy.names import conventional_class, nearest, splits, suggestion
from ifverifier.policy.rules import MethodName
from ifverifier.policy.statements import Name
from ifverifier.program.names import java_name


def no_field(lookup: Lookup, name: Name) -> str:
    parts, suffix = name.parts, ""
    if len(parts) > 2 and parts[-1] == "length" and not any(map(lookup.knows, splits(parts[:-1]))):
        parts, suffix = parts[:-1], ".length"
    if lookup.is_platform(conventional_class(parts[:-1])):
        return f"{name} is in a platform class, whose fields cannot be labelled"
    message = f"no field matches {name}"
    owner = _nearest_class(parts[:-1], lookup.classes)
    field = owner and nearest(parts[-1], (key[1] for key in lookup.fields(owner)))
    if not owner or not field:
        return message
    return message + _offer(name, f"{java_name(owner)}.{field}", suffix)


def no_method(lookup: Lookup, name: Name) -> str:
    message = f"no method matches {name}"
    in_platform = lookup.is_platform(conventional_class(name.parts[:-1]))
    classes = lookup.platform.names() if in_platform else lookup.classes
    owner = _nearest_class(name.parts[:-1], classes)
    methods = list(lookup.methods(owner)) if owner else []
    method = nearest(name.parts[-1], (method.name for method in methods))
    if not owner or not method:
        return message
    offer = str(MethodName(owner, method))
    if name.types is not None:
        overloads = (MethodName(owner, method, m.parameters) for m in methods if m.name == method)
        offer = nearest(f"{offer}({', '.join(name.types)})", map(str, overloads)) or offer
    return message + _offer(name, offer)


def no_domain(lookup: Lookup, name: Name) -> str:
    domains = (java_name(domain.rstrip("/")) for domain in [*lookup.classes, *lookup.packages])
    return f"no class or package matches {name}{suggestion(str(name), domains, cutoff=0.0)}"


def no_contract(lookup: Lookup, name: Name, owner: str) -> str:
    hint = suggestion(owner, map(java_name, lookup.platform.names()), cutoff=0.93)
    return f"{java_name(owner)} has no contract, so {name} is taken as written{hint}"


def _nearest_class(parts: Sequence[str], classes: Iterable[str]) -> str | None:
    """A forgotten package is the commonest slip, so classes of the same simple name come first."""
    every = list(classes)
    namesakes = [name for name in every if simple_name(name) == simple_name(parts[-1])]
    return nearest(".".join(parts), namesakes or every)


def _offer(name: Name, offer: str, suffix: str = "") -> str:
    return f"; did you mean {offer if offer + suffix == str(name) else offer + suffix}?"
