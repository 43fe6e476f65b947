"""From classes to the table, or to what `init` needs to know of them."""

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import HOST
from ifverifier.policy import FieldKey, Rules
from ifverifier.prover.access.offers import Offers, offers
from ifverifier.prover.access.table import Guards
from ifverifier.prover.analysis import Classes, link
from ifverifier.prover.findings import AccessTable
from ifverifier.prover.infer.uses import Usage, usage_of
from ifverifier.prover.solve import fixpoint
from ifverifier.prover.solve.progress import begin


def table_of(
    classes: Classes, libraries: Classes, rules: Rules, progress: fixpoint.Progress | None = None
) -> AccessTable:
    flows = _flows(classes, libraries, rules, progress)
    if refusals := flows.program.refusals:
        return AccessTable(refusals=list(refusals))
    begin(progress, "finding what guards each operation")
    return Guards(flows).table()


def first_look(
    classes: Classes, libraries: Classes, rules: Rules, progress: fixpoint.Progress | None = None
) -> tuple[dict[FieldKey, Usage], Offers]:
    """What is done with each field, and the access rules that hold."""
    flows = _flows(classes, libraries, rules, progress)
    if flows.program.refusals:
        return {}, Offers()
    is_card = any(cls.mentions("javacard/framework/") for cls in classes.values())
    begin(progress, "finding how each field is used")
    usage = usage_of(flows)
    begin(progress, "finding the access rules that hold")
    return usage, offers(Guards(flows)) if is_card else Offers()


def _flows(
    classes: Classes, libraries: Classes, rules: Rules, progress: fixpoint.Progress | None
) -> Flows:
    """The access analysis takes from these which calls can return, throw and call back."""
    certificates = {name: found for name, cls in libraries.items() if (found := section.read(cls))}
    flows = Flows(link(classes, libraries, rules), certificates, rules.labels, {}, HOST)
    if not flows.program.refusals:
        fixpoint.solve(flows, progress)
    return flows
