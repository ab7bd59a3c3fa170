"""The printers of a training job: which one each uploaded scan is from, and which are twins."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError
from sourceprint.media import files
from sourceprint.service.jobs.uploads import Steps, is_picture
from sourceprint.store import checked_name

Places = dict[Steps, Steps]


class Arrangement:
    """Each printer has a folder or a zip, whatever folders merely wrap them all.

    Where each of those holds nothing but folders, it may be a printer with several batches, or a
    batch with several printers. Then `inner` is the second reading, and otherwise it is None.

    Attributes:
        outer, inner: each path, and the one that it gets, which starts with its printer.
    """

    def __init__(self, paths: Iterable[Steps]) -> None:
        self.outer = _unwrapped({path: path for path in paths})
        batches: dict[str, Places] = defaultdict(dict)
        for path, place in self.outer.items():
            if _is_scan(place):
                batches[place[0]][path] = place
        inside = {name: _unwrapped(batch) for name, batch in batches.items()}
        only_folders = all(
            len(place) > 1 and place[0] != name
            for name, batch in inside.items()
            for place in batch.values()
        )
        self.inner: Places | None = None
        if only_folders and any(len(counted(batch)) > 1 for batch in inside.values()):
            self.inner = {path: place[-1:] for path, place in self.outer.items()} | {
                path: (printer, name, *rest)
                for name, batch in inside.items()
                for path, (printer, *rest) in batch.items()
            }

    def chosen(self, *, outer: bool) -> Places:
        return self.outer if outer else self.inner or self.outer


def counted(places: Places) -> dict[str, int]:
    """Each printer, and how many files it has."""
    return dict(sorted(Counter(each[0] for each in places.values() if _is_scan(each)).items()))


def twins_of(group: str) -> list[str]:
    """The printers in a group such as `A/B`."""
    printers = [checked_name(each) for each in group.split("/") if each.strip()]
    if len(set(map(spelling.folded, printers))) < 2:
        raise BadInputError("Twins are two or more printers with a slash between them, as in A/B.")
    return printers


def _is_scan(place: Steps) -> bool:
    return len(place) > 1 and is_picture(place) and not files.is_system_folder(place[0])


def _unwrapped(places: Places) -> Places:
    """Without the folders that hold all the pictures, and hold them in further folders."""
    pictures = [place for place in places.values() if is_picture(place)]
    if len({place[0] for place in pictures}) != 1 or all(len(place) < 3 for place in pictures):
        return places
    return _unwrapped({path: place[1:] or place for path, place in places.items()})
