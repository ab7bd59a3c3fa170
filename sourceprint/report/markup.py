"""The HTML that pages and reports share. Every value is escaped, so users' text stays text."""

from importlib.resources import files as package_files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sourceprint.core.spelling import clock, printable
from sourceprint.report import layout, plain, wording
from sourceprint.report.methods import LOOKS


def _spelled_out(value: object) -> object:
    """Control characters could hide or reorder the words around a name."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value


templates = Environment(
    loader=PackageLoader("sourceprint.report", "."),
    autoescape=True,
    finalize=_spelled_out,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(
    clock=clock,
    percent=wording.percent,
    number=wording.number,
    score=wording.score,
    exact=wording.exact,
    counted=wording.count,
    evidence=wording.evidence,
)
templates.globals.update(LOOKS=LOOKS, wording=wording, layout=layout, plain=plain)


def part(name: str, *arguments: object, **options: object) -> str:
    """One macro of `parts.html`, rendered."""
    return str(getattr(templates.get_template("parts.html").module, name)(*arguments, **options))


def asset(name: str) -> Markup:
    """A style sheet or script of this package."""
    return Markup(package_files("sourceprint.report").joinpath(name).read_text(encoding="utf-8"))
