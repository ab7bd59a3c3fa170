"""Whether an original's own account of its camera rules out the one that was enrolled."""

import re

from sourceprint.camera.geometry import Size
from sourceprint.camera.metadata import Shot
from sourceprint.camera.model import Profile


def differences(shot: Shot, size: Size, profile: Profile) -> list[str]:
    """What shows it to be another camera's, in words. Nothing, unless several signs agree.

    Names can be edited, and apps name one phone in several ways. So a file of the same maker and
    size counts as of the same model, and a name counts only beside the size, the lens or the notes.
    """
    if not profile.has_originals:
        return []
    other_notes = bool(shot.notes and profile.notes) and shot.notes != profile.notes
    makes = _maker(shot.make), _maker(profile.make)
    same_notes = bool(shot.notes) and shot.notes == profile.notes
    other_maker = other_notes or (all(makes) and makes[0] != makes[1] and not same_notes)
    other_size = sorted(size) != sorted(profile.size)
    focals = [lens.focal for lens in profile.lenses if lens.focal]
    other_lens = bool(shot.lens.focal and focals) and not any(
        shot.lens.same_focal(lens) for lens in profile.lenses
    )
    if not (other_notes or other_lens) or not (other_maker or other_size):
        return []
    unnamed = bool(shot.model) != bool(profile.model)
    # A card of format 1 has no make, so a file of another maker is one whose model lacks its name.
    stranger = bool(makes[0]) and not makes[1] and makes[0] not in profile.model.casefold()
    if not (other_maker or unnamed or _other_of_family(shot.model, profile.model)) and not (
        stranger and shot.names_another_model_than(profile.model)
    ):
        return []
    signs = {
        "name": not shot.names(profile.model),
        "maker notes": other_notes,
        "size": other_size,
        "lens": other_lens,
        "encoding": shot.encoder not in profile.encoders,
    }
    return [name for name, differs in signs.items() if differs]


def _maker(make: str) -> str:
    """ "NIKON CORPORATION" and "Nikon" are one."""
    return "".join(re.findall(r"[^\W\d_]+", make.casefold())[:1])


def _other_of_family(first: str, second: str) -> bool:
    """Whether two names are of one style and differ, as "iPhone 4" and "iPhone 12" do."""
    first, second = first.casefold(), second.casefold()
    apart = first not in second and second not in first
    return apart and bool(_maker(first)) and _maker(first) == _maker(second)
