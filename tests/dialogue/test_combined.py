"""People and things in one pass."""

import pickle

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention

PRODUCTS = [Entry("AeroHub 300", "Product", synonyms=("AeroHub",)), Entry("PulseCam", "Product")]
BOTH = [*PRODUCTS, *(Entry(name, "Person") for name in ("Felix", "Agent", "Dana"))]
CALL = """Agent: Thanks for calling. How can I help you?
Felix: I bought the AeroHub 300 last month and it keeps dropping the connection.
Agent: Have you restarted the device? Is it near the PulseCam?
Felix: Yes. Dana told me to. She said the camera was fine."""


@pytest.fixture(scope="module")
def combined():
    return mentionary.lookup(Lexicon(PRODUCTS)).with_people()


def links(document):
    return [
        (m.text, m.type, e.id.partition("@")[0], e.match)
        for m in document.mentions
        for e in m.entities
    ]


@pytest.mark.parametrize("entries", [PRODUCTS, BOTH], ids=["products", "both"])
def test_people_and_products_are_linked_together(combined, entries):
    found = links(combined.with_lexicon(Lexicon(entries))(CALL))
    assert ("AeroHub 300", "Product", "AeroHub 300") in [link[:3] for link in found]
    assert {
        ("I", "Person", "Agent", "reference"),
        ("you", "Person", "Felix", "reference"),
        ("Dana", "Person", "Dana", "exact"),
        ("She", "Person", "Dana", "reference"),
    } <= set(found)


def test_he_is_never_a_product(combined):
    document = combined.with_lexicon(Lexicon(BOTH))(
        "Agent: Which model is it?\n"
        "Felix: The PulseCam. Dana installed the AeroHub 300 and she said it was fine.\n"
        "Agent: The technician looked at the AeroHub 300. He found nothing."
    )
    [he] = [mention for mention in document.mentions if mention.text == "He"]
    assert not {e.id for e in he.entities + he.candidates} & {"AeroHub 300", "PulseCam"}


def test_it_pickles_and_is_saved(combined, tmp_path):
    assert combined.with_people() is combined
    assert pickle.loads(pickle.dumps(combined))(CALL) == combined(CALL)
    combined.save(tmp_path / "model")
    assert mentionary.load(tmp_path / "model")(CALL) == combined(CALL)


def test_references_go_to_the_things_that_they_stand_for(combined):
    references = [
        (text, id)
        for text, type, id, match in links(combined(CALL))
        if (type, match) == ("Product", "reference")
    ]
    assert references == [
        ("it", "AeroHub 300"),
        ("the device", "AeroHub 300"),
        ("it", "AeroHub 300"),
        ("the camera", "PulseCam"),
    ]


def test_an_empty_it_is_no_mention(combined):
    document = combined("The PulseCam arrived. It is hard to say when the rain will stop.")
    assert [mention.text for mention in document.mentions] == ["PulseCam"]


@pytest.mark.parametrize("entries", [PRODUCTS, BOTH], ids=["products", "both"])
def test_people_looks_up_the_things_in_its_list(people, combined, entries):
    lexicon = Lexicon(entries)
    assert people.with_lexicon(lexicon)(CALL) == combined.with_lexicon(lexicon)(CALL)


def test_given_spans_are_linked_and_none_is_added(combined):
    text = "I bought the PulseCam and it broke. It was new."
    given = [Mention(26, 28, "it", "Product"), Mention(13, 21, "PulseCam", "Product")]
    document = combined(Document(text, mentions=given), given_mentions=True)
    assert [(link[0], link[2]) for link in links(document)] == [
        ("it", "PulseCam"),
        ("PulseCam", "PulseCam"),
    ]


def test_a_cast_takes_no_pronoun_from_someone_whom_it_lacks(people):
    document = people.with_lexicon(Lexicon([Entry("Igor", "Person")]))(
        "Mona: Igor asked me to. He said the printer was fine. "
        "The electrician saw the boiler. He found nothing."
    )
    found = [[e.id for e in m.entities] for m in document.mentions if m.text == "He"]
    assert found == [["Igor"], []]
