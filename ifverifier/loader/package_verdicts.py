"""Why the checker rejected a load file, in the names that its package has here."""

from collections.abc import Iterator

from ifverifier.analyses.flow import section
from ifverifier.certificate.numbers import Cursor
from ifverifier.containers.cap import Package, aids
from ifverifier.containers.classfile import java_name
from ifverifier.errors import InputError
from ifverifier.images.images import RECORD
from ifverifier.images.reasons import REASONS
from ifverifier.images.records import At, Record
from ifverifier.images.statuses import Status
from ifverifier.loader.checker import Outcome
from ifverifier.loader.verdicts import Rejection, in_words, located
from ifverifier.program.symbols import FieldSymbol, MethodSymbol

_OFFSET = (1 << 30) - 1
_HEADLINES = {
    Status.BAD_CLASS: "it is not a well-formed load file",
    Status.UNSUPPORTED: "it has something that the checker has no rule for",
    Status.DUPLICATE: "its AID is taken",
}
_NO_IMPORT = (
    "give that package's CAP file too; if the card has it built in, give its export file, and"
    " call it `outside` in the policy"
)
_NO_READER = "a floor knows a reader by its AID, so give its CAP file or its export file too"


def package_rejection(outcome: Outcome, image: bytes, package: Package) -> Rejection:
    """`image` is the store's, just after the outcome."""
    details = [*_used(outcome, package), _conflict(image, outcome.record or 0, package)]
    exact = REASONS.get((outcome.status, outcome.reason))
    if exact and exact.name == "READER" and _has_absent_reader(package):
        details.append(_NO_READER)
    reason = in_words(outcome, details, _HEADLINES.get(outcome.status, ""))
    if outcome.method is None or outcome.method >= len(package.members):
        return Rejection(java_name(package.name), outcome.status.name, reason)
    cls, method = package.members[outcome.method]
    return located(outcome._replace(method=cls.methods.index(method)), reason, cls)


def _used(outcome: Outcome, package: Package) -> Iterator[str]:
    if outcome.constant is None:
        return
    if outcome.status is Status.NOT_LOADED:
        aid = package.imports[outcome.constant]
        yield f"it is {java_name(package.known.get(aid, aids.name_of(aid)))}"
        if all(each.aid != aid for each in package.linked):
            yield _NO_IMPORT
    elif member := _member(package, outcome.constant):
        yield f"it uses {member}"


def _has_absent_reader(package: Package) -> bool:
    try:
        certificate = section.read(next(iter(package.classes.values())))
    except InputError:  # The checker stopped before what is malformed.
        return False
    families = certificate.families if certificate else ()
    return any(aids.aid_of(name[:-1]) for each in families for name in each.readers)


def _member(package: Package, constant: int) -> str:
    symbol = package.symbols.get(constant)
    if not isinstance(symbol, FieldSymbol | MethodSymbol):
        return ""
    return f"{java_name(symbol.owner.name)}.{symbol.name}"


def _conflict(image: bytes, record: int, rejected: Package) -> str:
    """What another package has to do with it. The rejected one's own records are gone."""
    if not record or record + At.NAMES > len(image):
        return ""
    _, _, kind, _, _, owner, *_, item = RECORD.unpack_from(image, record)
    if kind == Record.CLASS:
        owner = Cursor(image, record + At.NAMES).fixed(4)
    elif kind not in (Record.ASSUMPTION, Record.DEMAND, Record.OFFER):
        return ""
    domain = Cursor(image, (owner & _OFFSET) + At.NAMES).name()
    (other,) = (each for each in rejected.linked if each.domain == domain)
    if kind == Record.ASSUMPTION:
        return f"{java_name(other.name)} assumes otherwise of {_member(other, item)}"
    if kind == Record.CLASS:
        cls = [*other.classes][[*other.source.structure.classes].index(item)]
        return f"see {java_name(cls)}"
    verb = "calls" if kind == Record.DEMAND else "implements"
    return f"{java_name(other.name)} {verb} the platform's callbacks"
