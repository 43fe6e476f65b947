"""Which initialisers are inert. The checker's side is native/src/initialiser.c."""

from ifverifier.containers.classfile import ACC_STATIC, Code, Instruction, Tag, decode
from ifverifier.images.opcodes import Op
from ifverifier.program.hierarchy import Class

_PRIMITIVE_STORES = {*range(Op.AASTORE - 4, Op.AASTORE + 4)} - {Op.AASTORE}


def is_inert(cls: Class, code: Code) -> bool:
    """Whether it cannot fail, and only stores constants, or arrays of them, in its own class."""

    def is_constant(instruction: Instruction) -> bool:
        if Op.LDC <= instruction.opcode <= Op.LDC2:
            tag = code.pool.tag(instruction.operand)
            return tag <= Tag.DOUBLE or tag == Tag.STRING
        return Op.NULL <= instruction.opcode < Op.LDC

    def index(instruction: Instruction) -> int:
        small = Op.ICONST_0 <= instruction.opcode <= Op.ICONST_5
        return instruction.operand if small or instruction.opcode in (Op.BIPUSH, Op.SIPUSH) else -1

    def is_own(field: int) -> bool:
        assert cls.file is not None
        owner, name, descriptor = code.pool.member(field)
        position = cls.fields.get((name, descriptor)) if owner == cls.name else None
        return position is not None and bool(cls.file.fields[position].access & ACC_STATIC)

    rest = iter(decode(code))
    end = Instruction(0, 0, 0, (), 0)
    while (pushed := next(rest, end)).opcode != Op.RETURN:
        following = next(rest, end)
        if following.opcode == Op.NEWARRAY and index(pushed) >= 0:
            while (following := next(rest, end)).opcode == Op.DUP:
                at, value, store = next(rest, end), next(rest, end), next(rest, end)
                in_bounds = 0 <= index(at) < index(pushed)
                if not (in_bounds and is_constant(value) and store.opcode in _PRIMITIVE_STORES):
                    return False
        if not (
            is_constant(pushed) and following.opcode == Op.PUTSTATIC and is_own(following.operand)
        ):
            return False
    return True
