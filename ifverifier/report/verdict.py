"""The reports of `check` and `load`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ifverifier.report.words import Style, classes, count, dump

if TYPE_CHECKING:
    from ifverifier.loader.chains import Chain
    from ifverifier.loader.floor import Floor
    from ifverifier.loader.verdicts import StoreVerdict, Verdict

_LISTED = 5
_USAGE = {
    "peak_ram": "peak RAM {:,} bytes",
    "flash": "flash {:,} bytes",
    "storage_used": "storage used {:,} bytes",
    "storage_written": "storage written {:,} bytes",
    "cycles": "{:,} cycles",
    "instructions": "{:,} instructions",
}


def as_json(verdict: Verdict) -> str:
    document = asdict(verdict)
    for key in document.keys() & {"rejections", "set_aside"}:
        document[key] = [{"class": each.pop("class_name"), **each} for each in document[key]]
    document["chains"] = [chain_as_json(chain) for chain in verdict.chains]
    usage = document.pop("usage")
    return dump({"ok": verdict.ok, **document, **usage})


def chain_as_json(chain: Chain) -> dict[str, object]:
    return {"applets": chain.applets, **asdict(chain)}


def of_chain(chain: Chain, style: Style) -> Iterator[str]:
    yield f"{style('chain', 'red')} {style(str(chain), 'bold')}"
    yield from (style(f"  {hop}") for hop in chain.hops)
    yield style(f"  but {chain.applets[-1]} may not have this secret of {chain.applets[0]}")


def of_check(verdict: Verdict, style: Style) -> str:
    accepted = f"{classes(len(verdict.accepted))} accepted"
    if verdict.rejections:
        conclusion = f"{count(len(verdict.rejections), 'rejection')}; {accepted}."
    elif verdict.ok:
        conclusion = f"{accepted}; no assumption is pending."
    else:
        conclusion = f"{accepted}, but {_pending(verdict)}. Give the missing classes too."
    # A service with no implementation at all is either missing, or of no concern.
    services = [f"service {each}" for each in verdict.services if each.providers or each.rejected]
    return _text(verdict, conclusion, style, services)


def of_load(verdict: StoreVerdict, store: Path, dry_run: bool, style: Style) -> str:
    if verdict.rejections:
        conclusion = f"{count(len(verdict.rejections), 'rejection')}; nothing was changed."
        if verdict.broken:
            conclusion += f" The change would break {', '.join(verdict.broken)}."
        return _text(verdict, conclusion, style)
    done = f"{'load' if dry_run else 'loaded'} {classes(len(verdict.accepted))}"
    if verdict.unloaded:
        removed = f"{'unload' if dry_run else 'unloaded'} {classes(len(verdict.unloaded))}"
        done = f"{removed} and {done}" if verdict.accepted else removed
    if verdict.already_loaded:
        done += f" ({len(verdict.already_loaded):,} there already)"
    if verdict.proved_again:
        done += f", with {len(verdict.proved_again):,} proved again"
    state = _pending(verdict) or "no assumption is pending"
    if aside := verdict.set_aside:
        state = f"it is not complete, as it keeps {classes(len(aside))} that it now rejects"
    return _text(verdict, f"{store}: {'would ' if dry_run else ''}{done}; {state}.", style)


def _pending(verdict: Verdict) -> str:
    parts = []
    if not verdict.complete:
        parts.append(
            count(len(verdict.pending), "assumption is pending", "assumptions are pending")
        )
    if missing := len(verdict.missing_services):
        parts.append(count(missing, "service is missing", "services are missing"))
    return " and ".join(parts)


def _text(verdict: Verdict, conclusion: str, style: Style, notes: Sequence[str] = ()) -> str:
    lines = [*_floor(verdict.floor, style), *map(style, notes), *_details(verdict, style)]
    aside = getattr(verdict, "set_aside", ())
    lines += (f"{style('set aside', 'red')} {style(str(each))}" for each in aside)
    lines.append(style(conclusion, "green" if verdict.ok and not aside else "red"))
    return "\n".join(lines) + "\n"


def _floor(floor: Floor, style: Style) -> Iterator[str]:
    if floor.origin == "none":
        yield style(
            "Floor: none. This store was made with no policy, so a class may release its own "
            "secrets. A new store has a floor.",
            "yellow",
        )
        return
    limits = f"`flows {floor.flows}`, {_number(floor.releases, 'declared release')}"
    limits += f", {_number(floor.readers, 'reader')}"
    if floor.origin == "default":
        yield f"Floor (the default): {limits}; each class's own entries and labels."
    else:
        yield f"Floor (the policy's): {limits}, {_number(floor.secrets, 'secret field')}."
    for title, names in asdict(floor).items():
        if isinstance(names, list) and names:
            # What weakens the floor is never cut.
            is_cut = len(names) > _LISTED + 1 and title not in ("releases", "readers")
            listed = ", ".join(names[:_LISTED] if is_cut else names)
            more = f" and {len(names) - _LISTED:,} more" if is_cut else ""
            yield style(f"  {title}: {listed}{more}", "dim")


def _number(items: list[str], noun: str) -> str:
    return count(len(items), noun) if items else f"no {noun}"


def _details(verdict: Verdict, style: Style) -> Iterator[str]:
    for rejection in verdict.rejections:
        yield f"{style('rejected', 'red')} {style(str(rejection))}"
    for chain in verdict.chains:
        yield from of_chain(chain, style)
    for service in verdict.missing_services:
        yield f"{style('missing', 'yellow')} {style(str(service))}"
    if not verdict.rejections:  # Else most of them wait for a rejected class.
        for assumption in verdict.pending:
            yield f"{style('pending', 'yellow')} {style(assumption)}"
    if used := [text.format(verdict.usage[k]) for k, text in _USAGE.items() if k in verdict.usage]:
        yield f"{verdict.target}: {', '.join(used)}"
