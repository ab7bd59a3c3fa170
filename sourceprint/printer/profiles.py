"""Each printer's usual texture, and how far a code lies from it."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from sourceprint.core.models import Arrays
from sourceprint.printer.texture import Vector

Labels = NDArray[np.int64]

_FOLDS = 10  # of each printer's sheets
_OUTLIER = 2.5  # times the median distance
_LEAST_DRIFT, _UNSEEN_DRIFT = 0.1, 1.5  # variances, in the measurements' units
_LEAST_SPREAD, _ONE_SHEET_SPREAD, _MOST_SPREAD = 0.4, 0.6, 1.0
_POOLED_SHEETS = 3  # how much the other printers' spread counts beside a printer's own


@dataclass(frozen=True, eq=False)
class Profiles:
    """A Gaussian for each printer, all of one shape.

    Attributes:
        whitening: turns a difference of textures into independent parts of equal variance.
        spreads: each printer's typical distance on a sheet that it was not fitted to.
    """

    means: Vector
    whitening: Vector
    spreads: Vector

    def distances(self, textures: Vector) -> Vector:
        """Codes × printers. A printer's own codes lie at about 1."""
        offsets = (textures @ self.whitening)[:, None] - self.means @ self.whitening
        return np.asarray(np.sqrt((offsets**2).mean(2) + 1e-6) / self.spreads)

    def arrays(self, capture: str = "") -> Arrays:
        return {_key(capture, each.name): getattr(self, each.name) for each in fields(self)}

    @classmethod
    def load(cls, arrays: Arrays, capture: str = "") -> Profiles:
        return cls(*(arrays[_key(capture, each.name)] for each in fields(cls)))


def _key(capture: str, name: str) -> str:
    return "-".join([*capture.split(), name])


def fit(
    textures: Vector, labels: Labels, sheets: Labels, shifts: Vector, *, alone: bool = False
) -> tuple[Profiles, Vector]:
    """The profiles, and each code's distances from profiles that were fitted without its sheet.

    `shifts` are differences in texture that a second scan of the same paper could bring. If the
    first printer is `alone`, the others are simulated and have no say in its range.
    """
    if alone:
        own = labels == 0
        first, held_out = fit(textures[own], labels[own], sheets[own], shifts)
        means = np.array([first.means[0], textures[~own].mean(0)])
        both = Profiles(means, first.whitening, first.spreads.repeat(2))
        distances = both.distances(textures)
        distances[own, :1] = held_out
        return both, distances
    owners = [labels == label for label in np.unique(labels)]
    folds = np.zeros(len(labels), np.int64)
    counts = np.array([len(set(sheets[own])) for own in owners])
    for number, own in enumerate(owners):
        rank = np.unique(sheets[own], return_inverse=True)[1]
        folds[own] = number * _FOLDS + (rank if rank.any() else np.arange(own.sum())) % _FOLDS
    # Few sheets hide how a printer drifts, so they get more of the drift that is usual.
    drift = _LEAST_DRIFT + _UNSEEN_DRIFT / np.median(counts) ** 3
    allowance = shifts.T @ shifts / len(shifts) + drift * np.eye(textures.shape[1])
    usual = _usual(textures, labels, allowance)
    held_out = np.zeros((len(labels), len(owners)))
    for fold in np.unique(folds):
        kept = (folds != fold) & usual
        kept |= (folds != fold) & ~np.isin(labels, labels[kept])  # no printer may be left empty
        without = _gaussians(textures[kept], labels[kept], allowance)
        held_out[folds == fold] = without.distances(textures[folds == fold])
    # A mean of one sheet fewer is further from a new sheet than the whole profile's will be.
    held_out *= np.where(counts > 1, np.sqrt(1 - 1 / counts**2), 1)
    medians = np.array([np.median(held_out[own, number]) for number, own in enumerate(owners)])
    share = counts / (counts + _POOLED_SHEETS)
    spreads = share * medians + (1 - share) * np.median(medians)
    # Without the cap, a printer with a misfiled sheet would be given every stranger's codes.
    spreads = spreads.clip(np.where(counts > 1, _LEAST_SPREAD, _ONE_SHEET_SPREAD), _MOST_SPREAD)
    profiles = _gaussians(textures[usual], labels[usual], allowance)
    return replace(profiles, spreads=spreads), held_out / spreads


def _usual(textures: Vector, labels: Labels, allowance: Vector) -> NDArray[np.bool_]:
    """Which codes are not far off the rest of their printer's, as defaced or misfiled ones are."""
    distances = _gaussians(textures, labels, allowance).distances(textures)
    own = distances[np.arange(len(labels)), labels]
    medians = np.array([np.median(own[labels == label]) for label in np.unique(labels)])
    return np.asarray(own <= _OUTLIER * medians[labels].clip(_LEAST_SPREAD))


def _gaussians(textures: Vector, labels: Labels, allowance: Vector) -> Profiles:
    means = np.array([textures[labels == label].mean(0) for label in np.unique(labels)])
    residues = textures - means[labels]
    count, size = textures.shape
    covariance = residues.T @ residues / max(count - len(means), 1)
    shrinkage = size / (count + size)
    covariance += shrinkage * (np.diag(covariance.diagonal()) - covariance) + allowance
    return Profiles(means, np.linalg.cholesky(np.linalg.inv(covariance)), np.ones(len(means)))
