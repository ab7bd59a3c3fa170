"""What a guest is told of a shared model: nothing of who supplied its files, or their names."""

import re
from typing import Any

from sourceprint.core.findings import Finding, Identification
from sourceprint.core.models import Card, Source
from sourceprint.core.records import Record
from sourceprint.core.sets import SetFinding
from sourceprint.report.wording import left_out
from sourceprint.screening.tasks import Task
from sourceprint.service.serving.client import Client
from sourceprint.store import Entry, Store


class GuestStore(Store):
    def __init__(self, who: str | None) -> None:
        super().__init__(who=who, guest=True)

    def card(self, entry: Entry, version: int | None = None) -> Card:
        card = super().card(entry, version)
        unused = set(left_out(card))
        remarks = (each for each in card.remarks if each not in unused)
        return card.model_copy(
            update={
                "note": "Known to operators only.",
                "sources": tuple(
                    Source(name=_alias(place), sha256=source.sha256)
                    for place, source in enumerate(card.sources)
                ),
                "remarks": tuple(each for each in remarks if _nameless(each, card) == each),
            }
        )


class GuestClient(Client):
    """An answer about one of the references says which, so a guest gets its number instead."""

    def __init__(self) -> None:
        super().__init__(guest=True)

    def ask[Result: Record](self, task: Task[Result], *given: bytes, **fields: Any) -> Result:
        return _told(super().ask(task, *given, **fields))


def _told[Result: Record](result: Result) -> Result:
    if isinstance(result, Finding):
        return result.model_copy(update={"reasons": _reasons(result.reasons, result)})
    if isinstance(result, SetFinding):
        return result.model_copy(update={"files": tuple(map(_told, result.files))})
    if isinstance(result, Identification) and (finding := result.finding):
        reasons = _reasons(result.reasons, finding)
        return result.model_copy(update={"finding": _told(finding), "reasons": reasons})
    return result


def _reasons(reasons: tuple[str, ...], finding: Finding) -> tuple[str, ...]:
    if finding.basis != "is_reference":
        return reasons
    store = Store(guest=True)
    card = store.card(store.named(finding.model, finding.method), finding.version)
    return tuple(_nameless(reason, card) for reason in reasons)


def _nameless(sentence: str, card: Card) -> str:
    aliases = {s.name: _alias(place) for place, s in enumerate(card.sources) if s.name in sentence}
    if not aliases:
        return sentence
    names = "|".join(map(re.escape, sorted(aliases, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)({names})(?!\w)", lambda found: aliases[found[0]], sentence)


def _alias(place: int) -> str:
    return f"no. {place + 1}"
