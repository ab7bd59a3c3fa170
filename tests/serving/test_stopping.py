import signal
import weakref

from sourceprint.service.serving import supervisor


def test_a_signal_that_lands_in_a_finalizer_still_stops_the_server(monkeypatch):
    calls = []

    class Supervisor:
        url = "http://127.0.0.1"

        def __init__(self, *_):
            pass

        def start(self):
            weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)

        def tick(self):
            raise AssertionError("the signal was lost")

        def stop(self):
            calls.append("stop")

    monkeypatch.setattr(supervisor, "_Supervisor", Supervisor)
    supervisor.serve(supervisor.Settings(), say=print, warn=print)
    assert calls == ["stop"]
