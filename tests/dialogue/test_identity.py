"""Who is who: the names that are one person, and the people whom one name does not join."""

import json

import pandas as pd
import pytest

import mentionary
from mentionary import Entry, Lexicon
from mentionary.analysis.tally import Tally
from mentionary.dialogue.cast import CastCollector

REFUND = "Caller: My name is Noor. I want a refund.\nAgent: Sorry, Noor. I will ask Edith Lowe."
REPAIR = "Caller: My name is Noor. I need a repair.\nAgent: Yes, Noor. I will ask Edith Lowe."


def names_of(document, word):
    """For each mention that is written as `word`, the name of its entity, or None."""
    mentions = [mention for mention in document.mentions if mention.text == word]
    return [m.entities[0].name if m.entities else None for m in mentions]


def ids(document):
    return [entity.id for mention in document.mentions for entity in mention.entities]


def id_of(document, name):
    [found] = {e.id for m in document.mentions for e in m.entities if e.name == name}
    return found


@pytest.fixture(scope="module")
def shop():
    return mentionary.lookup({"Product": ["Brightwell", "AquaJet", "Windows"]}).with_people()


@pytest.mark.parametrize(
    ("transcript", "word", "names"),
    [
        # display names
        ("Ola Berg: Over to Greg.\nnightowl (Greg): I agree.", "Greg", ["Nightowl"]),
        ("Ola Berg: Over to Greg.\npixel99 (Greg Olsen): I agree.", "I", ["Greg Olsen"]),
        ("Speaker 1 (Noor): I can start.\nSpeaker 2: Go on.", "I", ["Noor"]),
        ("Wei Zhang (Vivian): Done.\nOla Berg: Thanks, Vivian.", "Vivian", ["Wei Zhang"]),
        ("Ola Berg (Morgan Keene): Hi.\nCy Lund: Morgan rang me.", "Morgan", ["Morgan"]),
        # handles, greetings and sign-offs
        ("mt_22: it broke\nAcmeCare: @mt_22 Hey Michael! Sorry. ^Lou", "mt_22", ["mt_22"]),
        ("mo_t22: it broke\nAcmeCare: @mo_t22 Hey Michael! Sorry.", "Michael", ["mo_t22"]),
        ("mo_t22: it broke\nAcmeCare: Send a photo. -Lou\nmo_t22: ok Lou", "Lou", ["AcmeCare"] * 2),
        ("Customer: It broke.\nAgent: I sent one. Kind regards, Edith", "I", ["Edith"]),
        ("Ola Berg: Done.\nCy Lund: @oberg can you send it?", "oberg", ["Ola Berg"]),
        ("Customer: It broke.\nAgent: I sent one. Thanks, Edith", "I", ["Agent"]),
        (
            "Customer: It broke. Thanks, Edith\nAgent: Dear Edith, I am sorry.",
            "Edith",
            ["Edith"] * 2,
        ),
        ("Mina (minamoo): Done.\nOla Berg: I think minamoo is right.", "minamoo", ["Mina"]),
        ("7781: @AcmeCare help\nAcmeCare: @7781 Sorry for the wait, Kelly!", "Kelly", ["7781"]),
        # introductions and asked names
        ("Rep: Hello, I'm Tobias.\nCaller: I lost my card, Tobias.", "Tobias", ["Tobias"] * 2),
        ("Rep: Who am I talking to?\nCaller: it's amara nwosu", "amara nwosu", ["Amara Nwosu"]),
        ("Rep: Your name, please?\nCaller: Sure, Xiaoming Zhou. I moved.", "I", ["Xiaoming Zhou"]),
        ("Rep: Your name, please?\nCaller: One moment. I am driving.", "I", ["Caller"]),
        ("Rep: What is your name?\nCaller: Mrs. Green. I moved.", "I", ["Mrs. Green"]),
        ("Rep: Is this Edith Lowe?\nCaller: Yes, speaking. I called.", "I", ["Edith Lowe"]),
        (
            "Agent: I am Edith.\nCaller: Billing, please.\nAgent: Hi, this is Marc. I see it.",
            "I",
            ["Edith", "Marc"],
        ),
        # nicknames and misheard names
        ("Liz Gray: Done.\nOla Berg: Thanks, Elizabeth.", "Elizabeth", ["Liz Gray"]),
        ("Ola Berg: Stephen, any news?\nSteven Marr: None.", "Stephen", ["Steven Marr"]),
        ("Ola Berg: Margret, any news?\nMargaret Pike: None.", "Margret", ["Margaret Pike"]),
        ("Carsten Roe: Done.\nOla Berg: I think Karstin is right.", "Karstin", ["Carsten Roe"]),
        ("Zoë Marr: Done.\nOla Berg: I think Zoe is right.", "Zoe", ["Zoë Marr"]),
        ("Ola Berg: Tim, are you there?\nTom Reed: He is away.", "Tim", ["Tim"]),
        ("Ola Berg: Mario, are you there?\nMaria Reed: He is away.", "Mario", ["Mario"]),
        ("Christine Roe: Done.\nOla Berg: Christina rang me.", "Christina", ["Christina"]),
        ("Marc Pike: Mark rang me.\nOla Berg: Why?", "Mark", ["Mark"]),
    ],
)
def test_whose_name_it_is(people, transcript, word, names):
    assert names_of(people(transcript), word) == names


def test_a_speaker_s_names_have_one_id(people):
    document = people("Agent: Hi, I'm Tobias. I can help.\nCustomer: Thanks, Tobias.")
    assert len(ids(document)) == 4
    assert len(set(ids(document))) == 1


def test_a_name_that_is_given_finds_its_listed_entry(people):
    cast = Lexicon([Entry("Greg Olsen", "Person", "e1"), Entry("Edith Lowe", "Person", "e2")])
    transcript = "nightowl (Greg): I asked.\nAgent: I know. ^Edith"
    assert ids(people.with_lexicon(cast)(transcript)) == ["e1", "e2", "e2"]


@pytest.mark.parametrize(
    ("said", "linked"),
    [
        ("Does Brightwall sync?", [("Brightwall", "Brightwell")]),
        ("Does the aquajett sync?", [("aquajett", "AquaJet")]),
        ("Does Brighwell sync?", [("Brighwell", "Brightwell")]),
        ("The Aqua Jett leaks.", [("Aqua Jett", "AquaJet")]),
        ("The widows met. See example.com/brightwall for more.", []),
    ],
)
def test_a_misheard_thing_is_the_listed_one(shop, said, linked):
    mentions = shop(f"Ola Berg: {said}\nCy Lund: No.").mentions
    things = [m for m in mentions if m.type == "Product" and m.entities]
    assert [(m.text, m.entities[0].name) for m in things] == linked


def test_prose_has_no_misheard_things(shop):
    assert not [m for m in shop("Does Brightwall sync?").mentions if m.type == "Product"]


@pytest.mark.parametrize(
    ("text", "selves", "addressees"),
    [
        ('"I paid," said Edith. "I did not," said Paul.', ["Edith", "Paul"], []),
        ('Ola: Edith told me, "I saw you."\nCy: Oh.', ["Edith"], ["Ola"]),
        ('Ola: Edith said to Paul, "I want you out."\nCy: Oh.', ["Edith"], ["Paul"]),
        ('Ola: Edith said, "I want you out."\nCy: Oh.', ["Edith"], [None]),
        ("Edith turned to Paul and whispered, ‘I don’t trust you.’", ["Edith"], ["Paul"]),
        ('"Have you eaten, Paul?" asked Edith. "I have not."', ["Edith"], ["Paul"]),
    ],
)
def test_quoted_speech_has_its_own_voices(people, text, selves, addressees):
    document = people(text)
    assert (names_of(document, "I"), names_of(document, "you")) == (selves, addressees)


def test_a_quoted_you_is_never_its_own_speaker(people):
    text = 'Mrs. Lowe smiled at Paul.\n\n"So you are back," she said. "Will you eat?"'
    assert set(names_of(people(text), "you")) <= {"Paul", None}


@pytest.mark.parametrize("document_ids", [(None, None), ("a", "b"), ("1", "1")])
def test_a_role_or_a_first_name_belongs_to_its_conversation(people, document_ids):
    records = [{"id": i, "text": t} for i, t in zip(document_ids, [REFUND, REPAIR], strict=True)]
    rows = Tally(people.pipe(records)).rows()
    assert sorted((row.name, row.counts.documents) for row in rows) == [
        ("Agent", 1),
        ("Agent", 1),
        ("Edith Lowe", 2),
        ("Noor", 1),
        ("Noor", 1),
    ]


def test_an_id_does_not_depend_on_the_other_documents(people):
    _, second = people.pipe([REFUND, REPAIR])
    assert ids(second) == ids(people(REPAIR))


def test_a_cast_can_say_that_two_are_one(people):
    documents = people.with_lexicon({"Person": ["Noor"]}).pipe([REFUND, REPAIR])
    assert [id_of(document, "Noor") for document in documents] == ["Noor", "Noor"]


def test_a_written_cast_keeps_namesakes_apart(people):
    silent = "Agent: Your name, please?\nCaller: Ola Berg.\nAgent: I found you."
    records = [{"id": str(n), "text": text} for n, text in enumerate([REFUND, REPAIR, silent])]
    tagged = list(people.pipe(records))
    collector = CastCollector(Lexicon([]))
    for document in tagged:
        collector.add(document)
    cast = collector.lexicon()
    assert {entry.id for entry in cast} == {i for document in tagged for i in ids(document)}

    with_cast = people.with_lexicon(cast)
    moved = [record | {"id": f"old/{record['id']}"} for record in records]
    assert list(map(ids, with_cast.pipe(moved))) == list(map(ids, tagged))
    assert ids(with_cast("Caller: I am new.\nAgent: I see. Ask Edith Lowe.")) == ["Edith Lowe"]


def test_every_way_in_gives_the_links_of_the_string(people, read):
    rows = [("Odile", "My aunt sent me a pump."), ("Yusuf", "Did she test it for you?")]
    transcript = "\n".join(f"{speaker}: {text}" for speaker, text in rows)
    ways = [
        [{"text": transcript}],
        pd.DataFrame({"text": [transcript]}),
        pd.DataFrame(rows, columns=["speaker", "text"]),
        read("calls.jsonl", json.dumps({"id": "c1", "text": transcript})),
    ]

    def links(document):
        return [(m.start, m.text, [e.name for e in m.entities]) for m in document.mentions]

    expected = links(people(transcript))
    assert (0, "My", ["Odile"]) in expected
    for texts in ways:
        assert list(map(links, people.pipe(texts))) == [expected]


@pytest.mark.parametrize(
    ("text", "rows"), [("It", 0), ("the device", 0), ("them", 0), ("IT", 1), ("The Who", 1)]
)
def test_an_unlinked_reference_to_a_thing_has_no_row(text, rows):
    mention = mentionary.Mention(0, len(text), text, "Product", source="model")
    assert len(Tally([mentionary.Document(text, mentions=[mention])]).rows()) == rows
