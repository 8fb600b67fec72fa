"""Ids that are none, and ids that two files use."""

import pytest

from mentionary import Entry, MentionaryError, read_lexicon


@pytest.mark.parametrize("ids", [("1", "2"), ("P-001", "P-002"), ("100001", "100002")])
@pytest.mark.parametrize("kind", ["Tree", "Shrub"])
def test_two_lists_with_the_same_numbers_stay_apart(write, told, ids, kind):
    one, two = ids
    paths = [
        write("a.csv", f"id,name,type\n{one},elm,Tree\n{two},oak,Tree\n"),
        write("b.csv", f"id,name,type,alias\n{one},box,{kind},\n{two},Oaks,Tree,Quercus\n"),
        write("c.csv", f"id,name,type,alias\n{one},box,{kind},Buxus\n"),
    ]
    assert {entry.id: set(entry.names) for entry in read_lexicon(*paths, progress=told)} == {
        one: {"elm"},
        two: {"oak", "Oaks", "Quercus"},
        f"b:{one}": {"box", "Buxus"},
    }
    assert f"b.csv: the id '{one}' is 'box' here but 'elm' in an" in str(*told.warnings)


@pytest.mark.parametrize("key", ["D001241", "HP:0001250", "http://example.org/c/1"])
def test_a_published_id_joins_two_languages_with_a_warning(write, told, key):
    paths = [write(f"{name}.csv", f"id,name\n{key},{name}\n") for name in ("elm", "Ulme")]
    [entry] = read_lexicon(*paths, type="Tree", progress=told)
    assert entry.names == ("Ulme", "elm")
    assert "They are merged" in str(*told.warnings)


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ("1,elm\n1,Ulmus\n2,oak\n", ""),
        ("1,elm\n2,oak\n1,Ulmus\n", "give each an id of its own"),
    ],
)
def test_rows_that_merge_in_one_file_are_told(entries, told, rows, warning):
    assert len(entries("a.csv", "id,name\n" + rows)) == 2
    assert "such as 'elm' and 'Ulmus'" in told.notes[0]
    assert warning in "".join(told.warnings)
    assert bool(warning) == bool(told.warnings)


def test_ids_that_a_spreadsheet_rounded_never_merge_rows(entries):
    content = "id,name\n1.23E+11,elm\n1.23E+11,oak\n2,yew\n"
    with pytest.raises(MentionaryError, match=r"a\.csv: .* rounded .* 'elm' and 'oak'.*unused"):
        entries("a.csv", content)
    assert len(entries("a.csv", content, columns={"unused": "id"})) == 3


@pytest.mark.parametrize(
    "blank", ["N/A", "n.a.", "NA", "-", "—", "?", "None", "NULL", "nan", "(none)", "TBD", "\\N"]
)
@pytest.mark.parametrize("header", ["id,name,synonyms,alt ids\n", ""])
def test_a_placeholder_is_no_id_and_no_synonym(entries, told, header, blank):
    rows = [f"{blank},elm,{blank}", f"{blank},NULL,{blank}", "T1,oak,Quercus", "T2,yew,Taxus|if"]
    ending = f",{blank}\n" if header else "\n"
    assert entries("Tree.csv", header + ending.join(rows)) == [
        Entry("NULL", "Tree", "NULL"),
        Entry("oak", "Tree", "T1", ("Quercus",)),
        Entry("yew", "Tree", "T2", ("Taxus", "if")),
        Entry("elm", "Tree", "elm"),
    ]
    assert f"{blank!r} read as no id in 2 cells" in told.notes[0]


@pytest.mark.parametrize("blank", ["0", "new", "ask Ines"])
def test_any_word_that_unrelated_rows_have_for_an_id_is_none(entries, blank):
    rows = f"id,name\n1,elm\n{blank},oak\n{blank},yew\n2,box\n"
    assert [entry.id for entry in entries("a.csv", rows)] == ["1", "2", "oak", "yew"]


def test_short_names_and_codes_that_look_like_placeholders_stay(entries):
    rows = "id,name,synonyms\nNA,Namibia,-\nX,sodium,Na\nY,noradrenaline,NA\nNO,nitric oxide,NO\n"
    assert [(entry.id, *entry.synonyms) for entry in entries("a.csv", rows)] == [
        ("NA",),
        ("NO", "NO"),
        ("X", "Na"),
        ("Y", "NA"),
    ]
    assert entries("a.csv", "id,name\n0,elm\n1,oak\n2,yew\n")[0].id == "0"
