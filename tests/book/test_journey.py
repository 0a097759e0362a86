"""From a file to a report, in Chromium, with the server started as Binder starts it."""

import csv
import sys
from io import StringIO

import pytest
from book_files import ROOT
from browsing import needs_chromium, serious_findings, wait_until_true
from lab import launch, run_all
from playwright.sync_api import expect
from support import staff

pytestmark = [needs_chromium, pytest.mark.slow]
TABLE = staff().replace({"m": "男", "f": "<b>$女$</b>"}).rename(columns={"hours": "<i>$h$</i>"})


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    wrapper = [] if sys.platform == "win32" else [str(ROOT / "binder" / "start")]
    with launch(tmp_path_factory.mktemp("journey"), wrapper=wrapper) as running:
        yield running


def send(cell, button, file):
    with cell.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name=button).click()
    chooser.value.set_files(file)


def fetch(cell, what, folder):
    with cell.page.expect_download() as download:
        cell.get_by_role("button", name=f"Download the {what}").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_student_uploads_a_file_and_leaves_with_predictions_and_a_report(lab, tmp_path):
    file, huge, new = (tmp_path / name for name in ("staff.csv", "huge.csv", "new.csv"))
    huge.write_bytes(b"a,b\n" + b"1,2\n" * 3_000_000)
    TABLE.head(30).assign(member="TRUE").to_csv(new, index=False)
    name = lab.write(
        "form.ipynb", "import fairlearnbook as fb; form = fb.explorers.own_data(); form"
    )
    with lab.open(name) as page:
        run_all(page)
        cell = page.locator(".jp-CodeCell:has(.flb)")
        before = cell.get_by_role("status").text_content()
        send(cell, "Upload", huge)
        expect(cell).to_contain_text("Cannot read 'huge.csv'. The file is larger than the limit")
        expect(cell).to_contain_text("all below is about 'income' on the first 3,000 rows of Adult")
        for rows in (100, 400):  # the same file, mended
            TABLE.head(rows).to_csv(file, sep=";", decimal=",", index=False)
            send(cell, "Upload", file)
            expect(cell).to_contain_text(f"Read {rows} rows")

        cell.get_by_label("Missing values").fill("?")
        cell.get_by_label("Missing values").press("Enter")
        cell.get_by_label("Protected").select_option(label="sex")
        cell.get_by_label("Method").select_option(label="equal decisions")
        cell.get_by_role("button", name="Fit").click()
        expect(cell).to_contain_text("Fitted 'hired' on 'staff.csv'. Protecting 'sex'")
        expect(cell.locator("svg text")).to_have_text(["<b>$女$</b>", "男"])
        for fold in cell.locator("summary").all():
            fold.click()
        assert cell.locator(".widget-html :is(b, i, mjx-container)").count() == 0
        assert serious_findings(page, ".flb-keys") == []

        cell.get_by_role("button", name="Reset", exact=True).click()  # the slider's, not the form's
        cell.get_by_label("Who chose the criterion").press_sequentially("my <u>class</u>")
        wait_until_true(page, "form.form['chosen_by'].value.endswith('</u>')")
        code = cell.get_by_label("The code").inner_text()
        wait_until_true(page, f"exec({code!r}) or curve.equals(form.analysis.tradeoff)")
        wait_until_true(page, "'NA' in set(table['region']) and len(form.table) == 400")

        report = fetch(cell, "report", tmp_path)
        assert fetch(cell, "table", tmp_path).read_text("utf-8-sig").startswith("epsilon,angle")
        assert "</svg>" in fetch(cell, "figure", tmp_path).read_text("utf-8")
        send(cell, "Predict for a file", new)
        expect(cell).to_contain_text("Predicted for the 30 rows of 'new.csv'")
        rows = csv.DictReader(StringIO(fetch(cell, "predictions", tmp_path).read_text("utf-8-sig")))
        said = [row["prediction"] for row in rows]
        wait_until_true(page, f"list(pipeline.predict(table[:30].assign(member=True))) == {said}")

        cell.get_by_role("button", name="Reset the form").click()
        expect(cell.get_by_role("status")).to_have_text(before)
        expect(cell.get_by_label("Missing values")).not_to_have_value("?")

    page, requests = lab.browser.new_page(viewport={"width": 375, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text("Fairness report: hired, in staff.csv")
    expect(page.locator("main")).to_contain_text("my <u>class</u>")
    assert page.locator("img").evaluate("image => image.naturalWidth") > 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert serious_findings(page) == []
    page.close()
