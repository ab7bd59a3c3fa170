import json
import os
import re
import subprocess
import sys
from pathlib import Path

import segno
from servers import publish, serving

from sourceprint.camera.simulation import Sensor

PAGE = Path(__file__).parents[2] / "docs" / "http.md"
# Each reply on a line of its own, after its status.
PRELUDE = r"""
set -e
curl() { command curl -sS --noproxy '*' -o reply -w '%{http_code} ' "$@"; tr -d '\n' <reply; echo; }
"""


def test_the_curl_examples_run(home, references, photo, tmp_path):
    publish(home, "desk", references(2), references(1))
    (tmp_path / "photo.jpg").write_bytes(photo)
    (tmp_path / "other.jpg").write_bytes(Sensor(1).photograph(shot=101))
    segno.make_qr("hello").save(tmp_path / "label.png", scale=8)
    script = PRELUDE + "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with serving(home, "--no-dashboard") as server:
        assert server.default_version("desk") == 2
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=240,
        )
    assert done.returncode == 0, done.stderr
    statuses, bodies = zip(*(line.split(" ", 1) for line in done.stdout.splitlines()), strict=True)
    assert statuses == ("200",) * 6 + ("404",) + ("200",) * 5 + ("202",)
    ping, verify, identify, compare, extract, large, error, versions, _, swapped, _, direct, _ = (
        map(json.loads, bodies)
    )
    assert ping["status"] == "Healthy"
    assert (verify["verdict"], verify["version"], identify["camera"]) == ("match", 2, "desk")
    assert compare["verdict"] in ("match", "inconclusive")
    assert extract["codes"][0]["payload"] == "hello"
    assert large == verify
    assert "nobody" in error["error"]
    assert len(versions) == 2
    assert swapped["version"] == 1 and swapped["verdict"] != "match"
    assert direct == swapped
