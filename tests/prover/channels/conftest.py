"""The variants, compiled and analysed once, and a card in jCardSim."""

import os
import subprocess
from functools import cache
from pathlib import Path

import pytest

from ifverifier import channels
from support.channels import VARIANTS, build
from support.java import compile_java, jcardsim_jar


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    return build(VARIANTS, tmp_path_factory.mktemp("variants"))


@pytest.fixture(scope="session")
def found(classes):
    """What `channels` finds in a variant. Its scripts are in `scripts/NAME`, beside the classes."""

    @cache
    def analyse(name):
        policy, scripts = classes.parent / f"{name}.policy", classes.parent / "scripts" / name
        return channels(classes / name, policy=policy, scenarios=scripts)

    return analyse


class Simulator:
    def __init__(self, process):
        self.process = process

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"the simulator stopped at: {line}"
        return bytes.fromhex(answer)

    def start(self, classes, installs=()):
        self.ask(f"new {os.fsencode(classes).hex()}")
        for aid, applet, parameters in installs:
            self.ask(f"install {aid.hex()} {applet} {parameters.hex()}")

    def send(self, command):
        return self.ask(command.hex() or "reset")

    def play(self, classes, script):
        """Holds each response to the script's, and returns how many there were."""
        self.start(classes)
        lines = [line.partition("#")[0].strip() for line in script.read_text().splitlines()]
        for line in filter(None, lines):
            command, _, response = line.partition(" -> ")
            assert self.ask(command).hex().upper() == response, f"{script.name}: {line}"
        return sum(" -> " in line for line in lines)


@pytest.fixture(scope="session")
def simulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    compile_java(Path(__file__).with_name("Replay.java"), folder, classpath=jcardsim_jar())
    classpath = os.pathsep.join(map(str, [folder, jcardsim_jar()]))
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classpath, "Replay"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield Simulator(process)
