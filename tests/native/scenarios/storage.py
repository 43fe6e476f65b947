"""Stores that are full, failing or damaged."""

from native.draft import INSTANCE, Draft
from native.scenario import Scenario, policy, verdict, within

from ifverifier.analyses.flow.lattice import Level
from ifverifier.certificate.format import Mode
from ifverifier.images.images import policy_image
from ifverifier.images.records import STORE_SLOT_BYTES, At, Record, Store
from ifverifier.loader.checker import Status as S

_ADDRESS_OF_STORE = 2 << 30
_LAST_ANALYSIS = 0x80


def newest(image, kind, buckets=Store.BUCKETS):
    at, found = buckets + 4 * (int.from_bytes(image[Store.MASK : Store.MASK + 2]) + 1), None
    while at < len(image):
        found = at if image[at + At.KIND] == kind else found
        at += int.from_bytes(image[at + At.SIZE : at + At.SIZE + 2])
    return found


def header(offset, data):
    return lambda checker: checker.overwrite(offset, data)


def class_points_to_itself(field, buckets=Store.BUCKETS):
    def damage(checker):
        at = newest(checker.image(), Record.CLASS, buckets)
        checker.overwrite(at + field, (_ADDRESS_OF_STORE | at).to_bytes(4))

    return damage


def pool_is_outside_the_store(checker):
    at = newest(checker.image(), Record.CLASS)
    checker.overwrite(at + At.OWNER, (_ADDRESS_OF_STORE | 0xFFFF0).to_bytes(4))


def class_has_no_size(*, dirty):
    def damage(checker):
        image = checker.image()
        checker.overwrite(newest(image, Record.CLASS) + At.SIZE, bytes(2))
        checker.overwrite(
            Store.DIRTY, bytes((dirty,)) + 2 * image[Store.SLOTS :][:STORE_SLOT_BYTES]
        )

    return damage


def cut_after(writes, draft):
    def load(checker):
        checker.allow_writes(writes)
        outcome = checker.load(draft.data)
        checker.allow_writes(-1)
        return outcome

    return load


def format_with_cut_policy(checker):
    image = checker.image()
    outcome = checker.format(policy_image(policy())[:-1])
    checker.overwrite(0, image)
    return outcome


SUPERCLASS_OF_B = At.NAMES + 2 + len("B")

SCENARIOS = {
    "a full store": Scenario(S.FULL, Draft().field("f" * 600), store_bytes=900),
    "a policy cut short": Scenario(S.BAD_CLASS, format_with_cut_policy),
    "a full scratch area": Scenario(S.FULL, Draft(), scratch_bytes=16),
    "a record past 64 KB": Scenario(S.FULL, Draft().method("m" * 65530)),
    **{
        f"write {writes + 1} fails": Scenario(
            S.WRITE_FAILED, Draft("B"), cut_after(writes, Draft().method())
        )
        for writes in (0, 30, 60, 120)
    },
    "a store of another format": Scenario(S.BAD_STORE, header(Store.VERSION, b"\xff"), Draft()),
    "a store for other contracts": Scenario(
        S.BAD_STORE, header(Store.CONTRACTS, bytes(4)), verdict
    ),
    "a log that ends before it starts": Scenario(
        S.BAD_STORE, header(Store.SLOTS, bytes(2 * STORE_SLOT_BYTES)), verdict
    ),
    "a log that ends outside the store": Scenario(
        S.BAD_STORE, header(Store.SLOTS, b"\xbf" * 2 * STORE_SLOT_BYTES), verdict
    ),
    "a record with no size": Scenario(
        S.BAD_STORE, Draft("B"), class_has_no_size(dirty=False), verdict
    ),
    "a record with no size, found while mending": Scenario(
        S.BAD_STORE, Draft("B"), class_has_no_size(dirty=True), verdict
    ),
    "a bucket's chain in a circle": Scenario(
        S.BAD_STORE, within(1, Draft("B")), class_points_to_itself(At.NEXT), within(2, Draft("B"))
    ),
    "a class that is its own superclass": Scenario(
        S.BAD_STORE,
        Draft("B").method(access=INSTANCE),
        class_points_to_itself(SUPERCLASS_OF_B),
        Draft().assumes("B other ()V", mode=Mode.VIRTUAL),
    ),
    "a class whose pool is outside the store": Scenario(
        S.BAD_STORE, Draft("B").method(), pool_is_outside_the_store, Draft().assumes("B m ()V")
    ),
    "a policy for an analysis that is not built in": Scenario(
        S.WEAK_POLICY,
        lambda checker: checker.format(bytes((Level.FAULTS | _LAST_ANALYSIS,))),
        bounds=["flows only"],
    ),
    "a loader with no parent": Scenario(S.BAD_STORE, within(1, Draft(), b"")),
    "a loader that is its own parent": Scenario(S.BAD_STORE, within(1, Draft(), bytes((0, 1)))),
}
