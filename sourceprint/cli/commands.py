"""Every command. Each imports what it needs when it runs, so help is quick."""

from sourceprint.cli import (
    camera,
    demo,
    evaluate,
    inspect,
    models,
    printer,
    qr,
    report,
    serve,
    sheet,
)
from sourceprint.terminal.console import new_app

app = new_app("Did this camera take this photo? Which printer printed this QR code?")
app.add_typer(demo.app)
app.add_typer(serve.app)
app.add_typer(inspect.app)
camera.app.add_typer(evaluate.app)
app.add_typer(camera.app, name="camera")
printer.app.add_typer(sheet.app)
app.add_typer(printer.app, name="printer")
app.add_typer(qr.app, name="qr")
app.add_typer(report.app, name="report")
app.add_typer(models.app, name="models")
