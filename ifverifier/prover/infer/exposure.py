"""Finds the lasting arrays that have no label, and whose contents reach an output.

They are what a developer may have forgotten to label. This advises: no verdict rests on it.
"""

from collections import defaultdict
from collections.abc import Iterable

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.policy import FieldKey
from ifverifier.program.flags import Is
from ifverifier.prover.infer.copies import KEY, OUTPUT, Copies, each_place
from ifverifier.prover.link.graph import Provider


def exposed_arrays(flows: Flows, reached: Iterable[Provider]) -> list[FieldKey]:
    """Nothing, unless the program is an applet: elsewhere no array outlasts a run."""
    program = flows.program
    if program.refusals or not any(cls.flags & Is.APPLET for cls in program.inputs):
        return []
    graph = Copies(flows)
    graph.follow(reached)
    graph.enter()
    return _exposed(graph)


def _exposed(graph: Copies) -> list[FieldKey]:
    program = graph.program
    labelled = sum(bit for key, bit in graph.fields.items() if key in graph.flows.labels)
    aliases: dict[int, int] = defaultdict(int, graph.held)
    for holder, held in graph.held.items():
        for place in each_place(held):
            aliases[place] |= holder
    shown = graph.closure(OUTPUT, labelled, graph.sources, aliases)
    written = sum(place for place, sources in graph.sources.items() if sources)
    varying = graph.closure(written, 0, graph.held)
    # A table that only shares a holder with an array that is written is still a constant.
    varying &= ~graph.tables | written
    # A constant is no secret, unless a key or a PIN is set to it.
    written |= graph.sources.get(KEY, 0)
    inputs = {cls.name for cls in program.inputs}
    return sorted(
        key
        for key, bit in graph.fields.items()
        if bit & shown and graph.held[bit] & graph.lasting
        if bit & written or graph.held[bit] & graph.lasting & varying
        if key[0] in inputs and key not in program.rules.public
    )
