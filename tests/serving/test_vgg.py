import pytest
from commands import results, sourceprint
from networks import shot, shots

from sourceprint.core.errors import DamagedArchiveError
from sourceprint.screening.tasks import VERIFY


def test_a_network_goes_from_photos_through_its_archive_to_the_handler(
    server, vgg_weights, tmp_path
):
    own, others = shots(tmp_path / "own", 1, 8), shots(tmp_path / "others", 2, 8, "soft")
    options = ("--method", "vgg16", "--others", others, "--patches", 1, "--weights", vgg_weights)
    sourceprint("camera", "enroll", "net", own, *options)
    (probe := tmp_path / "probe.jpg").write_bytes(shot(1, 100))
    [printed] = results("camera", "verify", "net", probe)
    assert (printed["method"], printed["basis"]) == ("vgg16", "like_the_references")

    archive = tmp_path / "net.mar"
    assert "needs the weights" in sourceprint("models", "export", "net", archive).stdout
    assert archive.stat().st_size < 10**6
    imported = sourceprint("models", "import", archive, home=server.home)
    assert "sourceprint models weights" in imported.stdout
    with pytest.raises(DamagedArchiveError, match="weights are missing"):
        server.client.ask(VERIFY, probe.read_bytes(), model="net")
    sourceprint("models", "weights", vgg_weights, home=server.home)
    finding = server.client.ask(VERIFY, probe.read_bytes(), model="net")
    assert {"file": str(probe), **finding.model_dump(mode="json")} == printed
    assert (
        server.client.ask(VERIFY, shot(2, 100, "soft"), model="net").basis
        == "unlike_the_references"
    )
    sourceprint("models", "remove", "net", "--yes", home=server.home)
