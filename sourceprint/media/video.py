"""Reading chosen frames of a video. PyAV is imported when a file needs it."""

import io
import re
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import files
from sourceprint.media.pictures import Grey, Picture
from sourceprint.media.sizes import Size, scaled

if TYPE_CHECKING:
    from av import VideoFrame

MAX_SECONDS = 3600
MAX_FRAMES = 500_000
MAX_FRAME_PIXELS = 40_000_000  # 8K has 33 million
WORKING_SIDE = 1920  # pixels to which larger frames are shrunk

_MOST_STRETCHES = 30
_SHORTEST_STRETCH = 0.5  # seconds
_CODECS = "h264,hevc,vp8,vp9,libvpx,libvpx-vp9,av1,libdav1d,mpeg4,prores,mjpeg"
_TURNS = {90: 8, 180: 3, 270: 6}  # by degrees anticlockwise
_TAGS = {
    ExifTags.Base.Make: ("com.apple.quicktime.make", "com.android.manufacturer", "make"),
    ExifTags.Base.Model: ("com.apple.quicktime.model", "com.android.model", "model"),
    ExifTags.Base.Software: ("com.apple.quicktime.software", "encoder"),
    ExifTags.Base.DateTimeOriginal: ("com.apple.quicktime.creationdate", "creation_time"),
}
_LIVE_PHOTO = re.compile(rb"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_DAMAGED = (
    "The video is cut off or damaged, or is not in a codec that Sourceprint reads (H.264, HEVC, "
    "VP9, AV1)."
)


class Frame(NamedTuple):
    """`size` is in bytes: an encoder keeps the most of a sensor's noise in its largest frames."""

    tick: int
    size: int
    is_key: bool


class Stretch(NamedTuple):
    """A part of a clip, in seconds. Its `frames` come key frames first, and then by size."""

    start: float
    end: float
    frames: list[Frame]


class Clip(Picture):
    """A video, which as a picture is the frame at its middle.

    Attributes:
        stretches: equal parts that cover it, by frames and so whatever its rate.
        stated: what its container says of it, with names in lower case.
    """

    def __init__(self, data: bytes) -> None:
        files.check_size(len(data))
        self.data = self.encoded = data
        with self._reading() as (container, stream):
            self.stated = {name.lower(): text for name, text in container.metadata.items()}
            self.codec: str = stream.cctx.codec.canonical_name
            self._tick = float(stream.time_base)
            shown, self._keys = _index(container.demux(stream))
            self._first, last = shown[0].tick, shown[-1].tick
            self.duration = self.time(last + (last - self._first) / max(len(shown) - 1, 1))
            if (stream.duration or 0) * self._tick > 1.1 * self.duration + 1:
                raise BadInputError(_DAMAGED)
        if self.duration > MAX_SECONDS:
            raise TooLargeError(
                f"The video lasts {self.duration / 60:,.0f} minutes, over the limit of "
                f"{MAX_SECONDS // 60}: cut out the part that matters, without encoding it again."
            )
        self.stretches = self._divided(shown)
        first = self._frame(self._first)
        self.stored_size = first.width, first.height
        self.orientation = _TURNS.get(first.rotation % 360, 1)
        self.header = Image.new("L", (1, 1))
        self.header.format = "video"
        self.exif = Image.Exif()
        self.tags = {
            tag: next(filter(None, map(self.stated.get, names)), "") for tag, names in _TAGS.items()
        }

    @property
    def working_size(self) -> Size:
        return scaled(self.stored_size, min(max(self.stored_size), WORKING_SIDE))

    def time(self, tick: float) -> float:
        """The seconds since the first frame."""
        return (tick - self._first) * self._tick

    def lumas(self, frames: Iterable[Frame]) -> Iterator[Grey]:
        """The brightness of these frames, in order of time, as stored and at the working size."""
        for frame in self._frames(each.tick for each in frames):
            yield _pixels(frame, "L", self.working_size)

    def preview_at(self, seconds: float, longest: int) -> Image.Image:
        return self._upright(self._shown(self._first + round(seconds / self._tick), "RGB", longest))

    def _stored(self, mode: str, longest: int | None = None) -> NDArray[np.uint8]:
        middle = self.stretches[len(self.stretches) // 2].frames[0]
        return self._shown(middle.tick, mode, longest or WORKING_SIDE)

    def _shown(self, tick: int, mode: str, longest: int) -> NDArray[np.uint8]:
        size = scaled(self.stored_size, min(max(self.stored_size), longest))
        return _pixels(self._frame(tick), mode, size)

    def _divided(self, shown: list[Frame]) -> list[Stretch]:
        total = len(shown)
        count = max(min(int(self.duration / _SHORTEST_STRETCH), _MOST_STRETCHES, total), 1)
        return [
            Stretch(
                self.time(shown[first].tick),
                self.time(shown[stop].tick) if stop < total else self.duration,
                sorted(shown[first:stop], key=lambda each: (not each.is_key, -each.size)),
            )
            for first, stop in pairwise(total * each // count for each in range(count + 1))
        ]

    def _frame(self, tick: int) -> VideoFrame:
        with closing(self._frames([tick])) as frames:
            return next(frames)

    def _frames(self, ticks: Iterable[int]) -> Generator[VideoFrame]:
        with self._reading() as (container, stream):
            stream.cctx.thread_type = "AUTO"
            frames, frame = container.decode(stream), None
            for wanted in ticks:
                key = self._keys[max(bisect_right(self._keys, wanted) - 1, 0)]
                if key > (frame.pts if frame else self._first):
                    container.seek(key, stream=stream)
                    frames, frame = container.decode(stream), None
                while not frame or frame.pts < wanted:
                    if not (later := next(frames, None)):
                        break
                    frame = later
                if not frame:
                    raise BadInputError(_DAMAGED)
                yield frame

    @contextmanager
    def _reading(self) -> Iterator[tuple[Any, Any]]:
        """The container is named, since a playlist would make FFmpeg open whatever it lists."""
        import av

        kind = files.video_container(self.data)
        limits = {"codec_whitelist": _CODECS, "max_pixels": str(MAX_FRAME_PIXELS)}
        try:
            with av.open(io.BytesIO(self.data), "r", kind, options=limits) as container:
                if not (stream := container.streams.best("video")):
                    raise BadInputError("The file holds sound or data, and no video.")
                assert isinstance(stream, av.VideoStream)
                if stream.cctx.width * stream.cctx.height > MAX_FRAME_PIXELS:
                    raise TooLargeError(
                        "The video’s frames are larger than the limit, which is 8K."
                    )
                stream.cctx.options = dict(limits)
                yield container, stream
        except (av.FFmpegError, AttributeError, TypeError) as error:  # or it lacks codec or times
            raise BadInputError(_DAMAGED) from error


def opened(data: bytes) -> Picture:
    """A picture or a clip, by its content."""
    return Clip(data) if files.video_container(data) else Picture(data)


def live_photo(picture: Picture) -> str | None:
    """The name of a Live Photo's video. For a picture, every such name in its maker notes."""
    if isinstance(picture, Clip):
        return picture.stated.get("com.apple.quicktime.content.identifier")
    notes = picture.tags.get(ExifTags.Base.MakerNote)
    found = _LIVE_PHOTO.findall(notes) if isinstance(notes, bytes) else []
    return " ".join(each.decode() for each in found) or None


def _index(packets: Iterable[Any]) -> tuple[list[Frame], list[int]]:
    """The frames that are shown, and the times of the key frames. Nothing is decoded."""
    shown, keys = [], []
    for packet in packets:
        if packet.is_corrupt:
            raise BadInputError(_DAMAGED)
        if packet.pts is not None:
            frame = Frame(packet.pts, packet.size, packet.is_keyframe)
            shown += [] if packet.is_discard else [frame]
            keys += [frame.tick] if frame.is_key else []
        if len(shown) > MAX_FRAMES:
            raise TooLargeError(f"The video has more than the limit of {MAX_FRAMES:,} frames.")
    if not (shown and keys):
        raise BadInputError(_DAMAGED)
    return sorted(shown), sorted(keys)


def _pixels(frame: VideoFrame, mode: str, size: Size) -> NDArray[np.uint8]:
    kind = "gray" if mode == "L" else "rgb24"
    return np.asarray(frame.reformat(*size, kind, interpolation="LANCZOS").to_ndarray(), np.uint8)
