from pathlib import Path
from types import SimpleNamespace

import pytest

from support.java import compile_java, jcardsim_jar
from support.vendors import Vendors, interfaces

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="session")
def vendors(tmp_path_factory):
    plain = tmp_path_factory.mktemp("plain")
    card = compile_java(PROGRAMS / "card", plain / "card", classpath=jcardsim_jar())
    compile_java(PROGRAMS / "telling", plain / "telling", classpath=[jcardsim_jar(), card])
    return Vendors(plain, tmp_path_factory.mktemp("vendors"))


@pytest.fixture(scope="session")
def loyalty(vendors):
    """The purse, the airline and the hotel. `telling` is an airline that lets the hotel know that
    the log is full, and `forced` a purse that was proved against it, despite the finding."""
    # The purse calls the airline under a secret condition, so a fault there would show the count.
    of_purse = "flows implicit; secret purse.Purse.count; purse shares with airline;"
    of_airline = "flows implicit; secret airline.Airline.logs; purse shares with airline;"
    hotel = vendors.prove("card/hotel")
    airline = vendors.prove("card/airline", of_airline, interfaces(hotel))
    telling = vendors.prove(
        "telling/airline card/airline/AirlineService.class", of_airline, interfaces(hotel)
    )
    return SimpleNamespace(
        hotel=hotel,
        airline=airline,
        telling=telling,
        purse=vendors.prove("card/purse", of_purse, interfaces(airline)),
        forced=vendors.prove("card/purse", of_purse, interfaces(telling), force=True),
        shop=vendors.prove("card/shop", "", interfaces(airline)),
        of_purse=of_purse,
        policy=of_purse + of_airline,
        floor=vendors.policy(of_purse + of_airline),
    )
