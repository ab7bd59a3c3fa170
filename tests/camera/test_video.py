import io
from itertools import chain

import av
import numpy as np
import pytest

from sourceprint.camera import filming
from sourceprint.camera.comparison import compare
from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual import pooling
from sourceprint.camera.search import steadying
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.media import video
from sourceprint.media.pictures import Picture
from sourceprint.media.video import Clip

FRAME = (640, 360)


def frames(sensor, count=10, shot=1, **options):
    return filming.frames(sensor, count, FRAME, shot=shot, **options)


def clip(lumas, **options):
    return Clip(filming.encoded(lumas, **{"rate": 5, "bits": 1_500_000} | options))


def test_a_clip_is_placed_on_a_sensor_that_was_enrolled_from_photos(camera, unit):
    found = verify(camera, clip(frames(unit(1), width=0.8), turn=-90))
    assert (found.verdict, found.coverage, found.size) == ("match", 1, FRAME[::-1])
    assert found.placement.box.width == pytest.approx(0.8 * 768, abs=2)
    assert [each.reading for each in found.timeline] == ["present"] * 4
    assert max(each.y + each.height for each in found.timeline[0].patches) == FRAME[0]


def test_stabilisation_is_followed(camera, unit):
    found = verify(camera, clip(frames(unit(1), 20, shake=0.02)))
    assert found.verdict == "match" and found.coverage > 0.8
    assert "stabilisation" in found.placement.description


def test_a_twins_still_scene_is_neither_matched_nor_accused(camera, unit):
    found = verify(camera, clip(frames(unit(2), pan=0)))
    assert (found.verdict, found.basis, found.coverage) == ("inconclusive", "too_degraded", 0)


def test_frames_that_repeat_leave_the_score_standard_normal(unit):
    """Even after they have been moved to wherever the guide agrees best."""
    still = clip([next(frames(unit(2), pan=0))] * 10)
    stack, scores = pooling.whole(list(pooling.stacks(still, 10))), []
    place = Geometry((768, 512), 1, 64, 76, *FRAME)
    for seed in range(30):
        pattern = np.random.default_rng(seed).integers(-40, 41, (512, 768), np.int8)
        guide, judge = steadying.halves(Fingerprint.of(pattern))
        warp, _ = steadying.Follower(guide, place, FRAME).found(stack.luma)
        scores.append(Hit(stack, judge, place, warp.undone(stack.quick), 0).evidence.score)
    assert abs(np.mean(scores)) < 0.6 and 0.6 < np.std(scores) < 1.4


def test_a_stretch_from_another_camera_is_marked(camera, unit):
    found = verify(camera, clip(chain(frames(unit(1)), frames(unit(2), 5, shot=2))))
    assert [each.reading for each in found.timeline] == ["present"] * 4 + ["absent"] * 2
    assert "(0:00 to 0:02) was filmed with" in found.reasons[0]
    assert "(0:02 to 0:03) lacks" in found.reasons[0]


@pytest.mark.parametrize(
    ("container", "codec", "pixels"),
    [
        ("mov", "libx265", "yuv420p10le"),
        ("webm", "libvpx-vp9", "yuv420p"),
        ("matroska", "libsvtav1", "yuv420p"),
    ],
)
def test_each_container_and_codec(camera, unit, container, codec, pixels):
    filmed = clip(frames(unit(1), 2, width=1), container=container, codec=codec, pixels=pixels)
    assert verify(camera, filmed).verdict == "match"


def test_a_variable_frame_rate_keeps_its_times():
    with av.open(file := io.BytesIO(), "w", "matroska") as output:
        stream = output.add_stream("libx264", 10, width=64, height=64)
        for tenths in (0, 1, 2, 3, 20, 40):
            frame = av.VideoFrame.from_ndarray(np.full((64, 64), 5 * tenths, np.uint8), "gray")
            frame.pts = tenths
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    uneven = Clip(file.getvalue())
    assert [each.start for each in uneven.stretches] == pytest.approx([0, 0.1, 0.2, 0.3, 2, 4])
    assert np.asarray(uneven.preview_at(2, 64)).mean() == pytest.approx(100, abs=3)


def test_clips_enroll_alone_or_beside_photos_of_their_model(tmp_path, unit, own, genuine, borrowed):
    for shot in range(3):
        data = clip(frames(unit(1), 5, shot), model="Simulated One").data
        (tmp_path / f"{shot}.MP4").write_bytes(data)
    filmed = enroll("Ana", [tmp_path])
    assert verify(filmed, clip(frames(unit(1), 5, shot=9))).verdict == "match"
    assert verify(filmed, Clip(data)).basis == "is_reference"
    assert verify(filmed, Picture(borrowed)).verdict == "inconclusive"
    for number, photo in enumerate(own[:5]):
        (tmp_path / f"{number}.jpg").write_bytes(photo)
    (tmp_path / "stray.mp4").write_bytes(clip(frames(unit(2), 2)).data)
    both = enroll("Ana", [tmp_path])
    assert [each.profile.kind for each in both.sensors] == ["photo", "video"]
    assert "stray.mp4" not in [each.name for each in both.card.sources]
    assert verify(both, Picture(genuine)).verdict == "match"


def test_what_cannot_be_read_says_why(unit, genuine, monkeypatch):
    data = clip(frames(unit(1))).data
    with pytest.raises(BadInputError, match="cut off or damaged"):
        Clip(data[: len(data) // 2])
    with pytest.raises(BadInputError, match="is a video"):
        compare(Picture(data), Picture(genuine))
    monkeypatch.setattr(video, "MAX_SECONDS", 1)
    with pytest.raises(TooLargeError, match="over the limit"):
        Clip(data)


@pytest.mark.parametrize(
    ("shape", "count", "levels"),
    [((360, 640), 3, 1), ((66, 66), 1, 256), ((640, 70), 2, 256), ((16, 16), 2, 256)],
)
def test_odd_clips_get_a_finite_inconclusive_answer(camera, shape, count, levels):
    noise = np.random.default_rng(0).integers(levels, size=(count, *shape), dtype=np.uint8)
    assert verify(camera, clip(noise)).verdict == "inconclusive"


def test_a_repost_turned_and_set_between_bars_is_found(camera, unit):
    upright = (np.rot90(each, -1) for each in frames(unit(1), 5, width=1))
    found = verify(camera, clip(np.pad(each, ((0, 0), (200, 200))) for each in upright))
    assert found.verdict == "match"
