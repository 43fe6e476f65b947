"""One long-lived JVM that compiles programs and runs them with different secrets.

A program is a class with a method `run(int)`. Its fields `secret` and `sensor` are set before
the first call, and a nested class `Late` is initialised as if the platform had just loaded it.
"""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from support.java import compile_java, java_run


class LabError(Exception):
    """A program did not compile, or could not be run."""


class Lab:
    def __enter__(self):
        self._folder = TemporaryDirectory()
        self._classes = compile_java(Path(__file__).with_name("Lab.java"), self._folder.name, "17")
        command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]
        self._jvm = subprocess.Popen(
            [*command, "-cp", self._classes, "Lab"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *_):
        self._jvm.kill()
        self._jvm.communicate()
        self._folder.cleanup()

    def compile(self, sources, out, release="8", classpath=()):
        out.mkdir(parents=True, exist_ok=True)
        self._ask("compile", release, os.pathsep.join(map(str, classpath)) or out, out, *sources)

    def use_simulator(self, jar):
        """Let programs call the Java Card API, and the rest of jCardSim, from this jar."""
        self._ask("simulator", jar)

    def observe(self, folder, name, secrets, inputs, *, state=False):
        """For each secret, what is seen of a fresh copy of the program, called once for each input.

        With `state`, that includes its static fields, but for those whose names start with `hid`.
        """
        lists = (",".join(map(str, numbers)) for numbers in (secrets, inputs))
        return self._ask("observe", folder, name, "state" if state else "output", *lists)

    def observe_apart(self, folder, name, secrets, inputs):
        """The same with a JVM for each secret, for programs that change the JVM's own state."""
        inputs = ",".join(map(str, inputs))
        runs = [
            java_run(self._classes, "Lab", folder, name, secret, inputs, check=False)
            for secret in secrets
        ]
        if any(run.stderr for run in runs):
            raise LabError(runs)
        return [f"{run.stdout} status {run.returncode}" for run in runs]

    def _ask(self, *words):
        print(*words, sep="\t", file=self._jvm.stdin, flush=True)
        status, *reply = self._jvm.stdout.readline().rstrip("\n").split("\t")
        if status != "ok":
            raise LabError(" ".join(reply) or "the JVM has stopped")
        return reply


def differing(records, *, faults):
    """The different records among these. Runs that end in a VM error count only with `faults`."""
    distinct = sorted({record for record in records if faults or "FAULT" not in record})
    return distinct if len(distinct) > 1 else []
