"""Correcting in place, checking sentences and training, in a real browser."""

import json
import re
import sys
import time

from playwright.sync_api import expect

import mentionary
from mentionary import Document
from mentionary.review import default_path
from mentionary.review.decisions import DecisionFile
from mentionary.server import trainer
from mentionary.utils import extras
from tests.server.steps import (
    PHONE,
    assert_accessible,
    assert_markup_is_text_and_fits,
    row,
    select,
)

# Offsets in a browser are not the server's after an emoji or a Windows line end.
WARD = [
    Document("😀 Note.\r\nGave Zorvex, and mild delirium followed.", id="a"),
    Document("Zorvex again, then mild delirium.", id="b"),
]
JOBS = [Document(f"Bed {n} had aspirin and Zorvex. Nurse {n} gave Lipitor.") for n in range(50)]
# In place of `mentionary train`: it keeps its inputs, and its model knows one more name.
TRAINER = """
import shutil, sys, time
from pathlib import Path
text, _, listed, *labels, _, out = sys.argv[1:]
shutil.copytree(Path(text).parent, out + ".inputs", dirs_exist_ok=True)
print("Fine-tuning: 1,000 of 4,000, 3 min left", file=sys.stderr, flush=True)
order = Path(out).with_name("order")
while not order.exists():
    time.sleep(0.05)
should_finish = order.read_text() == "finish"
order.unlink()
if not should_finish:
    sys.exit("Error: No disk.")
import mentionary
mentionary.lookup(listed).with_entries([mentionary.Entry("Zorvex", "Drug")]).save(out)
"""


def marks(page):
    return page.locator(".documents mark")


def test_selected_words_become_a_mention_everywhere(page, start):
    page.goto(start(documents=WARD).url)
    select(page, "Zorvex")
    page.locator("#mark-selection").click()
    page.select_option("#type", "Drug")
    assert_accessible(page)
    page.get_by_text("Add as a new entry").click()
    expect(marks(page)).to_have_text(["Zorvex", "delirium"] * 2)
    expect(row(page, "Zorvex").locator(".count")).to_have_text("2")
    page.keyboard.press("u")
    expect(marks(page)).to_have_text(["delirium"] * 2)


def test_the_keyboard_alone_marks_one_place_and_moves_edges_in_all(page, start):
    page.goto(start(documents=WARD).url)
    page.get_by_role("button", name="Add a mention").press("Enter")
    page.keyboard.type("zorvex")
    page.get_by_text("Next place").press("Enter")
    page.get_by_label("Only here").press("Space")
    page.locator("#search").press_sequentially("aspi\n")
    expect(marks(page)).to_have_text(["delirium", "Zorvex", "delirium"])

    row(page, "delirium").press("Enter")
    page.keyboard.press("c")
    page.get_by_label("Start a word earlier").press("Enter")
    expect(page.locator("#quote strong")).to_have_text("mild delirium")
    page.locator("#words").press("Enter")
    expect(marks(page)).to_have_text(["mild delirium", "Zorvex", "mild delirium"])


def test_a_mention_that_is_chosen_before_the_counts_follow_stays_chosen(page, start):
    page.goto(start(documents=WARD).url)
    held = []
    select(page, "Zorvex")
    page.route(re.compile("page/view.*since"), lambda route: held.append(route))
    page.keyboard.type("a")
    with page.expect_request(re.compile("page/view.*since")):
        page.get_by_text("Add as a new entry").click()
    marks(page).nth(2).click()
    held.pop().continue_()
    expect(row(page, "Zorvex")).to_have_attribute("aria-current", "true")
    expect(page.locator(".position")).to_have_text("2 of 2")


def test_a_finger_changes_one_assertion_and_tag_follows(browser, start):
    server = start(documents=WARD)
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(server.url)
        page.get_by_role("button", name="Text", exact=True).tap()
        marks(page).first.tap()
        page.locator(".edit").tap()
        page.select_option("#assertion", "Negated")
        expect(page.get_by_label("Only here")).to_be_checked()
        expect(page.get_by_text("It is no name")).to_be_in_viewport(ratio=1)
        assert_markup_is_text_and_fits(page)
        page.get_by_role("button", name="Save", exact=True).tap()
        expect(marks(page).first).to_have_attribute("data-assertion", "negated")
        page.get_by_role("button", name="Counts").tap()
        expect(row(page, "delirium").locator(".count")).to_have_text("1")
    records = server.ask("/tag", [{"text": document.text} for document in WARD]).content
    is_negated = [record["mentions"][0].get("assertion") == "negated" for record in records]
    assert is_negated == [True, False]


def test_sentences_are_corrected_confirmed_undone_and_exported(page, start):
    server = start(documents=JOBS)
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}#check")
    sentence, tally = page.locator("#sentence .passage"), page.locator("#checked-tally")
    expect(page.locator("#trust")).to_contain_text("Too few sentences")
    first = sentence.inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("#purpose")).to_contain_text("random sample")
    assert_accessible(page)
    assert_markup_is_text_and_fits(page)
    sentence.locator("mark").click()
    expect(page.get_by_label("In every place")).to_be_disabled()
    page.get_by_text("It is no name").click()
    expect(sentence.locator("mark")).to_have_count(0)
    page.get_by_text("Yes, confirm").dblclick(delay=60)
    expect(tally).to_have_text("1 sentence to train on, and 1 in the sample")
    stored = DecisionFile(server.review.file.path).decisions
    assert [(change.action, len(change.mentions)) for change in stored] == [
        ("check", 1),
        ("place", 0),
        ("sample", 0),
    ]
    with page.expect_download() as download:
        page.get_by_text("Export for training").click()
    assert json.loads(download.value.path().read_text())["text"] == first

    page.keyboard.press("u")
    expect(tally).to_have_text("1 sentence to train on, and 0 in the sample")
    page.keyboard.press("u")
    expect(sentence.locator("mark")).to_have_count(1)
    page.keyboard.press("u")
    expect(sentence).to_have_text(first)


def check_sentences(server, count):
    """Confirm sentences as a user would who knows that Zorvex is a drug."""
    asked = {"id": server.ask("/page/start").content["id"]}
    for _ in range(count):
        at = server.ask("/page/sentence", asked).content["sentence"]["at"]
        number, start, end = at
        offset = JOBS[number].text.find("Zorvex", start, end)
        if offset >= 0:
            edit = {"start": offset, "end": offset + 6, "answer": "new", "type": "Drug"}
            edit["everywhere"] = False
            server.ask("/page/correct", asked | {"number": number, "edit": edit})
        shown = server.ask("/page/sentence", asked | {"at": at}).content["sentence"]
        assert server.ask("/page/confirm", asked | {"at": at, "stamp": "other"}).status == 422
        confirmed = server.ask("/page/confirm", asked | {"at": at, "stamp": shown["stamp"]})
        assert confirmed.status == 200


def test_training_is_stopped_fails_and_then_gives_a_model_to_keep(
    page, start, monkeypatch, tmp_path
):
    monkeypatch.setattr(trainer, "COMMAND", (sys.executable, "-c", TRAINER))
    server = start(documents=JOBS)
    check_sentences(server, 60)
    server.review.decide("Nurse", "no_name", type="Drug")
    before = server.review.file.path.read_bytes()
    page.goto(server.url)
    expect(page.locator(".trust")).to_contain_text("Precision 100%")
    with page.expect_download() as download:
        page.get_by_text("Save a report").click()
    assert "from 30 random sentences" in download.value.path().read_text()

    status, train = page.locator("#train-status"), page.locator("#start-training")
    page.get_by_role("link", name="Train").click()
    train.click()
    expect(page.locator("#train-share")).to_have_attribute("value", "0.25")
    assert server.ask("/tag", [{"text": "aspirin"}]).status == 200
    page.locator("#stop-training").click()
    expect(status).to_contain_text("You stopped the training.")
    (tmp_path / "order").write_text("fail")
    train.press("Enter")
    expect(status).to_contain_text("The training failed: No disk.")
    (tmp_path / "order").write_text("finish")
    train.press("Enter")
    expect(page.locator("#differences li").first).to_contain_text("Zorvex")
    expect(page.locator("#scores tbody tr").first.locator("td").first).to_contain_text("100%")
    page.set_viewport_size(PHONE)
    assert_markup_is_text_and_fits(page)
    assert_accessible(page)
    inputs = tmp_path / "decisions-2.inputs"
    assert len((inputs / "checked.jsonl").read_text().splitlines()) == 30
    assert (inputs / "text.jsonl").read_text().count(".") == 100 - 30

    page.get_by_text("Keep the new model").click()
    expect(status).to_contain_text(f"--model {tmp_path / 'decisions-2'}")
    page.get_by_role("link", name="Tag").click()
    expect(row(page, "Zorvex")).to_be_visible()
    assert (tmp_path / "decisions.json").read_bytes() == before
    assert default_path(str(tmp_path / "decisions-2"), []) == server.review.file.path
    assert len(list(server.review.corrections().checked("sample"))) == 30


def test_the_command_takes_what_the_page_gives_it(start, monkeypatch, examples):
    monkeypatch.setattr(trainer, "COMMAND", (*trainer.COMMAND, "--preset", "instant"))
    notes = list(mentionary.read_documents(examples / "notes.txt", format="lines"))
    server = start(mentionary.lookup(examples / "drugs.csv"), documents=notes)
    asked = {"id": server.ask("/page/start").content["id"]}
    for _ in range(4):
        shown = server.ask("/page/sentence", asked).content["sentence"]
        server.ask("/page/confirm", asked | shown)
    server.review.decide("apixaban", "no_name", type="Chemical")
    status = server.ask("/page/training/start", asked).content
    while status["state"] == "running":
        time.sleep(0.2)
        status = server.ask("/page/training").content
    assert (status["state"], status["new"]["sentences"]) == ("finished", 2)
    server.ask("/page/training/keep", {"new": True, "folder": status["folder"]})
    [record] = server.ask("/tag", [{"text": "We gave tobramycin, and then apixaban."}]).content
    assert [mention["text"] for mention in record["mentions"]] == ["tobramycin"]


def test_without_the_extra_the_button_says_what_to_install(page, start, monkeypatch):
    page.goto(f"{start(documents=WARD).url}#train")
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    expect(page.locator("article")).to_have_count(2)
    page.locator("#start-training").click()
    expect(page.get_by_role("alert")).to_contain_text("mentionary[train]")
