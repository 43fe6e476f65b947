"""Which classes are analysed, which are taken at their word, and which are refused."""

from collections.abc import Mapping

from ifverifier.containers.classfile import ClassFile
from ifverifier.platform import platform
from ifverifier.policy import Rules
from ifverifier.program.hierarchy import Class, Hierarchy, Member
from ifverifier.program.names import java_name
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.findings import Refusal
from ifverifier.prover.link.claims import Claims
from ifverifier.prover.link.vendors import Vendors


class Scope:
    """A library that has a certificate is taken at its word, since the checker will test it. Any
    other is analysed as far as the inputs refer to it."""

    def __init__(
        self,
        inputs: Mapping[str, ClassFile],
        libraries: Mapping[str, ClassFile],
        claims: Mapping[str, Claims],
        rules: Rules,
    ) -> None:
        """`claims` are those of the libraries that have a certificate."""
        self.rules = rules
        self.refusals: dict[Refusal, None] = {}
        files, wider = {**libraries, **inputs}, platform().with_outside(rules.outside)
        self.hierarchy = Hierarchy(
            files, wider, Vendors(files.values(), rules.stubs, wider).may_read_keys
        )
        self.inputs = [cls for cls in map(self._admit, inputs) if cls]
        self.published: dict[Class, Claims] = {}
        for name, claimed in claims.items():
            try:
                self.published[self.hierarchy.find(name)] = claimed
            except Unresolved:
                continue  # It matters only if an input uses it, and then that is refused.
        self.classes = self._with_libraries(libraries)
        """The inputs, and the libraries that count."""

    def refuse(self, class_name: str, method: str | None, reason: str) -> None:
        self.refusals[Refusal(java_name(class_name), method, reason)] = None

    def refuse_method(self, method: Member, reason: str) -> None:
        self.refuse(method.owner.name, method.name, reason)

    def _admit(self, name: str) -> Class | None:
        try:
            if self.hierarchy.is_platform(name):
                raise Unresolved("its name belongs to the platform")
            return self.hierarchy.find(name)
        except Unresolved as cause:
            self.refuse(name, None, str(cause))
            return None

    def _with_libraries(self, libraries: Mapping[str, ClassFile]) -> list[Class]:
        classes = list(self.inputs)
        known = {cls.name for cls in (*classes, *self.published)}
        for cls in classes:
            names = (*(each.name for each in cls.supertypes), *cls.referenced())
            wanted = [each for each in names if each in libraries and each not in known]
            known.update(wanted)
            classes += filter(None, map(self._admit, dict.fromkeys(wanted)))
        above = (each for cls in self.published for each in cls.supertypes if each.file)
        return list(dict.fromkeys((*classes, *self.published, *above)))
