import subprocess
import sys

from commands import results, sourceprint

from sourceprint.printer import simulation


def test_training_reports_its_rates_its_curves_and_what_it_left_out(printer_training):
    _, done = printer_training
    assert "Left out notes.txt: it is not in a printer's folder." in done.stdout
    assert "Left out press-a/torn.png: " in done.stdout
    assert "Of 24 test codes" in done.stdout
    assert "Published “office” version 1" in done.stdout
    assert "loss" in done.stderr and "validation_accuracy" in done.stderr


def test_json_follows_the_contract_and_a_bad_file_stops_nothing(printer_training, tmp_path):
    (tmp_path / "a.png").write_bytes(b"nothing")
    (tmp_path / "b.jpg").write_bytes(simulation.scan("inkjet-a", payloads=["hello"], format="pdf"))
    arguments = "printer", "identify", "office", tmp_path, "--claimed", "INKJET-A"
    bad, good = results(*arguments, home=printer_training[0], status=1)
    assert set(bad) == {"file", "error"}
    assert (good["model"], good["method"], good["simulated"]) == ("office", "psinet", True)
    (code,) = good["codes"]
    assert (code["page"], code["payload"], code["printer"]) == (1, "hello", "inkjet-a")
    assert (code["verdict"], code["tpr"]) == ("match", 1)
    assert 0 <= code["fpr"] <= 1
    assert set(code["probabilities"]) == set(simulation.SMALL_SET)
    assert (len(code["corners"]), len(code["blocks"])) == (4, 16)


def test_text_gives_each_codes_answer_and_keeps_its_payload_text(printer_training, tmp_path):
    (tmp_path / "a.png").write_bytes(
        simulation.scan("inkjet-a", payloads=["a\x1b[2J" * 5, "b" * 30])
    )
    shown = sourceprint("printer", "identify", "office", tmp_path, home=printer_training[0]).stdout
    assert shown.count("printed by “inkjet-a” (this printer or another of its model)") == 2
    assert shown.count("simulated printers") == 1
    assert "\x1b" not in shown


def test_text_labels_a_claims_verdict(printer_training, tmp_path):
    for printer in ("inkjet-a", simulation.STRANGER):
        (tmp_path / f"{printer}.png").write_bytes(simulation.scan(printer, seed=1))
    arguments = "printer", "identify", "office", tmp_path, "--claimed", "inkjet-a"
    shown = sourceprint(*arguments, home=printer_training[0]).stdout
    assert " MATCH: This code was printed by “inkjet-a”" in shown
    assert " INCONCLUSIVE: The evidence does not show whether “inkjet-a” printed" in shown
    assert "are within that printer's range" in shown and "are outside that" in shown


def test_an_unknown_claim_is_refused_with_the_known_names(printer_training, tmp_path):
    arguments = "printer", "identify", "office", tmp_path, "--claimed", "press"
    done = sourceprint(*arguments, home=printer_training[0], status=1)
    assert "no printer named “press”" in done.stderr and "“press-a”" in done.stderr


def test_reading_a_card_and_results_does_not_import_torch(printer_training):
    program = (
        "import sys, pathlib, sourceprint.printer.results; from sourceprint.store import Store;"
        "store = Store(pathlib.Path(sys.argv[1]));"
        "assert store.load(store.find('printer', 'office')).details.printers;"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, printer_training[0]], check=True)
