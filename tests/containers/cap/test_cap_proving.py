"""Proving packages: the carriers, libraries, and what a CAP file says in another way."""

import shutil
import zipfile

import pytest

from ifverifier import InputError, init, prove, show
from ifverifier.gathering import has_certificate
from ifverifier.loader.checker import Status
from ifverifier.packages import read_packages
from support.command import ifverifier
from support.converter import convert, files_of
from support.packages import CONVERTED, answer, copied, quiet

EMBED = pytest.mark.parametrize("embed", [False, True], ids=["component", "embedded"])
RELEASED_SEED = 'secret Vault.seed; declassify read Vault.seed in Vault.process because "a test";'
FLAG = "import flags.*; flag open = Door.state[1] set after Door.pin.check;"


@pytest.fixture
def converted(compiled_cap_sources, tmp_path):
    def make(package, **options):
        return convert([compiled_cap_sources(package) / package], tmp_path, **options)[package]

    return make


@EMBED
@pytest.mark.parametrize("version", ["2.1", "2.2", "2.3"])
def test_a_carrier_leaves_the_code_alone_and_is_replaced_whole(version, embed, tmp_path):
    once, twice, other = tmp_path / "once", tmp_path / "twice", tmp_path / "other"
    prove(CONVERTED / version, output=once, embed=embed)
    prove(CONVERTED / version, output=other, embed=not embed)
    prove(other, output=twice, embed=embed)
    assert answer(once).status is Status.OK
    for name in ("app.cap", "lib.cap"):
        before, after = files_of(CONVERTED / version / name), files_of(once / name)
        assert after.keys() - before.keys() == (set() if embed else {"IFVerifier"})
        assert all(after[each] == before[each] for each in ("Method", "Class", "RefLocation"))
        assert (twice / name).read_bytes() == (once / name).read_bytes()


@EMBED
def test_a_load_file_is_the_components_that_a_card_needs(embed, app, lib, tmp_path):
    for path in (lib, app):
        for suffix in (".cap", ".ijc"):
            out = tmp_path / suffix / (path.stem + suffix)
            prove(path, classpath=tmp_path / ".cap" if path is app else (), output=out, embed=embed)
    parts = files_of(tmp_path / ".cap/app.cap")
    data = (tmp_path / ".ijc/app.ijc").read_bytes()
    assert data.startswith(parts["Header"] + parts["Directory"] + parts["Import"] + parts["Applet"])
    assert len(data) == sum(len(v) for k, v in parts.items() if k not in ("Debug", "Descriptor"))
    assert answer(tmp_path / ".ijc").status is Status.OK


def test_a_load_file_may_have_globalplatforms_tag(converted, tmp_path):
    prove(converted("flags"), output=tmp_path / "bare.ijc")
    data = (tmp_path / "bare.ijc").read_bytes()
    (tmp_path / "tagged.bin").write_bytes(b"\xc4\x82" + len(data).to_bytes(2) + data)
    assert read_packages([tmp_path / "tagged.bin"]).packages[0].load_file == data


@pytest.mark.parametrize("suffix", [".cap", ".ijc"])
def test_a_proved_library_is_taken_at_its_word(suffix, app, lib, tmp_path):
    published = tmp_path / f"lib{suffix}"
    prove(lib, output=published)
    result = prove(app, classpath=published, output=tmp_path / "app.cap")
    assert result.ok and all(map(has_certificate, result.libraries.values()))
    assert answer(published, tmp_path / "app.cap").status is Status.OK


def test_an_export_file_describes_an_outside_package(converted, compiled_cap_sources, policy):
    app = CONVERTED / "2.2/app.cap"
    result = prove(app, classpath=CONVERTED / "lib.exp", policy=policy("outside lib;"), warn=quiet)
    assert "lib.Part.twice" in result.uncontracted


def test_a_package_of_interfaces_can_embed_its_certificate(compiled_cap_sources, tmp_path):
    built = tmp_path / "classes/lib"
    shutil.copytree(compiled_cap_sources("lib", "app") / "lib", built)
    (built / "Part.class").unlink()
    prove(convert([built], tmp_path)["lib"], output=tmp_path / "out.cap", embed=True)
    assert "IFVerifier" not in files_of(tmp_path / "out.cap")
    assert answer(tmp_path / "out.cap").status is Status.OK


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize("place", ["packed", "beside", "given"])
def test_annotations_come_from_the_class_files(
    place, debug, converted, compiled_cap_sources, tmp_path
):
    cap, source = converted("vault", debug=debug), compiled_cap_sources("vault") / "vault"
    if place == "packed":
        with zipfile.ZipFile(cap, "a") as archive:
            archive.write(source / "Vault.class", "APPLET-INF/classes/vault/Vault.class")
    elif place == "beside":
        shutil.copy(source / "Vault.class", tmp_path)
    (finding,) = prove([cap, *[source] * (place == "given")]).findings
    (expected,) = prove(source).findings
    assert (finding.secret, finding.place.line) == ("vault.Vault.seed", expected.place.line)


def test_an_annotation_that_has_no_place_is_an_error(converted, compiled_cap_sources, tmp_path):
    cap, data = (
        converted("vault"),
        (compiled_cap_sources("vault") / "vault/Vault.class").read_bytes(),
    )
    (tmp_path / "Vault.class").write_bytes(data.replace(b"seed", b"root"))
    with pytest.raises(InputError, match=r"annotates vault\.Vault\.root, which is not found"):
        prove(cap)


@pytest.mark.parametrize("rules", ["flows faults;", f"import vault.*; {RELEASED_SEED}"])
def test_the_checker_follows_many_parameters_and_a_released_array(
    rules, converted, policy, tmp_path
):
    assert prove(converted("vault"), policy=policy(rules), output=tmp_path / "out.cap").ok
    assert answer(tmp_path / "out.cap").status is Status.OK


@EMBED
def test_a_static_index_is_a_constant_and_two_pins_differ(embed, converted, policy, tmp_path):
    rules = policy(f"{FLAG} require Door.pin.update after open;")
    assert prove(converted("flags"), policy=rules, output=tmp_path / "out.cap", embed=embed).ok
    assert answer(tmp_path / "out.cap").status is Status.OK
    assert "  book A restricts" in ifverifier("show", tmp_path / "out.cap").stdout
    (finding,) = prove(
        converted("flags"), policy=policy(f"{FLAG} require Door.puk.update after open;")
    ).findings
    assert finding.commands == ("INS 22",)


def test_a_flag_may_not_start_set(converted, policy):
    rules = "flag was = flags.Door.wasOpen set after flags.Door.pin.check persistent;"
    (refusal,) = prove(converted("flags"), policy=policy(rules), warn=quiet).refusals
    assert "the flag wasOpen starts with a value" in refusal.reason


def test_access_and_init_say_what_they_do_of_the_classes(converted, compiled_cap_sources):
    cap, classes = converted("flags"), compiled_cap_sources("flags") / "flags"
    assert sorted(init(cap).splitlines()) == sorted(init(classes).splitlines())
    assert ifverifier("access", cap).stdout == ifverifier("access", classes).stdout


def test_a_static_array_that_is_written_and_sent_is_named(converted):
    assert prove(converted("notes")).exposed == ["notes.Notes.note"]


def test_the_fields_that_are_read_most_are_shown_not_to_be_null(converted, policy, tmp_path):
    rules = policy("secret crowded.Crowded.state;")
    assert prove(converted("crowded"), policy=rules, output=tmp_path / "out.cap").ok
    assert answer(tmp_path / "out.cap").status is Status.OK


def test_show_gives_the_sizes_of_the_load_file(converted, tmp_path):
    cap = converted("flags")
    prove(cap, output=tmp_path / "out.ijc")
    (view,) = show(tmp_path / "out.ijc", proofs=True)
    assert view.size == (tmp_path / "out.ijc").stat().st_size
    assert view.package == "flags" and any(each.proof for each in view.methods)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("out.cap", "there are 2 packages"),
        ("out.jar", "name a .cap file, an .ijc file or a folder"),
    ],
)
def test_an_output_that_cannot_hold_the_packages(output, cause, app, lib, tmp_path):
    with pytest.raises(InputError, match=cause):
        prove([app, lib], output=tmp_path / output)
    assert not list(tmp_path.iterdir())


def test_a_library_is_not_replaced_and_an_input_is(app, lib, tmp_path):
    app, lib = (copied(each, tmp_path / each.name) for each in (app, lib))
    with pytest.raises(InputError, match="it is a library, or another input"):
        prove(app, classpath=lib, output=lib)
    prove(lib, output=lib)
    assert answer(lib).status is Status.OK


def test_class_files_are_not_embedded_or_mixed_in(compiled_cap_sources, lib):
    classes = compiled_cap_sources("flags") / "flags"
    with pytest.raises(InputError, match="only a CAP file can embed"):
        prove(classes, embed=True)
    with pytest.raises(InputError, match="not analysed together with CAP files"):
        prove([lib, classes])
