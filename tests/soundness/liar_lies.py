"""The lies. Each takes a `Forgery` that holds the truth, changes it, and says what it did."""

from dataclasses import replace

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label, Level
from ifverifier.analyses.flow.section.model import Assumption, FieldLabel
from ifverifier.analyses.flow.signature import COPIES, FOLDED, Signature
from ifverifier.certificate.format import Init, Mode, Role
from ifverifier.containers.classfile import symbols_of
from ifverifier.containers.model import mnemonics
from ifverifier.platform import platform
from ifverifier.program.control import EXIT
from ifverifier.program.symbols import ClassSymbol, MethodSymbol


class NothingToSay(Exception):
    """The program has no place for this lie."""


def _without_secrets(value):
    return sum(bits << 3 * node for node, bits in nodes.entries(value) if not nodes.is_secret(node))


def _hushed(target, value):
    if not nodes.is_secret(target):
        return _without_secrets(value)
    return value & ~(_without_secrets(value) & nodes.POINTS)


class Forgery:
    """Certificates that start as the truth. What is changed is copied first."""

    def __init__(self, classes, truth, covers, random):
        self.classes, self.truth, self.covers, self.random = classes, truth, covers, random
        self.certificates = dict(truth)

    def pick(self, choices):
        choices = list(choices)
        if not choices:
            raise NothingToSay
        return self.random.choice(choices)

    def edit(self, name):
        old = self.certificates[name]
        copied = {key: each.copy() for key, each in vars(old).items() if hasattr(each, "copy")}
        self.certificates[name] = replace(old, **copied)
        return self.certificates[name]

    def edit_method(self, name, position, **changes):
        methods = self.edit(name).methods
        methods[position] = replace(methods[position], **changes)

    def edit_proof(self, name, position, **changes):
        proof = self.certificates[name].methods[position].proof
        self.edit_method(name, position, proof=replace(proof, **changes))

    def methods(self, wanted=lambda own: True):
        """The class's name, the position and the certificate of each method that is wanted."""
        return [
            (name, position, own)
            for name, certificate in self.certificates.items()
            for position, own in enumerate(certificate.methods)
            if wanted(own)
        ]

    def named(self, name, position):
        return f"{name}.{self.classes[name].methods[position].name}"

    def offsets(self, name, position):
        return list(mnemonics(self.classes[name].methods[position].code))

    def symbol(self, name, number):
        return symbols_of(self.classes[name]).by_number[number]

    def weaker_value(self, value):
        """Without one node or its strongest kind; a secret node, more often than not."""
        entries = list(nodes.entries(value))
        secret = [entry for entry in entries if nodes.is_secret(entry[0])]
        choice = self.random.random()
        if secret and choice < 0.5:
            return _without_secrets(value)
        node, bits = self.pick(secret if secret and choice < 0.7 else entries)
        return value ^ self.pick((bits, 1 << bits.bit_length() - 1)) << 3 * node

    def weaker_signature(self, signature):
        rows, choice = dict(signature.rows), self.random.random()
        if choice < 0.1:
            bit = 1 << self.random.randrange(8)
            return self.pick(
                (
                    signature._replace(flags=signature.flags & FOLDED),
                    signature._replace(flags=signature.flags ^ FOLDED),
                    signature._replace(flags=signature.flags | COPIES),
                    signature._replace(callbacks=signature.callbacks & ~bit),
                    signature._replace(guard=1),
                )
            )
        if choice < 0.3:
            del rows[self.pick(rows)]
        else:
            target = self.pick(target for target, value in rows.items() if value)
            rows[target] = self.weaker_value(rows[target])
        return signature._replace(rows=tuple(rows.items()))

    def tell_callers(self, name, position, signature):
        """Every assumption about a method of this name loses what its signature has lost."""
        method = self.classes[name].methods[position]
        old, new = dict(self.truth[name].methods[position].signature.rows), dict(signature.rows)
        for caller in self.classes:
            for index, assumption in self.certificates[caller].assumptions.items():
                called = self.symbol(caller, index)
                if assumption.signature is None or not isinstance(called, MethodSymbol):
                    continue
                if called.key == (method.name, method.descriptor):
                    rows = tuple(
                        (target, value & ~(old.get(target, 0) & ~new.get(target, 0)))
                        for target, value in assumption.signature.rows
                        if target in new or target not in old
                    )
                    weaker = assumption.signature._replace(rows=rows)
                    self.edit(caller).assumptions[index] = assumption._replace(signature=weaker)

    def hush(self):
        """Carries the lie to the entries: no signature shows a secret that reaches a public row."""
        for name, position, own in self.methods():
            signature = own.signature
            rows = tuple((target, _hushed(target, value)) for target, value in signature.rows)
            if rows != signature.rows:
                self.edit_method(name, position, signature=signature._replace(rows=rows))
                self.tell_callers(name, position, signature._replace(rows=rows))

    def borrow_signatures(self):
        """Carries the lie another way: what it left alone in signatures is a cover story's."""
        _, story = self.pick(self._alike(self.covers["instruction"]))
        for name, position, own in self.methods():
            if own.signature == self.truth[name].methods[position].signature:
                signature = story[name].methods[position].signature
                self.edit_method(name, position, signature=signature)
                self.tell_callers(name, position, signature)

    def _alike(self, covers):
        """Those whose nodes mean what the truth's do, so that the two can be mixed."""
        return [
            (what, story)
            for what, story in covers
            if all(story[name].families == true.families for name, true in self.truth.items())
        ]

    def take_cover(self, kind, *, to_mix=True):
        """Switches to a cover story, and returns what is untrue in it."""
        what, story = self.pick(self._alike(self.covers[kind]) if to_mix else self.covers[kind])
        self.certificates = dict(story)
        return what


def overlooked_instruction(f):
    return f.take_cover("instruction", to_mix=False)


def weaker_policy(f):
    return f.take_cover("policy", to_mix=False)


def partial_confession(f):
    """Some claims of a cover story are put right, which moves its lie to where the two meet."""
    what = f.take_cover(f.pick(kind for kind, stories in f.covers.items() if stories))
    share = f.random.random()
    for name, true in f.truth.items():
        told = f.edit(name)
        for position, own in enumerate(true.methods):
            if f.random.random() < share:
                told.methods[position] = own
        for part in ("assumptions", "fields", "callbacks", "initialisers"):
            for key, claim in getattr(true, part).items():
                if f.random.random() < share:
                    getattr(told, part)[key] = claim
        if f.random.random() < share:
            told.labels, told.level = true.labels, true.level
    return what


def true_up_to_a_point(f):
    """A method's proof is true before some offset, and a cover story's from there on."""
    what = f.take_cover("instruction")
    name, position, true = f.pick(
        (name, position, true.proof)
        for name, position, own in f.methods()
        if own.proof != (true := f.truth[name].methods[position]).proof
    )
    told = f.certificates[name].methods[position].proof
    cut = f.pick(f.offsets(name, position))

    def spliced(early, late):
        return {at: each for at, each in early.items() if at < cut} | {
            at: each for at, each in late.items() if at >= cut
        }

    frames = spliced(*({each.offset: each for each in p.frames} for p in (true, told)))
    rows = f.pick((true.private_rows, told.private_rows))
    spare = max(len(true.private_rows), len(told.private_rows)) - len(rows)
    f.edit_proof(
        name,
        position,
        frames=list(frames.values()),
        branches=spliced(true.branches, told.branches),
        private_rows=rows + [0] * spare,
    )
    return f"{what}, from {cut} of {f.named(name, position)}"


def flow_dropped_from_signature(f):
    name, position, own = f.pick(f.methods(lambda own: any(v for _, v in own.signature.rows)))
    signature = f.weaker_signature(own.signature)
    f.edit_method(name, position, signature=signature)
    f.tell_callers(name, position, signature)
    return f.named(name, position)


def flow_dropped_from_assumption(f):
    name = f.pick(name for name, each in f.certificates.items() if each.assumptions)
    index, assumption = f.pick(f.certificates[name].assumptions.items())
    signature = assumption.signature or Signature.of({nodes.R: 0, nodes.FAULT: 0})
    f.edit(name).assumptions[index] = assumption._replace(signature=f.weaker_signature(signature))
    return f"constant {index} of {name}"


def flow_dropped_from_frame(f):
    """One slot loses it, in one frame or in all that follow too."""
    name, position, own = f.pick(f.methods(lambda own: own.proof.frames))
    frames = list(own.proof.frames)
    first = f.pick(at for at, frame in enumerate(frames) if any(frame.slots))
    slot = f.pick(slot for slot, value in enumerate(frames[first].slots) if value)
    lost = frames[first].slots[slot] & ~f.weaker_value(frames[first].slots[slot])
    is_dead = f.random.random() < 0.1
    for at in range(first, f.pick((first + 1, len(frames)))):
        slots = list(frames[at].slots)
        if slot < len(slots) and slots[slot]:
            slots[slot] = None if is_dead else slots[slot] & ~lost
        frames[at] = frames[at]._replace(slots=tuple(slots))
    f.edit_proof(name, position, frames=frames)
    return f"slot {slot} at {frames[first].offset} of {f.named(name, position)}"


def slot_taken_as_constant(f):
    name, position, own = f.pick(f.methods(lambda own: own.proof.frames))
    frames = list(own.proof.frames)
    at = f.pick(at for at, frame in enumerate(frames) if any(frame.slots))
    slot = f.pick(slot for slot, value in enumerate(frames[at].slots) if value)
    frames[at] = frames[at]._replace(constants=((slot, f.random.randrange(3)),))
    offsets = set(f.offsets(name, position))
    f.edit_proof(name, position, frames=frames, followed=offsets)
    return f"slot {slot} at {frames[at].offset} of {f.named(name, position)}"


def frame_dropped(f):
    name, position, own = f.pick(f.methods(lambda own: own.proof.frames))
    dropped = f.pick(own.proof.frames)
    f.edit_proof(name, position, frames=[each for each in own.proof.frames if each != dropped])
    return f"at {dropped.offset} of {f.named(name, position)}"


def flow_dropped_from_private_row(f):
    name, position, own = f.pick(f.methods(lambda own: any(own.proof.private_rows)))
    rows = list(own.proof.private_rows)
    row = f.pick(row for row, value in enumerate(rows) if value)
    rows[row] = f.weaker_value(rows[row])
    f.edit_proof(name, position, private_rows=rows)
    return f"row {row} of {f.named(name, position)}"


def _change_region(f, change):
    """`change` gives what stands for the chosen region at an offset: one region, or none."""
    name, position, own = f.pick(f.methods(lambda own: any(own.proof.branches.values())))
    start, regions = f.pick(each for each in own.proof.branches.items() if each[1])
    end, condition = f.pick(regions)
    changed = change(f.offsets(name, position), start, end, condition)

    def told(at, regions):
        return tuple(new for old in regions for new in (changed(at) if old[0] == end else [old]))

    frames = [each._replace(regions=told(each.offset, each.regions)) for each in own.proof.frames]
    branches = {at: told(at, regions) for at, regions in own.proof.branches.items()}
    f.edit_proof(name, position, frames=frames, branches=branches)
    return f"at {start} of {f.named(name, position)}"


def region_shortened(f):
    def change(offsets, start, end, condition):
        inside = (at for at in offsets if start < at and (end == EXIT or at < end))
        new = f.pick(inside)
        return lambda at: [(new, condition)] * (at < new)

    return _change_region(f, change)


def region_weakened(f):
    def change(offsets, start, end, condition):
        weaker = f.weaker_value(condition)
        return lambda at: [(end, weaker)] * bool(weaker)

    return _change_region(f, change)


def allocation_misplaced(f):
    """The rows and frames that named its node may name the new one instead."""
    name, position, own = f.pick(f.methods(lambda own: own.proof.places or own.proof.private_rows))
    proof, first = own.proof, nodes.value_node(f.classes[name].methods[position].arity)
    at, old = f.pick(proof.places.items() or [(0, first)])
    new = f.pick(node for node in range(1, first + len(proof.private_rows) + 1) if node != old)
    rows = [*proof.private_rows, 0]
    f.edit_proof(name, position, places=proof.places | {at: new}, private_rows=rows)
    if old >= first and old < nodes.FIRST_FAMILY and f.random.random() < 0.7:

        def moved(value):
            return value and nodes.renamed(value, lambda node: new if node == old else node)

        frames = [each._replace(slots=tuple(map(moved, each.slots))) for each in proof.frames]
        places = {
            at: new if node == old else node for at, node in ({at: old} | proof.places).items()
        }
        f.edit_proof(name, position, frames=frames, places=places, private_rows=[*map(moved, rows)])
        if new < first:
            stored = moved(rows[old - first]) & nodes.span(1, first)
            f.edit_method(name, position, signature=own.signature.adding(new, stored))
    return f"in node {new} at {at} of {f.named(name, position)}"


def label_weakened(f):
    """Where the field is declared, where it is used, or both."""
    name = f.pick(f.certificates)
    position, old = f.pick(each for each in enumerate(f.certificates[name].labels) if each[1].label)
    field, weaker = f.classes[name].fields[position], Label(f.random.randrange(old.label))
    if f.random.random() < 0.6:
        f.edit(name).labels[position] = FieldLabel(weaker, weaker and old.family)
    for user in f.classes:
        for index, assumed in f.certificates[user].fields.items():
            if f.symbol(user, index).name == field.name:
                f.edit(user).fields[index] = FieldLabel(weaker, weaker and assumed.family)
    return f"{name}.{field.name}"


def _contract_of(owner, *key):
    """A released call cannot just refer to its contract, but must spell it out."""
    cls = platform().get(owner)
    if cls is None or key not in cls.methods:
        raise NothingToSay
    return cls.methods[key].signature


def mode_weakened(f):
    name = f.pick(name for name, each in f.certificates.items() if each.assumptions)
    index, old = f.pick(f.certificates[name].assumptions.items())
    changes = [{"mode": mode} for mode in Mode if mode < old.mode] + [{"released": True}]
    new = old._replace(**f.pick(changes))
    called = f.symbol(name, index)
    is_call = isinstance(called, MethodSymbol)
    if is_call and new.released and not new.signature:
        new = new._replace(signature=_contract_of(called.owner.name, *called.key))
    if is_call and new.signature:
        # What one implementation does is all that an exact call needs.
        bodies = [
            own.signature
            for owner, position, own in f.methods()
            if (method := f.classes[owner].methods[position]).code
            and (method.name, method.descriptor) == called.key
        ]
        signature = f.pick(bodies or [new.signature])
        new = Assumption(
            new.mode, signature.released() if new.released else signature, new.released
        )
    f.edit(name).assumptions[index] = new
    return f"constant {index} of {name}"


def initialiser_taken_as_inert(f):
    active = {
        name for name, cls in f.classes.items() if any(m.name == "<clinit>" for m in cls.methods)
    }
    name, index = f.pick(
        (name, used.number)
        for name, cls in f.classes.items()
        for used in symbols_of(cls).of_kind(ClassSymbol)
        if active
        and used.name in f.classes
        and f.certificates[name].initialisers.get(used.number) is not Init.INERT
    )
    f.edit(name).initialisers[index] = Init.INERT
    return f"constant {index} of {name}"


def callback_weakened(f):
    name = f.pick(name for name, each in f.certificates.items() if each.callbacks)
    callbacks = f.edit(name).callbacks
    group = f.pick(callbacks)
    signature = callbacks.pop(group)
    if signature.rows and f.random.random() < 0.6:
        callbacks[group] = f.weaker_signature(signature)
    return f"group {group} of {name}"


def role_changed(f):
    name, position, own = f.pick(f.methods(lambda own: own.roles or f.random.random() < 0.3))
    role = f.pick([Role.RELEASE, *(role for role in Role if own.roles & role)])
    signature = own.signature.released() if role is Role.RELEASE else own.signature
    f.edit_method(name, position, roles=own.roles ^ role, signature=signature)
    f.tell_callers(name, position, signature)
    return f"{role.name} of {f.named(name, position)}"


def class_claim_changed(f):
    name = f.pick(f.certificates)
    old = f.certificates[name]
    claims = [("level", level) for level in Level if level < old.level]
    claims += [
        (bit, not getattr(old, bit)) for bit in ("all_public", "strict", "named_only", "walled")
    ]
    claims += [("domain", None)] * (old.domain is not None)
    key, value = f.pick(claims)
    setattr(f.edit(name), key, value)
    return f"{key} of {name}"


STORIES = (overlooked_instruction, weaker_policy, partial_confession, true_up_to_a_point)
EDITS = (
    flow_dropped_from_signature,
    flow_dropped_from_assumption,
    flow_dropped_from_frame,
    slot_taken_as_constant,
    frame_dropped,
    flow_dropped_from_private_row,
    region_shortened,
    region_weakened,
    allocation_misplaced,
    label_weakened,
    mode_weakened,
    initialiser_taken_as_inert,
    callback_weakened,
    role_changed,
    class_claim_changed,
)
