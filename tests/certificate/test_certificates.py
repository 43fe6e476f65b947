"""The certificates of the test programs: what is read back, and what they add to a class."""

from dataclasses import replace

import pytest

from ifverifier.analyses.flow import section
from ifverifier.certificate.format import ATTRIBUTE, CERTIFICATE_VERSION
from ifverifier.containers.classfile import parse, with_attribute
from ifverifier.errors import InputError
from ifverifier.images.images import NO_FLOOR
from ifverifier.loader.checker import HostChecker, Status
from support.cases import all_cases, case
from support.forge import annotate

AREAS = ("control", "exceptions", "language", "releases", "sharing")
CASES = [each for each in all_cases() if each.area in AREAS and not each.leaks]
POOL_START = 10


def classes_of(case):
    """Each class, plain and annotated."""
    program = case.compiled(case.releases[-1])
    annotated = program.analysis.classes
    return [(cls, parse(annotated[name], name)) for name, cls in program.classes.items()]


@pytest.fixture(scope="module", params=AREAS)
def pairs(request):
    found = [pair for each in CASES if each.area == request.param for pair in classes_of(each)]
    assert found
    return found


@pytest.fixture(scope="module")
def sample():
    return max(classes_of(case("releases/safe/Result")), key=lambda pair: len(pair[0].data))


def body_of(cls):
    (body,) = (each.data for each in cls.attributes if each.name == ATTRIBUTE)
    return body


def test_what_is_read_is_written_and_read_the_same(pairs):
    for plain, annotated in pairs:
        claims = section.read(annotated)
        again = annotate(plain, claims)
        assert section.read(parse(again, plain.name)) == claims, plain.name
        assert annotate(annotated, claims) == again, plain.name


def test_the_provers_claims_survive_encoding(monkeypatch):
    from ifverifier.analyses.flow.section import encode
    from ifverifier.prover.analysis import analyse

    given, encoder = {}, encode._Encoder

    def watched(cls, claims):
        given[cls.name] = claims
        return encoder(cls, claims)

    monkeypatch.setattr(encode, "_Encoder", watched)
    for program in (each.compiled() for each in CASES if each.area in ("control", "exceptions")):
        for name, data in analyse(program.classes, {}, program.rules()).classes.items():
            found = section.read(parse(data, name))
            assert replace(found, methods=[], families=()) == replace(
                given[name], methods=[], families=()
            )
            for read, written in zip(found.methods, given[name].methods, strict=True):
                assert replace(read, proof=None) == replace(written, proof=None)
                for part in ("frames", "branches", "private_rows"):
                    assert getattr(read.proof, part) == getattr(written.proof, part)


def test_the_parts_add_up_to_the_growth(pairs):
    for plain, annotated in pairs:
        sizes = section.sizes(annotated)
        assert sum(sizes.values()) == len(annotated.data) - len(plain.data), plain.name
        assert min(sizes.values()) >= 0


def test_only_a_constant_and_an_attribute_are_appended(pairs):
    name = b"\1" + len(ATTRIBUTE).to_bytes(2) + ATTRIBUTE.encode()
    for plain, annotated in pairs:
        data, body, attributes = plain.data, body_of(annotated), plain.attributes_offset
        expected = [
            data[: POOL_START - 2] + (len(plain.pool) + 1).to_bytes(2),
            data[POOL_START : plain.pool.end] + name,
            data[plain.pool.end : attributes] + (len(plain.attributes) + 1).to_bytes(2),
            data[attributes + 2 :] + len(plain.pool).to_bytes(2) + len(body).to_bytes(4) + body,
        ]
        assert annotated.data == b"".join(expected), plain.name


def test_a_plain_class_has_none(sample):
    plain, _ = sample
    assert section.read(plain) is None and not any(section.sizes(plain).values())


def test_a_later_format_is_refused_by_name(sample):
    plain, annotated = sample
    later = bytes([CERTIFICATE_VERSION + 1]) + body_of(annotated)[1:]
    data = with_attribute(plain, ATTRIBUTE, later)
    with pytest.raises(InputError, match=r"^Later: .*later format"):
        section.read(parse(data, "Later"))
    assert HostChecker().load(data).status is Status.BAD_VERSION


def test_one_that_is_cut_or_extended_is_refused(sample):
    plain, annotated = sample
    body, checker = body_of(annotated), HostChecker(NO_FLOOR)
    for changed in (body + b"\0", *(body[:size] for size in range(len(body)))):
        data = with_attribute(plain, ATTRIBUTE, changed)
        with pytest.raises(InputError, match=r"^Cut: its certificate is malformed$"):
            section.read(parse(data, "Cut"))
        assert checker.load(data).status is not Status.OK
    assert checker.load(annotated.data).status is Status.OK
