"""Texts, and the steps that a user takes, for the tests in a browser."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import mentionary
from mentionary import Document, Entity, Mention
from mentionary.review.questions import Question
from mentionary.text.snippets import Snippet

MARKUP = "<script>document.title='x'</script><img src=x>\"'"
PHONE = {"width": 390, "height": 700}
LINKS = {
    "Lipitor": ("Drug", [Entity("D1", "atorvastatin", 1, "exact")]),
    "rosuvastatin": ("Drug", [Entity("D1", "atorvastatin", 0.6, "variant")]),
    "severe delirium": ("Condition", [Entity("C1", "delirium", 0.8, "broader")]),
    "cocaine": ("Drug", []),
    "it": ("Drug", [Entity("D1", "atorvastatin", 0.9, "reference")]),
}


def tagged(text, id=None):
    """As a model might tag it. A word such as "drug7" is a new name."""
    mentions = []
    for found in re.finditer(rf"\b({'|'.join(LINKS)}|drug\d+)\b", text):
        type, entities = LINKS.get(found[0], ("Drug", []))
        mentions.append(Mention(*found.span(), found[0], type, 0.9, "model", entities))
    return Document(text, id=id, mentions=mentions)


NOTES = [
    tagged("She took rosuvastatin, then Lipitor, and it helped.", "first"),
    tagged("On rosuvastatin and cocaine he had severe delirium.", "second"),
]


def pile_note(number):
    """Of the notes 1 to 500, 33 have atorvastatin: 30 by a guess, and the last 3 by name."""
    text = f"Note {number} on drug{number}."
    if number % 15 == 0:
        text += " Gave Lipitor." if number > 450 else " Gave rosuvastatin."
    return tagged(text, f"n{number}")


PILE = [pile_note(number) for number in range(1, 501)]


def questions(count):
    names = [f"name{n}" for n in range(count)]
    return [
        Question(name, "Drug", 1, Snippet("Took ", name, "."), "new entry", []) for name in names
    ]


def paste(page, text):
    page.fill("#text", text)
    page.keyboard.press("Control+Enter")


def drop(page, *names_and_contents):
    """Drop files on the page. Each is given as its name, and then its text or its bytes."""
    files = []
    for name, content in zip(names_and_contents[::2], names_and_contents[1::2], strict=True):
        encoded = content if isinstance(content, bytes) else content.encode()
        files.append([name, encoded.decode("latin-1")])  # a string is far quicker to send
    dropped = page.evaluate_handle(
        """(files) => {
            const dropped = new DataTransfer();
            for (const [name, content] of files) {
                const bytes = Uint8Array.from(content, (character) => character.charCodeAt(0));
                dropped.items.add(new File([bytes], name));
            }
            return dropped }""",
        files,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})


def row(page, name, kind="Listed entries"):
    return page.locator(f'[aria-label="{kind}"] .row', has=page.locator(f'b:text-is("{name}")'))


def correct(page, spelling):
    page.locator("article mark", has_text=spelling).first.click()
    page.get_by_label(f"Correct {spelling}").click()
    expect(page.locator("#search")).to_be_focused()


def open_report(page, documents, folder):
    mentionary.write_documents(documents, folder / "report.html")
    page.goto((folder / "report.html").as_uri())


def open_review(page, server):
    page.goto(f"{server.url}#review")
    expect(page.locator("#name")).to_have_text(re.compile("."))
    return page


def assert_accessible(page):
    if not page.evaluate("'axe' in self"):  # the script is large, so load it once for each page
        page.evaluate(Axe().axe_script)
    result = page.evaluate("axe.run({ resultTypes: ['violations'] }).then((r) => r.violations)")
    serious = []
    for violation in result:
        if violation["impact"] in ("serious", "critical"):
            node = violation["nodes"][0]
            serious.append((violation["id"], node["html"], node["failureSummary"]))
    assert serious == []


def assert_markup_is_text_and_fits(page):
    assert page.locator("body script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def read_it(page):
    page.get_by_role("button", name="Read it", exact=True).click()


def select(page, words):
    """Drag the mouse over some words that are in no mention."""
    box = page.locator(".passage", has_text=words).first.evaluate(
        """(passage, words) => {
            const node = [...passage.childNodes].find((child) => child.data?.includes(words));
            const range = new Range(), start = node.data.indexOf(words);
            range.setStart(node, start);
            range.setEnd(node, start + words.length);
            return range.getBoundingClientRect().toJSON() }""",
        words,
    )
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle)
    page.mouse.up()
    expect(page.locator("#mark-selection")).to_contain_text(words)
