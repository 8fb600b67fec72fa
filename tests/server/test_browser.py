"""The page and the report in a headless browser. Nothing here waits for a fixed time."""

import io
import os
import re
from threading import Event

import openpyxl
import pytest
from playwright.sync_api import expect

import mentionary
from mentionary import Document, Entity, Mention, Turn
from mentionary.cli import app
from mentionary.formats.documents.records import to_line
from mentionary.pipeline import Pipeline
from mentionary.review.questions import Question
from mentionary.text.snippets import Snippet
from tests.server.steps import (
    MARKUP,
    NOTES,
    PHONE,
    PILE,
    assert_accessible,
    assert_markup_is_text_and_fits,
    correct,
    drop,
    open_report,
    open_review,
    paste,
    questions,
    read_it,
    row,
    tagged,
)

TOKEN = "only-for-this-test"


@pytest.fixture(params=["page", "report"])
def pile(request, page, start, tmp_path):
    if request.param == "page":
        page.goto(start(documents=PILE).url)
    else:
        open_report(page, PILE, tmp_path)
    expect(page.locator(".total")).to_have_text("533 mentions in 500 documents")
    return page


def test_from_a_count_to_its_evidence_by_keyboard(pile, tmp_path):
    page, search = pile, pile.get_by_label("Search the counts")
    for _ in range(8):
        page.keyboard.press("Tab")
        if search.evaluate("field => field === document.activeElement"):
            break
    page.keyboard.type("LIPIT")
    expect(page.locator(".row")).to_have_text([re.compile("atorvastatin33.*33 mentions30 variant")])
    page.keyboard.press("Enter")
    expect(page.locator(".evidence h3")).to_have_text(["rosuvastatin30", "Lipitor3"])
    page.keyboard.type("nn")
    expect(page.locator(".position")).to_have_text("3 of 33")
    here = page.locator(".evidence [aria-current]")
    expect(here).to_have_text("n45Note 45 on drug45. Gave rosuvastatin.")
    expect(page.locator(".about")).to_contain_text("variant, link score 0.60")
    page.keyboard.type("pppp")
    expect(here).to_have_text("n480Note 480 on drug480. Gave Lipitor.")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(page.locator(".pager span")).to_have_text("Documents 476 to 500 of 500")

    page.keyboard.type("/drug49")
    expect(page.locator(".row")).to_have_count(11)
    expect(page.locator(".position")).to_have_text("32 of 33")
    with page.expect_download() as download:
        page.locator(".download").press("Enter")
    mentionary.write_documents(PILE, tmp_path / "counts.csv", format="counts")
    assert download.value.path().read_bytes() == (tmp_path / "counts.csv").read_bytes()


def test_a_phone_gets_from_a_count_to_the_text(pile):
    page = pile
    page.set_viewport_size(PHONE)
    expect(row(page, "atorvastatin")).to_be_in_viewport()
    row(page, "atorvastatin").dblclick()
    expect(page.locator(".position")).to_have_text("1 of 33")
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    page.locator(".evidence li", has_text="n60").click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(page.locator("article", has=page.locator(".current"))).to_contain_text("Note 75")
    assert_markup_is_text_and_fits(page)


def test_counts_are_sorted_filtered_and_stay_under_the_pointer(page, tmp_path):
    open_report(page, NOTES + PILE, tmp_path)
    expect(page.locator(".rows h3")).to_have_text(
        ["Listed entries1", "With all below them1", "New names502", "References1"]
    )
    target = row(page, "drug130", "New names")
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    target.click()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".bar h2")).to_have_text("drug130")
    assert target.bounding_box() == box
    page.get_by_role("button", name="Show more of 452").click()
    expect(page.locator(".row")).to_have_count(253)
    page.select_option("[name=kind]", "New names")
    page.select_option("[name=order]", "A to Z")
    expect(page.locator(".row b").nth(2)).to_have_text("drug2")
    page.select_option("[name=kind]", "All kinds")
    page.select_option("[name=type]", "Condition")
    expect(page.locator(".row")).to_have_text(
        [re.compile("^delirium1"), re.compile("^severe delirium1kind of delirium")]
    )


def test_each_sense_of_a_new_name_lists_its_mentions(page, tmp_path):
    def jordan(type):
        mentions = [Mention(at, at + 6, "Jordan", type) for at in (0, 7)]
        return Document("Jordan Jordan", id=type, mentions=mentions)

    open_report(page, [jordan("Place")] * 4 + [jordan("Brand")] * 3, tmp_path)
    page.locator(".row", has_text="new Brand").click()
    expect(page.locator(".evidence cite")).to_have_text(["Brand"] * 6)


def test_guesses_show_and_colours_agree_between_page_and_report(page, start, tmp_path):
    def looks():
        expect(page.locator("mark.guess")).to_have_text(["rosuvastatin"] * 2 + ["severe delirium"])
        return page.locator("mark").evaluate_all(
            "all => all.map((m) => [m.lastChild.dataset.label, getComputedStyle(m).borderColor])"
        )

    page.goto(start(documents=NOTES).url)
    on_page = looks()
    open_report(page, NOTES, tmp_path)
    assert looks() == on_page
    labels = [label.replace("\xa0", " ") for label, _ in on_page]
    assert labels[:3] == ["≈ atorvastatin", "Drug", "→ atorvastatin"]
    assert labels[-2:] == ["new Drug", "kind of delirium"]
    assert on_page[0][1] != on_page[-1][1]


def test_each_correction_moves_the_counts_until_it_is_undone(page, start):
    page.goto(start(documents=NOTES).url)
    count = row(page, "atorvastatin")
    expect(count).to_contain_text("3 mentions")
    correct(page, "rosuvastatin")
    page.get_by_text("It means no entry").click()
    expect(count).to_contain_text("1 mention")
    expect(row(page, "rosuvastatin", "New names")).to_contain_text("2")
    expect(page.locator(".position")).to_have_text("1 of 1")
    page.keyboard.press("u")
    expect(count).to_contain_text("3 mentions")
    expect(page.locator(".position")).to_have_text("3 of 3")  # still at Lipitor

    page.keyboard.type("nc")
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.type("aspi\n")
    expect(row(page, "aspirin").locator(".count")).to_have_text("2")
    correct(page, "cocaine")
    page.select_option("#type", "Condition")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(row(page, "cocaine")).to_contain_text("Condition")
    correct(page, "cocaine")
    page.get_by_text("It is no name").click()
    expect(page.locator("mark", has_text="cocaine")).to_have_count(0)
    page.reload()
    expect(page.locator(".row b")).to_have_text(
        ["aspirin", "atorvastatin", "delirium", "severe delirium", "atorvastatin"]
    )
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Undo cocaine").click()
    expect(page.locator("#decisions li").first).to_contain_text("of the type Condition")


def test_a_correction_holds_by_the_api_and_the_command(page, start, tiny_model, write, capfd):
    text = "She took quorazine daily. We stopped Velmarin today."
    server = start(mentionary.load(tiny_model))
    page.goto(server.url)
    paste(page, text)
    correct(page, "quorazine")
    page.get_by_text("It is no name").click()
    expect(page.locator("article mark")).to_have_text(["Velmarin"])
    [record] = server.ask("/tag", [{"text": text}]).content
    assert [mention["text"] for mention in record["mentions"]] == ["Velmarin"]
    page.get_by_role("link", name="Review").click()
    with page.expect_download() as download:
        page.get_by_text("Export the list", exact=True).click()
    exported = write("reviewed.csv", download.value.path().read_bytes())
    for flag in (["--decisions", server.review.file.path], ["--lexicon", exported]):
        words = ["tag", write("a.txt", text), "--model", tiny_model, *flag]
        app(list(map(str, words)), standalone_mode=False)
        assert re.findall(r'"text": "(\w+)"', capfd.readouterr().out) == ["Velmarin"]


def test_results_outlast_errors_a_reload_and_a_restart(page, start):
    server = start()
    page.goto(server.url)
    drop(page, "ward.txt", "aspirin")
    expect(page.locator("article h2")).to_have_text("ward.txt")
    page.get_by_role("button", name="Tag").click()
    expect(page.get_by_role("alert")).to_contain_text("The box is empty")
    drop(page, "ward.jsonl", '{"text": "a"}\n{"text": 1}')
    expect(page.get_by_role("alert")).to_have_text(re.compile("^ward.jsonl, line 2"))
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("article mark")).to_have_text(["aspirin"])
    page.reload()
    expect(page.locator("article mark")).to_have_text(["aspirin"])

    paste(page, "😀 Lipitor")
    expect(page.locator("article mark")).to_have_text(["Lipitor"])
    server.close()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("article mark")).to_have_text(["Lipitor"])
    page.goto(start(port=server.port).url)
    expect(page.locator("#text")).to_have_value("😀 Lipitor")
    expect(page.locator("article mark")).to_have_text(["Lipitor"])


def test_sheet_column_and_encoding_are_chosen_on_the_page(page, start):
    book = openpyxl.Workbook()
    book.active.append(["Totals"])
    ward = book.create_sheet("Ward")
    ward.append(["Bed", "Notes, free. Text"])
    ward.append([4, "Took aspirin."])
    file = io.BytesIO()
    book.save(file)
    page.goto(start().url)
    drop(page, "wards.xlsx", file.getvalue())
    page.get_by_label("Sheet").select_option("Ward")
    expect(page.locator("#reading")).not_to_contain_text("--")
    read_it(page)
    page.get_by_role("checkbox", name="Notes, free. Text").check()
    expect(page.locator("#reading")).not_to_contain_text("--")
    assert_accessible(page)
    read_it(page)
    expect(page.locator(".passage").first).to_have_text("Took aspirin.")

    drop(page, "ward.txt", "Больной принял aspirin вчера вечером.".encode("cp1251"))
    page.get_by_label("Encoding").select_option("cp1251")
    read_it(page)
    expect(page.locator(".passage").first).to_contain_text("принял aspirin")

    drop(page, "ward.txt", "Il a pris le café avec aspirin.\nLipitor".encode("cp1252"))
    expect(page.locator(".warning")).to_have_text(re.compile("^ward.txt.*Windows-1252(?!.*--)"))
    page.get_by_text("Read as…").click()
    page.get_by_label("Format").select_option("lines")
    read_it(page)
    expect(page.locator(".total")).to_have_text("2 mentions in 2 documents")


def test_a_dropped_folder_is_read_or_says_why_not(page, start, write, tmp_path):
    for name in ("ward/a.txt", "ward/night/b.txt", "ward/scan.png", "ward/.a.txt", "scans/c.png"):
        write(name, "aspirin")
    (tmp_path / "empty").mkdir()
    page.goto(start().url)
    session = page.context.new_cdp_session(page)

    def drop_folder(name):
        data = {"items": [], "files": [str(tmp_path / name)], "dragOperationsMask": 1}
        for type in ("dragEnter", "dragOver", "drop"):
            session.send(
                "Input.dispatchDragEvent", {"type": type, "x": 300, "y": 100, "data": data}
            )

    drop_folder("ward")
    expect(page.locator("article h2")).to_have_text(["ward/a.txt", "ward/night/b.txt"])
    expect(page.locator(".warning")).to_contain_text("ward/scan.png")
    drop_folder("empty")
    expect(page.get_by_role("alert")).to_have_text("That folder has no files.")


def test_a_large_file_shows_progress_and_can_be_stopped(page, start, monkeypatch):
    server, steps, go_on, pipe = start(), [], Event(), Pipeline.pipe
    page.goto(server.url)
    paste(page, "Lipitor")
    expect(page.locator("article mark")).to_have_text(["Lipitor"])

    def held_up(self, texts):
        steps.append(self)
        assert len(steps) == 1 or go_on.wait(90)
        return pipe(self, texts)

    monkeypatch.setattr(Pipeline, "pipe", held_up)
    drop(page, "big.jsonl", f'{{"text": "{"a " * 500}"}}\n' * 40)
    expect(page.locator("#status")).to_have_text("Tagging: 10 of 40 documents")
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Stop").click()
    expect(page.locator("#busy")).to_be_hidden()
    go_on.set()
    server.close()
    assert len(steps) < 4
    expect(page.locator("article mark")).to_have_text(["Lipitor"])


def test_the_token_dialog_explains_closes_and_asks_again(page, start):
    page.goto(start(documents=NOTES, token=TOKEN).url.partition("?")[0])
    expect(page.locator("#login")).to_contain_text("MENTIONARY_TOKEN")
    page.fill("#token", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#login-title")).to_have_text("That is not the server's token")
    expect(page.locator("#token")).to_have_value("")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("needs its token")
    assert page.evaluate("sessionStorage.token") is None
    assert_accessible(page)
    paste(page, "aspirin")
    page.fill("#token", TOKEN)
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("article mark")).to_have_text(["aspirin"])


def test_a_review_by_keyboard_of_over_100_questions(page, start):
    open_review(page, start(questions=questions(130)))
    page.keyboard.type("jrunukrty")
    decisions = page.locator("#decisions p")
    expect(decisions).to_have_text(["name1a new entry of the type Condition", "name0no name"])
    page.keyboard.press("s")
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.type("lipi\n")
    expect(decisions.first).to_have_text("name2a name of atorvastatin")
    page.locator("#questions li", has_text="name102").click()
    expect(page.locator("#questions li")).to_have_count(127)
    page.keyboard.type("jjr")
    expect(decisions.first).to_have_text("name104no name")
    expect(page.locator("#name")).to_have_text("name105")
    page.reload()
    expect(page.locator("#name")).to_have_text("name3")
    page.get_by_label("Undo name104").click()
    expect(page.locator("#name")).to_have_text("name104")


def test_keys_typed_ahead_of_a_failed_save_decide_nothing(page, start, monkeypatch):
    server, go_on, fsync = start(questions=questions(3)), Event(), os.fsync

    def full_disk(_):
        monkeypatch.setattr(os, "fsync", fsync)
        go_on.wait(90)
        raise OSError(28, "No space left on device")

    open_review(page, server)
    monkeypatch.setattr(os, "fsync", full_disk)
    page.keyboard.type("yrr")
    go_on.set()
    expect(page.get_by_role("alert")).to_contain_text("No space left")
    expect(page.locator("#name")).to_have_text("name0")
    page.keyboard.type("jn")
    expect(page.locator("#name")).to_have_text("name2")
    expect(page.locator("#tally")).to_contain_text("1 decided")  # the name moves on before the save
    assert [(d.name, d.action) for d in server.review.file.decisions] == [("name1", "new")]


def test_two_tabs_stay_in_step(page, start):
    server = start(questions=questions(5), documents=[tagged("drug1 and cocaine")])
    one, other = open_review(page, server), open_review(page.context.new_page(), server)
    other.keyboard.type("jj")
    expect(other.locator("#name")).to_have_text("name2")
    one.keyboard.press("r")
    expect(other.locator("#tally")).to_have_text("1 decided, 4 to go")
    expect(other.locator("#name")).to_have_text("name2")

    # Another browser, which sends no signal, decides the open question and changes one's decision.
    server.review.decide("name1", "new")
    server.review.record([server.review.draft("name0", "new")])
    one.keyboard.press("r")
    expect(one.get_by_role("alert")).to_contain_text("decided in another tab")
    expect(one.locator("#name")).to_have_text("name2")
    one.keyboard.press("u")
    expect(one.get_by_role("alert")).to_contain_text("Nothing was undone")
    assert [server.review.decision_on(name).action for name in ("name0", "name1")] == ["new"] * 2

    for tab in (one, other):
        tab.get_by_role("link", name="Tag").click()
    correct(other, "cocaine")
    other.get_by_text("It is no name").click()
    expect(one.locator("article mark")).to_have_text(["drug1"])


def test_people_and_things_are_shown_together(page, serve, write):
    call = write("call.txt", "Ines: I sent the valve.\nTomas: Did you? Tell me when.\n")
    page.goto(serve(call, "--people", "--lexicon", write("Part.txt", "valve\npump\n")).url)
    expect(row(page, "valve")).to_be_visible()
    expect(page.locator("#notes li")).to_contain_text(["2 entries", "2 speakers (Ines, Tomas)"])
    row(page, "Ines", "References").click()
    expect(page.locator("mark.chosen")).to_have_text(["I", "you"])
    page.keyboard.press("c")
    expect(page.get_by_label("In every place")).to_be_disabled()
    page.keyboard.press("Escape")
    page.locator("mark", has_text="me").first.hover()
    expect(page.locator(".who .lit")).to_have_text(["Tomas"])
    expect(page.get_by_role("tooltip")).to_contain_text("Tomas, reference")
    page.locator("summary").first.click()
    assert_accessible(page)


def test_a_transcript_without_speakers_is_warned_of(page, start, people):
    page.goto(start(people).url)
    drop(page, "call.txt", "I sent it. Did you?")
    expect(page.locator(".warning")).to_contain_text("call.txt has no speakers")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, start, tmp_path, scheme):
    page.emulate_media(color_scheme=scheme)
    if scheme == "dark":
        page.set_viewport_size(PHONE)
    page.goto(start(documents=NOTES, questions=questions(2)).url)
    row(page, "atorvastatin").click()
    assert_accessible(page)
    page.get_by_label("Correct rosuvastatin").click()
    expect(page.locator("#search")).to_be_focused()
    assert_accessible(page)
    page.get_by_text("It is no name").click()
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#decisions li")).to_have_count(1)
    assert_accessible(page)
    types = [Mention(n, n + 1, "x", f"Type {n}") for n in range(8)]
    open_report(page, [Document("x" * 8, mentions=types), *NOTES], tmp_path)
    expect(page.locator(".row").first).to_be_visible()
    assert_accessible(page)


def test_markup_stays_text(page, start, tmp_path):
    mention = Mention(0, len(MARKUP) + 2, f"{MARKUP} b", MARKUP, entities=[Entity("1", MARKUP)])
    document = Document(
        f"{MARKUP} b", id=MARKUP, turns=[Turn(0, mention.end, [MARKUP])], mentions=[mention]
    )
    entry = mentionary.Entry(MARKUP, MARKUP, "1")
    question = Question(MARKUP, MARKUP, 1, Snippet(*[MARKUP] * 3), MARKUP, [entry])
    page.set_viewport_size(PHONE)
    page.goto(start(mentionary.lookup(mentionary.Lexicon([entry])), questions=[question]).url)
    drop(page, f"{MARKUP}.jsonl", to_line(document))
    expect(page.locator(".who b")).to_have_text(MARKUP)
    page.locator("article mark").click()
    page.locator("article mark").dispatch_event("pointerover")
    expect(page.locator(".card")).to_contain_text(MARKUP)
    page.keyboard.press("c")
    expect(page.locator("#picker-title")).to_contain_text(MARKUP)
    assert_markup_is_text_and_fits(page)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#why")).to_contain_text(MARKUP)
    assert_markup_is_text_and_fits(page)
    page.keyboard.press("y")
    expect(page.locator("#decisions")).to_contain_text(f"a name of {MARKUP}")
    assert_markup_is_text_and_fits(page)

    open_report(page, [document] * 2, tmp_path)
    page.locator(".row").click()
    expect(page.locator(".evidence strong")).to_have_text([f"{MARKUP} b"] * 2)
    assert_markup_is_text_and_fits(page)


def test_the_docs_need_nothing_from_outside(page, start):
    page.goto(f"http://127.0.0.1:{start().port}/docs")
    expect(page.get_by_text("/health")).to_be_visible()
