"""Random bytecode that javac never writes: stack tricks, irreducible loops, overlapping handlers.

A method is a row of blocks that all begin and end with the same types on the stack, so any block
may jump to any other. A backward jump spends fuel, so every run ends. A move that does not fit the
stack is left out, so a program stays valid when the shrinker takes moves away.
"""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

from ifverifier.containers.classfile import ACC_PUBLIC, ACC_STATIC
from support.assembler import Assembler

# On the stack, I is an int, A an int[] of length 2, and Jj the two halves of a long.
# Locals: ints in 0, 2 and 3, arrays in 1 and 4, a long in 5, the fuel in 7; scratch above.
_NEW_ARRAY = "iconst_2; newarray int"
_PROLOGUE = f"iconst_0; istore_2; iconst_1; istore_3; {_NEW_ARRAY}; astore 4; lconst_0; lstore 5"
_FUEL = "iinc 7 -1; iload 7"
_FILL = {"I": "iload_2", "A": "aload_1", "J": "lload 5", "j": ""}
_MOVES = {
    # code: (weight, what it takes from the stack, what it leaves)
    "getstatic Self secret I": (2, "", "I"),
    "getstatic Self count I": (0.5, "", "I"),
    "getstatic Self hidden I": (0.5, "", "I"),
    "getstatic Self cells [I": (0.5, "", "A"),
    "iconst_3": (1, "", "I"),
    "iload_0": (1, "", "I"),
    "iload_2": (1, "", "I"),
    "iload_3": (1, "", "I"),
    "aload_1": (1, "", "A"),
    "aload 4": (1, "", "A"),
    "lload 5": (0.5, "", "Jj"),
    _NEW_ARRAY: (0.5, "", "A"),
    "iinc 2 1": (1, "", ""),
    "iinc 3 300": (1, "", ""),
    "nop": (0.2, "", ""),
    "istore_2": (2, "I", ""),
    "istore_3": (2, "I", ""),
    "astore_1": (2, "A", ""),
    "astore 4": (2, "A", ""),
    "lstore 5": (2, "Jj", ""),
    "putstatic Self count I": (0.7, "I", ""),
    "putstatic Self hidden I": (1, "I", ""),
    "putstatic Self cells [I": (0.5, "A", ""),
    "invokestatic Out put (I)V": (0.7, "I", ""),
    "invokestatic Self helper (I[I)I": (12, "IA", "I"),
    "aload 4; invokestatic Self helper (I[I)I": (1, "I", "I"),
    "iadd": (2, "II", "I"),
    "idiv": (1, "II", "I"),
    "i2l": (1, "I", "Jj"),
    "l2i": (3, "Jj", "I"),
    "lcmp": (3, "JjJj", "I"),
    "arraylength": (0.5, "A", "I"),
    "iconst_0; iaload": (3, "A", "I"),
    "iaload": (2, "AI", "I"),
    "iconst_0; swap; iastore": (6, "AI", ""),
    "iconst_1; iand; iconst_5; iastore": (2, "AI", ""),
    "swap; iconst_0; swap; iastore": (6, "IA", ""),
    "istore 260; iload 260": (0.2, "I", "I"),
    "lstore 8; lload 8; l2i; istore 9; iload 9": (1, "Jj", "I"),
    "dup; monitorenter; monitorexit": (0.3, "A", ""),
}
_SHUFFLES = {
    # mnemonic: (slots on top, slots below them)
    "pop": (1, 0), "pop2": (2, 0), "swap": (1, 1),
    "dup": (1, 0), "dup_x1": (1, 1), "dup_x2": (1, 2),
    "dup2": (2, 0), "dup2_x1": (2, 1), "dup2_x2": (2, 2),
}  # fmt: skip
_CONDITIONS = ("getstatic Self secret I",) * 3 + ("iload_0", "iload_0", "iload_2", "iload_3")
_EXITS = {
    "": 3,
    "{test}; ifgt {0}": 6,
    "{test}; ifeq {0}; goto_w {1}": 1,
    "aload_1; aload 4; if_acmpeq {0}": 0.3,
    "{test}; tableswitch {0} 0 {1} {next}": 1,
    "{test}; lookupswitch {next} -3 {0} 1 {1}": 1,
    "goto {0}": 0.5,
    "{test}; ifle {next}; iload_3; ireturn": 0.7,
    "{test}; ifle {next}; new {thrown}; dup; invokespecial {thrown} <init> ()V; athrow": 1,
    "iconst_1; {test}; idiv; pop": 1.5,
}
_THROWN = "java/lang/IllegalStateException"
_CAUGHT = (None, _THROWN, "java/lang/RuntimeException", "java/lang/ArithmeticException")


class Block(NamedTuple):
    moves: tuple
    exit: str
    test: str
    targets: tuple


class Handler(NamedTuple):
    first: int
    last: int
    target: int
    caught: str | None


class Body(NamedTuple):
    shape: str
    """The stack between blocks."""
    blocks: tuple
    handlers: tuple
    ending: Block
    """Where every run ends that does not return or throw first. No handler covers it."""

    def smaller(self):
        for at in range(len(self.handlers)):
            yield self._replace(handlers=_without(self.handlers, at))
        for at, block in enumerate(self.blocks):
            options = [block._replace(exit="")] if block.exit else []
            for option in (*options, *_with_fewer_moves(block)):
                yield self._replace(blocks=(*self.blocks[:at], option, *self.blocks[at + 1 :]))
        for option in _with_fewer_moves(self.ending):
            yield self._replace(ending=option)

    def code(self):
        """The instructions and labels, and the exception table."""
        end = len(self.blocks)
        refill = _reshape("", self.shape)
        code, stubs, table = [_PROLOGUE, "iconst_4; istore 7", *refill], [], []

        def label(origin, target):
            if target > origin:
                return f"block{target}"
            name = f"back{len(stubs)}"
            stubs.append(f"{name}:; {_FUEL}; ifgt block{target}; goto block{origin + 1}")
            return name

        for at, block in enumerate(self.blocks):
            moves, stack = _apply(self.shape, block.moves)
            labels = [
                label(at, target) if f"{{{n}}}" in block.exit else None
                for n, target in enumerate(block.targets)
            ]
            leave = block.exit.format(
                *labels, test=block.test, next=f"block{at + 1}", thrown=_THROWN
            )
            code += [f"block{at}:", "nop", *moves, *_reshape(stack, self.shape), leave]
        moves, stack = _apply(self.shape, self.ending.moves)
        code += [f"block{end}:", *moves, "" if stack.endswith("I") else "iload_3", "ireturn"]
        for at, handler in enumerate(self.handlers):
            onward = label(handler.last, handler.target)
            code += [f"handler{at}:", "pop", *refill, f"goto {onward}"]
            bounds = f"block{handler.first}", f"block{handler.last + 1}"
            table.append((*bounds, f"handler{at}", handler.caught))
        return [item for line in code + stubs for item in line.split("; ") if item], table


@dataclass(frozen=True)
class BytecodeProgram:
    name: str
    run: Body
    helper: Body
    infer: bool
    faults: bool

    suffix = ".txt"

    @property
    def policy(self):
        name = self.name
        labels = "infer secrets;" if self.infer else f"secret {name}.hidden;"
        level = f" flows {'faults' if self.faults else 'implicit'};"
        return f"secret {name}.secret; entry {name}.run; sink Out.put; {labels}{level}"

    def smaller(self):
        yield from (replace(self, run=body) for body in self.run.smaller())
        yield from (replace(self, helper=body) for body in self.helper.smaller())

    def listing(self):
        """The program as text, which `assemble` reads."""
        lines = [f"policy {self.policy}"]
        code, table = self.run.code()
        methods = [("run (I)I", [*f"{_NEW_ARRAY}; astore_1".split("; "), *code], table)]
        if any("helper" in item for item in code):
            methods.append(("helper (I[I)I", *self.helper.code()))
        for header, code, table in methods:
            lines += [f"method {header}", *(f"    {item}" for item in code)]
            lines += [f"catch {' '.join(filter(None, row))}" for row in table]
        return "\n".join(lines) + "\n"


def assemble(name, listing):
    """The class that a listing describes."""
    cls = Assembler(name)
    for field, descriptor in (("secret", "I"), ("hidden", "I"), ("count", "I"), ("cells", "[I")):
        cls.field(field, descriptor, ACC_STATIC)
    start = [*_NEW_ARRAY.split("; "), f"putstatic {name} cells [I", "return"]
    cls.method("<clinit>", "()V", start, ACC_STATIC)
    for method in listing.replace("Self", name).split("\nmethod ")[1:]:
        header, *lines = method.splitlines()
        code = [line.strip() for line in lines if line.startswith(" ")]
        table = [line.split()[1:] for line in lines if line.startswith("catch")]
        cls.method(*header.split(), code, ACC_PUBLIC | ACC_STATIC, handlers=table, max_stack=24)
    return cls


def generate(seed):
    chance = random.Random(seed)
    run, helper = _body(chance, calls=True), _body(chance, calls=False)
    infer, faults = chance.random() < 0.5, chance.random() < 0.2
    return BytecodeProgram(f"Bytecode{seed}", run, helper, infer, faults)


def _body(chance, *, calls):
    shape = "".join(chance.choices(("I", "A", "Jj"), (5, 2, 1), k=chance.randint(0, 3)))
    count = chance.randint(2, 5)

    def block(targets):
        stack, moves = shape, []
        for _ in range(chance.randint(0, 4)):
            fitting = [move for move in (*_MOVES, *_SHUFFLES) if _after(stack, move) is not None]
            fitting = [move for move in fitting if calls or "helper" not in move]
            weights = [_MOVES[move][0] if move in _MOVES else 1.5 for move in fitting]
            moves += chance.choices(fitting, weights)
            stack = _after(stack, moves[-1])
        (leave,) = chance.choices(list(_EXITS), list(_EXITS.values()))
        return Block(tuple(moves), leave, chance.choice(_CONDITIONS), targets)

    def handler():
        first, last = sorted(chance.choices(range(count), k=2))
        return Handler(first, last, chance.randint(0, count), chance.choice(_CAUGHT))

    blocks = tuple(block(tuple(chance.choices(range(count + 1), k=2))) for _ in range(count))
    return Body(shape, blocks, tuple(handler() for _ in range(chance.randint(0, 3))), block(()))


def _after(stack, move):
    """The stack after a move, or None if the move does not fit."""
    if len(stack) > 16 and move not in ("pop", "pop2"):
        return None
    if move in _MOVES:
        _, takes, leaves = _MOVES[move]
        return stack.removesuffix(takes) + leaves if stack.endswith(takes) else None
    top, below = _SHUFFLES[move]
    if len(stack) < top + below or "j" in (stack[-top], stack[-top - below]):
        return None
    rest, under, moved = stack[: -top - below], stack[-top - below : -top], stack[-top:]
    if move.startswith("pop"):
        return rest
    return rest + moved + under + (moved if move.startswith("dup") else "")


def _apply(stack, moves):
    fitting = []
    for move in moves:
        if (after := _after(stack, move)) is not None:
            fitting.append(move)
            stack = after
    return fitting, stack


def _reshape(stack, shape):
    """Code that turns one stack into another, and keeps the slots that they begin with."""
    code = []
    while not shape.startswith(stack):
        code.append("pop2" if stack.endswith("j") else "pop")
        stack = _after(stack, code[-1])
    return code + [_FILL[slot] for slot in shape[len(stack) :]]


def _without(items, at):
    return items[:at] + items[at + 1 :]


def _with_fewer_moves(block):
    return [block._replace(moves=_without(block.moves, at)) for at in range(len(block.moves))]
