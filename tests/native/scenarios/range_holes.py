"""The range section: marks, holes, and the ranges that calls touch."""

from native.draft import CONTRACT
from native.range_draft import Proof, Ranged, claim, lie, lies, outcome, says

from ifverifier.analyses.flow.signature import Signature as Flows
from ifverifier.analyses.ranges.format import Colour, Flag, Safe, View
from ifverifier.analyses.ranges.items import DEFAULT
from ifverifier.analyses.ranges.marks import NONE, Marks, Views
from ifverifier.certificate.format import Mode
from ifverifier.containers.classfile import Tag
from ifverifier.loader.checker import Status
from ifverifier.platform.ranges import ranges_of


def views(read=View.NATURAL, write=View.NATURAL):
    return Marks(operands=(Views(read, write),))


HIDES, SHOWS = views(write=View.HIDDEN), views(write=View.SHOWN)
BOTH_HIDDEN = views(View.HIDDEN, View.HIDDEN)

ARRAY = "colours a0 {}; given not_null a0; given fact a0-2"
"""The first parameter has two cells or more."""
LASTING = ARRAY.format("LASTING")
SAFELY = "3 - | - by:1 own:2"
"""The start of the script of a load or a store that cannot fail."""
HOLE = "derive:0 [hole a0 0 1] - | - | links:1 0 - -"
HIDE = f"{SAFELY} | {HOLE}"
CLEAN = "import:1 [clean a0 0 1] 8"
WIPE = f"{SAFELY} | - - | {CLEAN} drop:0 links:1 1 - -"


def store(label, index=0):
    return f"aload_0; iconst_{index}; iconst_5; {label}:; bastore"


def load(label, index=0):
    return f"aload_0; iconst_{index}; {label}:; baload; pop"


def hiding(between="nop", at=0, own=LASTING, head=(), marks=(), steps=(), draft=None, **proof):
    """It hides cell 0, does something, and wipes a cell."""
    code = f"{store('hide')}; {between}; {store('wipe', at)}; end:; return"
    marks, steps = {"hide": HIDES, **dict(marks)}, {"hide": HIDE, "wipe": WIPE, **dict(steps)}
    signature = says(own, **dict(head))
    return (draft or Ranged()).proved("m", "([BI)V", code, signature, Proof(marks, steps, **proof))


WIPES = lies(
    "a hole that is wiped",
    hiding,
    never_made=lie("NO_LINK", steps={"hide": f"{SAFELY} | - | - | links:1 0"}),
    too_narrow=lie("NOT_SHOWN", steps={"hide": HIDE.replace("0 1]", "0 0]")}),
    in_another_array=lie("NO_LINK", steps={"hide": HIDE.replace("hole a0", "hole a24")}),
    overwritten=lie("HOLE_REGISTER", steps={"wipe": f"{SAFELY} | - - | derive:0 [fact 1] -"}),
    dropped_with_no_chain=lie("NOT_SHOWN", steps={"wipe": f"{SAFELY} | - - | drop:0 - -"}),
    left_at_the_return=lie("HOLE_NOT_CARRIED", steps={"wipe": SAFELY}),
    the_wrong_cell=lie("OTHER_TERM", at=1),
    by_a_hidden_write=lie(
        "NOT_IMPORTED",
        marks={"wipe": HIDES},
        steps={"wipe": f"{SAFELY} | - | - | links:1 0 - - | {CLEAN}"},
    ),
    before_the_write=lie("NOT_IMPORTED", steps={"wipe": f"3 {CLEAN}"}),
    by_a_store_that_may_fail=lie("HOLE_NOT_CARRIED", steps={"wipe": WIPE.replace(SAFELY, "- -")}),
    against_no_other_range=lie(
        "NO_OTHER_RANGE", steps={"wipe": f"{SAFELY} | - - | drop:0 from_the_other"}
    ),
    in_a_register_too_many=lie("COMMAND", steps={"hide": HIDE.replace("derive:0", "derive:32")}),
    in_a_plain_array=lie("MARK", own=ARRAY.format("LASTING|PLAIN")),
    through_no_view=lie("MARK", marks={"hide": views(write=3)}),
    after_an_initialiser=lie(
        "HOLE_EXPOSED", between="new B; pop", draft=Ranged().assumes_initialiser("B")
    ),
    in_the_reply=lie("HOLE_COLOUR", own=ARRAY.format("APDU")),
    that_the_table_omits=lie("HOLE_COLOUR", draft=Ranged(may_last=False)),
    on_a_card=lie("LASTING_HOLE", draft=Ranged("A", "javacard/framework/Applet", domain="A")),
)


def wiping_first(again=NONE):
    """A clean range does not outlast a hidden write."""
    code = f"{store('wipe')}; {store('again')}; return"
    last = f"{HIDE} | drop:0 links:1 1 - -" if again is HIDES else SAFELY
    steps = {"wipe": f"{SAFELY} | - - | {CLEAN}", "again": last}
    return Ranged().proved("m", "([B)V", code, says(LASTING), Proof({"again": again}, steps))


def reading(index=1, mark=NONE, script=f"{SAFELY} | 3 -"):
    """3 is the chain from the read's start to the hole's end."""
    return hiding(load("read", index), marks={"read": mark}, steps={"read": script})


def reading_shown(first=SHOWS, then="nop"):
    code = f"{store('show')}; {then}; {load('read')}; return"
    steps = {
        "show": f"{SAFELY} | {'' if first is SHOWS else '- -'} | import:0 [shown a0 0 1] 8",
        "read": f"{SAFELY} | links:1 0 - -",
    }
    proof = Proof({"show": first, "read": views(View.SHOWN)}, steps)
    return Ranged().calls("B f ()V").proved("m", "([B)V", code, says(LASTING), proof)


def erring(what="getstatic A f I; pop"):
    """Only an error leads to the handler, whose frame has no hole."""
    draft = Ranged().claimed("f", "I", DEFAULT)
    code = f"{store('hide')}; try:; {what}; end:; {store('wipe')}; return; caught:; pop; return"
    proof = Proof({"hide": HIDES}, {"hide": HIDE, "wipe": WIPE}, {"caught": ""})
    handlers = [("try", "end", "caught")]
    return draft.proved("m", "([B)V", code, says(LASTING), proof, handlers=handlers)


READS = {
    **lies(
        "a hole at an error",
        erring,
        of_a_store=lie("HOLE_NOT_CARRIED", what="iconst_0; putstatic A f I"),
    ),
    **lies("a write after a wipe", wiping_first, hidden=lie("NO_LINK", again=HIDES)),
    **lies("a read beside a hole", reading, in_it=lie("NOT_SHOWN", index=0)),
    **lies("a hidden read of a hole", lambda: reading(0, views(View.HIDDEN), SAFELY)),
    **lies(
        "a shown read",
        reading_shown,
        of_a_natural_write=lie("NOT_IMPORTED", first=NONE),
        after_a_natural_write=lie("NO_LINK", then=store("spoil")),
        after_any_code=lie("NO_LINK", then="invokestatic B f ()V"),
    ),
}


QUIET = says(spares="LASTING", flags=Flag.FAULTLESS)


def calling(callee=QUIET, caller=()):
    draft = Ranged().calls("A f ()V", callee).proved("f", "()V", "return", callee)
    return hiding("call:; invokestatic A f ()V", head=caller, draft=draft, steps={"call": "3"})


def listing(ranges="read a0 0 1; write a0 0 1"):
    """It spares its array but for these."""
    steps = {
        "read": f"{SAFELY} | links:1 own:3 - -",
        "write": f"{SAFELY} | - - | links:1 own:4 - -",
    }
    own = says(f"{LASTING}; {ranges}", spares="LASTING")
    code = f"{load('read')}; {store('write')}; return"
    return Ranged().proved("m", "([B)V", code, own, Proof(steps=steps))


def leaving(returned="hole a0 0 1", taken=HOLE):
    """The callee leaves a hole, and the caller wipes it."""
    callee = says(f"{LASTING}; returned {returned}", flags=Flag.FAULTLESS)
    steps = {"hide": HIDE, "end": "- - | 1 links:1 own:3 - -"}
    draft = Ranged().calls("A f ([B)V", callee)
    draft.proved(
        "f", "([B)V", f"{store('hide')}; end:; return", callee, Proof({"hide": HIDES}, steps)
    )
    code = f"aload_0; call:; invokestatic A f ([B)V; {store('wipe')}; return"
    steps = {"call": f"3 - | by:1 own:2 | {taken}", "wipe": WIPE}
    return draft.proved("m", "([B)V", code, says(LASTING), Proof(steps=steps))


def marking(callee="write a0 0 1", colour="LASTING", mark=BOTH_HIDDEN, type="([B)V"):
    """It hides what the callee writes."""
    own = says(
        f"colours a0 {colour}; {callee}",
        spares=colour,
        flags=Flag.FAULTLESS,
    )
    draft = Ranged().calls(f"A f {type}", own).proved("f", type, "return", own)
    wide = "lconst_0" if "J" in type else "nop"
    code = f"aload_0; {wide}; call:; invokestatic A f {type}; {store('wipe')}; return"
    proof = Proof({"call": mark}, {"call": f"3 - | {HOLE}", "wipe": WIPE})
    caller = says(ARRAY.format(colour), flags=DEFAULT.flags | Flag.UNSENT)
    return draft.proved("m", "([B)V", code, caller, proof)


def reading_the_reply(declared="APDU|LASTING"):
    """If the callee knew it for the APDU buffer, it could read that by another name."""
    own = says(f"colours a0 {declared}; read a0 0 1", spares=declared, flags=Flag.FAULTLESS)
    return hiding(
        "aload_0; call:; invokestatic A f ([B)V",
        own=ARRAY.format("APDU"),
        head={"flags": DEFAULT.flags | Flag.UNSENT},
        marks={"call": views(View.HIDDEN)},
        steps={"call": "3"},
        draft=Ranged().calls("A f ([B)V", own).proved("f", "([B)V", "return", own),
    )


def needing_no_reply(flags=Flag.UNSENT, first="nop"):
    own = says(flags=Flag.UNSENT)
    draft = Ranged().calls("A f ()V", own).calls("B send ()V").proved("f", "()V", "return", own)
    caller = says(flags=DEFAULT.flags | flags)
    return draft.proved("m", "()V", f"{first}; invokestatic A f ()V; return", caller)


CALLS = {
    **lies(
        "a call while there is a hole",
        calling,
        that_may_read_it=lie("HOLE_EXPOSED", callee=says(flags=Flag.FAULTLESS)),
        that_may_fail=lie("MAY_FAIL", callee=QUIET._replace(flags=0)),
        that_writes_more=lie("TOUCHES_MORE", caller={"writes": DEFAULT.writes - Colour.PLAIN}),
        that_reads_more=lie("TOUCHES_MORE", caller={"reads": 0}),
        that_sends=lie(
            "TOUCHES_MORE",
            callee=QUIET._replace(flags=QUIET.flags | Flag.SENDS),
            caller={"flags": 0},
        ),
    ),
    **lies(
        "the ranges of a signature",
        listing,
        another_read=lie("NOT_SHOWN", ranges="read a0 1 2; write a0 0 1"),
        another_write=lie("NOT_SHOWN", ranges="read a0 0 1; write a0 0 0"),
        a_read_for_a_write=lie("NO_LINK", ranges="read a0 0 1; read a0 0 1"),
    ),
    **lies(
        "a hole that a callee leaves",
        leaving,
        narrower=lie("NOT_SHOWN", returned="hole a0 1 2"),
        not_taken=lie("NOT_SHOWN", taken="-"),
    ),
    **lies(
        "a marked call",
        marking,
        hidden_only_to_write=lie("MARK", mark=HIDES),
        of_what_it_knows_for_the_reply=lie("MARK", colour="APDU", callee="write APDU 0 1"),
        past_a_long=lie("MARKED_CALL", type="([BJ)V"),
        of_an_array_that_a_field_holds=lie(
            "OWN_ITEM", callee="write a0 0 1; given field a0 STATICS 7"
        ),
    ),
    **lies(
        "a hidden read in a callee",
        reading_the_reply,
        of_the_reply=lie("NOT_SHOWN", declared="APDU"),
    ),
    **lies(
        "a callee that may hide the reply",
        needing_no_reply,
        at_any_time=lie("ALREADY_SENT", flags=0),
        after_a_send=lie("ALREADY_SENT", first="invokestatic B send ()V"),
    ),
}


def carrying(frame="0:a0; hole a0 0 1", script="-", **proof):
    """A hole crosses a frame."""
    return hiding("top:; nop", frames={"top": frame}, steps={"into top": f"- | {script}"}, **proof)


HOLE_FIRST = bytes((5, 3, 0, 0, 0, 2))
"""A pool that starts with `hole a0 0 1`."""


def failing_on_null(array="a0", safe=Safe.IN_BOUNDS):
    """The wipe fails only if its array is null, and then there is no hole."""
    own = "colours a0 LASTING; colours a1 LASTING; given fact a0-2; given fact a1-2"
    code = f"{store('hide')}; aload_{array[1]}; iconst_0; iconst_0; wipe:; bastore; return"
    fact = 2 + int(array[1])
    steps = {
        "hide": f"- - | {HOLE}",
        "wipe": f"{safe} - | - by:1 own:{fact} | - - | {CLEAN} drop:0 links:1 1 - -",
        "wipe > out": "- | 2",
    }
    return Ranged().proved("m", "([B[B)V", code, says(own), Proof({"hide": HIDES}, steps))


def short_reply(longest=32767):
    """A null that passes for the APDU buffer, and is short."""
    return Ranged().claimed("f", "[B", claim(f"colours aR APDU; returned fact {longest}-aR"))


EDGES = {
    **lies(
        "a hole in a frame",
        carrying,
        left_out=lie("HOLE_NOT_CARRIED", frame="0:a0"),
        another=lie("HOLE_NOT_CARRIED", frame="0:a0; hole a0 1 2"),
        narrower=lie("NOT_SHOWN", frame="0:a0; hole a0 1 2", script="1 links:1 own:0 - -"),
        in_no_register=lie(
            "NO_LINK", frame="0:a0; 0", script="1 links:1 own:0 - -", pool=HOLE_FIRST
        ),
    ),
    **lies(
        "a hole in a null",
        failing_on_null,
        in_another_array=lie("NOT_THE_NULL", array="a1"),
        that_may_be_short=lie("NOT_THE_NULL", safe=0),
    ),
    **lies("a field for the APDU buffer", short_reply, shorter=lie("FIELD_CLAIM", longest=4)),
}


def getting_a_key(extent="i24"):
    owner, method = "javacard/security/AESKey", "getKey"
    member = f"{owner} {method} ([BS)B"
    contract = ranges_of(owner, method, "([BS)B", Flows.of({})).signature
    draft = Ranged().calls(member, contract, CONTRACT, Mode.VIRTUAL, Tag.INTERFACE_METHOD)
    code = f"aload_1; aload_0; iconst_0; call:; invokeinterface {member}; pop; return"
    proof = Proof(steps={"call": f"- - | {extent}"})
    return draft.proved("m", f"([BL{owner};)V", code, says(LASTING), proof)


def showing(callee="R; R^p <- r:p0^p", own="R <- v:p0 v:Static; R^p <- r:p0^p r:Static", does=""):
    """A helper reads a shown cell, and returns the array."""
    helper = says(f"colours a0 LASTING; read a0 0 1; {does}", spares="LASTING")
    draft = Ranged().calls("B f ([B)[B", helper, callee)
    code = f"{store('show')}; aload_0; call:; invokestatic B f ([B)[B; areturn"
    steps = {"show": f"{SAFELY} | import:0 [shown a0 0 1] 8", "call": "- - | links:1 0 - -"}
    proof = Proof({"show": SHOWS, "call": views(View.SHOWN)}, steps)
    flows = f"{own}; Fault <- v:p0; Static <- v:p0"
    return draft.proved("m", "([B)[B", code, says(LASTING), proof, flows=flows)


GIVES_OUT = "R; IO <- v:p0^p", "R; IO <- v:Static"
"""The flows of the helper, and of its caller."""


def writing_twice(second="write a1 1 2"):
    """The two operands are one array. The callee would take the second's cells for clean."""
    items = f"colours a0 LASTING; colours a1 LASTING; write a0 0 1; {second}"
    helper = says(items, spares="LASTING", flags=Flag.FAULTLESS)
    code = f"aload_0; aload_0; call:; invokestatic B f ([B[B)V; {store('wipe')}; return"
    proof = Proof({"call": BOTH_HIDDEN}, {"call": f"3 - | {HOLE} | 3 -", "wipe": WIPE})
    return Ranged().calls("B f ([B[B)V", helper).proved("m", "([B)V", code, says(LASTING), proof)


def keeping(index=1):
    """A shown range outlasts a natural write that lies apart from it."""
    code = f"{store('show')}; {store('write', index)}; {load('read')}; return"
    steps = {
        "show": f"{SAFELY} | import:0 [shown a0 0 1] 8",
        "write": f"{SAFELY} | - | 1 3 -",
        "read": f"{SAFELY} | links:1 0 - -",
    }
    proof = Proof({"show": SHOWS, "read": views(View.SHOWN)}, steps)
    return Ranged().proved("m", "([B)V", code, says(LASTING), proof)


def wiped_by_a_callee(flags=Flag.FAULTLESS, safe=Safe.TOTAL):
    items = "colours a0 LASTING; write a0 0 1; returned clean a0 0 1"
    draft = Ranged().calls("B f ([B)V", says(items, spares="LASTING", flags=flags))
    code = f"{store('hide')}; aload_0; call:; invokestatic B f ([B)V; return"
    wipe = f"{safe} - | - - | import:1 [clean a0 0 1] 2 drop:0 links:1 1 - -"
    proof = Proof({"hide": HIDES}, {"hide": HIDE, "call": wipe})
    return draft.proved("m", "([B)V", code, says(LASTING), proof)


def left_by_a_failure(taken=f"{HOLE} | - | 1 links:1 own:3 - -"):
    own = says(f"{LASTING}; thrown hole a0 0 1")
    code = "aload_0; call:; invokestatic B f ([B)V; return"
    proof = Proof(steps={"call": "- - | by:1 own:2", "call > out": taken})
    return Ranged().calls("B f ([B)V", own).proved("m", "([B)V", code, own, proof)


def promising(promise="clean a0 0 1"):
    own = says(f"{LASTING}; returned {promise}")
    steps = {"wipe": f"{SAFELY} | - - | {CLEAN}", "end": "- - | links:1 1 - -"}
    return Ranged().proved("m", "([B)V", f"{store('wipe')}; end:; return", own, Proof(steps=steps))


def resetting():
    """Whether a digest is emptied must be public, and the signature does not say so."""
    draft = Ranged().calls("B f ([B)V", flows="R")
    proof = Proof({"call": Marks(operands=(Views(resets=True),))})
    code = "aload_0; call:; invokestatic B f ([B)V; return"
    return draft.proved("m", "([B)V", code, says(LASTING), proof, flows="R")


SCENARIOS = {
    **lies(
        "a wipe by a callee",
        wiped_by_a_callee,
        that_may_fail=lie("HOLE_NOT_CARRIED", flags=0, safe=0),
    ),
    **lies(
        "a hole that a failure leaves", left_by_a_failure, not_taken=lie("NOT_SHOWN", taken="-")
    ),
    **lies(
        "a promise of clean cells",
        promising,
        of_more=lie("NOT_SHOWN", promise="clean a0 0 2"),
        as_shown=lie("NO_LINK", promise="shown a0 0 1"),
    ),
    "a reset that is not public": outcome(None, resetting(), Status.BAD_SIGNATURE),
    **WIPES,
    **READS,
    **CALLS,
    **EDGES,
    **lies("the extent of a contract", getting_a_key, as_a_byte=lie("EXTENT_SORT", extent="b24")),
    **lies(
        "two writes of a callee",
        writing_twice,
        that_overlap=lie("NOT_SHOWN", second="write a1 0 1"),
    ),
    **lies("a write beside a shown range", keeping, in_it=lie("NOT_SHOWN", index=0)),
    **lies(
        "a shown operand of a helper",
        showing,
        that_it_writes=lie("MARK", does="write a0 0 1"),
    ),
    "a shown operand that a helper gives out": outcome(None, showing(*GIVES_OUT)),
    "a shown operand that shares its node with new arrays": outcome(
        None, showing(*(f"{each}; p0^p <- r:p0^p" for each in GIVES_OUT)), Status.BAD_SIGNATURE
    ),
    "a shown operand that is returned, and points nowhere": outcome(
        None, showing(own="R <- v:p0 v:Static"), Status.BAD_SIGNATURE
    ),
}
