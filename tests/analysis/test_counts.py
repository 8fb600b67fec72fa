"""What counts as what: assertions, kinds, shared names, roll-ups and pairs."""

import pickle
from dataclasses import replace

import pytest

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention, MentionaryError, count


def figures(rows, *columns):
    return {row["name"]: tuple(row[column] for column in columns) for row in rows}


def test_only_present_and_unjudged_mentions_make_a_document_present(marked):
    texts = ["+crash and +crash", "no -crash", "a ?crash, no -crash", "*crash", "nothing"]
    [row] = count(map(marked, texts))
    columns = ("mentions", "documents", "present", "negated", "possible", "documents_present")
    assert [row[column] for column in columns] == [6, 4, 2, 2, 1, 2]


def test_a_kind_has_its_own_row_under_its_entry():
    def fever(text, match):
        return Mention(
            0, len(text), text, "Condition", entities=[Entity("D1", "fever", 0.8, match)]
        )

    kinds = [fever("yellow fever", "broader"), fever("Hay fever", "broader")]
    rows = count([Document("", mentions=[fever("fever", "exact"), *kinds])])
    assert figures(rows, "id", "mentions", "broader", "parent", "total_mentions_present") == {
        "fever": ("D1", 1, 0, "", 3),
        "Hay fever": (None, 1, 1, "fever", 1),
        "yellow fever": (None, 1, 1, "fever", 1),
    }
    only_kinds = count([Document("", mentions=kinds)])
    assert figures(only_kinds, "id", "mentions", "total_documents_present")["fever"] == ("D1", 0, 1)


@pytest.mark.parametrize("candidates", [None, 0])
def test_a_shared_name_counts_once_in_a_row_that_names_every_entry(candidates):
    entries = [
        Entry("Norvik", "Firm", id, parents=("Norvik Group", id[-1])) for id in ("N.B", "N.A")
    ]
    tagged = mentionary.lookup(entries)("Norvik rose.", candidates=candidates)
    assert figures(count([tagged]), "id", "mentions", "parent", "total_mentions_present") == {
        "Norvik": ("N.A|N.B", 1, "Norvik Group", 1),
        "Norvik Group": (None, 0, "", 1),
    }


@pytest.mark.parametrize(
    ("text", "has_row"),
    [
        *[(name, True) for name in ("john smith", "John Smith", "maria de souza", "The Rock")],
        *[(words, False) for words in ("The plumber", "my boss", "taxi user", "you guys", "mom")],
        *[(name, True) for name in ("priya", "bob")],
        *[(noun, False) for noun in ("plumber", "landlord")],
    ],
)
def test_an_unlinked_person_has_a_row_if_it_is_a_name(text, has_row):
    document = Document(text, mentions=[Mention(0, len(text), text, "Person")])
    assert bool(count([document])) == has_row


PARTS = Lexicon(
    [
        Entry("door", "Thing", parents=("Body",)),
        Entry("latch", "Thing", parents=("door", "Locks")),
        Entry("key", "Thing", parents=("Locks",)),
        Entry("Locks", "Thing", parents=("Body",)),
        Entry("engine", "Thing", parents=("Drive",)),
    ]
)


def test_a_parent_totals_its_descendants_with_each_document_and_mention_once(marked):
    documents = [marked("+door +latch +latch"), marked("*key"), marked("-latch, ?door")]
    rows = count(documents, lexicon=PARTS)
    totals = ("total_mentions_present", "total_documents_present")
    assert figures(rows, "id", "type", "mentions", "parent", *totals) == {
        "latch": ("latch", "Thing", 3, "Locks|door", 2, 1),
        "door": ("door", "Thing", 2, "Body", 3, 1),
        "key": ("key", "Thing", 1, "Locks", 1, 1),
        "Body": (None, "Thing", 0, "", 4, 2),
        "Locks": ("Locks", "Thing", 0, "Body", 3, 2),
    }


def test_a_pipelines_documents_roll_up_without_the_lexicon_and_pickle_without_it():
    [document] = mentionary.lookup(PARTS).pipe(["The latch broke."])
    rows = count([replace(document, meta={"a": 1})])
    assert {row["name"] for row in rows} == {"latch", "door", "Locks", "Body"}
    assert pickle.loads(pickle.dumps(document)) == document
    assert b"engine" not in pickle.dumps(document)


def test_pairs_share_a_sentence_and_are_not_negated(marked):
    texts = [
        "The +door had a +leak. The +door had a +leak.",
        "The +door may ?leak.",
        "A +door. Also a +leak.",
        "The +door has no -leak.",
        "A +fire in the +door.",
        "Nothing.",
    ]
    rows = count(map(marked, texts), pairs=True)
    assert [(r["name"], r["other_name"], r["documents"], r["lift"]) for r in rows] == [
        ("door", "leak", 2, pytest.approx((2 / 6) / (5 / 6 * 3 / 6))),
        ("door", "fire", 1, pytest.approx((1 / 6) / (5 / 6 * 1 / 6))),
    ]


def test_pairs_can_be_grouped(marked):
    documents = [marked("+a +b", car="X"), marked("+a", car="Y"), marked("+a +b", car="Y")]
    rows = count(documents, by="car", pairs=True)
    assert [(row["car"], row["documents"]) for row in rows] == [("X", 1), ("Y", 1)]


@pytest.mark.parametrize("table", [count, mentionary.mentions])
@pytest.mark.parametrize("untagged", ["a text", Document("a text")])
def test_untagged_input_is_no_empty_table(table, untagged):
    with pytest.raises(MentionaryError, match="tagged documents"):
        table([untagged])
