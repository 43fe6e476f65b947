"""`jsr` and `ret`. A `ret` is a branch on the address that its local holds."""

from native.draft import Draft, frame
from native.scenario import Scenario

from ifverifier.loader.checker import Status as S

UNTIL_SUB, UNTIL_EXIT = [("sub", "i:p0")], [("exit", "i:p0")]
TRUTH = "R <- i:p0"


def returning_to(flows=TRUTH, pushed="i:p0", opens=UNTIL_EXIT, after=UNTIL_EXIT, **changes):
    """Both arms of a branch meet in one subroutine. From there on only the return address holds
    the condition, and it chooses the result."""
    jsr, local = changes.get("jsr", "jsr"), changes.get("local", 1)
    dead = [None] * (local + 1)
    frames = {
        "one": frame(*dead, regions=after),
        "else": frame(*dead, regions=UNTIL_SUB),
        "zero": frame(*dead, regions=after),
        "sub": frame(*dead, pushed),
    }
    frames.pop(changes.get("no_frame"), None)
    return Draft().method(
        "m",
        "(I)I",
        f"iload_0; if:; ifeq else; jsr sub; one:; iconst_1; ireturn;"
        f"else:; {jsr} sub; zero:; iconst_0; ireturn;"
        f"sub:; astore {local}; ret:; ret {local}",
        flows,
        opens={"if": UNTIL_SUB} | ({"ret": opens} if opens else {}),
        frames=frames,
        max_locals=local + 1,
    )


def carrying(claimed):
    """The subroutine copies p0 to a local that is read after it."""
    return Draft().method(
        "m",
        "(I)I",
        "jsr sub; back:; iload_2; ireturn; sub:; astore_1; iload_0; istore_2; ret 1",
        "R <- v:p0",
        frames={"back": frame(None, None, claimed), "sub": frame("v:p0", None, None, "")},
        max_locals=3,
    )


def leaving_both(frames):
    """The inner subroutine returns from the outer one."""
    known = {
        "back": frame(None, None),
        "outer": frame(None, None, ""),
        "inner": frame("", None, ""),
    }
    return Draft().method(
        code="jsr outer; back:; return; outer:; astore_0; jsr inner; inner:; astore_1; ret 0",
        frames={name: known[name] for name in frames},
        max_locals=2,
    )


def starting_with(text, ret="ret 0"):
    return Draft().method(
        code=f"jsr sub; back:; return; sub:; {text}; {ret}",
        frames={"back": frame(None, None), "sub": frame(None, None, "")},
        max_locals=2,
    )


SCENARIOS = {
    "a result that the return address chooses": Scenario(S.OK, returning_to()),
    "that, with a wide jump and local": Scenario(
        S.OK, returning_to(jsr="jsr_w", local=300), bounds=["host"]
    ),
    "that, said to be public": Scenario(S.BAD_SIGNATURE, returning_to("R")),
    "an address that omits its condition": Scenario(
        S.BAD_FRAME, returning_to("R", pushed="", opens=(), after=())
    ),
    "an address said to be dead": Scenario(
        S.BAD_FRAME, returning_to("R", pushed=None, opens=(), after=())
    ),
    "an address said to be a constant": Scenario(
        S.BAD_FRAME, returning_to("R", pushed=0, opens=(), after=())
    ),
    "a ret that opens no region": Scenario(S.BAD_REGION, returning_to("R", opens=(), after=())),
    "a ret whose region is dropped": Scenario(S.BAD_REGION, returning_to("R", after=())),
    "no frame after the first jsr": Scenario(S.NO_FRAME, returning_to(no_frame="one")),
    "no frame after the last jsr": Scenario(S.NO_FRAME, returning_to(no_frame="zero")),
    "no frame after a jsr_w": Scenario(S.NO_FRAME, returning_to(no_frame="zero", jsr="jsr_w")),
    "a local that a subroutine sets": Scenario(S.OK, carrying("v:p0")),
    "that, said to be left alone": Scenario(S.BAD_FRAME, carrying("")),
    "a ret out of two subroutines": Scenario(S.OK, leaving_both(["back", "outer", "inner"])),
    "that, with no frame to come back to": Scenario(S.NO_FRAME, leaving_both(["outer", "inner"])),
    "a subroutine that stores its address": Scenario(S.OK, starting_with("astore_0")),
    # The checker would look for `ret 1`, and take the code after the jsr to be dead.
    "a subroutine that copies its address first": Scenario(
        S.UNSUPPORTED, starting_with("dup; astore_0; astore_1", "ret 1")
    ),
    "a ret of a local past the last": Scenario(S.BAD_CLASS, starting_with("astore_0", "ret 2")),
}
