"""prnu-python, the usual open tool, run from a clone as its own example runs it."""

import hashlib
import importlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float32]
Colour = NDArray[np.uint8]

MATCH_PCE = 60


class Peer:
    """`clone` is a checkout of polimi-ispl/prnu-python. `folder` keeps its slow results."""

    def __init__(self, clone: Path, folder: Path | None = None) -> None:
        sys.path.append(str(clone))
        self._prnu = importlib.import_module("prnu.functions")
        self._cache = folder
        # Its own version overflows 8-bit integers on NumPy 2. This is the same curve.
        levels = np.arange(256.0)
        curve = np.where(levels < 252, levels / 252, np.exp(-((levels - 252) ** 2) / 6))
        vars(self._prnu)["inten_scale"] = lambda image: curve[image]

    def fingerprint(self, references: Sequence[Colour]) -> Plane:
        extract = self._prnu.extract_multiple_aligned
        return self._kept(references, lambda: extract(list(references), processes=1, tqdm_str=None))

    def score(self, fingerprint: Plane, probe: Colour, scale: float) -> float:
        def pce() -> float:
            return self.pce(fingerprint, self.residual(probe), scale)

        return float(self._kept([fingerprint, probe], pce))

    def residual(self, probe: Colour) -> Plane:
        made: Plane = self._prnu.extract_single(probe)
        return made

    def pce(self, fingerprint: Plane, residual: Plane, scale: float = 1) -> float:
        """The best peak over all shifts, with the fingerprint brought to the probe's scale."""
        scaled = cv2.resize(fingerprint, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return float(self._prnu.pce(self._prnu.crosscorr_2d(scaled, residual.copy()))["pce"])

    def _kept(self, inputs: Sequence[Plane | Colour], make: Callable[[], Plane | float]) -> Plane:
        digest = hashlib.sha256(b"".join(each[::16, ::16].tobytes() for each in inputs))
        kept = self._cache / f"peer-{digest.hexdigest()[:16]}.npy" if self._cache else None
        if kept and kept.exists():
            return np.asarray(np.load(kept), np.float32)
        made = np.asarray(make(), np.float32)
        if kept:
            np.save(kept, made)
        return made
