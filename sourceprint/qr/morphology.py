"""The PSINet paper's way to find codes, which needs no finder pattern and takes any dark blob."""

import cv2
import numpy as np

from sourceprint.media.pictures import Grey
from sourceprint.media.projection import Points
from sourceprint.qr import geometry

PAPER_KERNEL = 30  # pixels at 300 dpi


def regions(pixels: Grey, kernel: int = PAPER_KERNEL, *, inverted: bool = False) -> list[Points]:
    """Squarish blobs: Otsu's threshold, an opening, inversion, and a filter on area and height."""
    kind = cv2.THRESH_BINARY_INV if inverted else cv2.THRESH_BINARY
    _, paper = cv2.threshold(pixels, 0, 255, kind | cv2.THRESH_OTSU)
    opened = cv2.morphologyEx(paper, cv2.MORPH_OPEN, np.ones((kernel | 1, kernel | 1), np.uint8))
    contours, _ = cv2.findContours(cv2.bitwise_not(opened), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for contour in contours:
        blob = -cv2.contourArea(contour, oriented=True)  # holes run the other way
        if blob < (3 * kernel) ** 2:
            continue
        centre, (width, height), angle = cv2.minAreaRect(contour)
        if 2 / 3 < width / height < 3 / 2 and blob > 0.6 * width * height:
            corners = cv2.boxPoints((centre, (width + 1, height + 1), angle))
            found.append(geometry.clockwise(np.asarray(corners, float) + 0.5))
    return found
