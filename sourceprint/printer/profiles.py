"""Each printer's usual texture, and how far a code lies from it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sourceprint.models import Arrays
from sourceprint.printer.texture import Vector

Labels = NDArray[np.int64]

_FOLDS = 10
_OUTLIER = 2.5  # times the median distance: a defaced or misfiled code
_LEAST_SPREAD = 0.55
_POOLED_CODES = 20  # how much the other printers' spread counts beside a printer's own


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

    def arrays(self) -> Arrays:
        return {"means": self.means, "whitening": self.whitening, "spreads": self.spreads}

    @classmethod
    def load(cls, arrays: Arrays) -> "Profiles":
        return cls(arrays["means"], arrays["whitening"], arrays["spreads"])


def fit(textures: Vector, labels: Labels, sheets: Labels) -> tuple[Profiles, Vector]:
    """The profiles, and each code's distances from profiles that were fitted without its sheet."""
    folds = np.zeros(len(labels), np.int64)
    counts = []
    for label in np.unique(labels):
        own = labels == label
        rank = np.unique(sheets[own], return_inverse=True)[1]
        counts.append(rank.max() + 1)
        folds[own] = (rank if rank.any() else np.arange(own.sum())) % _FOLDS
    # Few sheets hide how a printer drifts, so they get more of the drift that is usual.
    drift = 0.15 + 1 / min(counts) ** 2
    held_out = np.zeros((len(labels), len(counts)))
    for fold in np.unique(folds):
        kept = folds != fold
        held_out[~kept] = _robust(textures[kept], labels[kept], drift).distances(textures[~kept])
    own_distances = held_out[np.arange(len(labels)), labels]
    medians = [np.median(own_distances[labels == label]) for label in np.unique(labels)]
    share = np.bincount(labels) / (np.bincount(labels) + _POOLED_CODES)
    spreads = (share * medians + (1 - share) * np.median(own_distances)).clip(_LEAST_SPREAD)
    return replace(_robust(textures, labels, drift), spreads=spreads), held_out / spreads


def _robust(textures: Vector, labels: Labels, drift: float) -> Profiles:
    distances = _gaussians(textures, labels, drift).distances(textures)
    own = distances[np.arange(len(labels)), labels]
    medians = np.array([np.median(own[labels == label]) for label in np.unique(labels)])
    usual = own <= _OUTLIER * medians[labels].clip(_LEAST_SPREAD)
    return _gaussians(textures[usual], labels[usual], drift)


def _gaussians(textures: Vector, labels: Labels, drift: float) -> Profiles:
    means = np.array([textures[labels == label].mean(0) for label in np.unique(labels)])
    residues = textures - means[labels]
    count, size = textures.shape
    covariance = residues.T @ residues / max(count - len(means), 1)
    shrinkage = size / (count + size)
    covariance = (1 - shrinkage) * covariance + np.diag(shrinkage * covariance.diagonal() + drift)
    return Profiles(means, np.linalg.cholesky(np.linalg.inv(covariance)), np.ones(len(means)))
