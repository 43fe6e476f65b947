"""The flow analysis's section of a certificate: what it holds, and its bytes."""

from ifverifier.analyses.flow.section.decode import read, sizes
from ifverifier.analyses.flow.section.encode import encoded
from ifverifier.analyses.flow.section.model import Certificate

__all__ = ["Certificate", "encoded", "read", "sizes"]
