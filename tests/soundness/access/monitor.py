"""Says which rules a program was seen to break. It uses nothing of the product."""

import atexit
import os
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from soundness.access.rules import terms_of

from support.cases import lab
from support.java import jcardsim_jar
from support.maven import maven_jar


def traces(folder, package):
    """The steps of each different command, in many sessions with the applet `package.Card`."""
    jvm = _tracer()
    print(folder, package, sep="\t", file=jvm.stdin, flush=True)
    reply = jvm.stdout.readline().rstrip("\n")
    assert reply, f"the tracer stopped on {package}"
    return [command.split(",") for command in reply.split("\t")]


def broken_rules(rules, commands):
    """For the text of each broken rule, the shortest list of steps that breaks it."""
    broken, terms = {}, terms_of(rules)
    for steps in commands:
        for rule, at in _breaches(rules, terms, steps):
            broken[rule.text] = min(broken.get(rule.text, steps), steps[: at + 1], key=len)
    return broken


def _breaches(rules, terms, steps):
    """Nothing holds when a command starts, whatever the commands before it did."""
    held, running = set(), []
    for at, step in enumerate(steps):
        for rule in rules:
            if step in rule.event.steps and not all(
                any(term.text in held or term.inside in running for term in condition)
                for condition in rule.conditions
            ):
                yield rule, at
        for term in terms:
            if step in term.until:
                held.discard(term.text)
            if step in term.steps:
                held.add(term.text)
        if step.startswith("enter "):
            running.append(step.removeprefix("enter "))
        elif step.startswith(("return ", "throw ")):
            running.pop()


@cache
def _tracer():
    folder = TemporaryDirectory(prefix="ifverifier-tracer-")
    sources = sorted(Path(__file__).parent.glob("*.java"))
    jars = [jcardsim_jar(), maven_jar("org.ow2.asm:asm:9.7.1")]
    lab().compile(sources, Path(folder.name), "17", jars)
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-StackTraceInThrowable"]
    classpath = os.pathsep.join([folder.name, *map(str, jars)])
    jvm = subprocess.Popen(
        ["java", *options, "-Xmx256m", "-cp", classpath, "Tracer"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    atexit.register(folder.cleanup)
    atexit.register(jvm.communicate)
    return jvm
