"""The report: one HTML file that needs no network, and no script but to sort its table."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain

from sourceprint import __version__
from sourceprint.core.models import METHODS, Card
from sourceprint.printer.details import Details
from sourceprint.report import table
from sourceprint.report.answers import Answer
from sourceprint.report.cases import Case
from sourceprint.report.custody import Custody
from sourceprint.report.markup import asset, templates
from sourceprint.report.methods import LOOKS
from sourceprint.store import Store


def cards_behind(cases: Sequence[Case], store: Store) -> list[Card]:
    """The card of each version that answered. A swap in the middle of a batch makes it two."""
    stamps = ([case.stamp, *(each.stamp for each in case.answers)] for case in cases)
    sources = filter(None, chain(*stamps))
    versions = dict.fromkeys((each.model, each.method, each.version) for each in sources)
    return [store.card(store.named(name, method), version) for name, method, version in versions]


def render(
    cases: Sequence[Case],
    cards: Sequence[Card],
    *,
    answer: Answer | None = None,
    custody: Custody | None = None,
    private: bool = False,
) -> bytes:
    """The report on `cases`, which the models of `cards` answered, or on an `answer` about them.

    With `private`, it also gives each photo's GPS position and serial numbers.
    """
    exhibits = [each for case in cases for each in case.exhibits]
    methods = [each.method for each in cards] or ["fingerprint"] * bool(answer)
    script = asset("sort.js")
    return (
        templates.get_template("report.html")
        .render(
            cases=cases,
            answer=answer,
            custody=custody or Custody(),
            exhibits=exhibits,
            looks=[LOOKS[each] for each in dict.fromkeys(methods)],
            rows=table.overview(cases) if exhibits or not answer else [],
            comparisons=table.comparisons(cases),
            models=[
                (c, Details.of(c) if METHODS[c.method].subject == "printer" else None)
                for c in cards
            ],
            private=private,
            written=datetime.now(UTC),
            software=__version__,
            style=asset("parts.css") + asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        .encode()
    )
