import pytest

from ifverifier.analyses.flow import nodes
from ifverifier.platform import platform


@pytest.fixture(scope="session")
def supertypes():
    """A class and its supertypes, in the order of look-up: classes first, then interfaces."""

    def walk(name):
        chain = []
        while name:
            chain.append(platform().get(name))
            name = chain[-1].super_name
        interfaces = [each for cls in chain for name in cls.interfaces for each in walk(name)]
        return list({cls.name: cls for cls in chain + interfaces}.values())

    return walk


@pytest.fixture(scope="session")
def lookup(supertypes):
    def find(name, key):
        return next((cls.methods[key] for cls in supertypes(name) if key in cls.methods), None)

    return find


@pytest.fixture(scope="session")
def rows():
    """A signature as text that a test can spell: {"p0^p": "v:p0 r:p1^p"}."""
    fixed = ("Fault", "Ex", "R", "Deep", "Static", "IO", "R^p", "Ex^p", "Sec", "Static^s", "IO^s")

    def name(node):
        if node < nodes.FIRST_PARAMETER:
            return fixed[node - nodes.FAULT]
        parameter, part = divmod(node - nodes.FIRST_PARAMETER, 3)
        return f"p{parameter}" + ("", "^p", "^s")[part]

    def sources(value):
        found = nodes.entries(value)
        return (f"{nodes.Kind(bits.bit_length()).letter}:{name(n)}" for n, bits in found)

    return lambda signature: {name(node): " ".join(sources(v)) for node, v in signature.rows}
