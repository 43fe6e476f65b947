"""`prove`'s report as one page, with no script and nothing to fetch."""

from pathlib import Path

import jinja2

from ifverifier import __version__
from ifverifier.report import card, claim, drawing, model
from ifverifier.report.words import count
from ifverifier.text import printable


def render(report: model.Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        claim=claim,
        count=count,
        drawing=drawing,
        layout=card,
        model=model,
        sources=report.sources,
        version=__version__,
    )
    analysis = report.analysis
    plan = card.draw(analysis.card, analysis.chains)
    page = environment.get_template("page.html").render(report=report, analysis=analysis, plan=plan)
    return page.encode("ascii", "xmlcharrefreplace").decode()  # Whatever the console's encoding.
