"""A program once it is proved, the same for class files and for a CAP file."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import ifverifier
from benchmarks.bench import Bench, bytecode_bytes
from benchmarks.instructions import Load
from benchmarks.programs import Program
from ifverifier.certificate.envelope import opened
from ifverifier.containers.classfile import read_inputs
from ifverifier.errors import InputError
from ifverifier.images.images import contracts_image, policy_image
from ifverifier.loader.order import supertypes_first
from ifverifier.loader.packages import card_images
from ifverifier.packages import CardBundle, are_packages, read_packages
from ifverifier.platform import platform
from ifverifier.policy import bind, read_policy


class Proved(NamedTuple):
    path: Path
    load: Load
    bytecode_bytes: int
    sizes: Counter[str]
    """The certificates' bytes: by section, and `shared` for their envelopes."""


def proved(bench: Bench, program: Program, target: str = "host") -> Proved:
    is_cap = are_packages([program.classes])
    path = bench.folder() / ("proved.cap" if is_cap else "proved.jar")
    if not ifverifier.prove(
        program.classes, policy=program.policies, output=path, target=target
    ).ok:
        raise InputError(f"{program.name}: is not accepted; `ifverifier prove` says why")
    bundle = read_packages([path]) if is_cap else read_inputs([path])
    classes = carriers = supertypes_first(bundle.classes.values())
    rules = bind(read_policy(program.policies), bundle.classes, platform(), strict=False)
    floor = policy_image(rules if program.policies else None)
    if isinstance(bundle, CardBundle):
        images = card_images(floor, bundle.packages, bundle.export_files)
        load = Load(*images, [each.load_file for each in bundle.packages], is_cap=True)
        carriers = [next(iter(each.classes.values())) for each in bundle.packages]
    else:
        load = Load(contracts_image(), floor, [cls.data for cls in classes])
    sizes = Counter[str]()
    for envelope in filter(None, map(opened, carriers)):
        sizes.update({tag.name.lower(): len(data) for tag, data in envelope.sections.items()})
        sizes["shared"] += envelope.size - sum(map(len, envelope.sections.values()))
    sizes["shared"] += sizes.pop("package", 0)
    return Proved(path, load, bytecode_bytes(classes), sizes)
