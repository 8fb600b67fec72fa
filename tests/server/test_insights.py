"""The report's filters, trends and partners, held to the tables of `mentionary.count`."""

import random
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention, Turn
from mentionary.analysis.hierarchy import linked_to
from tests.server.steps import (
    MARKUP,
    PHONE,
    assert_accessible,
    assert_markup_is_text_and_fits,
    open_report,
    row,
)

FAULTS = Lexicon(
    [
        Entry("crash", "Event"),
        Entry("fire", "Event"),
        Entry("brake", "Part", parents=("chassis",)),
        Entry("axle", "Part", parents=("chassis",)),
    ]
)
FIGURES = """(rows) => Object.fromEntries(rows.map((row) =>
    [row.querySelector("b").textContent, Number(row.querySelector(".count").textContent)]))"""


@pytest.fixture(scope="module")
def complaints():
    """No complaint is from March, and the dates show that the day comes first."""
    rng, names, documents = random.Random(0), [entry.name for entry in FAULTS], []
    for _ in range(80):
        text = " ".join(f"The {' and '.join(rng.sample(names, 2))}." for _ in range(2))
        day = f"{rng.randint(1, 28):02}/{rng.choice('1245')}/2024"
        record = {"text": text, "date": day, "model": rng.choice(["A", MARKUP, None])}
        documents.append(record)
    tagged = mentionary.lookup(FAULTS).pipe(documents, assertions=False)
    kinds = ["present", "negated", "possible", None]
    judged = []
    for document in tagged:
        mentions = [replace(mention, assertion=rng.choice(kinds)) for mention in document.mentions]
        judged.append(linked_to(replace(document, mentions=mentions), FAULTS))
    return judged


def figures(page, kind="Listed entries"):
    return page.locator(f'[aria-label="{kind}"] .row').evaluate_all(FIGURES)


def column(rows, name, **where):
    fitting = [r for r in rows if r[name] and all(r[key] == where[key] for key in where)]
    return {r["name"]: r[name] for r in fitting}


def test_filtered_figures_are_those_of_the_tables(page, complaints, tmp_path):
    open_report(page, complaints, tmp_path)
    expect(page.locator(".rows header small").first).to_have_text("documents, present")
    table = mentionary.count(complaints)
    assert figures(page) == column(table, "documents_present")
    assert figures(page, "With all below them") == {
        "chassis": column(table, "total_documents_present")["chassis"]
    }

    page.get_by_label("Filter by a column").select_option("date: month")
    page.get_by_label("Its value").select_option(index=2)
    page.get_by_label("Filter by a column").select_option("model")
    page.get_by_label("Its value").select_option(index=3)
    expect(page.locator(".chips button")).to_have_text(["date: month = 2024-02", "model = (none)"])
    grouped = mentionary.count(complaints, by=["date:month", "model"])
    assert figures(page) == column(grouped, "documents_present", date="2024-02", model=None)

    for _ in range(2):
        page.locator(".chips button").first.press("Enter")
    negated = column(table, "negated")["fire"]
    row(page, "fire").get_by_text(f"{negated} negated").click()
    expect(page.locator(".position")).to_have_text(f"1 of {negated}")
    page.get_by_label("Assertion", exact=True).select_option("Negated")
    expect(row(page, "fire")).to_contain_text(f"{negated} mentions")


def test_a_bar_and_a_partner_lead_to_their_sentences(page, complaints, tmp_path):
    open_report(page, complaints, tmp_path)
    row(page, "crash").click()
    months = [r for r in mentionary.count(complaints, by="date:month") if r["name"] == "crash"]
    assert [month["group_documents"] > 0 for month in months] == [True, True, False, True, True]
    chart = "Chart.getChart(document.querySelector('canvas'))"
    intervals, shares = page.evaluate(f"{chart}.data.datasets.map(({{ data }}) => data)")
    assert shares == pytest.approx([month["share"] for month in months], abs=1e-6)
    assert intervals[3] == pytest.approx(
        [months[3]["share_low"], months[3]["share_high"]], abs=1e-6
    )
    bar = page.evaluate(f"{chart}.getDatasetMeta(1).data[3].getCenterPoint()")
    page.locator("canvas").click(position=bar)
    expect(page.locator(".evidence .chip")).to_have_text("date: month = 2024-04")
    expect(page.locator(".bar small")).to_contain_text(f"in {months[3]['documents_present']} doc")

    pairs = mentionary.count(complaints, pairs=True)
    [pair] = [p for p in pairs if {p["name"], p["other_name"]} == {"crash", "fire"}]
    partner = page.locator(".partners button", has_text="fire")
    expect(partner).to_have_text(f"fire{pair['documents']} documents, lift {pair['lift']:.1f}")
    partner.click()
    expect(page.locator(".bar small")).to_contain_text(f"in {pair['documents']} documents")

    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Trend").click()
    page.get_by_label("Group the trend by").select_option("by model")
    page.get_by_role("button", name="Table").click()
    assert_markup_is_text_and_fits(page)
    assert_accessible(page)
    page.locator(".groups button", has_text=MARKUP).click()
    expect(page.locator(".evidence .chip")).to_have_text(f"model = {MARKUP}")


def test_speakers_filter_and_dates_of_unknown_order_are_offered_both_ways(page, tmp_path):
    link = [Entity("fire", "fire", match="exact")]
    mentions = [Mention(at, at + 4, "fire", "Event", entities=link) for at in (0, 5, 10)]
    turns = [Turn(0, 9, ["Ann"]), Turn(10, 14, ["Bob"])]
    call = Document("fire fire\nfire", turns=turns, mentions=mentions, meta={"on": "03/04/2025"})
    open_report(page, [call], tmp_path)
    by = page.get_by_label("Filter by a column")
    for order, month in [("day first", "2025-04"), ("month first", "2025-03")]:
        by.select_option(f"on, {order}: month")
        expect(page.get_by_label("Its value")).to_contain_text(month)
    by.select_option("speaker")
    page.get_by_label("Its value").select_option("Ann (1)")
    assert figures(page) == {"fire": 2}
