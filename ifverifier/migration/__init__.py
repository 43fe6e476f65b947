"""Proves classes with certificates of format 1 again, since the checker reads only the newest.

Nothing here is trusted more than the prover: the checker tests each new certificate, and holds it
to the floor. What must not be lost is the policy, or a class would pass with its secrets unmarked.
"""

from ifverifier.certificate import envelope
from ifverifier.containers.classfile import ClassFile
from ifverifier.errors import InputError


def is_outdated(cls: ClassFile) -> bool:
    """An envelope that cannot be opened is left for its reader to refuse."""
    try:
        found = envelope.opened(cls)
    except InputError:
        return False
    return found is not None and found.version == 1
