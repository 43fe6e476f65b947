"""What the defaults refuse or reject, where a case in tests/programs cannot show it."""

import pytest

from ifverifier import InputError, SafeClassLoader, VerifyError, check, load, prove
from support.java import compile_java, jcardsim_jar


def ignore(warning):
    pass


@pytest.fixture
def build(tmp_path):
    """Compiles sources, given by the classes' names, and gives the folder of the classes."""

    def compiled(**sources):
        for name, text in sources.items():
            package, _, simple = name.rpartition("_")
            file = tmp_path / "src" / package / f"{simple}.java"
            file.parent.mkdir(parents=True, exist_ok=True)
            imports = "import java.io.*; import javacard.framework.*; import javacard.security.*;"
            file.write_text(f"package {package}; {imports} {text}")
        return compile_java(tmp_path / "src", tmp_path / "classes", classpath=jcardsim_jar())

    return compiled


@pytest.fixture
def policy(tmp_path):
    def write(text):
        path = tmp_path / f"{len(list(tmp_path.glob('*.policy')))}.policy"
        path.write_text(text)
        return path

    return write


def statuses(verdict):
    return {rejection.status for rejection in verdict.rejections}


@pytest.fixture
def agreed(policy, tmp_path):
    """Whether there is a leak. The prover and the checker must say the same."""

    def leaks(inputs, text="", libraries=(), **options):
        file, out = policy(text), tmp_path / "proved"
        analysis = prove(inputs, policy=file, output=out, force=True, warn=ignore, **options)
        assert not analysis.refusals
        verdict = check([*libraries, out], policy=file, warn=ignore)
        assert verdict.ok == analysis.ok, verdict
        assert statuses(verdict) <= {"LEAK", "BAD_ASSUMPTION"}
        return not analysis.ok

    return leaks


def applet(process, members=""):
    return f"""public class Card extends Applet {{ {members}
        public static void install(byte[] b, short at, byte n) {{ new Card().register(); }}
        public void process(APDU apdu) {{ {process} }} }}"""


KEY = "AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);"


@pytest.mark.parametrize(
    ("call", "leaks"),
    [("send(seed[0])", True), ("send((byte) 1)", False), ("keep(key)", True)],
    ids=["a secret", "a constant", "a key"],
)
def test_an_outside_package_sees_what_it_is_given(build, agreed, call, leaks):
    classes = build(
        modem_Modem="""public class Modem {
            public static void send(byte data) {} public static void keep(Key key) {} }""",
        app_Card=applet(f"modem.Modem.{call};", f"byte[] seed = new byte[1]; {KEY}"),
    )
    text = "outside modem; secret app.Card.seed; flows implicit;"
    assert agreed(classes / "app", text, classpath=classes) == leaks


def test_outside_takes_a_package(build, policy):
    classes = build(modem_Modem="public class Modem {}")
    with pytest.raises(InputError, match="`outside` takes its package"):
        prove(classes, policy=policy("outside modem.Modem;"))


@pytest.mark.parametrize(
    ("package", "call", "leaks"),
    [
        ("javacard.security", "run(0)", True),
        ("javacardx.crypto", "run(0)", True),
        ("sim.toolkit", "run(key)", True),
        ("sim.toolkit", "run(0)", False),
    ],
)
def test_a_method_with_no_contract_may_send_a_key(tmp_path, agreed, package, call, leaks):
    """In a security package it may, even if it is given none."""
    (tmp_path / "Future.java").write_text(
        f"""package {package};
        public class Future {{
            public static void run(javacard.security.Key key) {{}}
            public static void run(int plain) {{}} }}"""
    )
    (tmp_path / "Card.java").write_text(
        "package app; import javacard.framework.*; import javacard.security.*;"
        + applet(f"key.setKey(apdu.getBuffer(), (short) 5); {package}.Future.{call};", KEY)
    )
    sources = sorted(tmp_path.glob("*.java"))
    classes = compile_java(sources, tmp_path / "classes", classpath=jcardsim_jar())
    assert agreed(classes / "app") == leaks


def test_a_wrapper_with_no_contract_cannot_hide_a_source(build, policy):
    classes = build(
        app_Main="""public class Main { public static void main(String[] arguments) {
            System.out.println(new java.util.Scanner(System.in).nextInt()); } }"""
    )
    (refusal,) = prove(classes, policy=policy("source java.io.InputStream.read;")).refusals
    assert "java.util.Scanner" in refusal.reason and "may read a source" in refusal.reason


@pytest.mark.parametrize("body", ["", "last = 1;"], ids=["empty", "writes a static field"])
def test_a_source_that_marks_nothing_is_an_error(build, policy, body):
    classes = build(
        app_Sensor=f"public class Sensor {{ static int last; static void poll() {{ {body} }} }}"
    )
    with pytest.raises(InputError, match=r"the source app\.Sensor\.poll makes nothing secret"):
        prove(classes, policy=policy("source app.Sensor.poll;"))


@pytest.mark.parametrize("role", ["entry", "source", "sink"])
def test_a_named_method_cannot_be_inherited_from_the_platform(build, policy, role):
    classes = build(
        app_Sized="public interface Sized { int size(); }",
        app_Bag="public class Bag extends java.util.ArrayList<String> implements Sized {}",
    )
    (refusal,) = prove(classes, policy=policy(f"{role} app.Sized.size;")).refusals
    assert refusal.class_name == "app.Bag" and "override it" in refusal.reason


def base(members):
    return f"""public abstract class Base extends Applet {{ {members}
        public void process(APDU apdu) {{ apdu.getBuffer()[0] = step(); }} }}"""


def heir(members=""):
    return f"""public class Card extends lib.Base {{ byte pin, copy; {members}
        public static void install(byte[] b, short at, byte n) {{ new Card().register(); }} }}"""


@pytest.mark.parametrize("step", ["abstract byte step();", "byte step() { return 0; }"])
@pytest.mark.parametrize(
    ("override", "leaks"),
    [("return pin;", True), ("return 1;", False), ("copy = pin; return 1;", False)],
    ids=["leaks", "harmless", "writes a secret"],
)
def test_an_override_of_a_proved_base_applet(build, agreed, tmp_path, step, override, leaks):
    classes = build(
        lib_Base=base(f"protected {step}"),
        app_Card=heir(f"protected byte step() {{ {override} }}"),
    )
    library = tmp_path / "library"
    assert prove(classes / "lib", output=library).ok
    text = "secret app.Card.pin, app.Card.copy;"
    assert agreed(classes / "app", text, [library], classpath=library) == leaks


def card_of_two(build, access):
    """A base applet, and two applets of which one inherits all of it."""
    classes = build(
        lib_Base=base(f"private byte count; {access} byte step() {{ count++; return 0; }}"),
        app_Card=heir(),
        peer_Card=applet(""),
    )
    return classes / "lib", [classes / "app", classes / "peer"]


def test_a_proved_base_that_calls_itself_may_share_a_card(build, agreed, tmp_path):
    plain, applets = card_of_two(build, "protected")
    library = tmp_path / "library"
    assert prove(plain, output=library).ok
    assert not agreed(applets, libraries=[library], classpath=library)


def test_a_proved_base_with_a_secret_has_no_owner_among_two_applets(build, policy, tmp_path):
    """The checker would reject it, so `prove` must not pass it."""
    plain, applets = card_of_two(build, "private")
    file, library = policy("secret lib.Base.count;"), tmp_path / "library"
    assert prove(plain, policy=file, output=library).ok
    (refusal,) = prove(applets, classpath=library).refusals
    assert refusal.class_name == "lib.Base" and "prove the two together" in refusal.reason
    assert prove([plain, *applets], policy=file, output=tmp_path / "together").ok
    assert check(tmp_path / "together").ok


VAULT = """public class Vault { static int pin;
    public static boolean isOpen() { return pin == 0; } }"""
RELEASE = 'declassify app.Vault.isOpen because "one bit";'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("entry app.Vault.<init>;", set()),
        ("entry app.Vault.<init>; flows implicit;", {"WEAK_POLICY"}),
        (f"entry app.Vault.<init>; {RELEASE}", {"WEAK_POLICY"}),
        ("entry app.Vault.<init>; app shares with other;", {"WEAK_POLICY"}),
    ],
    ids=["strict enough", "a lower level", "a release", "a reader"],
)
def test_the_default_floor(build, policy, tmp_path, text, expected):
    classes = build(
        app_Vault=VAULT,
        other_Card=applet("app.Vault.isOpen();"),
    )
    file, proved = policy(f"secret app.Vault.pin; {text}"), tmp_path / "proved"
    inputs = classes if "shares" in text else classes / "app"
    assert prove(inputs, policy=file, output=proved).ok
    assert check(proved, policy=file).ok
    assert statuses(check(proved)) == expected
    assert statuses(load(proved, store=tmp_path / "store")) == expected
    try:
        SafeClassLoader().load(proved / "app/Vault.class")
    except VerifyError as error:
        assert {error.rejection.status} == expected
    else:
        assert not expected


def test_a_floor_with_a_misspelt_member_is_an_error(build, policy, tmp_path):
    prove(build(app_Vault=VAULT), output=tmp_path / "proved")
    file, store = policy("secret app.Vault.pim;"), tmp_path / "store"
    with pytest.raises(InputError, match=r"did you mean app\.Vault\.pin\?"):
        check(tmp_path / "proved", policy=file)
    with pytest.raises(InputError, match=r"did you mean app\.Vault\.pin\?"):
        load(tmp_path / "proved", policy=file, store=store)
    assert not store.exists()


SPILLS = {
    "static byte[] t = new byte[4];": "t[0] = 42;",
    "static byte[] t = new byte[8];": "fill(t);",
    "static javacardx.framework.math.BigNumber t;": "t.reset(); t.init(apdu.getBuffer(), (short) 0,"
    " (short) 1, (byte) 2);",
    "static String t;": 't = "x";',
    "static short t;": "t = apdu.setIncomingAndReceive();",
    "static class Box { short t; } static Box box = new Box();": "box.t = 3;",
}


def sensor(build, fields, body):
    return build(
        app_Sensor=f"""public class Sensor {{ {fields}
            static void fill(byte[] b) {{
                RandomData.getInstance((byte) 2).generateData(b, (short) 0, (short) 4); }}
            static short read(APDU apdu) {{ {body} return 4; }}
            public static void run(APDU apdu) {{ read(apdu); }} }}"""
    )


@pytest.mark.parametrize("fields", SPILLS)
def test_a_source_that_writes_a_static_field_needs_its_label(build, policy, fields):
    classes, text = sensor(build, fields, SPILLS[fields]), "source app.Sensor.read; flows explicit;"
    (refusal,) = prove(classes, policy=policy(text)).refusals
    assert refusal.method == "read" and ".t, which is not marked" in refusal.reason
    field = "app.Sensor.Box.t" if "Box" in fields else "app.Sensor.t"
    assert not prove(classes, policy=policy(f"{text} public {field};")).refusals


@pytest.mark.parametrize("body", ["apdu.getBuffer()[0] = 4;", "fill(APDU.getCurrentAPDUBuffer());"])
def test_a_source_may_not_fill_the_apdu_buffer_unseen(build, policy, body):
    (refusal,) = prove(sensor(build, "", body), policy=policy("source app.Sensor.read;")).refusals
    assert "the APDU buffer" in refusal.reason


def test_a_source_may_count_and_read(build, policy):
    fields = "static short calls; static byte[] table = {1}; static RandomData random;"
    body = """calls++; byte[] own = {table[0], apdu.getBuffer()[0]};
        random.generateData(own, (short) 0, (short) 1);"""
    text = "source app.Sensor.read; flows explicit;"
    assert prove(sensor(build, fields, body), policy=policy(text)).ok


def test_a_field_that_is_handed_out_cannot_be_secret(build, policy):
    classes = build(app_T="public class T { public int s; static T open() { return new T(); } }")
    with pytest.raises(InputError, match=r"app\.T\.s is secret, but it is a public field"):
        prove(classes, policy=policy("secret app.T.s; entry app.T.open;"))


@pytest.mark.parametrize(("sent", "exposed"), [("RAW", ["app.Card.RAW"]), ("NAME", [])])
def test_a_constant_that_is_made_a_key_and_sent_is_named(build, sent, exposed):
    classes = build(
        app_Card=f"""public class Card extends Applet {{
            static final byte[] RAW = {{1, 2}}, NAME = {{3, 4}}; AESKey key;
            public void process(APDU apdu) {{ key.setKey(RAW, (short) 0);
                apdu.sendBytesLong({sent}, (short) 0, (short) 2); }} }}"""
    )
    assert prove(classes).exposed == exposed
