import hashlib
import re

from browser.visiting import file, kept_on_disk, zipped
from commands import sourceprint
from playwright.sync_api import expect
from servers import eventually

from sourceprint.printer import simulation
from sourceprint.service.jobs import Jobs

PRINTERS = ("press-a", "inkjet-a")
PAYLOAD = "[pay here](https://example.org) <a href=x>now</a>"


def queue(visit, scans):
    visit.type("Name of the set", "Tickets")
    visit.tick("A folder or zips")
    visit.upload("A zip or folder", zipped(scans))
    visit.start_job("Train the set")


def shorten_waiting_jobs(jobs):
    """The dashboard trains for minutes, which the suite cannot spare."""
    for job in jobs.all():
        if job.state == "queued":
            script, *arguments = job.command
            command = (script, "--steps=60", *arguments)
            jobs.folder_of(job).write(job.model_copy(update={"command": command}))


def sentences(report):
    return re.findall(r'class="sp-sentence">(.*?)<', report)


def test_train_check_retrain_roll_back_and_report(server, visitor, tmp_path):
    scans = simulation.write_training_set(tmp_path / "scans", PRINTERS, codes=6)
    visit = visitor(server).open("train", subject="Printers")
    assert visit.download("Sheets to print (A4)").startswith(b"%PDF")
    visit.type("Name of the set", "Cancelled")
    for number, printer in enumerate(PRINTERS, 1):
        visit.type(f"Name of printer {number}", printer)
        visit.upload(f"Scans of printer {number}", sorted((scans / printer).iterdir()))
    visit.start_job("Train the set")
    visit.sees("Running")
    queue(visit, scans)
    queue(visit, scans)
    jobs = Jobs(server.home)
    eventually(lambda: sum(job.state == "queued" for job in jobs.all()) == 2)
    shorten_waiting_jobs(jobs)
    first = visit.page.locator("[class*=st-key-job-]").filter(has_text="Cancelled")
    first.get_by_role("button", name="Cancel").click()
    expect(first).to_contain_text("Nothing was published")
    expect(visit.page.locator("[class*=st-key-curve-] .scatterlayer .trace").first).to_be_attached()
    visit.sees("Published “Tickets” version 2, now active")

    visit.open("models", model="Tickets")
    expect(visit.page.locator(".sp-confusion")).to_have_count(2)
    visit.press("Roll back to version 1")
    visit.sees("Rolled back")

    pdf = simulation.scan("inkjet-a", payloads=[PAYLOAD, "second"], format="pdf")
    visit.open("printer", printers="Tickets").upload("Scans or PDFs", file("label.pdf", pdf))
    expect(visit.verdict).to_contain_text(re.compile(r"Identified.*inkjet-a.*version 1", re.S))
    readings = visit.readings()
    assert readings.count("Votes for “inkjet-a”") > len(readings) / 2
    expect(visit.page.locator(".st-key-page .annotation")).to_have_text(["1", "2"])
    visit.sees(PAYLOAD)
    visit.choose("Said to be printed by", "press-a")
    expect(visit.badge).to_have_text("Mismatch")
    expect(visit.lookup).to_contain_text("100% of other printers’ codes (TPR)")
    assert "claimed=press-a" in visit.page.url

    report = visit.download("Download the report").decode()
    assert hashlib.sha256(pdf).hexdigest() in report
    assert "Confusion matrix" in report
    assert "<a " not in report
    (tmp_path / "label.pdf").write_bytes(pdf)
    arguments = ("Tickets", tmp_path / "label.pdf", "--claimed", "press-a")
    sourceprint("report", "printer", *arguments, "--out", tmp_path / "r.html", home=server.home)
    assert sentences((tmp_path / "r.html").read_text(encoding="utf-8")) == sentences(report) != []
    assert not kept_on_disk(server, [pdf, *(path.read_bytes() for path in scans.rglob("*.png"))])
