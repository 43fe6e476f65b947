"""The dishonest prover, on load files. To its lies a package is one class, as it is to the checker.
It has two more: about the outline."""

from dataclasses import replace
from itertools import pairwise

from native.cap_draft import CERTIFICATE, payload, u2
from soundness import liar_lies
from soundness.liar_class import Liar

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.section.model import FieldLabel
from ifverifier.analyses.flow.section.package import merged
from ifverifier.certificate.envelope import outline_in, sealed
from ifverifier.certificate.format import Section
from ifverifier.containers.cap import link, packages_of
from ifverifier.containers.cap.components import Tag
from ifverifier.containers.cap.files import with_components
from ifverifier.containers.cap.semantics import OPCODES, Operand, Word
from ifverifier.errors import InputError
from ifverifier.loader.checker import CapChecker
from ifverifier.packages import reread
from ifverifier.program.actions import Action, Operator

_POPS = {0: [], 1: ["pop"], 2: ["pop2"], 3: ["pop2", "pop"], 4: ["pop2", "pop2"]}
_PUSHES = {Word.REFERENCE: "aconst_null", Word.INT: "iconst_0"}


def method_outlined_otherwise(f):
    """Under a cover story, or with no signature showing the leak."""
    _cover_or_hush(f)
    name = f.pick(f.outlines)
    methods = list(f.outlines[name].methods)
    position, old = f.pick(enumerate(methods))
    changes = [{"result": word} for word in (Word.NONE, Word.SHORT, Word.INT, Word.REFERENCE)]
    changes += [{"numbers": old.numbers | 1 << word} for word in range(old.words)] * 3
    changes += [
        {"is_static": not old.is_static, "words": old.words + (1, -1)[old.is_static] & 0xFF}
    ]
    changes += [{"offset": max(0, old.offset + f.random.randrange(-4, 9))}]
    methods[position] = old._replace(**(change := f.pick(changes)))
    f.outlines[name] = f.outlines[name]._replace(methods=methods)
    return f"{change} of {f.named(name, position)}"


def labels_outlined_otherwise(f):
    """Two fields change labels, or two calls through interfaces their claims."""
    if f.random.random() < 0.7:
        _cover_or_hush(f)
    name, part = f.pick((n, p) for n in f.outlines for p in ("fields", "calls"))
    items = list(getattr(f.outlines[name], part))
    first = f.pick(range(len(items)))
    second = f.pick(at for at in range(len(items)) if at != first)
    items[first], items[second] = items[second], items[first]
    f.outlines[name] = f.outlines[name]._replace(**{part: items})
    return f"{part} {first} and {second} of {name}"


def _cover_or_hush(f):
    if f.random.random() < 0.7:
        f.take_cover(f.pick(kind for kind, stories in f.covers.items() if stories), to_mix=False)
    else:
        f.hush()


class CapLiar(Liar):
    stories = (*liar_lies.STORIES, method_outlined_otherwise, labels_outlined_otherwise)
    edits = tuple(e for e in liar_lies.EDITS if e is not liar_lies.initialiser_taken_as_inert)
    checker = CapChecker

    def _units(self):
        self.packages = {each.name: each for each in self.program.bundle.packages}
        return {name: each.whole(_fields(each)) for name, each in self.packages.items()}

    def _floor(self):
        return self.program.floor

    def _certificates(self, analysis, classes):
        """Every field has a label, if only a public one, so that any two stories list the same."""
        found = {}
        for each in packages_of(reread(analysis.classes, classes, {}).values()):
            labelled, whole = merged(each, {n: section.read(c) for n, c in each.classes.items()})
            labels = {
                field.place: label for field, label in zip(labelled, whole.labels, strict=True)
            }
            fields = self.units[each.name].fields
            found[each.name] = replace(
                whole, labels=[labels.get(f.place, FieldLabel()) for f in fields]
            )
        return found

    def _forgery(self):
        forgery = super()._forgery()
        forgery.outlines = {n: p.outline(self.units[n].fields) for n, p in self.packages.items()}
        return forgery

    def _files(self, forgery):
        files = {}
        for name, package in self.packages.items():
            flow = section.encoded(self.units[name], forgery.certificates[name])
            outline = forgery.outlines[name].encoded()
            carried = payload(sealed({Section.FLOW: flow, Section.PACKAGE: outline}))
            files[name] = package.load_file + bytes((CERTIFICATE,)) + u2(len(carried)) + carried
        return files

    def _blanked(self):
        for package in self.packages.values():
            for cls, method in (each for each in package.members if each[1].code):
                for at, following in pairwise(method.code.info.instructions):
                    code = _stand_in(method.code, at)
                    if code is not None and len(code) <= following.offset - at.offset:
                        code = code.ljust(following.offset - at.offset, b"\0")
                        what = f"the instruction at {at.offset} of {cls.name}.{method.name}"
                        yield what, lambda a=(package, method, at.offset, code): self._patched(*a)

    def _patched(self, package, method, offset, code):
        """Raises InputError if the reader finds that it no longer fits its other components."""
        info, old = package.infos[Tag.Method], method.code
        start = info.index(old.bytecode, old.info.offset + 2) + offset
        changed = {Tag.Method: info[:start] + code + info[start + len(code) :]}
        components = package.source.structure.components.with_infos(changed)
        source = with_components(components, package.origin, outline_in)
        linked = link([source if each is package else each.source for each in package.linked])
        if any(each.calls != self.packages[each.name].calls for each in linked):
            raise InputError("its constants would have other numbers")
        return {name: cls for each in linked for name, cls in each.classes.items()}


def _fields(package):
    return [field for cls in package.classes.values() for field in cls.fields if field.place]


def _stand_in(code, at):
    """Code with the same effect on the stack, which only drops words or pushes a constant."""
    kind, operator, _, takes, gives, _, word, operand = at.meaning
    if kind is Action.INVOKE:
        called = code.symbols[at.offset].type
        takes = len(called.parameters) + (operator is not Operator.STATIC)
        gives = called.result.size
        word = Word.REFERENCE if called.result.is_reference else (Word.SHORT, Word.INT)[gives == 2]
    elif kind in (Action.STORE, Action.PUT):
        takes, gives = takes + gives, 0
    elif kind is Action.ARRAY_STORE:
        gives = 0
    elif kind in (Action.COMPUTE, Action.DIVIDE) and takes > gives:
        takes, gives = takes - gives, 0
    elif kind not in (Action.LOAD, Action.GET, Action.ARRAY_LOAD, Action.BRANCH, Action.INCREMENT):
        return None
    if takes not in _POPS or operand is Operand.INTERFACE_CALL:
        return None
    names = _POPS[takes] + [_PUSHES.get(word, "sconst_0")] * bool(gives)
    return bytes(OPCODES[name] for name in names)
