"""The shipped model links only what is likely: "you", plurals, things, and who is a person."""

import pytest

import mentionary

PRODUCTS = {"Product": ["SongCrate", "EchoPods", "QuickScan"]}
SECOND = ("you", "your")
PLURAL = ("we", "us", "our", "they", "them", "their")


@pytest.fixture(scope="module")
def products(people):
    return people.with_lexicon(PRODUCTS)


def linked(document, words):
    """The names that each mention of one of some words is linked to."""
    mentions = [m for m in document.mentions if m.text.lower() in words]
    return [sorted(entity.name for entity in m.entities) for m in mentions]


def test_an_unlikely_link_is_not_made_and_the_threshold_moves_the_line(people):
    meeting = (
        "Ines: Um, so with these lids you just twist and, uh, then you pull.\n"
        "Omar: Mm-hmm.\nRuth: Yeah.\nOmar: That seems simple enough to make."
    )
    unlinked = people(meeting).mentions
    assert [(m.text, m.entities) for m in unlinked] == [("you", [])] * 2
    forced = people(meeting, link_threshold=0).mentions
    assert all(0 < mention.entities[0].score < 0.5 for mention in forced)


def test_an_unlinked_mention_has_its_candidates(people):
    chat = "Ines: I sent it.\nTomas: Did you?"
    you = people(chat, link_threshold=1).mentions[-1]
    assert (you.entities, [candidate.name for candidate in you.candidates]) == ([], ["Ines"])
    assert people(chat, link_threshold=1, candidates=0).mentions[-1].candidates == []


@pytest.mark.parametrize(
    "transcript",
    [
        "Lena Fisk: How is demand?\nOtto Berg: It was, you know, flat, and, you know, we waited.\n"
        "Lena Fisk: So, you know, what changes?",
        "Lena: it was you know kind of late\nOtto: yeah you know it happens",
        "Lena: It's a long drive, you know?\nOtto: It is.",
    ],
)
def test_the_filler_you_know_is_nobody(people, transcript):
    found = linked(people(transcript), SECOND)
    assert found == [[]] * transcript.count("you know")


def test_a_you_know_that_is_asked_is_the_listener(people):
    assert linked(people("Lena: Do you know the way?\nOtto: I do."), SECOND) == [["Otto"]]


def test_a_you_for_the_whole_room_is_nobody(people):
    meeting = "Ines: Can you all hear me? Thanks to all of you.\nOmar: Yes.\nRuth: Loud and clear."
    assert linked(people(meeting), SECOND) == [[], []]


def test_whoever_answers_a_question_is_likelier_than_one_who_only_murmurs(people):
    meeting = (
        "Omar: The slides are in the folder now.\nPavel: The room is booked for Monday.\n"
        "Ines: Did you order the cables?\nRuth: Mm.\nOmar: I did, I ordered them on Friday."
    )
    assert linked(people(meeting, link_threshold=0), SECOND) == [["Omar"]]


def test_an_analyst_does_not_ask_the_operator(people):
    call = people(
        "Operator: The next question is from Lena Fisk of Dale Capital. Please go ahead.\n"
        "Lena Fisk: Hello, everyone. Could you comment on wages? Where would you like to expand?\n"
        "Otto Berg: Mostly in the north.\n"
        "Lena Fisk: Any effect on you guys from the strike?\nCara Moss: Very little."
    )
    first, second, group = linked(call, SECOND)
    assert first in ([], ["Otto Berg"])
    assert second in ([], ["Otto Berg"])
    assert group == []


@pytest.mark.parametrize(
    "transcript",
    [
        "Customer: My SongCrate hangs.\nAgent: Oh no! We can fix that. Could you send us a photo?",
        "Ines: We should go.\nTomas: Fine.",
        "Ines: I saw Ruth on Monday. We talked for hours.\nTomas: Good.",
        "Ines: Ruth and Peter met the auditors. They were strict.\nTomas: Oh.",
        "Ines: Ruth and I met.\nTomas: We have a problem.",
    ],
)
def test_a_plural_whose_members_are_not_named_has_no_link(products, transcript):
    found = linked(products(transcript), PLURAL)
    assert found
    assert not any(found)


def test_you_two_are_the_two_just_named(people):
    meeting = "Ines: Ruth and Omar, are you two ready?\nRuth: Yes.\nPavel: I am not."
    assert linked(people(meeting), SECOND) == [["Omar", "Ruth"]]


def test_they_may_be_a_listed_thing_with_a_plural_name(products):
    call = products("Customer: My EchoPods buzz. They get hot too.\nAgent: Did you reset them?")
    assert linked(call, PLURAL) == [["EchoPods"]] * 2
    assert {m.type for m in call.mentions if m.text in ("They", "them")} == {"Product"}


def test_they_may_be_a_venue_but_not_one_device(people, products):
    venues = people.with_lexicon({"Place": ["Blue Heron"]})
    call = venues(
        "Agent: Blue Heron is a cheap cafe in the north.\nCustomer: What is their address?"
    )
    assert linked(call, PLURAL) == [["Blue Heron"]]
    call = products("Customer: The QuickScan eats pages. They come out torn.\nAgent: Sorry.")
    assert not any(linked(call, PLURAL))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is the make of your device and its age?", ("device", "its")),
        ("Could you tell us the model of your phone and its software version?", ("phone", "its")),
    ],
)
def test_the_customer_s_device_is_not_the_app(products, question, words):
    call = products(f"Customer: SongCrate keeps dropping tracks.\nAgent: {question}")
    assert not any(linked(call, words))
    assert not {row["name"] for row in mentionary.count([call])} & set(words)


def test_the_customer_s_scanner_is_the_one_whose_name_says_so(products):
    call = products("Customer: The QuickScan jams.\nAgent: Is your scanner switched on?")
    assert linked(call, ["scanner"]) == [["QuickScan"]]


@pytest.mark.parametrize("type", ["Company", "Organization"])
@pytest.mark.parametrize("body", ["agency", "watchdog"])
def test_a_public_body_is_not_the_firm_and_stays_unlinked(people, type, body):
    firms = people.with_lexicon({type: ["Norvik"]})
    news = firms(f"Regulators fined Norvik. The {body} said it would publish its report.")
    words = (f"the {body}", "it", "its")
    assert linked(news, words) == [[], [], []]


@pytest.mark.parametrize(
    "text",
    [
        "Former Tolvane chief joins Merrix.",
        "Exclusive: Tolvane to shut two plants",
        "Embattled Merrix chairman steps down",
        "Merrix raised its prices. Tolvane said profits fell.",
        "Drovenna posted record revenue, and Kestrix hired two hundred people.",
    ],
)
def test_no_firm_or_word_of_a_headline_is_a_person_s_name(people, text):
    assert [m.text for m in people(text).mentions if m.text[0].isupper()] == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rob and Dawn left.", ["Rob", "Dawn"]),
        ("Ines: Pat and Joy stayed, and Bill or Sue can sign.", ["Pat", "Joy", "Bill", "Sue"]),
        ("Our next question is from Lena Fisk with Grant Ellis.", ["Our", "Lena Fisk"]),
        ("I saw Lena Fisk with Grant Ellis.", ["I", "Lena Fisk", "Grant Ellis"]),
        ("Former coach Tevita Kowalczyk retires", ["Tevita Kowalczyk"]),
    ],
)
def test_a_name_has_only_its_own_words(people, text, names):
    assert [m.text for m in people(text).mentions if m.text[0].isupper()] == names
