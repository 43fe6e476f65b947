"""The check of the whole card: missing services, chains, and who a change would break."""

import pytest

from ifverifier import check, load, prove
from ifverifier.containers.classfile import with_attribute
from support.command import ifverifier, report
from support.vendors import classes_in, ignore, interfaces

LOG_FULL = {
    "applets": ["purse", "airline", "hotel"],
    "hops": [
        {
            "source": "purse",
            "target": "airline",
            "user": "purse",
            "through": ["airline.AirlineService.logFull"],
        },
        {
            "source": "airline",
            "target": "hotel",
            "user": "airline",
            "through": ["hotel.HotelService.getPoints"],
        },
    ],
}
BANK = "secret bank.Account.balance, bank.Account.reserve, bank.Journal.last;"


@pytest.fixture
def store(vendors, loyalty, tmp_path):
    applets = [vendors.directory, loyalty.hotel, loyalty.airline, loyalty.purse, loyalty.shop]
    verdict = load(applets, store=tmp_path / "store", policy=loyalty.floor, warn=ignore)
    assert verdict.complete and not verdict.missing_services and not verdict.chains
    return tmp_path / "store"


def told(chains):
    return [[str(hop) for hop in chain.hops] for chain in chains]


def test_check_fails_on_a_service_that_none_provides(vendors, loyalty):
    inputs = [vendors.directory, loyalty.airline, *interfaces(loyalty.hotel), "-p", loyalty.floor]
    printed = ifverifier("check", *inputs, status=1).stdout
    assert "missing hotel.HotelService" in printed and "1 service is missing" in printed
    verdict = report("check", *inputs, status=1)
    assert verdict["missing_services"] == [
        {"service": "hotel.HotelService", "users": ["airline.Airline"]}
    ]
    assert not verdict["rejections"] and not verdict["pending"]


def test_a_service_that_none_uses_is_not_missed(loyalty):
    assert check(interfaces(loyalty.hotel)).ok


def test_a_lambda_provides_a_service(vendors):
    bank = (f"card/bank/{name}.class" for name in ("Bank", "BankService", "Account", "Listener"))
    card = vendors.prove(" ".join([*bank, "card/lambda"]))
    verdict = check([vendors.directory, card])
    (listener,) = (each for each in verdict.services if each.service == "bank.Listener")
    assert verdict.ok and len(listener.providers) == 1
    verdict = check([vendors.directory, card / "bank"])
    assert [each.service for each in verdict.missing_services] == ["bank.Listener"]


def test_load_lists_a_missing_service_until_it_comes(vendors, loyalty, tmp_path):
    store = tmp_path / "store"
    inputs = [vendors.directory, loyalty.airline, *interfaces(loyalty.hotel), "-p", loyalty.floor]
    assert "missing hotel.HotelService" in ifverifier("load", *inputs, "--store", store).stdout
    assert load(loyalty.shop, store=store).missing_services
    assert load(store=store, unload="shop").ok
    assert not load(loyalty.hotel, store=store).missing_services


@pytest.mark.parametrize("purse", ["purse", "forced"])
def test_a_rejection_comes_with_its_chain(vendors, loyalty, purse):
    inputs = [vendors.directory, getattr(loyalty, purse), loyalty.telling, loyalty.hotel]
    inputs += ["-p", loyalty.floor]
    assert report("check", *inputs, status=1)["chains"] == [LOG_FULL]
    printed = ifverifier("check", *inputs, status=1).stdout
    assert "chain purse -> airline -> hotel\n" in printed
    assert "airline passes it to hotel.HotelService.getPoints" in printed


def test_a_finding_comes_with_its_chain(vendors, loyalty):
    packages = (
        "card/directory card/purse card/hotel card/airline/AirlineService.class telling/airline"
    )
    command = ["prove", *(vendors.plain / each for each in packages.split())]
    command += ["-p", vendors.policy(loyalty.policy)]
    assert report(*command, status=1)["chains"] == [LOG_FULL]
    assert "chain purse -> airline -> hotel\n" in ifverifier(*command, status=1).stdout


def test_a_vendor_sees_the_chain_in_a_published_interface(vendors, loyalty):
    analysis = prove(
        vendors.plain / "card/purse",
        policy=vendors.policy(loyalty.of_purse),
        classpath=[vendors.directory, *interfaces(loyalty.telling)],
    )
    assert told(analysis.chains) == [
        ["purse passes it to airline.AirlineService.logFull", "airline makes it known to hotel"]
    ]


@pytest.mark.parametrize(
    ("reader", "packages", "hops"),
    [
        (
            "broker",
            "broker client",
            [
                "broker gets it from bank.BankService.getBalance",
                "client gets it from broker.BrokerService.getQuote",
            ],
        ),
        ("keeper", "broker client", ["broker gets it from bank.BankService.getBalance"]),
        ("keeper", "reader", ["reader gets it from bank.Account.reserve"]),
        ("keeper", "front", ["front gets it from bank.BankService.getBalance"]),
        ("keeper", "masked", ["bank passes it to bank.Listener.changed"]),
    ],
)
def test_a_chain_ends_at_the_first_applet_that_may_not_have_the_secret(
    vendors, reader, packages, hops
):
    inputs = " ".join(f"card/{name}" for name in ["bank", *packages.split()])
    policy = f"{BANK} bank shares with {reader};"
    card = vendors.prove(inputs, policy, force=True)
    verdict = check([vendors.directory, card], policy=vendors.policy(policy), warn=ignore)
    assert told(verdict.chains) == [hops]


def test_a_leak_to_the_outside_has_no_chain(vendors):
    policy = f"{BANK} bank shares with sender;"
    card = vendors.prove("card/bank card/sender", policy, force=True)
    verdict = check([vendors.directory, card], policy=vendors.policy(policy))
    assert "LEAK" in [each.status for each in verdict.rejections] and not verdict.chains


def test_a_damaged_certificate_is_only_a_rejection(vendors, loyalty, tmp_path):
    (hotel,) = classes_in(loyalty.hotel / "hotel/Hotel.class")
    (tmp_path / "Hotel.class").write_bytes(with_attribute(hotel, "IFVerifier", b"\x01\x02"))
    inputs = [vendors.directory, loyalty.purse, loyalty.telling, *interfaces(loyalty.hotel)]
    verdict = check([*inputs, tmp_path / "Hotel.class"], policy=loyalty.floor, warn=ignore)
    assert "hotel.Hotel" in [each.class_name for each in verdict.rejections]
    assert [chain.applets for chain in verdict.chains] == [LOG_FULL["applets"]]


def test_a_replacement_names_all_that_it_would_break(loyalty, store):
    before = store.read_bytes()
    command = ["load", loyalty.telling, "--store", store, "--unload", "airline", "--dry-run"]
    verdict = report(*command, status=1)
    assert (verdict["broken"], verdict["chains"]) == (["purse.Purse", "shop.Shop"], [LOG_FULL])
    assert "would break purse.Purse, shop.Shop." in ifverifier(*command, status=1).stdout
    assert store.read_bytes() == before
    assert load(loyalty.airline, store=store, unload="airline", dry_run=True).ok


def test_an_addition_names_what_it_would_break(vendors, tmp_path):
    policy = f"{BANK} bank shares with keeper;"
    bank, floor = vendors.prove("card/bank", policy), vendors.policy(policy)
    spy = vendors.prove("card/listener", "", interfaces(bank))
    assert load(
        [vendors.directory, bank], store=tmp_path / "store", policy=floor, warn=ignore
    ).complete
    verdict = load(spy, store=tmp_path / "store", dry_run=True)
    assert (verdict.ok, verdict.broken) == (False, ["bank.Bank"])


def test_a_subclass_can_break_its_own_superclass(vendors, tmp_path):
    gym = vendors.prove("card/gym card/frame card/maths", "secret gym.Gym.best;")
    # Against the proved frame, `prove` itself would refuse the pool.
    plain = vendors.plain / "card/frame"
    pool = vendors.prove("card/pool", "secret pool.Pool.best;", [plain, gym / "maths"])
    load(gym, store=tmp_path / "store")
    assert load(pool, store=tmp_path / "store").broken == ["frame.Frame"]


def test_a_newcomer_with_a_fault_of_its_own_breaks_nobody(vendors, loyalty, store):
    assert load(vendors.plain / "card/shop", store=store).broken == []
    forged = load(loyalty.forced, store=store, unload="purse")
    assert (forged.ok, forged.broken) == (False, [])


def test_the_last_provider_of_a_service_stays(store):
    verdict = load(store=store, unload="hotel.Hotel")
    assert (verdict.ok, verdict.broken) == (False, ["airline.Airline"])


def test_check_lists_the_providers_that_fit_each_service(vendors, loyalty):
    others = [vendors.directory, loyalty.airline, "-p", loyalty.floor]
    printed = ifverifier("check", loyalty.hotel, *others).stdout
    assert "service hotel.HotelService: provided by hotel.Hotel\n" in printed
    unproved = [*interfaces(loyalty.hotel), vendors.plain / "card/hotel/Hotel.class"]
    assert report("check", *unproved, *others, status=1)["services"] == [
        {"service": "airline.AirlineService", "providers": ["airline.Airline"], "rejected": []},
        {"service": "hotel.HotelService", "providers": [], "rejected": ["hotel.Hotel"]},
    ]
