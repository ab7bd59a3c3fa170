"""How often the fingerprint was wrong on real photos, as `docs/camera-figures.md` counts it."""

from sourceprint.core.calibration import Rate

DEVICES = 44
FALSE_MATCHES = Rate.of(0, 23_652)  # in checks of a photo against a camera that did not take it
FALSE_ACCUSATIONS = Rate.of(0, 169)  # in checks of an original against the camera that took it
FALSE_LINKS = Rate.of(0, 72_330)  # among pairs of photos from two cameras, in a sorted folder


def _told(rate: Rate, photos: str, verdict: str) -> str:
    return (
        f"In our tests, on up to {DEVICES} real devices, {rate.count:,} of {rate.trials:,} checks "
        f"of {photos} gave {verdict}; on those devices the true rate could be up to 1 in "
        f"{float(f'{1 / rate.high:.2g}'):,.0f}."
    )


ON_MATCHES = _told(FALSE_MATCHES, "other cameras’ photos", "a match")
ON_MISMATCHES = _told(FALSE_ACCUSATIONS, "genuine originals", "a mismatch")
ON_LINKS = (
    f"In our tests, {FALSE_LINKS.count} of {FALSE_LINKS.trials:,} pairs of photos from different "
    "real devices were linked."
)
