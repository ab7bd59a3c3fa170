"""No engine is needed: the files are read, and their commands run as plain processes."""

import json
import re
import tomllib
from pathlib import Path

import yaml
from commands import sourceprint
from servers import free_port, serving, sign_in_file
from streamlit.web.server.starlette.starlette_app_utils import create_signed_value

from sourceprint.service.serving.access import VARIABLE, Access
from sourceprint.service.serving.client import direct_session
from sourceprint.service.serving.sign_ins import SignIns

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "docker" / "Dockerfile").read_text()
[SERVICE] = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"].values()


def instruction(word):
    return re.findall(rf"^{word} (.*)", DOCKERFILE, re.MULTILINE)


def options(command, port):
    assert command[0] == "serve"
    return [str(port) if word == "8501" else word for word in command[1:]]


def signed_in(server, file, email):
    """The cookie that a sign-in would have left."""
    claims = {"is_logged_in": True, "email": email, "email_verified": True}
    SignIns(server.home).begin(claims)
    secret = tomllib.loads(file.read_text())["auth"]["cookie_secret"]
    value = create_signed_value(secret, "_streamlit_user", json.dumps(claims))
    return f"_streamlit_user={value.decode()}"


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
    gpu = {"CUDA_VISIBLE_DEVICES": "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6"}  # as clusters set it
    with serving(home, *options(SERVICE["command"], port), port=port, variables=gpu) as server:
        assert server.link in sourceprint(*check).stdout
        stub = (server.runtime.unpacked / "engine" / "stub.py").read_text()
        assert gpu["CUDA_VISIBLE_DEVICES"] in stub
        assert rules(server).mode == "open"
        cookie = f"sourceprint-8501={rules(server).secret}"
        assert server.lets_in("localhost:8501", cookie)
        assert not server.lets_in("localhost:8501")
        assert not server.lets_in("rebound.invalid:8501", cookie)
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
        assert not server.lets_in("desk.invalid")
        cookie = signed_in(server, file, "kim@ops.example")
        assert server.lets_in("desk.invalid", cookie)
        assert not server.lets_in("rebound.invalid", cookie)
        with direct_session() as session:
            login = session.get(f"{server.url}/auth/start?moved=1")
        assert "could not reach the sign-in provider" in login.text
