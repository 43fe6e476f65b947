"""Each command: calls the API, and returns whether all is well and the report to print."""

from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from ifverifier import api
from ifverifier.cli import console
from ifverifier.platform import SETS
from ifverifier.report import listing, verdict
from ifverifier.report.words import Style, count


def prove(arguments: Namespace) -> tuple[bool, str]:
    from ifverifier.report import baseline, sarif, text
    from ifverifier.report.digests import digests
    from ifverifier.report.model import Report
    from ifverifier.report.sources import Sources

    sources = Sources.near(arguments.inputs, arguments.source_path)
    known = baseline.read(arguments.baseline) if arguments.baseline else None
    hashes = []
    if arguments.format == "html":  # Before the proof, as -o may replace an input.
        hashes += digests("Input", arguments.inputs)
        hashes += digests("Policy", arguments.policy)
        hashes += digests("Library", arguments.classpath)
    with console.progress("proving") as progress:
        analysis = api.prove(
            arguments.inputs,
            policy=arguments.policy,
            output=arguments.output,
            classpath=arguments.classpath,
            force=arguments.force,
            embed=arguments.embed,
            by_command=arguments.format == "html",
            target=arguments.target,
            progress=progress,
            warn=console.warn,
        )
    if arguments.write_baseline and analysis.refusals:
        console.warn(f"{arguments.write_baseline}: not written, as some code was not analysed")
    elif arguments.write_baseline:
        known = baseline.write(arguments.write_baseline, analysis.findings)
    report = Report.of(analysis, sources, known)
    report.digests = hashes
    if arguments.format == "sarif" and (warning := sarif.path_warning(report)):
        console.warn(warning)
    if api.is_written(analysis, arguments.force):
        report.output = arguments.output
    elif arguments.output and report.ok:
        console.warn(f"{arguments.output}: not written, as a baseline certifies no leak")
    if arguments.format == "text":
        return report.ok, text.render(report, _style())
    return report.ok, import_module(f"ifverifier.report.{arguments.format}").render(report)


def check(arguments: Namespace) -> tuple[bool, str]:
    with console.progress("checking") as progress:
        result = api.check(
            arguments.inputs,
            policy=arguments.policy,
            target=arguments.target,
            progress=progress,
            warn=console.warn,
        )
    if arguments.format == "json":
        return result.ok, verdict.as_json(result)
    return result.ok, verdict.of_check(result, _style())


def load(arguments: Namespace) -> tuple[bool, str]:
    with console.progress("loading") as progress:
        result = api.load(
            arguments.inputs,
            store=arguments.store,
            policy=arguments.policy,
            unload=arguments.unload,
            dry_run=arguments.dry_run,
            target=arguments.target,
            progress=progress,
            warn=console.warn,
        )
    if arguments.format == "json":
        return result.ok, verdict.as_json(result)
    return result.ok, verdict.of_load(result, arguments.store, arguments.dry_run, _style())


def show(arguments: Namespace) -> tuple[bool, str]:
    views = api.show(
        arguments.inputs, additions=arguments.all, proofs=arguments.proofs, warn=console.warn
    )
    if arguments.format == "json":
        return True, listing.as_json(views)
    return True, listing.as_text(views, arguments.sizes, _style())


def access(arguments: Namespace) -> tuple[bool, str]:
    from ifverifier.report import commands
    from ifverifier.report.sources import Sources

    with console.progress("analysing") as progress:
        table = api.access(
            arguments.inputs,
            policy=arguments.policy,
            classpath=arguments.classpath,
            progress=progress,
            warn=console.warn,
        )
    sources = Sources.near(arguments.inputs, [])
    if arguments.format == "json":
        return table.ok, commands.as_json(table, sources)
    return table.ok, commands.as_text(table, sources, _style())


def channels(arguments: Namespace) -> tuple[bool, str]:
    from ifverifier.report import channels as report
    from ifverifier.report.sources import Sources

    with console.progress("analysing") as progress:
        found = api.channels(
            arguments.inputs,
            policy=arguments.policy,
            classpath=arguments.classpath,
            scenarios=arguments.scenarios,
            everything=arguments.all,
            progress=progress,
            warn=console.warn,
        )
    sources = Sources.near(arguments.inputs, [])
    if arguments.format == "html":
        from ifverifier.report import sequences

        return found.ok, sequences.as_html(found, sources, everything=arguments.all)
    if arguments.format == "json":
        return found.ok, report.as_json(found, sources, everything=arguments.all)
    return found.ok, report.as_text(found, sources, _style(), everything=arguments.all)


def init(arguments: Namespace) -> tuple[bool, str]:
    with console.progress("analysing") as progress:
        policy = api.init(
            arguments.inputs, classpath=arguments.classpath, progress=progress, warn=console.warn
        )
    return True, policy


def images(arguments: Namespace) -> tuple[bool, str]:
    sizes = api.images(
        arguments.inputs,
        output=arguments.output,
        policy=arguments.policy,
        contracts=arguments.contracts or SETS,
        jvm=arguments.jvm,
        warn=console.warn,
    )
    return True, "".join(
        _style()(f"{path}: {count(n, 'byte')}") + "\n" for path, n in sizes.items()
    )


def card(arguments: Namespace) -> tuple[bool, str]:
    with suppress(KeyboardInterrupt):  # That is how it is stopped.
        api.card(
            arguments.inputs,
            policy=arguments.policy,
            target=arguments.target,
            port=arguments.port,
            tell=console.tell,
            warn=console.warn,
        )
    return True, ""


def _style() -> Style:
    return Style(console.wants_colour())


COMMANDS = {
    command.__name__: command
    for command in (prove, check, load, show, access, channels, init, images, card)
}
