"""The site keeps a reader's work in their browser, and gives it back as a notebook."""

import json

import nbformat
import pytest
from book_files import NOTEBOOKS, ROOT, cells, solutions
from browsing import cell_with, on_the_site, open_chapter, typeset
from pages import run_cell
from playwright.sync_api import expect
from running import Run

from fairlearnbook._chapters.files import read
from fairlearnbook._cli.editions import is_older

pytestmark = on_the_site
STORED = "() => localStorage.getItem('fairlearnbook')"
STORE = "text => localStorage.setItem('fairlearnbook', text)"
WORDS = "</textarea><b>Put $γ$ over sin θ</b>"
FIRST_FORMAT = ROOT / "tests" / "stored" / "progress-1.json"


def answer(form, *texts):
    for box, text in zip(form.get_by_role("textbox").all(), texts, strict=True):
        box.fill(text)
    box.press("Enter")


def done(page, chapter="theorem_1_construction"):
    return page.locator(f"a[data-chapter={chapter}] .done")


def download(page, tmp_path):
    with page.expect_download() as file:
        page.get_by_role("button", name="Download").click()
    file.value.save_as(path := tmp_path / file.value.suggested_filename)
    nbformat.validate(json.loads(path.read_bytes()))
    return path


def work_through_chapter_3(page):
    """Four of its eight tasks are done, one is wrong, and one is half typed."""
    page.locator(".flb [name=allowed]").first.press("End")
    expect(page.locator(".flb").first).to_contain_text("ε: 0.000")
    answer(page.locator("#answer-clipped_angles"), "20°", "36,9", "369/10")
    page.locator("form.words textarea").first.fill(WORDS)
    page.get_by_label("I have done this").first.check()
    run_cell(page.locator("#answer-model_basis"), solutions(cells(NOTEBOOKS[3]))[1])
    page.locator("#answer-turn_vector").get_by_role("textbox").fill("def turn(f, g")
    page.locator("#question-1 input").nth(2).check()
    page.locator("#question-1").get_by_role("button", name="Check").click()
    answer(page.locator("#question-2"), "1/2")


def check_that_chapter_3_is_as_it_was_left(page):
    expect(page.locator(".flb").first).to_contain_text("ε: 0.000")
    expect(page.locator("#answer-clipped_angles input").last).to_have_value("369/10")
    expect(page.locator("#answer-clipped_angles output")).to_have_text("✓ Correct.")
    expect(page.locator("form.words textarea").first).to_have_value(WORDS)
    expect(page.get_by_label("I have done this").first).to_be_checked()
    expect(page.locator("#answer-model_basis .output")).to_contain_text("✓ Correct on 40")
    expect(page.locator("#answer-turn_vector textarea")).to_have_value("def turn(f, g")
    expect(page.locator("#answer-turn_vector [role=status]")).to_contain_text("Changed.")
    expect(page.locator("#question-1 .right")).to_be_visible()
    expect(page.locator("#question-2 .wrong:visible")).to_have_count(1)
    expect(done(page)).to_have_text("4 of 8")


def test_work_is_there_after_back_and_tomorrow_and_in_the_notebook(page, site, tmp_path):
    open_chapter(page, site, "03")
    work_through_chapter_3(page)
    page.locator("a[rel=next]").click()
    expect(done(page)).to_have_text("4 of 8")
    page.go_back()
    check_that_chapter_3_is_as_it_was_left(page)
    typeset(page)
    page.locator("#step-4-different-vectors-are-perpendicular").evaluate("s => s.scrollIntoView()")
    page.wait_for_function(f"() => ({STORED})().includes('Step 4')")

    kept = page.context.storage_state()
    with page.context.browser.new_context(storage_state=kept) as tomorrow:
        page = tomorrow.new_page()
        page.goto(site)
        expect(done(page)).to_have_text("4 of 8")
        page.get_by_role("link", name="Continue: 3. Theorem 1: the construction · Step 4").click()
        page.wait_for_load_state()
        typeset(page)
        expect(page.get_by_role("heading", name="Different vectors")).to_be_in_viewport()
        check_that_chapter_3_is_as_it_was_left(page)
        path = download(page, tmp_path)

    assert path.name == NOTEBOOKS[3].name
    assert not is_older(read(path), read(NOTEBOOKS[3]))
    changed = [b for a, b in zip(cells(NOTEBOOKS[3]), cells(path), strict=False) if a != b]
    numbers, words, solved, begun = (cell.source for cell in changed)
    assert (words, begun) == (WORDS, "def turn(f, g")
    imports = next(cell.source for cell in cells(path) if cell.cell_type == "code")
    assert [shown.printed[:1] for shown in Run([imports, numbers, solved]).shown] == ["", "✓", "✓"]
    assert cells(path)[-1].source.endswith("**Your answer:**\n\n    1/2")


def test_work_that_was_stored_in_the_first_format_opens(page, site):
    page.goto(site)
    page.evaluate(STORE, FIRST_FORMAT.read_text(encoding="utf-8"))
    page.reload()
    page.get_by_role("link", name="Continue: 3.").click()
    check_that_chapter_3_is_as_it_was_left(page)


def test_text_in_a_box_that_is_no_number_is_no_code_in_the_notebook(page, site, tmp_path):
    open_chapter(page, site, "02")
    answer(page.locator("#answer-two_planes"), "print(1)", "√2")
    (cell,) = (c for c in cells(download(page, tmp_path)) if 'You typed: "print(1)"' in c.source)
    assert cell.source.splitlines()[1] == f"predicted = [..., {2**0.5}]"
    assert cell.source.startswith("# ")


def test_two_tabs_lose_nothing_and_a_finished_chapter_is_ticked(browser, site):
    with browser.new_context() as reader:
        first, second = reader.new_page(), reader.new_page()
        for page in first, second:
            open_chapter(page, site, "B")
        answer(first.locator("#answer-singular_values"), "5", "0")
        second.get_by_label("I have done this").check()
        expect(done(first, "singular_value_decomposition")).to_contain_text("2 of")
        for question in second.locator("form.question").all():
            right = question.locator(".right").get_attribute("data-reply")
            if question.get_by_role("radio").count():
                question.locator(f"[value='{right}']").check()
            else:
                question.get_by_role("textbox").fill(right)
            question.get_by_role("button", name="Check").click()
        expect(done(first, "singular_value_decomposition")).to_have_text("✓ done")


def test_a_reader_can_clear_a_chapter_or_everything_but_is_asked_first(page, site):
    for name in "AB":
        open_chapter(page, site, name)
        page.get_by_label("I have done this").check()
        cell_with(page, "total = between" if name == "A" else "V1, V2 =").locator("textarea").fill(
            "1"
        )
    page.get_by_role("button", name="Clear this chapter").click()  # and the question is dismissed
    expect(page.get_by_label("I have done this")).to_be_checked()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Clear this chapter").click()
    expect(page.get_by_label("I have done this")).not_to_be_checked()
    expect(page.get_by_role("button", name="Reset")).to_have_count(1)  # the explorer's
    page.goto(site)
    expect(done(page, "conditional_means")).to_contain_text("1 of")
    page.get_by_role("button", name="Clear all").click()
    expect(page.get_by_role("link", name="Start with the tour")).to_be_visible()
    assert page.evaluate(STORED) is None


@pytest.mark.parametrize("stored", ['{"version": 2, "chapters": {"a": 1}}', '{"version": 1, "cha'])
def test_work_that_cannot_be_read_is_never_overwritten(page, site, stored):
    page.goto(site)
    page.evaluate(STORE, stored)
    open_chapter(page, site, "A")
    answer(page.locator("#answer-between_bands"), "3")
    expect(page.locator(".forgetful")).to_contain_text("cannot read")
    expect(done(page, "conditional_means")).to_contain_text("1 of")
    assert page.evaluate(STORED) == stored


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException() }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
)
def test_with_no_storage_the_page_says_so_and_work_can_be_downloaded(page, site, tmp_path, fault):
    page.add_init_script(fault)
    open_chapter(page, site, "A")
    answer(page.locator("#answer-between_bands"), "3")
    expect(page.locator(".forgetful")).to_contain_text("full or turned off")
    assert any(cell.source.startswith("between = 3\n") for cell in cells(download(page, tmp_path)))
