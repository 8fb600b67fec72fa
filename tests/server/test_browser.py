"""The page and the report in headless Chromium, which is taken from the PATH."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import mentionary
from mentionary import Document, Entity, Mention, Turn
from mentionary.formats.documents.records import to_line
from mentionary.view.report import write_report

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
TEXT = "She took quorazine daily. He took quorazine again. We stopped blandine today."
MARKUP = "<script>document.title='x'</script><img src=x>\"'"
PHONE = {"width": 360, "height": 700}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium.")
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[offline])


@pytest.fixture
def page(browser):
    """A page that must not throw, break its security policy, or ask for an outside asset."""
    page, problems = browser.new_page(), []
    inside = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
    page.on("request", lambda own: own.url.startswith(inside) or problems.append(own.url))
    yield page
    page.close()
    assert problems == []


def paste(page, text):
    page.fill("#text", text)
    page.keyboard.press("Control+Enter")


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const own = new DataTransfer();"
        "own.items.add(new File([text], name)); return own }",
        [name, text],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})


def assert_markup_is_text_and_fits(page):
    assert page.locator("body script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_pasted_text_and_dropped_files_are_tagged(page, server):
    page.goto(server.url)
    paste(page, "😀 She took quorazine daily. We stopped Velmarin today.")
    marks = page.locator("#results mark")
    expect(marks).to_have_text(["quorazine", "Velmarin"])
    assert [own.get_attribute("data-label") for own in marks.locator("small").all()] == [
        "new\xa0Drug",
        "Drug",
    ]
    marks.last.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("score 1.00. The list has this name.")

    drop(page, "ward.txt", "Velmarin")
    expect(page.locator("article h2")).to_have_text("ward.txt")
    drop(page, "ward.jsonl", "{")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^ward.jsonl, line 1"))
    expect(marks).to_have_count(0)


def test_the_docs_need_nothing_from_outside(page, server):
    page.goto(server.url + "docs")
    expect(page.get_by_text("/health")).to_be_visible()


def test_a_review_by_keyboard_behind_a_token(page, serve, write, tiny_model):
    server = serve(write("notes.txt", TEXT), "--model", tiny_model, token="only-for-this-test")
    page.goto(server.url)
    page.fill("#token", "only-for-this-test")
    page.keyboard.press("Enter")
    paste(page, TEXT)
    expect(page.locator("#results mark.unlinked")).to_have_count(3)

    page.get_by_role("link", name="Review").click()
    expect(page.locator("#name")).to_have_text("quorazine")
    page.keyboard.type("jrunu")
    page.keyboard.type("kr")
    decisions = page.locator("#decisions li")
    expect(page.locator("#name")).to_have_text("blandine")
    expect(decisions).to_have_text(["quorazineno name"])
    page.keyboard.press("s")
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.type("velmar\n")
    expect(decisions).to_have_text(["blandinea name of Velmarin", "quorazineno name"])

    with page.expect_download() as download:
        page.get_by_text("Export the list", exact=True).click()
    assert mentionary.read_lexicon(download.value.path()).get("Velmarin").synonyms == ("blandine",)
    page.get_by_role("link", name="Tag").click()
    expect(page.locator("#results mark")).to_have_text(["blandine"])
    expect(page.locator("#results mark.unlinked")).to_have_count(0)


def test_markup_stays_text_on_the_page(page, serve, write):
    cell = MARKUP.replace('"', '""')
    lexicon = write("list.csv", f'id,name,type,synonyms\n1,"{cell}","{cell}",valve\n')
    mention = Mention(0, len(MARKUP) + 2, f"{MARKUP} b", MARKUP, entities=[Entity("1", MARKUP)])
    turns = [Turn(0, mention.end + 6, [MARKUP])]
    record = to_line(Document(f"{MARKUP} b valve", id=MARKUP, turns=turns, mentions=[mention]))
    page.set_viewport_size(PHONE)
    page.goto(serve(write("tagged.jsonl", record), "--lexicon", lexicon).url)
    paste(page, record.decode())
    expect(page.locator(".who b")).to_have_text(MARKUP)
    page.locator("#results mark").last.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(MARKUP)
    assert_markup_is_text_and_fits(page)

    page.get_by_role("link", name="Review").click()
    expect(page.locator("#why")).to_contain_text(f"new synonym of {MARKUP}")
    assert_markup_is_text_and_fits(page)
    page.keyboard.press("y")
    expect(page.locator("#decisions")).to_contain_text(f"a name of {MARKUP}")
    assert_markup_is_text_and_fits(page)


def test_pointing_at_a_person_in_a_report_lights_up_their_mentions(page, people, tmp_path):
    meeting = people("Ines: I sent it.\nTomas: Did you? Tell me when.")
    mention = Mention(0, len(MARKUP), MARKUP, "Person", entities=[Entity(MARKUP, MARKUP)])
    odd = Document(MARKUP, turns=[Turn(0, len(MARKUP), [f"{MARKUP} two"])], mentions=[mention])
    with (tmp_path / "report.html").open("wb") as file:
        write_report([meeting, odd], file)
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".who b", has_text="Ines").hover()
    expect(page.locator("mark.lit")).to_have_text(["I", "you"])
    page.locator("mark", has_text="me").first.hover()
    expect(page.locator(".who .lit")).to_have_text(["Tomas"])
    assert_markup_is_text_and_fits(page)
