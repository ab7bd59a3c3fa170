"""No engine is needed: the files are read, and their commands run as plain processes."""

import json
import re
import socket
import tomllib
from pathlib import Path

import yaml
from commands import sourceprint
from servers import free_port, serving, sign_in_file
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sourceprint.serving.access import VARIABLE, Access

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "docker" / "Dockerfile").read_text()
[SERVICE] = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"].values()


def instruction(word):
    return re.findall(rf"^{word} (.*)", DOCKERFILE, re.MULTILINE)


def options(command, port):
    assert command[0] == "serve"
    return [str(port) if word == "8501" else word for word in command[1:]]


def lets_in(server, host):
    """Whether the dashboard opens a session for a browser that calls it `host`."""
    with socket.create_connection(("127.0.0.1", server.port)) as link:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=link, origin=f"http://{host}"):
                return True
        except InvalidStatus:
            return False


def rules(server):
    return Access.model_validate_json(server.program("app.py").environ()[VARIABLE])


def test_the_builder_gets_the_whole_package_and_no_state():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    assert next(line for line in lines if not line.startswith("#")) == "*"
    admitted = {line[1:] for line in lines if line.startswith("!")}
    copied = {
        word for line in instruction("COPY") if "--from" not in line for word in line.split()[:-1]
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = set(project["tool"]["setuptools"]["package-dir"].values())
    assert admitted == copied == packages | {"pyproject.toml", "README.md", "LICENSE"}


def test_the_container_is_not_root_keeps_its_home_and_publishes_on_loopback():
    assert instruction("USER") == ["10001"]
    [volume] = instruction("VOLUME")
    assert f"SOURCEPRINT_HOME={volume}" in instruction("ENV")
    assert SERVICE["volumes"] == [f"home:{volume}"]
    assert SERVICE["ports"] == ["127.0.0.1:8501:8501"]


def test_the_compose_command_runs_and_its_health_check_follows_it(home):
    kind, program, *check = SERVICE["healthcheck"]["test"]
    assert (kind, program) == ("CMD", "sourceprint")
    assert instruction("HEALTHCHECK")[0].endswith(json.dumps([program, *check]))
    port = free_port()
    with serving(home, *options(SERVICE["command"], port), port=port) as server:
        sourceprint(*check)
        assert rules(server).mode == "open"
        assert lets_in(server, "localhost:8501")
        assert not lets_in(server, "rebound.invalid:8501")
    sourceprint(*check, status=1)


def test_the_images_own_command_starts_only_with_sign_in(home, tmp_path):
    port = free_port()
    *start, mounted = options(json.loads(instruction("CMD")[0]), port)
    assert start[-1] == "--sign-in"
    missing = tmp_path / Path(mounted).name
    assert "cannot be read" in sourceprint("serve", *start, missing, status=1).stderr
    provider = f"http://127.0.0.1:{free_port()}"
    file = sign_in_file(tmp_path, provider=provider, port=port, operators=["kim@ops.example"])
    file.write_text(file.read_text().replace(f"127.0.0.1:{port}", "desk.invalid"))
    with serving(home, *start, file, port=port) as server:
        assert rules(server) == Access(mode="sign_in", operators=("kim@ops.example",))
        assert lets_in(server, "desk.invalid")
        assert not lets_in(server, "rebound.invalid")
