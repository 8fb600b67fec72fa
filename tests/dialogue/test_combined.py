"""People and things in one pass."""

import pickle

import pytest

import mentionary
from mentionary import Entry, Lexicon, MentionaryError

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
    return [(m.text, m.type, e.id, e.match) for m in document.mentions for e in m.entities]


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


def test_it_pickles_but_is_not_saved(combined, tmp_path):
    assert pickle.loads(pickle.dumps(combined))(CALL) == combined(CALL)
    assert combined.with_people() is combined
    with pytest.raises(MentionaryError, match="call with_people"):
        combined.save(tmp_path / "model")
    assert not (tmp_path / "model").exists()
