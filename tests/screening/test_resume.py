import json
import os
import stat

import pytest

from sourceprint.core.errors import BadInputError
from sourceprint.screening.batch import Batch
from sourceprint.screening.question import Question


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


@pytest.fixture
def ana(store):
    return Question.verify(store, "Ana")


def run(question, path, resume):
    with Batch(question, [path], resume=resume) as batch:
        return list(batch)


@pytest.mark.parametrize("command", ["verify", "identify"])
def test_a_file_cut_anywhere_gives_the_same_results(store, ana, archive, kept, command):
    question = ana if command == "verify" else Question.identify(store)
    first = [each.answer.model_dump_json() for each in run(question, archive, kept)]
    whole = kept.read_bytes()
    assert str(archive).encode() not in whole
    for length, recalled in ((len(whole), 6), (len(whole) - 1, 5), (len(whole) - 99, 5), (40, 0)):
        kept.write_bytes(whole[:length])
        again = run(question, archive, kept)
        assert [each.answer.model_dump_json() for each in again] == first
        assert sum(each.recalled for each in again) == recalled
        assert len([json.loads(line) for line in kept.read_bytes().splitlines()]) == 7


def test_a_damaged_line_costs_only_its_own_file(ana, archive, kept):
    run(ana, archive, kept)
    lines = kept.read_bytes().splitlines(keepends=True)
    lines[2], lines[4] = b"\0\xff[\n", lines[4].replace(b'"verdict"', b'"v"')
    kept.write_bytes(b"".join(lines))
    assert sum(each.recalled for each in run(ana, archive, kept)) == 4
    assert all(each.recalled for each in run(ana, archive, kept))


def test_a_changed_file_is_checked_again_whatever_its_size_and_date(ana, tmp_path, shots, kept):
    photo, size = tmp_path / "photo.jpg", max(map(len, shots))
    verdicts = []
    for data in shots[:2]:
        photo.write_bytes(data.ljust(size, b"\0"))
        os.utime(photo, (0, 0))
        verdicts += [each.answer.verdict for each in run(ana, photo, kept)]
    assert verdicts == ["match", "mismatch"]


def test_it_is_private_and_is_not_taken_for_a_photo(ana, archive):
    kept = archive / "kept"
    kept.touch(0o644)
    assert run(ana, archive, kept)[-1].found.left_out == "the resume file"
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600


def test_another_questions_file_is_refused(store, ana, archive, kept):
    def refusal(question, old=b"", new=b""):
        kept.write_bytes(before := written.replace(old, new, 1))
        with pytest.raises(BadInputError) as caught:
            run(question, archive, kept)
        assert kept.read_bytes() == before
        return str(caught.value)

    run(ana, archive / "00.jpg", kept)
    written = kept.read_bytes()
    assert "camera “Ana”, not “Ben”" in refusal(Question.verify(store, "Ben"))
    assert "`camera verify`, not `camera identify`" in refusal(Question.identify(store))
    assert "method vgg16, not fingerprint" in refusal(ana, b'"fingerprint"', b'"vgg16"')
    assert "another enrollment" in refusal(ana, b'"card":"', b'"card":"0')
    assert "newer Sourceprint" in refusal(ana, b'"format_version":1', b'"format_version":2')
    assert "written by Sourceprint 9" in refusal(ana, b'"software":"', b'"software":"9')
    assert "is damaged" in refusal(ana, b'"cameras"', b"")
    store.offer(ana.models[0])
    assert "version 1 of “Ana”, not 2" in refusal(Question.verify(store, "Ana"))


def test_identify_refuses_a_file_from_before_a_camera_was_removed(store, archive, kept):
    run(Question.identify(store), archive / "00.jpg", kept)
    store.remove(store.named("Ben"))
    with pytest.raises(BadInputError, match="another set of enrolled cameras"):
        run(Question.identify(store), archive, kept)


def test_any_other_file_is_left_as_it_is(ana, archive, shots, kept):
    for content in (shots[0], b'{"file": "a.jpg", "verdict": "match"}\n', b"\n"):
        kept.write_bytes(content)
        before = kept.stat()
        with pytest.raises(BadInputError, match="is not a resume file"):
            run(ana, archive, kept)
        assert (kept.read_bytes(), kept.stat().st_mode) == (content, before.st_mode)
    os.mkfifo(pipe := archive / "pipe")
    for path in (archive, pipe, archive / "missing" / "kept"):
        with pytest.raises(BadInputError, match="resume file"):
            run(ana, archive, path)


def test_one_run_at_a_time(ana, archive, kept):
    with Batch(ana, [archive], resume=kept), pytest.raises(BadInputError, match="Another run"):
        run(ana, archive, kept)
    assert len(run(ana, archive, kept)) == 6
