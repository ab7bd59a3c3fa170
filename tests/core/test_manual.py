"""The manual agrees with itself, and with the figures that results quote."""

import re
from pathlib import Path

import pytest

from sourceprint.camera.explain import counted_errors

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_results_quote_the_published_counts():
    figures = (ROOT / "docs" / "camera-figures.md").read_text(encoding="utf-8")
    assert f"on {counted_errors.DEVICES} real devices" in figures
    for name in ("FALSE_MATCHES", "FALSE_ACCUSATIONS", "FALSE_LINKS"):
        rate = getattr(counted_errors, name)
        assert f"| {rate.count:,} of {rate.trials:,} |" in figures
