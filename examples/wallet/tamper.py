"""Make the mended Receipt.class leak, and leave its certificate as it was.

Two expressions of four bytes each change places, which the JVM's own verifier allows:

    Util.setShort(issuer.plaintext, ..., account.balance());
                  ^^^^^^^^^^^^^^^^
    issuer.encrypt(..., apdu.getBuffer());
                        ^^^^^^^^^^^^^^^^
"""

import sys
from pathlib import Path

from ifverifier.containers.classfile import MNEMONICS, decode, parse


def tamper(path: Path) -> None:
    cls = parse(path.read_bytes(), str(path))
    code = next(method.code for method in cls.methods if method.name == "send")
    start = cls.data.index(code.bytecode)

    def uses(name: str) -> list[slice]:
        """Each use of a member, with the one-byte load of its receiver."""
        return [
            slice(start + instruction.offset - 1, start + instruction.offset + 3)
            for instruction in decode(code)
            if MNEMONICS[instruction.opcode] in ("getfield", "invokevirtual")
            and cls.pool.member(instruction.operand).name == name
        ]

    plaintext, buffer = uses("plaintext")[1], uses("getBuffer")[0]
    data = bytearray(cls.data)
    data[plaintext], data[buffer] = data[buffer], data[plaintext]
    path.write_bytes(data)
    print(f"{path.name}: the balance now goes to the APDU buffer, and the ciphertext does not")


if __name__ == "__main__":
    tamper(Path(sys.argv[1]))
