"""A real nginx that ends TLS on loopback, set up as the manual says."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from servers import eventually

_MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"
_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
    "-subj /CN=127.0.0.1 -keyout sourceprint.key -out sourceprint.crt"
)
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def tls_proxy(folder, *, port, behind):
    [block] = re.findall(r"```nginx\n(.*?)```", _MANUAL.read_text(encoding="utf-8"), re.S)
    block = block.replace("443", f"127.0.0.1:{port}").replace(":8501;", f":{behind};")
    block = block.replace("/etc/ssl", str(folder))
    paths = "".join(f"{kind}_temp_path {kind}; " for kind in _TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log off; {paths}{block} }}"
    )
    subprocess.run(_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: process.poll() is not None or _listens(port))
            assert process.poll() is None
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
