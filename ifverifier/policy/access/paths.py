"""Finds the class, fields and method that a path such as `Card.slots[1].pin.check` names."""

from typing import NamedTuple

from ifverifier.certificate.book import On
from ifverifier.containers.classfile import field_type
from ifverifier.errors import InputError
from ifverifier.policy.access.model import ANYWHERE, Step, Within
from ifverifier.policy.imports import Imports
from ifverifier.policy.lookup import Declared, Lookup, simple_name
from ifverifier.policy.names import conventional_class, nearest, splits, suggestion
from ifverifier.policy.rules import FieldKey, MethodName
from ifverifier.policy.statements import Name, Path
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.names import CARD_PACKAGES, java_name
from ifverifier.program.types import ValueType


class Absent(InputError):
    """A rule names a class that is not at hand."""


class Found(NamedTuple):
    steps: tuple[Step, ...]
    """The fields and elements."""
    type: ValueType
    """Of the last of them, or else the class that is named."""
    methods: tuple[Declared, ...] = ()
    """If the path ends in a method: each overload, as its nearest class declares it."""
    parameters: str = ""
    """If the path gives them."""


def refusal(name: Name, message: str) -> InputError:
    return InputError(f"{name.where}: {message}")


class Paths:
    def __init__(self, lookup: Lookup, imports: Imports) -> None:
        self.lookup, self.imports = lookup, imports

    def find(self, path: Path, *, prefer_method: bool = False) -> Found:
        """A field and a method may share a name. A test then means the field."""
        name = self.imports.full(path.head)
        owner, length = self._class(name)
        found = Found((), ValueType(owner, True, 0))
        words = (*name.parts[length:], *path.tail)
        for position, word in enumerate(words, 1):
            if isinstance(word, int):
                found = self._element(found, word, path)
                continue
            if found.type.dimensions or not found.type.is_class:
                raise refusal(name, f"in {path}, a {found.type} has no field or method {word}")
            owner, is_last = found.type.element, position == len(words)
            fields = self.lookup.find_fields(owner, word)
            named = name._replace(parts=(word,))
            methods = self.lookup.find_methods(owner, named) if is_last else []
            if methods and (prefer_method or not fields or name.types is not None):
                return self._method(found, methods, named)
            if not fields or (is_last and name.types is not None):
                raise self._no_member(owner, word, path, is_last)
            found = self._field(found, fields, path)
        if name.types is not None:
            raise refusal(name, f"{path} is not a method")
        return found

    def knows_class(self, name: Name) -> bool:
        return any(map(self.lookup.knows, splits(self.imports.full(name).parts)))

    def within(self, names: tuple[Name, ...]) -> tuple[Within, ...]:
        return tuple(sorted({each for name in names for each in self.code(name)})) or ANYWHERE

    def code(self, name: Name) -> list[Within]:
        """The class or the methods whose own code a name stands for."""
        found = self.find(Path(name), prefer_method=True)
        if found.steps:
            raise refusal(name, f"{name} is not a class or one of its methods")
        places = [(each.owner, each.name, found.parameters) for each in found.methods]
        places = places or [(found.type.element, "", "")]
        if own := [each for each in places if not self.lookup.is_platform(each[0])]:
            return sorted(set(own))
        raise refusal(name, f"{name} is the platform's code, and must be your own")

    def _class(self, name: Name) -> tuple[str, int]:
        """The longest start of the name that is a class, and how many words that takes."""
        for length in range(len(name.parts), 0, -1):
            for owner in splits(name.parts[:length]):
                if self.lookup.knows(owner):
                    return owner, length
        capitalised = (at for at, part in enumerate(name.parts, 1) if part[:1].isupper())
        parts = name.parts[: next(capitalised, max(1, len(name.parts) - 1))]
        if self.lookup.is_platform(owner := conventional_class(parts)) and any(
            cls.mentions(owner) for cls in self.lookup.classes.values()
        ):
            return owner, len(parts)  # It has no contract, but a call proves that it exists.
        raise Absent(f"{name.where}: no class matches {'.'.join(parts)}{self._offer(parts, name)}")

    def _offer(self, parts: tuple[str, ...], at: Name) -> str:
        api = [each for each in self.lookup.platform.names() if each.startswith(CARD_PACKAGES)]
        classes = {simple_name(each): each for each in (*api, *sorted(self.lookup.classes))}
        if not (word := nearest(parts[-1], classes, 0.6)):
            return ""
        imported = len(parts) == 1 and self.knows_class(at._replace(parts=(word,)))
        return f"; did you mean {word if imported else java_name(classes[word])}?"

    def _element(self, array: Found, index: int, path: Path) -> Found:
        if not array.type.dimensions:
            raise refusal(path.head, f"in {path}, what stands before [{index}] is not an array")
        element = array.type._replace(dimensions=array.type.dimensions - 1)
        return Found((*array.steps, Step(On.LOAD, number=index)), element)

    def _field(self, holder: Found, fields: list[FieldKey], path: Path) -> Found:
        owner, name, descriptor = key = fields[0]
        if len(fields) > 1:
            raise refusal(path.head, f"{java_name(owner)} has several fields called {name}")
        if self.lookup.is_constant(key):
            raise refusal(path.head, f"{path} is a compile-time constant, which no code reads")
        access = next(
            each.access for each in self.lookup.classes[owner].fields if each.name == name
        )
        steps = () if access & ACC_STATIC else holder.steps
        return Found((*steps, Step(On.READ, owner, name)), field_type(descriptor))

    def _method(self, holder: Found, methods: list[Declared], name: Name) -> Found:
        overloads: dict[str, Declared] = {}
        for each in methods:
            overloads.setdefault(each.parameters, each)
        if holder.steps and any(each.access & ACC_STATIC for each in overloads.values()):
            owner = java_name(methods[0].owner)
            raise refusal(name, f"{name} is static; write {owner}.{name}")
        parameters = "" if name.types is None else methods[0].parameters
        return holder._replace(methods=tuple(overloads.values()), parameters=parameters)

    def _no_member(self, owner: str, word: str, path: Path, is_last: bool) -> InputError:
        lookup, where = self.lookup, path.head.where
        unseen = (
            lookup.unseen(owner) if lookup.knows(owner) or lookup.is_platform(owner) else [owner]
        )
        if unseen:
            return Absent(f"{where}: {path} needs {java_name(unseen[0])}, which was not given")
        methods = list(lookup.methods(owner)) if is_last else []
        if overloads := [each for each in methods if each.name == word]:
            offers = (str(MethodName(owner, word, each.parameters)) for each in overloads)
            return InputError(
                f"{where}: no method matches {path}{suggestion(str(path), offers, 0)}"
            )
        members = [*(key[1] for key in lookup.fields(owner)), *(each.name for each in methods)]
        kind = "field or method" if is_last else "field"
        hint = suggestion(word, members, 0.4)
        return InputError(f"{where}: {java_name(owner)} has no {kind} {word}{hint}")
