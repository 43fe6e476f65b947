"""Refuses code that the VM runs with no instruction that calls it."""

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.program import names


def refuse_hidden_calls(flows: Flows) -> None:
    """Rule [hidden-call]. No signature shows these calls, so they cannot be beside secrets."""
    program = flows.program
    for cls, name in program.entries.finalisers:
        program.refuse(cls.name, name, "a finaliser can show any object's secrets")
    for member in program.entries.unboxers:
        program.refuse_method(member, "unboxing can call it unseen")
    for cls in program.classes:
        supertypes = {each.name for each in cls.supertypes}
        if any(name.startswith(names.NUMBER_PACKAGES) for name in supertypes):
            program.refuse(cls.name, None, "unboxing can call its overrides unseen")
        if names.CLONEABLE in supertypes and any(map(flows.secrets.has_strict_secret, cls.chain())):
            reason = "it is strict secret, and a clone would share its secrets"
            program.refuse(cls.name, None, reason)
