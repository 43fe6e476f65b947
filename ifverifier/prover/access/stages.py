"""From classes to the table, or to the rules on offer."""

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import HOST
from ifverifier.policy import Rules
from ifverifier.prover.access.offers import Offers, offers
from ifverifier.prover.access.table import Guards
from ifverifier.prover.analysis import Classes, link
from ifverifier.prover.findings import AccessTable
from ifverifier.prover.solve import fixpoint


def table_of(
    classes: Classes, libraries: Classes, rules: Rules, progress: fixpoint.Progress | None = None
) -> AccessTable:
    flows = _flows(classes, libraries, rules, progress)
    if refusals := flows.program.refusals:
        return AccessTable(refusals=list(refusals))
    return Guards(flows).table()


def rules_that_hold(classes: Classes, libraries: Classes, rules: Rules) -> Offers:
    if not any(cls.mentions("javacard/framework/") for cls in classes.values()):
        return Offers()
    flows = _flows(classes, libraries, rules, None)
    return Offers() if flows.program.refusals else offers(Guards(flows))


def _flows(
    classes: Classes, libraries: Classes, rules: Rules, progress: fixpoint.Progress | None
) -> Flows:
    """The access analysis takes from these which calls can return, throw and call back."""
    certificates = {name: found for name, cls in libraries.items() if (found := section.read(cls))}
    flows = Flows(link(classes, libraries, rules), certificates, rules.labels, {}, HOST)
    if not flows.program.refusals:
        fixpoint.solve(flows, progress)
    return flows
