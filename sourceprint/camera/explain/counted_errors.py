"""How often the fingerprint was wrong on real photos, as `docs/camera-figures.md` counts it."""

DEVICES = 44
OTHERS = 20_000  # checks of a photo against a camera that did not take it
FALSE_MATCHES = 0
GENUINE = 200  # checks of an original against the camera that took it
FALSE_ACCUSATIONS = 0
