"""Pages and PDFs with codes planted at known places."""

import io
import zlib

import cv2
import numpy as np
import segno
from PIL import Image


def modules(text="planted", version=3):
    """True where the code has ink."""
    return np.array(segno.make_qr(text, version=version, error="l", boost_error=False).matrix, bool)


def scrambled(cells, seed=0):
    """The code with its data replaced, so that it cannot decode."""
    cells = cells.copy()
    cells[9:, 9:] = np.random.default_rng(seed).random(cells[9:, 9:].shape) < 0.5
    return cells


def drawn(cells, step=6, quiet=0):
    pixels = np.where(np.pad(cells, quiet), 0, 255).astype(np.uint8)
    return pixels.repeat(step, 0).repeat(step, 1)


def blank(width=480, height=400):
    return np.full((height, width), 255, np.uint8)


def placed(centre, side, degrees=0.0):
    """The corners of a square, from its own top left."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    unit = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    return centre + side * unit @ [[cos, sin], [-sin, cos]]


def plant(page, cells, corners):
    """Ink the code into `page` between `corners`."""
    left, top = np.maximum(corners.min(0) - 2, 0).astype(int)
    right, bottom = (corners.max(0) + 3).astype(int)
    part = page[top:bottom, left:right]
    source = drawn(cells, 8)
    outline = placed(len(source) / 2, len(source))
    target = 2 * (corners - (left, top))
    matrix = cv2.getPerspectiveTransform(np.float32(outline - 0.5), np.float32(target - 0.5))
    double = cv2.warpPerspective(source, matrix, np.multiply(part.shape[::-1], 2), borderValue=255)
    np.minimum(part, cv2.resize(double, part.shape[::-1], interpolation=cv2.INTER_AREA), out=part)
    return page


def scanned(page, seed=0, grain=5):
    noise = np.random.default_rng(seed).standard_normal(page.shape, np.float32) * grain
    return (25 + 0.8 * cv2.GaussianBlur(page, (0, 0), 0.7) + noise).clip(0, 255).astype(np.uint8)


def scan_of(text, degrees=2):
    return scanned(plant(blank(), modules(text), placed((200, 180), 180, degrees)))


def encoded(pixels, kind="PNG", **options):
    saved = io.BytesIO()
    Image.fromarray(pixels).save(saved, kind, **options)
    return saved.getvalue()


def tiff(*pages, **options):
    rest = [Image.fromarray(page) for page in pages[1:]]
    return encoded(pages[0], "TIFF", save_all=True, append_images=rest, **options)


def stream(entries, body):
    return f"<<{entries}/Length {len(body)}>>stream\n".encode() + body + b"\nendstream"


def picture(pixels, entries="/ColorSpace/DeviceGray"):
    """An image object: 1-bit if `pixels` are booleans."""
    bits, body = (1, np.packbits(pixels, axis=1)) if pixels.dtype == bool else (8, pixels)
    size = f"/Width {pixels.shape[1]}/Height {pixels.shape[0]}/BitsPerComponent {bits}"
    return stream(
        f"/Subtype/Image{size}{entries}/Filter/FlateDecode", zlib.compress(body.tobytes())
    )


def show(index, width, height, left=0, bottom=0):
    return f"q {width:f} 0 0 {height:f} {left:f} {bottom:f} cm /X{index} Do Q "


def vector(cells, side, left, bottom):
    """Drawing commands for a code on a white label."""
    step, count = side / len(cells), len(cells)
    squares = " ".join(f"{x} {count - 1 - y} 1 1 re" for y, x in np.argwhere(cells))
    label = f"1 g -3 -3 {count + 6} {count + 6} re f"
    return f"q {step:f} 0 0 {step:f} {left} {bottom} cm {label} 0 g {squares} f Q "


def pdf(content, objects=(), size=(115.2, 96), page="", trailer="", catalog=""):
    """One page, by default the size of `blank()` at 300 dpi. `objects` are numbered from 5."""
    names = "".join(f"/X{index} {index + 5} 0 R" for index in range(len(objects)))
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    parts = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>".encode(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]{page}/Contents 4 0 R"
        f"/Resources<</XObject<<{names}>>{font}>>>>".encode(),
        stream("", content.encode()),
        *objects,
    ]
    data, table = b"%PDF-1.7\n", "0000000000 65535 f \n"
    for number, part in enumerate(parts, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, part)
    count = len(parts) + 1
    end = f"xref\n0 {count}\n{table}trailer<</Size {count}/Root 1 0 R{trailer}>>\n"
    return data + f"{end}startxref\n{len(data)}\n%%EOF".encode()
