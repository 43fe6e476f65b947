"""Which values of the INS byte reach a call."""

from pathlib import Path

import pytest

from ifverifier.containers.classfile import read_inputs
from ifverifier.policy import Rules
from ifverifier.prover.analysis import link
from ifverifier.prover.commands.dispatch import Dispatch
from ifverifier.prover.commands.naming import listed, names_of
from ifverifier.prover.commands.values import EVERY_COMMAND
from support.java import compile_java, jcardsim_jar


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    sources, out = Path(__file__).with_name("programs"), tmp_path_factory.mktemp("forms")
    classes = compile_java(sources, out, classpath=jcardsim_jar())
    return link(read_inputs([classes]).classes, {}, Rules())


def reaching(program, applet, method):
    dispatch = Dispatch(program)
    entry = next(body for body in program.bodies if str(body.method) == f"{applet}.process")
    pending, found = [(dispatch.start(entry), EVERY_COMMAND)], 0
    for context, commands in pending:
        found |= commands * (context.body.method.name == method)
        visit = dispatch.visit(context)
        for offset, callees in visit.callees.items():
            calls = ((callee, commands & visit.reached[offset]) for callee in callees)
            pending += (call for call in calls if call not in pending)
    return listed(names_of(entry.method, found)) if found else None


@pytest.mark.parametrize(
    ("applet", "method", "commands"),
    [
        ("Switched", "first", "SELECT"),
        ("Switched", "second", "INS 20, A4"),
        ("Switched", "other", "any command but INS 20, A4"),
        ("Masked", "first", "INS B0, B1"),
        ("Masked", "second", "INS FD, FE, FF"),
        ("Masked", "other", None),
        ("Remembered", "first", "INS 2A, 2B"),
        ("Remembered", "second", "INS 30"),
        ("Passed", "first", "INS 01"),
        ("Passed", "second", "INS 02"),
        ("WithClass", "first", "INS 10"),
        ("WithClass", "other", "any command"),  # INS 10 too, with another class byte.
        ("WithClass", "second", "INS CA"),
        ("Unwrapped", "first", "INS 10, 82"),
        ("DataOnly", "first", "INS 10"),
        ("Aliased", "first", "any command"),
        ("Caught", "first", "INS 05, 06"),
        ("Looping", "first", "INS 07"),
        ("Looping", "second", "any command"),
    ],
)
def test_the_commands_that_reach_a_method(program, applet, method, commands):
    assert reaching(program, applet, method) == commands
