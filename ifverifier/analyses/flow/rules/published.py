"""Reads what the flow section of a proved library says."""

from ifverifier.analyses.flow.section.model import Assumption, Certificate
from ifverifier.certificate.format import Init
from ifverifier.prover.link.claims import Claim, Claims, MethodClaims


def claims_of(certificate: Certificate) -> Claims:
    """The part that the linker needs."""
    assumptions = [_claim(*each, None) for each in certificate.assumptions.items()]
    for position, method in enumerate(certificate.methods):
        for (symbol, special), assumption in method.assumptions.items():
            assumptions.append(_claim(symbol, assumption, (position, special)))
        for offset, assumption in method.sites.items():
            assumptions.append(_claim(0, assumption, (position, False))._replace(offset=offset))
    return Claims(
        certificate.domain,
        certificate.all_public,
        [
            MethodClaims(each.roles, bool(each.signature.rows), each.signature.callbacks)
            for each in certificate.methods
        ],
        {position for position, each in enumerate(certificate.labels) if each.label},
        {symbol for symbol, init in certificate.initialisers.items() if init is Init.INERT},
        assumptions,
        list(certificate.callbacks),
    )


def _claim(symbol: int, assumption: Assumption, caller: tuple[int, bool] | None) -> Claim:
    mode, signature, released = assumption
    callbacks = signature.callbacks if signature else 0
    return Claim(symbol, mode, released, signature is None, callbacks, caller)


def assumption_of(certificate: Certificate, claim: Claim) -> Assumption:
    if claim.caller is None:
        return certificate.assumptions[claim.symbol]
    position, special = claim.caller
    own = certificate.methods[position]
    if claim.offset is not None:
        return own.sites[claim.offset]
    return own.assumptions[claim.symbol, special]
