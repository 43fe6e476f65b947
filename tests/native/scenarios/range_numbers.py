"""The range section: terms, inequalities, frames, and what is safe."""

from native.range_draft import Proof, Ranged, lie, lies, says

from ifverifier.analyses.ranges.format import Flag, Frame, Safe
from ifverifier.analyses.ranges.marks import Marks

NUMBERS = "colours s0; colours i1; colours a2 ANY"


def method(code, own=NUMBERS, type="(SI[B)V", head=(), handlers=(), draft=None, **proof):
    signature = says(own, **dict(head))
    draft = draft or Ranged()
    return draft.proved("m", type, code, signature, Proof(**proof), handlers=handlers)


def computing(code="iload_0; iconst_1; at:; iadd", script="{s0+1}"):
    return method(f"{code}; pop; return", steps={"at": script})


def deriving(script="derive:0 [fact s0+5] by:1 own:3", given="given fact s0"):
    return method("at:; aconst_null; return", f"{NUMBERS}; {given}", steps={"at": f"- {script}"})


def fitting(script="fit:0 by:1 own:3 by:1 own:4", cell="{~s0+1}"):
    """Local 0 has wrapped, unless it was small."""
    own = f"{NUMBERS}; given fact s0; given fact 9-s0"
    code = "iload_0; iconst_1; add:; iadd; cut:; i2s; istore_0; at:; aconst_null; return"
    return method(code, own, steps={"add": "{?s0+1}", "cut": cell, "at": f"- {script}"})


LONG_SUM = "+".join(f"i{24 + at}" for at in range(13))

TERMS = {
    **lies(
        "a sum",
        computing,
        another=lie("OTHER_TERM", script="{s0+2}"),
        that_overflows=lie("NOT_SHOWN", code="iload_1; iconst_1; at:; iadd", script="{i1+1}"),
        that_underflows=lie("NOT_SHOWN", code="iload_1; iconst_m1; at:; iadd", script="{i1-1}"),
        of_what_is_not_known=lie(
            "UNKNOWN_VALUE", code="iload_3; iconst_1; at:; iadd", script="{1}"
        ),
        of_a_reference=lie("NOT_A_NUMBER", code="aload_2; iconst_1; at:; iadd", script="{a2+1}"),
        taken_for_a_short=lie("MAY_WRAP", script="{~s0+1}"),
        named_as_a_short=lie("COMPUTED_SORT", script="- s24"),
        named_as_a_parameter=lie("STALE_SYMBOL", script="- i1"),
    ),
    **lies(
        "a product",
        lambda factor="iconst_2": computing(f"iload_0; {factor}; at:; imul", "{2s0}"),
        of_two_symbols=lie("NOT_LINEAR", factor="iload_0"),
    ),
    **lies(
        "a shift",
        lambda by="iconst_2": computing(f"iload_0; {by}; at:; ishl", "{4s0}"),
        by_another=lie("OTHER_TERM", by="iconst_3"),
        by_more_than_a_short=lie("NOT_LINEAR", by="bipush 34"),
    ),
    **lies(
        "a negation",
        lambda script="{-s0}": computing("iload_0; at:; ineg", script),
        that_is_none=lie("OTHER_TERM", script="{s0}"),
    ),
    **lies(
        "a large number",
        lambda script="{9000}": computing("at:; sipush 9000", script),
        another=lie("OTHER_TERM", script="{9001}"),
    ),
    **lies(
        "an inequality",
        deriving,
        that_does_not_follow=lie("NOT_SHOWN", script="derive:0 [fact s0-1] by:1 own:3"),
        scaled_by_nothing=lie("NOT_SHOWN", script="derive:0 [fact s0] 1 0"),
        from_an_empty_register=lie("NO_FACT", script="derive:0 [fact s0] by:1 7"),
        from_what_is_not_given=lie("NO_FACT", given="needed fact s0"),
        with_a_large_factor=lie("LARGE_SUM", script="derive:0 [fact 65536s0]"),
        with_many_symbols=lie("LONG_SUM", script=f"derive:0 [fact {LONG_SUM}]"),
        of_no_symbol=lie("SYMBOL", script="derive:0 [fact i1024]"),
        that_is_a_read=lie("NOT_ESTABLISHED", script="derive:0 [read a2 0 1]"),
        about_null=lie("NOT_ESTABLISHED", script="derive:0 [not_null a2]"),
    ),
    **lies(
        "a short that is made exact",
        fitting,
        with_no_bound=lie("NOT_SHOWN", script="fit:0 - -"),
        that_is_an_int=lie("NOT_WRAPPED", cell="{?s0+1}"),
        as_an_offset=lie("NOT_WRAPPED", script="fit_offset:0"),
        in_no_slot=lie("NOT_WRAPPED", script="fit:8000"),
    ),
}


def naming_twice(second="i25", between="istore_3"):
    code = f"iload_1; first:; ineg; {between}; iload_1; second:; ineg; pop; return"
    return method(code, steps={"first": "- i24", "second": f"- {second}"})


def indexing(safe=Safe.TOTAL, own="given not_null a2; given fact a2-1"):
    proof = {"marks": {"at": Marks(safe)}, "steps": {"at": "- - | - by:1 own:4"}}
    return method("aload_2; iconst_0; at:; baload; pop; return", f"{NUMBERS}; {own}", **proof)


def testing(script="import:0 [fact i1] 0", branch="iflt"):
    code = f"iload_1; at:; {branch} end; nop; end:; return"
    return method(code, steps={"past at": script}, frames={"end": ""})


def throwing(code="nop", flags=Flag.FAULTLESS, own=""):
    return method(f"{code}; return", own, head={"flags": flags})


def locking(own="", flags=0):
    """The handler catches what the lock itself may raise."""
    code = "aload_2; lock:; monitorenter; end:; return; caught:; pop; return"
    head, handlers = {"flags": Flag.SENDS | Flag.FORGETS | flags}, [("lock", "end", "caught")]
    return method(code, own, head=head, handlers=handlers, frames={"caught": ""})


def erring(frame="; fact s0", script="- 1 by:1 own:3"):
    """Only an error of linking leads to the handler."""
    code = "aload_2; test:; instanceof B; end:; pop; return; caught:; pop; return"
    proof = {"frames": {"caught": frame}, "steps": {"test > caught": script}}
    return method(code, f"{NUMBERS}; given fact s0", handlers=[("test", "end", "caught")], **proof)


def returning(colours="ANY"):
    return method("aload_2; areturn", f"colours a2 {colours}", "(SI[B)[B")


STEPS = {
    **lies(
        "a reference that is returned", returning, closed=lie("OTHER_COLOURS", colours="CLOSED")
    ),
    **lies(
        "the handler of an error",
        erring,
        that_claims_too_much=lie("NOT_SHOWN", frame="; fact s0-1"),
        with_no_proof=lie("NOT_CARRIED", script=""),
        that_is_said_to_be_dead=lie("NOT_THROUGH", frame=f"head:{Frame.THROUGH}"),
    ),
    **lies("two new values", naming_twice, with_one_symbol=lie("STALE_SYMBOL", second="i24")),
    **lies(
        "a load that is safe",
        indexing,
        of_an_array_that_may_be_null=lie("MAY_BE_NULL", own="given fact 1; given fact a2-1"),
        of_one_that_may_be_empty=lie("NOT_SHOWN", own="given not_null a2; given fact a2"),
    ),
    **lies(
        "what a test shows",
        testing,
        on_its_other_edge=lie("OTHER_TERM", branch="ifge"),
        without_its_guard=lie("NOT_SHOWN", script="import:0 [fact i1-1] 1", branch="ifeq"),
        that_is_not_in_it=lie("NOT_IMPORTED", script="import:0 [fact i1] 1"),
    ),
    **lies(
        "a method that cannot fail",
        throwing,
        that_divides=lie("FAILS", code="iload_1; iload_1; idiv; pop"),
        that_throws_anything=lie("FAILS", code="aload_2; athrow", flags=0),
    ),
    **lies(
        "a method that takes a lock",
        locking,
        with_items=lie("LOCK_IN_SIGNATURE", own=NUMBERS),
        that_cannot_fail=lie("LOCK_IN_SIGNATURE", flags=Flag.FAULTLESS),
    ),
}


def joining(frame="0:s0 1=i24 2:a2; fact i24", script="- | 1 by:1 own:3", first="nop", own=None):
    own = own or f"{NUMBERS}; given fact i1"
    code = f"{first}; top:; return"
    return method(code, own, frames={"top": frame}, steps={"into top": script})


def looping(frame="1=i24; fact i24", back="- | 1 by:1 0", step="iinc 1 0"):
    """Each round keeps the counter as it is."""
    steps = {"into top": "- | 1 by:1 own:3", "top": "{i24}", "back > top": back}
    code = f"top:; {step}; back:; goto top"
    return method(code, f"{NUMBERS}; given fact i1", frames={"top": frame}, steps=steps)


def going_through(code="nop; top:; return"):
    return method(code, frames={"top": f"head:{Frame.THROUGH}"})


def unreached(frame="3:0"):
    return method("return; top:; return", frames={"top": frame})


UNKNOWN = {"own": "colours s0", "script": "-"}

FRAMES = {
    **lies(
        "a frame",
        joining,
        another_number=lie("OTHER_TERM", frame="0:5"),
        another_term=lie("OTHER_TERM", frame="0:s0+1"),
        another_reference=lie("FRAME_CELL", frame="2:a24"),
        another_kind=lie("FRAME_CELL", frame="0:~s0"),
        naming_a_parameter_afresh=lie("FRAME_CELL", frame="0=i1"),
        one_name_for_two_numbers=lie("FRAME_CELL", frame="1=i24 3=i24", **UNKNOWN),
        one_name_for_two_arrays=lie("FRAME_CELL", frame="2=a24 3:a24", **UNKNOWN),
        an_int_as_a_byte=lie("NOT_SHOWN", frame="1=b24", script="-"),
        a_reference_as_a_byte=lie("OTHER_SORT", frame="2=b24"),
        out_of_order=lie("FRAME_CELLS", frame="1:i1 0:s0"),
        an_item_that_is_not_held=lie("NOT_CARRIED", script="-"),
        an_item_that_is_false=lie("NOT_SHOWN", frame="1=i24; fact i24-1"),
        before_the_reply=lie("FRAME_HEAD", frame=f"head:{Frame.UNSENT}"),
    ),
    **lies("a loop", looping, carrying_the_last_round=lie("NOT_CARRIED", back="-")),
    **lies(
        "a frame that the state goes through",
        going_through,
        with_a_jump_to_it=lie("NOT_THROUGH", code="goto top; top:; return"),
    ),
    **lies(
        "a frame that nothing leads to",
        unreached,
        with_a_slot_too_many=lie("FRAME_SLOT", frame="4:0"),
        with_an_item_too_many=lie("FRAME_ITEMS", frame="; fact 1" * 33),
    ),
}

SCENARIOS = TERMS | STEPS | FRAMES
