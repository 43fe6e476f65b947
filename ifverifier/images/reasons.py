"""Why the checker rejects. Each reason is one `REQUIRE` in native/src, where it is `WHY_` and its
name. In `ifv_place` it is its position under its status, from 1, so add a new one at the end."""

from typing import NamedTuple

from ifverifier.images.statuses import Status

_WORDS = {
    Status.PENDING: {
        "PENDING": "a class that another assumes something of is missing",
    },
    Status.BAD_CLASS: {
        "CUT_SHORT": "it is cut short",
        "MAGIC": "it does not start as one does",
        "CLASS_LENGTH": "it does not end where its last attribute does",
        "LONG_ATTRIBUTE": "an attribute is longer than the class",
        "ATTRIBUTE_TWICE": "an attribute that must be single is there twice",
        "UNKNOWN_CONSTANT": "a constant is of no known kind",
        "CONSTANT_KIND": "a constant is not of the kind that its use needs",
        "HALF_CONSTANT": "its last constant is half of a long or a double",
        "SPELLING": "a name spells a character in more bytes than it needs",
        "MEMBER_TWICE": "it declares a member twice",
        "CODE_ACCESS": "a method has code but is abstract or native, or the reverse",
        "INITIALISER_CODE": "its initialiser has no code",
        "INITIALISER_ACCESS": "its initialiser is not static",
        "CODE_LENGTH": "a method's code is empty or too long",
        "CUT_INSTRUCTION": "an instruction runs past the end of the code",
        "WIDE": "`wide` stands before an instruction that has no wide form",
        "SWITCH_CASES": "a switch has more cases than fit in the code",
        "ARGUMENTS": "a call has a void argument, or more than 255 slots of them",
        "PARAMETERS": "a method's parameters do not fit in its locals",
        "NOT_A_METHOD": "a call names something that is not a method",
        "MEMBER_CLASS": "a member's class is not a class",
        "HANDLER_CLASS": "what a handler catches is not a class",
        "NO_BOOTSTRAP": "a call site has no bootstrap method",
        "LAMBDA_HANDLE": "a lambda's target is not a method",
        "NO_SUCH_LOCAL": "an instruction names a local that the method does not have",
        "STACK_OVERFLOW": "the stack grows past its declared size",
        "STACK_UNDERFLOW": "an instruction takes more than the stack holds",
        "RUNS_OFF_END": "control runs past the end of the code",
    },
    Status.UNSUPPORTED: {
        "CLASS_VERSION": "its version is not between 45.3 and 69, or it is over 16 MB",
        "OPCODE": "an opcode is not the JVM's",
        "SUBROUTINE": "a subroutine does not start by storing its return address",
    },
    Status.NO_CERTIFICATE: {
        "NO_CERTIFICATE": "it has no IFVerifier attribute",
    },
    Status.BAD_VERSION: {
        "FORMAT": "its first byte names another format",
        "UNKNOWN_SECTION": "it has a section for an analysis that this checker was built without",
    },
    Status.BAD_CERTIFICATE: {
        "TWO_CERTIFICATES": "there are two",
        "NO_FLOW_SECTION": "it does not start with the flow section",
        "SECTION_ORDER": "its sections are out of order, or one is there twice",
        "SECTION_PAST_END": "a section runs past its end",
        "SECTION_LENGTH": "the flow section does not end where its claims do",
        "LONG_NUMBER": "a number does not fit in 16 bits",
        "NO_LEVEL": "it names no `flows` level",
        "POOL_SIZE": "its pool is too large",
        "PAST_POOL": "a signature or a value runs past the pool",
        "VALUE_ORDER": "a value's nodes are out of order",
        "NO_SUCH_NODE": "a value names a node that the method does not have",
        "NO_SUCH_ARGUMENT": "a signature names an argument that the call does not have",
        "SIGNATURE_OFFSET": "a method's signature is outside the pool",
        "CLAIM_OFFSET": "an assumed signature is outside the pool",
        "OWN_FLAGS": "a method's signature has a flag that only a contract may have",
        "LOCAL_ASSUMPTIONS": "a method has too many assumptions of its own",
        "LOCAL_CONTRACT": "a method's own assumption has no signature",
        "CLAIM_NOT_A_METHOD": "a claim about a call names something that is not a method",
        "NO_MODE": "a claim does not say how its call is dispatched",
        "CLASS_CLAIM": "a claim about an initialiser is of no known kind",
        "CLAIMED_LABEL": "an assumed label is of no known kind or family",
        "NOT_A_CONTRACT": "it claims a contract for a method that has none, or is released",
        "CONTRACT_OF_ABSENT": "that class has no contract; if it is `outside`, give the policy",
        "SITE_ENTRY": "it calls a call site an entry that is not a lambda",
        "THIS_OVERWRITTEN": "it says that local 0 always holds `this`, and the code writes it",
        "SLOT_VALUE": "a frame names a value outside the pool",
        "LABEL_PAST_POOL": "a label runs past the pool",
        "LABELS": "it has too many families, or its first label is not plain",
        "OWN_WITHOUT_OTHER": "a strict secret's family lacks that of the other instances",
        "NO_CODE_FAMILY": "its first family is not its domain's code",
        "FIELD_FAMILY": "a field's family is not in the pool",
        "FIELD_FAMILY_KIND": "a field's family is not one of secrets",
        "PART_LENGTH": "a part of the access section runs past its end",
        "BOOK": "an entry runs past the end of its book",
        "SUMMARY_ITEM": "an access summary is of something that is neither a method nor a field",
        "RESULT_CASES": "an access summary's result has cases",
        "SUMMARY_LENGTH": "an access summary has another length than it says",
        "BOOK_CLASS": "an entry names a class that its book does not list",
    },
    Status.NO_FRAME: {
        "JUMP_OUT": "a jump leaves the code",
        "NO_FRAME": "the outline does not list it",
    },
    Status.BAD_FRAME: {
        "STACK_HEIGHT": "the stack has another height",
        "OTHER_CONSTANT": "a slot does not hold the constant that is claimed",
        "ABOVE_FRAME": "a slot holds more than is claimed",
        "DEAD_SLOT": "a slot that is claimed to be dead is read",
        "FRAME_TOO_HIGH": "a frame's stack is higher than the method's",
        "FRAME_ORDER": "a frame is out of order, or inside an instruction",
    },
    Status.BAD_REGION: {
        "BRANCH_OUTSIDE": "no open region carries a branch's condition",
        "REGION_DROPPED": "a region is closed before its end",
        "CONDITION_DROPPED": "a region loses part of its condition",
        "LEFT_EARLY": "the method is left before a region's end",
    },
    Status.BAD_PLACEMENT: {
        "PLACEMENT": "no caller would supply that node",
        "POINTS_TO_VALUE": "a value points into a node that holds no object",
    },
    Status.BAD_SIGNATURE: {
        "ROW_MISSING": "a node is written, and has no row",
        "FLOW_OMITTED": "a row lacks something that is written to its node",
        "ALIAS_OMITTED": "a releasing method's row lacks an alias",
        "SEEN_OMITTED": "it does not say that the code sees a shared secret",
        "OPEN_OMITTED": "it does not say that it calls the outside world",
        "NATIVE": "a native method claims less than native code may do",
    },
    Status.NO_ASSUMPTION: {
        "CALL_MODE": "its claim leaves out methods that the call may run",
        "NO_CALLBACK": "it has no claim about the overrides that the platform calls back",
        "LAMBDA_MODE": "its claim leaves out methods that a lambda may run",
        "LAMBDA_ARGUMENTS": "a lambda has arguments that javac does not write",
        "FACTORY_KIND": "a call site's bootstrap is not a method of a class",
        "FACTORY": "a call site has a bootstrap method that may run any code",
        "COMPUTED_ARGUMENT": "a call site has a computed argument that may run any code",
        "SITE_HANDLE": "a call site has a handle that does more than read a field",
        "SITE_READS_SECRET": "a call site reads a secret field",
        "SITE_MODE": "a call site's claim is not exact",
    },
    Status.DUPLICATE: {
        "NAME_TAKEN": "a class of that name is loaded",
        "PLATFORM_NAME": "its package is the platform's, or `outside`",
    },
    Status.NO_SUPERTYPE: {
        "NO_SUPERTYPE": "",
    },
    Status.BAD_ASSUMPTION: {
        "NOT_COVERED": "the assumed signature does not cover it",
        "NOT_FINAL": "a method that is assumed to be final can be overridden",
        "NOT_INERT": "an initialiser that is assumed to be inert is not",
    },
    Status.BAD_LABEL: {
        "OTHER_LABEL": "its kind or its readers differ",
    },
    Status.LEAK: {
        "ENTRY_LEAKS": "the entry is in this class",
        "EARLIER_ENTRY_LEAKS": "this class brings the secret, or code that cannot be followed",
        "OVERRIDE_LEAKS": "the entry is an override that the outside world can call",
        "NO_ENTRY": "it was proved to have an entry, and none is loaded",
    },
    Status.WEAK_POLICY: {
        "LOW_LEVEL": "its `flows` level is lower",
        "NAMED_ONLY": "it counts only the outputs that a RIFL policy names",
        "FIELD_NOT_SECRET": "a secret field is not labelled so",
        "SEEN_FIELD_SECRET": "a field that is an output is labelled secret",
        "ROLE_MISSING": "an entry, a source or a sink is not marked so",
        "ROLE_NOT_SHOWN": "a call to a source or a sink is not taken for one",
        "INHERITED_GAINS_ROLE": "an inherited method would become a source or a sink",
        "PLATFORM_HAS_ROLE": "the platform's code would implement an entry, a source or a sink",
        "METHOD_RELEASED": "it declassifies a method that the policy does not",
        "CALL_RELEASED": "it declassifies a call that the policy does not",
        "PORT_MISSING": "a secret parameter or a seen result is not marked so",
        "LAMBDA_PORT": "a lambda implements a method with a secret parameter or a seen result",
        "NOW_INTERFACE": "the policy was compiled when this interface was a class",
        "BARE_KEYS": "an array of keys has no label, and a key may have no contract",
        "DOMAIN_TOO_WIDE": "its domain is wider than the one that the policy names",
        "FOREIGN_OWNER": "it says that its secret is another applet's",
        "READER": "it shares a secret with an applet that the policy does not",
        "NOT_STRICT": "a secret that must be strict is not",
        "FLOOR_NEEDS_ANALYSIS": "the policy needs an analysis that this checker was built without",
    },
    Status.NOT_SHARED: {
        "NOT_A_READER": "that applet or instance is not among its readers",
        "NO_DOMAIN": "an applet or a service is in no domain",
        "OWNERLESS": "there are several applets, and a secret that belongs to none",
        "STRICT_CLONE": "a class with a strict secret can be cloned",
        "FOREIGN_DOMAIN": "its domain is neither the class nor its package",
    },
    Status.BAD_ACCESS_PROOF: {
        "FRAME_CONDITIONS": "a frame claims a condition that may not hold",
        "FRAME_FACT": "a frame claims more of a slot than is known",
        "KILL_OMITTED": "it does not say that the method ends a condition",
        "GIVES_UNSEEN": "it says that the method gives a condition that may not hold",
        "RESULT_UNSEEN": "it claims more of the result than is known",
        "INSIDE_GIVEN": "it gives the caller a condition that holds only inside the method",
        "EVENT_OMITTED": "it does not say that this is an event of the access rules in force",
        "OTHER_FIELD": "it takes this for another field",
        "NOT_THE_TEST": "it takes this for a test that it may not be",
        "TEST_OVERRIDDEN": "an override of a platform test does not pass on the platform's answer",
        "NEEDS_MORE": "a method needs a condition that its caller does not allow for",
        "OWES_MORE": "a method that sets a flag needs more than its caller allows for",
        "KILLS_MORE": "a method ends a condition that its caller counts on",
        "GIVES_LESS": "a method does not give a condition that its caller counts on",
        "RESULT_SHOWS_LESS": "a method's result shows less than its caller counts on",
    },
    Status.UNGUARDED: {
        "UNGUARDED": "an operation's condition may not hold",
        "CALL_NEEDS": "a method is called where a condition that it needs may not hold",
        "CALL_OWES": "a method may set a flag where its condition may not hold",
        "ENTRY_NEEDS": "an entry reaches an operation without the test that must come first",
        "OVERRIDE_NEEDS": "the outside world can call an override that needs or ends a condition",
        "UNSEEN_KILLS": "code that can run in the middle of a command ends a condition",
        "FLAG_SET": "a flag may be set where its condition may not hold",
        "FLAG_ESCAPES": "a flag's array is used in a way that cannot be followed",
        "NOT_NEW": "a field is given an object that is not new, or not of the right kind",
        "FLAG_STARTS_SET": "a flag's field is given a value by its declaration",
        "CONSTANT_TWICE": "two fields have the name of one that the rules take for a constant",
        "CONSTANT_CHANGED": "a field that the rules take for a constant is given another value",
        "CONSTANT_NOT_SET": "a field that the rules take for a constant is not initialised",
        "CONSTANT_READ_EARLY": "code may run before a field that is taken for a constant is set",
        "REFLECTION_RULED": "reflection could get round the rules",
        "NATIVE_RULED": "a native method could get round the rules",
        "SITE_RULED": "a bootstrap method could get round the rules",
        "SITE_READS_RULED": "a record's own method reads a field that the rules name",
    },
    Status.TOO_MANY_NODES: {
        "NODES": "see IFV_MAX_NODES",
        "CAPTURED": "a lambda captures more than 83 values",
    },
    Status.TOO_MANY_SLOTS: {
        "SLOTS": "see IFV_MAX_SLOTS",
    },
    Status.TOO_MANY_HANDLERS: {
        "HANDLERS": "see IFV_MAX_HANDLERS",
    },
    Status.TOO_MANY_REGIONS: {
        "REGIONS": "see IFV_MAX_REGIONS",
    },
    Status.TOO_MANY_SUPERTYPES: {
        "INTERFACES": "it names more interfaces than IFV_MAX_SUPERTYPES",
        "SUPERTYPES": "see IFV_MAX_SUPERTYPES",
    },
    Status.TOO_MANY_VALUES: {
        "VALUES": "see IFV_FLIGHT_BYTES",
        "FACTS": "see MOST_FACTS",
    },
    Status.TOO_MANY_STEPS: {
        "STEPS": "see MOST_STEPS",
    },
    Status.FULL: {
        "NO_ROOM": "the store or the scratch area has no room",
        "LONG_RECORD": "a record would pass 64 KB",
    },
    Status.WRITE_FAILED: {
        "WRITE": "the write callback failed",
    },
    Status.BAD_STORE: {
        "HEADER": "the header is not of this format and these contracts",
        "PAST_AREA": "an address is outside its area",
        "SHORT_RECORD": "a record is shorter than its head",
        "EMPTY_RECORD": "a record has no size",
        "RECORD_CIRCLE": "a bucket's links do not lead back",
        "CLASS_CIRCLE": "a class comes before its superclass",
        "LOADER_TREE": "a loader's parent does not have a lower number",
    },
    Status.BAD_CONTRACTS: {
        "LAYOUT": "its fingerprint differs",
    },
}


class Reason(NamedTuple):
    name: str
    words: str
    """Empty if its status says it all."""


REASONS = {
    (status, number): Reason(*reason)
    for status, reasons in _WORDS.items()
    for number, reason in enumerate(reasons.items(), 1)
}
"""By status and number."""
