"""What the tests in a browser share."""

import pytest
from book_files import ROOT
from lab import find_chromium
from playwright.sync_api import expect

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
needs_chromium = pytest.mark.skipif(
    find_chromium() is None, reason="Chromium is not on PATH; install it, or set CHROMIUM"
)
expect.set_options(timeout=60_000)


def serious_findings(page, within="html"):
    """What axe-core rates as serious or critical."""
    if not AXE.exists():
        pytest.skip("needs axe-core: run 'npm ci'")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    run = "within => axe.run(within, {resultTypes: ['violations'], preload: false})"
    return [
        (rule["id"], node["html"][:120], node["failureSummary"])
        for rule in page.evaluate(f"within => ({run})(within).then(r => r.violations)", within)
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]
