"""Whether an original's own account of its camera rules out the one that was enrolled."""

import re

from sourceprint.camera.fingerprint.model import Profile
from sourceprint.media.metadata import Metadata
from sourceprint.media.sizes import Size


def differences(meta: Metadata, size: Size, profile: Profile) -> list[str]:
    """What shows it to be another camera's, in words. Nothing, unless several signs agree.

    Names can be edited, and apps name one phone in several ways. So a file of the same maker and
    size counts as of the same model, and a name counts only beside the size, the lens or the notes.
    """
    if not profile.has_originals or profile.kind != "photo" or meta.names(profile.model):
        return []
    other_notes = None not in (meta.notes, profile.notes) and meta.notes != profile.notes
    other_size = sorted(size) != sorted(profile.size)
    other_encoding = meta.encoder not in profile.encoders
    focals = [lens for lens in profile.lenses if lens.focal]
    other_lens = bool(meta.lens.focal and focals) and not any(map(meta.lens.same_focal, focals))
    if _same_maker(meta, profile):
        enough = other_size and other_lens and other_of_family(meta.model, profile.model)
    else:
        # Cropping changes the size, and a zoom its lens. Neither changes the notes or the encoding.
        lasting, optical = other_notes or other_encoding, other_notes or other_lens
        known = bool(profile.make) or other_size
        enough = (
            lasting
            and optical
            and known
            and other_size + other_notes + other_encoding + other_lens > 1
        )
    if not enough:
        return []
    signs = {
        "name": meta.model != profile.model,
        "maker notes": other_notes,
        "size": other_size,
        "lens": other_lens,
        "encoding": other_encoding,
    }
    return [name for name, differs in signs.items() if differs]


def _same_maker(meta: Metadata, profile: Profile) -> bool:
    """A card of format 1 has no make, and its model's name may not give it away."""
    if meta.notes and meta.notes == profile.notes:
        return True
    make = _maker(meta.make)
    if profile.make or not profile.model:
        return bool(make) and make == _maker(profile.make)
    named = bool(make) and make in profile.model.casefold()
    return named or other_of_family(meta.model, profile.model)


def _maker(make: str) -> str:
    """ "NIKON CORPORATION" and "Nikon" are one."""
    return "".join(re.findall(r"[^\W\d_]+", make.casefold())[:1])


def other_of_family(first: str, second: str) -> bool:
    """Whether two names are of one style and differ, as "iPhone 4" and "iPhone 12" do."""
    first, second = first.casefold(), second.casefold()
    apart = first not in second and second not in first
    return apart and bool(_maker(first)) and _maker(first) == _maker(second)
