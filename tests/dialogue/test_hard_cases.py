"""Kinds of conversation that are easy to get wrong, through the shipped model."""

import json

import pytest

from mentionary import Document, Turn


def links(document):
    return [(m.text, *sorted(entity.name for entity in m.entities)) for m in document.mentions]


def people_in(document):
    return {entity.name for mention in document.mentions for entity in mention.entities}


def test_people_without_names_are_people_of_their_own(people):
    document = people(
        "Nora: Gregor Lindt approved the budget last week.\n"
        "Sam: Good. The plumber came this morning. He says the boiler is dead.\n"
        "Nora: And my landlord? Did he call?"
    )
    assert links(document) == [
        ("Gregor Lindt", "Gregor Lindt"),
        ("plumber", "the plumber"),
        ("He", "the plumber"),
        ("my", "Nora"),
        ("landlord", "Nora's landlord"),
        ("he", "Nora's landlord"),
    ]


def test_someone_takes_a_name_that_comes_later(people):
    document = people("Ana: My cousin rang. Her name is Irene. She lives in Oslo.\nBen: Nice.")
    assert {("cousin", "Irene"), ("Her", "Irene"), ("She", "Irene")} <= set(links(document))


def test_no_firm_place_or_product_is_a_person(people):
    document = people(
        "Nora: We moved the servers from Torvane to Swindon. Ofgem wrote to us about it.\n"
        "Sam: I asked Datadog and Okta. Kestrel is down again.\n"
        "Nora: The engineer looked at Kestrel. She says it needs a restart."
    )
    assert {m.text for m in document.mentions} == {"We", "us", "I", "engineer", "She"}
    assert ("She", "the engineer") in links(document)


def test_names_that_are_rare_or_everyday_words(people):
    document = people(
        "Ana: Well, Okafor came into office and what did he do? Brandt had warned him.\n"
        "Ben: What's Bill doing now? Sue and Mark didn't go.\n"
        "Ana: Ask Xiaoming or Oluwaseun. Will said he would send it to Grace."
    )
    assert people_in(document) == set(
        "Okafor Brandt Bill Sue Mark Xiaoming Oluwaseun Will Grace".split()
    )
    pronouns = [link for link in links(document) if link[0] in ("he", "him")]
    assert pronouns == [("he", "Okafor"), ("him", "Okafor"), ("he", "Will")]


def test_chat_in_lower_case(people):
    document = people(
        "ana: did priya send the deck\n"
        "ben: no she is out today i asked marcus and he said tomorrow\n"
        "ana: ok can u ping him"
    )
    assert links(document) == [
        ("priya", "Priya"),
        ("she", "Priya"),
        ("i", "Ben"),
        ("marcus", "Marcus"),
        ("he", "Marcus"),
        ("u", "Ben"),
        ("him", "Marcus"),
    ]


def test_titles_and_letters_do_not_split_a_person(people):
    document = people(
        "Carys Pugh AM: The next questions are from Gethin Rowe.\n"
        "Gethin Rowe AM: Thank you. I want to ask about buses.\n"
        "Hon. Paula Brandt (Minister of Transport): I thank Gethin Rowe for the question.\n"
        "Gethin Rowe AM: Paula Brandt promised this last year, and she has not done it."
    )
    assert people_in(document) - {"Carys Pugh"} == {"Gethin Rowe", "Paula Brandt"}
    assert ("she", "Paula Brandt") in links(document)


def test_a_shared_word_does_not_join_two_people(people):
    document = people(
        "Carys Pugh: I have apologies from Alun Martin. He is ill.\n"
        "Martin Oakes: I am sorry to hear that.\n"
        "Carys Pugh: Martin Fairley wrote to us too. He wants a meeting."
    )
    assert [link for link in links(document) if link[0] not in ("I", "us")] == [
        ("Alun Martin", "Alun Martin"),
        ("He", "Alun Martin"),
        ("Martin Fairley", "Martin Fairley"),
        ("He", "Martin Fairley"),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana: Ruth Adler rang.\nBen: What did Ruth want? Is Ruth coming?", {"Ruth Adler"}),
        ("Ana: Ruth rang.\nBen: Ruth Adler? Is Ruth coming?", {"Ruth Adler"}),
        (
            "Ana: Ruth rang.\nBen: Is Ruth coming?\nAna: No. Ruth Adler wrote too.",
            {"Ruth", "Ruth Adler"},
        ),
    ],
)
def test_a_first_name_joins_a_full_name_unless_it_was_in_use_before(people, text, names):
    assert people_in(people(text)) == names


def test_like_quotes_only_after_a_person(people):
    document = people(
        "Ana: I saw Helen, and she was just like, I quit.\nBen: The price is like, I forget."
    )
    assert [name for word, name in links(document) if word == "I"] == ["Ana", "Helen", "Ben"]


def test_a_title_tells_two_people_of_one_surname_apart(people):
    document = people(
        "Judge: The case is Colm Farrow against Peter Nash. Mr. Farrow, you go first.\n"
        "Colm Farrow: I laid the floor for Mr. Nash and he never paid me.\n"
        "Judge: Mr. Nash, did you pay him?\n"
        "Peter Nash: I did. Mrs. Nash was there and she saw it."
    )
    named = [link[1:] for link in links(document) if link[0] in ("Nash", "he", "him", "she")]
    assert [name for [name] in named] == [*["Peter Nash"] * 3, "Colm Farrow", *["Mrs. Nash"] * 2]


def test_speakers_who_introduce_themselves_have_those_names(people, read):
    said = [
        ("SPEAKER_00", "Hi, I'm Dana Whitlock from support."),
        ("SPEAKER_01", "Hello Dana, my name is Felix. I ordered a router."),
        ("SPEAKER_00", "Thanks, Felix. Can you read me the serial?"),
    ]
    segments = [
        {"start": n, "end": n + 1, "speaker": speaker, "text": text}
        for n, (speaker, text) in enumerate(said)
    ]
    [call] = read("call.json", json.dumps({"segments": segments}))
    document = people(call)
    assert people_in(document) == {"Dana Whitlock", "Felix"}
    assert {("you", "Felix"), ("me", "Dana Whitlock")} <= set(links(document))


def test_a_relative_is_no_introduction(people):
    document = people("SPEAKER_00: I'm Dana's brother.\nSPEAKER_01: Hello.")
    assert links(document)[0] == ("I", "SPEAKER_00")


def test_the_we_of_a_company_leaves_out_the_interviewer(people):
    document = people(
        "Interviewer: What did your company do last year?\n"
        "Hana Voss: We opened two factories, and our revenue doubled.\n"
        "Interviewer: How did you pay for that?\n"
        "Hana Voss: We borrowed from our bank."
    )
    plurals = [link for link in links(document) if link[0] in ("We", "our")]
    assert plurals == [("We",), ("our",)] * 2


def test_you_is_the_one_just_addressed(people):
    document = people(
        "Ines: Morning all.\nTomas: Morning.\nPriya: Hi.\nOwen: The numbers are in.\n"
        "Ines: Thanks, Owen. Priya, can you send the deck? And Tomas, you book the room. "
        "Owen, send me the totals.\nPriya: Sure."
    )
    assert [link for link in links(document) if link[0] == "you"] == [
        ("you", "Priya"),
        ("you", "Tomas"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Odile: Hello.\nMarc: Hi.\nPavel: Odile could you send the plan?\nMarc: I have it.",
            [("you", "Odile")],
        ),
        ("Pavel: Odile could you send the plan?", [("you", "Odile")]),
        (
            "Clara booked the van. She paid. Helen drove it. She parked badly.",
            [("She", "Clara"), ("She", "Helen")],
        ),
        ('Bruno Keller, who drives the van, said: "I lost the key."', [("I", "Bruno Keller")]),
        ("Ruth and James left. They were tired.", [("They", "James", "Ruth")]),
    ],
)
def test_who_a_pronoun_means(people, text, expected):
    assert [link for link in links(people(text)) if link[0] == expected[0][0]] == expected


@pytest.mark.parametrize("between", ["\n", " "])
def test_names_on_two_lines_are_two_people(people, between):
    text = f"Here today are:\nBruno Keller{between}Marta Voss"
    document = people(Document(text, turns=[Turn(0, len(text), ["Ines"])]))
    assert people_in(document) == {"Bruno Keller", "Marta Voss"}


def test_speech_in_quotation_marks_ends_with_them(people):
    document = people('Ines: Ruth said, "I quit", and looked away, and I thought, oh no.\nBen: Oh.')
    assert links(document) == [("Ruth", "Ruth"), ("I", "Ruth"), ("I", "Ines")]


def test_a_quotation_belongs_to_the_speaker_who_follows_it(people):
    text = '"I lost it," said Wilma. "I have one," said Greta. "I do not," Ines said.'
    selves = [m.entities[0].name for m in people(text).mentions if m.text == "I"]
    assert selves == ["Wilma", "Greta", "Ines"]


def test_a_nickname_inside_a_name_is_that_person_s(people):
    cast = people.with_lexicon({"Person": ["Walter Henning", "Rosa Klein"]})
    text = 'Walter "Buzz" Henning runs the yard. Rosa Klein keeps the books. Buzz left early.'
    given = {"text": text, "mentions": [{"start": 65, "end": 69, "type": "Person"}]}
    [buzz] = cast(given, given_mentions=True).mentions
    assert [entity.name for entity in buzz.entities] == ["Walter Henning"]
