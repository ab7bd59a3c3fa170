"""Starting the dashboard with safe Streamlit settings. Run as a program, this is `streamlit`."""

from importlib.resources import files as package_files

import requests

from sourceprint.core import programs
from sourceprint.media import files
from sourceprint.service.children import Child
from sourceprint.service.serving.access import SECRET_PARAMETER
from sourceprint.service.serving.client import direct_session
from sourceprint.service.serving.runtime import Runtime
from sourceprint.service.serving.settings import LOOPBACK, Settings

_OPTIONS = {
    "browser.gatherUsageStats": "false",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    "global.developmentMode": "false",
    "logger.hideWelcomeMessage": "true",
    "runner.magicEnabled": "false",
    "server.baseUrlPath": "",
    "server.enableCORS": "true",
    "server.enableXsrfProtection": "true",
    "server.fileWatcherType": "none",
    "server.headless": "true",
    "server.maxMessageSize": str(files.MAX_BYTES >> 20),
    "server.maxUploadSize": str(files.MAX_BYTES >> 20),
}
# In MiB, for a dashboard that strangers can use. Its gate also limits the sum of their uploads.
_FOR_STRANGERS = {
    "server.maxMessageSize": "8",
    "server.maxUploadSize": "100",
    "server.maxWidgetStateSize": "1",
}


class Dashboard:
    name = "The dashboard"

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self._settings = settings
        self._runtime = runtime
        self._port = settings.dashboard_port()
        self.child = Child("dashboard", runtime.home)
        self.log = runtime.folder / "dashboard.log"
        host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(settings.address, settings.address)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._port}"
        self.link = settings.sign_in.url if settings.sign_in else self.url
        if secret := settings.access.secret:
            self.link += f"/?{SECRET_PARAMETER}={secret}"

    def start(self) -> None:
        settings = self._settings
        options = _OPTIONS | {"server.address": settings.address, "server.port": str(self._port)}
        if settings.read_only:
            options |= _FOR_STRANGERS
        flags = [f"--{name}={value}" for name, value in options.items()]
        flags += [f"--server.allowedHosts={host}" for host in settings.hosts]
        if settings.sign_in:
            copy = self._runtime.sign_in_file
            copy.touch(mode=0o600)
            copy.write_text(settings.sign_in.text, encoding="utf-8")
            flags.append(f"--secrets.files={copy}")
            flags.append(f"--server.corsAllowedOrigins={settings.sign_in.url}")
        self._runtime.clear_uploads()
        app = package_files("sourceprint.dashboard") / "app.py"
        self.child.start(
            programs.command("sourceprint.service.serving.dashboard", "run", str(app), *flags),
            folder=self._runtime.folder,
            log=self.log,
            # Streamlit spools a large upload through a temporary file.
            variables=settings.access.environment() | {"TMPDIR": str(self._runtime.uploads)},
        )

    def answers(self) -> bool:
        return answers(self.url)


def answers(url: str) -> bool:
    try:
        with direct_session() as session:
            return session.get(f"{url}/_stcore/health", timeout=5).ok
    except requests.RequestException:
        return False


def _run_streamlit() -> None:
    from streamlit import net_util
    from streamlit.web.cli import main

    # A page of another origin makes Streamlit ask an outside service for this machine's address,
    # and no setting turns that off.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    main(prog_name="streamlit")


if __name__ == "__main__":
    _run_streamlit()
