"""`sourceprint serve` and `sourceprint status`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from sourceprint.terminal.console import new_app, say, warn

app = new_app()


def _port(summary: str) -> Any:
    return typer.Option(min=1, max=65535, metavar="N", help=summary)


@app.command()
def serve(
    port: Annotated[
        int | None, _port("The dashboard's port. By default, 8501 or the next.")
    ] = None,
    address: Annotated[
        str, typer.Option(help="The dashboard's address. Any but loopback needs --sign-in.")
    ] = "127.0.0.1",
    sign_in: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="TOML that names an OIDC provider and who may enter."),
    ] = None,
    published_on_loopback: Annotated[
        bool,
        typer.Option(
            "--published-on-loopback",
            help="Ask only for the link's secret, in a container published on its host's loopback.",
        ),
    ] = False,
    dashboard: Annotated[bool, typer.Option(help="Without it, only the HTTP API runs.")] = True,
    browser: Annotated[
        bool, typer.Option(help="Open the dashboard's link in a browser, unless with --sign-in.")
    ] = True,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Checks that run at once.")] = 2,
    inference_port: Annotated[int | None, _port("TorchServe's. By default, any free one.")] = None,
    management_port: Annotated[int | None, _port("TorchServe's. By default, any free one.")] = None,
    token_minutes: Annotated[
        float, typer.Option(min=0.05, help="The life of TorchServe's keys, which renew themselves.")
    ] = 60,
) -> None:
    """Run TorchServe and the dashboard."""
    from sourceprint.service.serving import supervisor
    from sourceprint.service.serving.settings import Settings, SignIn

    settings = Settings(
        address=address,
        port=port,
        sign_in=SignIn.read(sign_in) if sign_in else None,
        published_on_loopback=published_on_loopback,
        dashboard=dashboard,
        browser=browser,
        workers=workers,
        inference_port=inference_port,
        management_port=management_port,
        token_minutes=token_minutes,
    )
    supervisor.serve(settings, say=say, warn=warn)


@app.command()
def status(
    shell: Annotated[
        bool, typer.Option("--shell", help="Print TorchServe's URLs and keys as shell variables.")
    ] = False,
) -> None:
    """Say whether the server answers, and where. Exits 1 if it does not."""
    from sourceprint.service.serving.dashboard import answers
    from sourceprint.service.serving.management import Management
    from sourceprint.service.serving.runtime import Runtime

    runtime = Runtime()
    server = runtime.server()
    if shell:
        for api in ("inference", "management"):
            print(f"{api.upper()}_URL={shlex.quote(getattr(server, api))}")
            print(f"{api.upper()}_KEY={shlex.quote(runtime.key(api))}")
        return
    engine = Management(server.management, runtime).engine()
    parts = [("TorchServe", server.inference, bool(engine and engine.ready))]
    if server.dashboard:
        parts.append(("The dashboard", server.link or server.dashboard, answers(server.dashboard)))
    for name, url, ready in parts:
        say(f"{name} {'is ready' if ready else 'does not answer'} at {url}")
    if not all(ready for *_, ready in parts):
        raise typer.Exit(1)
