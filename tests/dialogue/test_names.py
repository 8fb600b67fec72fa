import pytest

from mentionary import Document, Entity, Entry, Lexicon, Mention, MentionaryError, Turn
from mentionary.dialogue.cast import Cast, vote_on_speakers
from mentionary.dialogue.names import Fit, Name, SpeakerLabel, parse_label


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("ines k (Acme)", SpeakerLabel("Ines K", "Acme", "")),
        ("Tomas | Ops", SpeakerLabel("Tomas", "Ops", "")),
        ("ines.kowal@example.com", SpeakerLabel("Ines Kowal", "", "")),
        ("Kowal, Ines (she/her)", SpeakerLabel("Ines Kowal", "", "she/her")),
        ("Garcia Lopez, Maria", SpeakerLabel("Maria Garcia Lopez", "", "")),
        ("Ruth Adler, Head of Sales", SpeakerLabel("Ruth Adler", "Head of Sales", "")),
        ("Carys Pugh AM", SpeakerLabel("Carys Pugh", "", "")),
        ("Omar Haddad, M.D., PhD", SpeakerLabel("Omar Haddad", "", "")),
        ("Hon. Paula Brandt (Minister)", SpeakerLabel("Paula Brandt", "Minister", "")),
        ("Peter Nash, Jr.", SpeakerLabel("Peter Nash Jr.", "", "")),
        ("Mrs. Nash", SpeakerLabel("Mrs. Nash", "", "")),
        ("RUTH (V.O.)", SpeakerLabel("Ruth", "", "")),
        ("Omar's iPhone", SpeakerLabel("Omar", "", "")),
        ("SPEAKER_01", SpeakerLabel("SPEAKER_01", "", "")),
    ],
)
def test_labels(written, expected):
    assert parse_label(written) == expected


@pytest.mark.parametrize(
    ("said", "full", "fit"),
    [
        ("ruth adler", "Ruth Adler", Fit.WHOLE),
        ("Ines Kowal", "Ines K", Fit.FIRST_NAME),
        ("Dr. Adler", "Ruth Adler", Fit.SURNAME),
        ("Rach", "Rachel Moss", Fit.NICKNAME),
        ("Bob", "Robert Moss", Fit.NICKNAME),
        ("sister", "Ines's sister", Fit.ROLE),
        ("Ines", "Ines's sister", None),
        ("Ruth Brandt", "Ruth Adler", None),
        ("Mr. Adler", "Mrs. Adler", None),
        ("nurse Adler", "nurse Brandt", None),
        ("Speaker 1", "Speaker 12", None),
    ],
)
def test_fits(said, full, fit):
    assert Name.parse(said).fit(Name.parse(full)) == fit


@pytest.mark.parametrize(
    ("labels", "people"),
    [
        (["Ines", "Ines Kowal", "INES (V.O.)"], 1),
        (["Alex (Acme)", "Alex (Globex)"], 2),
        (["Dan", "Dana"], 2),
        (["SPEAKER_00", "SPEAKER_01"], 2),
        (["Speaker A", "Speaker B", "Speaker"], 3),
    ],
)
def test_how_many_people_labels_are(labels, people):
    assert len(set(Cast(Lexicon([]), labels, {}).speakers.values())) == people


def test_a_label_finds_its_entry_by_first_name_but_not_a_namesake():
    lexicon = Lexicon([Entry("Ines Kowal", "Person", "1"), Entry("Ruth Adler", "Person", "2")])
    cast = Cast(lexicon, ["ines (Acme)", "Ruth Brandt"], {})
    assert {label: cast.is_reported(e) for label, e in cast.speakers.items()} == {
        "ines (Acme)": True,
        "Ruth Brandt": False,
    }


def test_a_numbered_speaker_is_compared_with_few_others(monkeypatch):
    compared = []
    fit = Name.fit
    monkeypatch.setattr(Name, "fit", lambda said, full: compared.append(full) or fit(said, full))
    labels = [f"{prefix}{number}" for number in range(300) for prefix in ("Speaker ", "user")]
    assert len(set(Cast(Lexicon([]), labels, {}).speakers.values())) == 600
    assert len(compared) < 10 * len(labels)


def test_too_many_speakers_are_refused():
    with pytest.raises(MentionaryError, match="5,001 speakers, and the limit is 5,000"):
        Cast(Lexicon([]), (f"Speaker {number}" for number in range(5001)), {})


def test_a_quoted_i_has_no_vote_on_who_speaks():
    text = 'I heard "I quit, I do".'
    meant = {0: "ines", 9: "ruth", 17: "ruth"}
    mentions = [
        Mention(at, at + 1, "I", "Person", entities=[Entity(i, i)]) for at, i in meant.items()
    ]
    document = Document(text, turns=[Turn(0, len(text), ["SPEAKER_00"])], mentions=mentions)
    assert vote_on_speakers([document]) == {"speaker_00": "ines"}
